"""The spiked tensor model Y = √snr · n^(−(k−1)/2) · X^⊗k + Z."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .arguments import Array, Snr, precise_back_end, snr_array, snr_exact, whole_number
from .errors import InputError
from .exact import Real
from .priors import Prior
from .priors import prior as read_prior
from .results import Solution, Thresholds

if TYPE_CHECKING:
    from .float64.branches import Branches

MAX_ORDER = 1_000
MAX_STEPS = 10_000_000


@dataclass(frozen=True, init=False)
class Model:
    """A tensor of order k whose signal is i.i.d. from `prior`.

    With an activation φ the signal is φ(WS/√p), the prior is that of S, and alpha = n/p.
    """

    prior: Prior
    order: int
    activation: Any
    alpha: Fraction | None

    def __init__(self, prior: Any, order: int = 2, activation: Any = None, alpha: Real | None = None) -> None:
        if activation is None and alpha is not None:
            raise InputError("alpha belongs to a generative prior: give an activation with it")
        if activation is not None and alpha is None:
            raise InputError("an activation needs alpha, the number n/p of signal entries per latent entry")
        if activation is not None:
            activation = import_module(".activations", __package__).activation(activation)
        object.__setattr__(self, "prior", read_prior(prior))
        object.__setattr__(self, "order", whole_number(order, "the order", 2, MAX_ORDER))
        object.__setattr__(self, "activation", activation)
        object.__setattr__(self, "alpha", None if alpha is None else snr_exact(alpha, "alpha"))
        if not self.prior.second_moment:
            raise InputError(f"the prior {self.prior} is always 0, so there is no signal")

    def solve(
        self, snr: Snr | None = None, *, noise: Snr | None = None, digits: int | None = None, certify: bool = False
    ) -> Solution[Any]:
        """The replica solution at `snr`, or at the noise variance Δ = 1/snr; arrays for an array."""
        if (snr is None) == (noise is None):
            raise InputError("give either the snr or the noise")
        if precise := precise_back_end(digits, certify):
            back_end, digits = precise
            return back_end.solve(self, snr_exact(snr) if noise is None else 1 / snr_exact(noise, "noise"), digits)
        raise NotImplementedError

    def thresholds(self, digits: int | None = None, certify: bool = False) -> Thresholds[Any]:
        """Every snr at which the solution changes in kind."""
        if precise := precise_back_end(digits, certify):
            back_end, digits = precise
            return back_end.thresholds(self, digits)
        raise NotImplementedError
