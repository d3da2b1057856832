"""What the solvers return.

`N` is a float, a float array, an mpmath `mpf` (with `digits`) or an Arb ball (with `certify`).
"""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from .display import Shown

N = TypeVar("N")


@dataclass(frozen=True)
class Channel(Shown, Generic[N]):
    """The scalar channel Y = √snr·X + Z, in nats."""

    mutual_information: N
    mmse: N
    overlap: N
    """E[E[X|Y]²], which is E[X²] − mmse."""


@dataclass(frozen=True)
class FixedPoint(Shown, Generic[N]):
    """A stationary point of the potential."""

    overlap: N
    """q, or q_x for a generative prior."""
    error: N
    """ρ − q, to its own relative accuracy."""
    potential: N
    stable: bool
    latent_overlap: N | None = None
    """q_s, for a generative prior."""
    latent_snr: N | None = None
    """r_s, for a generative prior."""


@dataclass(frozen=True)
class Solution(Shown, Generic[N]):
    """The model at one snr, or at each of an array of them."""

    mutual_information: N
    """The least potential: the information per variable."""
    overlap: N
    """q* of the fixed point with the least potential."""
    mmse: N
    """ρ^k − q*^k."""
    vector_mmse: N
    """ρ − q*."""
    up_to_sign: bool
    """X and −X cannot be told apart, so `vector_mmse` is the error up to a global sign."""
    amp_overlap: N
    """The limit of state evolution from an infinitesimally informed start."""
    amp_mmse: N
    """ρ^k − amp_overlap^k."""
    phase: Any
    """"impossible", "hard" or "easy"; an array of them for an array of snr."""
    fixed_points: Any
    """Every `FixedPoint`, by rising overlap; for an array of snr, a sequence of such tuples."""


@dataclass(frozen=True)
class Thresholds(Shown, Generic[N]):
    """Ascending lists of snr, empty where there is none."""

    information: list[N]
    """The mutual information is not analytic."""
    amp: list[N]
    """`amp_overlap` is not analytic."""
    spinodal: list[N]
    """A better stable fixed point appears beside the present one."""
    spectral: list[N]
    """An eigenvalue leaves the bulk of the spectrum."""
    complete_up_to: float | None = None
    """None if the lists are complete. Else they are so up to this snr, and past it there may be more."""


@dataclass(frozen=True)
class CriticalPoint(Shown, Generic[N]):
    """Where a first-order transition is born in a family of models."""

    parameter: N
    snr: N
    overlap: N
