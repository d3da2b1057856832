"""The spiked tensor model Y = √snr · n^(−(k−1)/2) · X^⊗k + Z."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np

from .arguments import LARGEST, Array, Snr, broadcast, precise_back_end, snr_array, snr_exact, whole_number
from .errors import InputError
from .exact import Real
from .priors import Prior
from .priors import prior as read_prior
from .priors.text import typed
from .results import Solution, Thresholds

if TYPE_CHECKING:
    from .float64.branches import Branches

MAX_ORDER = 1_000
MAX_ALPHA = 10**20
MAX_STEPS = 10_000_000


@dataclass(frozen=True, init=False, repr=False)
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
            from .activations import activation as read_activation

            activation = read_activation(activation)
        object.__setattr__(self, "prior", read_prior(prior))
        object.__setattr__(self, "order", whole_number(order, "the order", 2, MAX_ORDER))
        object.__setattr__(self, "activation", activation)
        object.__setattr__(self, "alpha", None if alpha is None else snr_exact(alpha, "alpha"))
        if self.alpha and not Fraction(1, MAX_ALPHA) <= self.alpha <= MAX_ALPHA:
            raise InputError(
                f"alpha must be 0, or from {1 / MAX_ALPHA:.0e} to {MAX_ALPHA:.0e}, not {float(self.alpha):g}"
            )
        if not self.prior.second_moment:
            raise InputError(f"the prior {self.prior} is always 0, so there is no signal")
        if self.activation is not None:
            self.activation.reach(float(self.prior.second_moment))

    def solve(
        self, snr: Snr | None = None, *, noise: Snr | None = None, digits: int | None = None, certify: bool = False
    ) -> Solution[Any]:
        """The replica solution at `snr`, or at the noise variance Δ = 1/snr; arrays for an array."""
        if (snr is None) == (noise is None):
            raise InputError("give either the snr or the noise")
        given, name = (snr, "snr") if noise is None else (noise, "noise")
        values = snr_array(given, name)
        if noise is not None and (values < 1 / LARGEST).any():
            raise InputError(f"noise must be positive, and at least {1 / LARGEST:.0e}")
        power = 1 if noise is None else -1
        if precise := precise_back_end(digits, certify):
            back_end, digits = precise
            return back_end.solve(self, snr_exact(given, name) ** power, digits)
        from .float64.solution import solve

        entries = np.array(given)
        return solve(self, values**power, lambda index: snr_exact(entries.flat[index], name) ** power)

    def thresholds(self, digits: int | None = None, certify: bool = False) -> Thresholds[Any]:
        """Every snr at which the solution changes in kind."""
        if precise := precise_back_end(digits, certify):
            back_end, digits = precise
            return back_end.thresholds(self, digits)
        from .float64.solution import thresholds

        return thresholds(self)

    def potential(self, overlap: Snr, snr: Snr) -> Any:
        """The replica potential at overlaps from 0 to ρ, whose least value is the mutual information."""
        overlaps, snrs = broadcast(self._overlaps(overlap, "the overlap"), snr_array(snr), "the overlap")
        values = self._float64.potential(self, overlaps.ravel(), snrs.ravel()) if snrs.size else snrs
        return values.reshape(snrs.shape) if snrs.ndim else float(values[0])

    def state_evolution(
        self, snr: Snr, start: Real | None = None, steps: int = 100, latent_start: Real | None = None
    ) -> Array:
        """The overlaps of AMP at steps 0 to `steps`, along the first axis.

        By default it starts from (E X)², or from 1e-9·ρ if that is 0. `latent_start` is q_s, for a generative prior.
        """
        snrs, steps = snr_array(snr), whole_number(steps, "steps", 0, MAX_STEPS)
        if snrs.size * steps > 10 * MAX_STEPS:
            raise InputError(f"steps times the number of snr must be at most {10 * MAX_STEPS:,}")
        first = None if start is None else float(self._overlaps(snr_exact(start, "the start"), "the start"))
        if self.activation is not None:
            latent = None if latent_start is None else float(snr_exact(latent_start, "the latent start"))
            return self._float64.state_evolution(self, snrs, first, steps, latent)
        if latent_start is not None:
            raise InputError("a latent start belongs to a generative prior")
        return self._float64.state_evolution(self, snrs, first, steps)

    @cached_property
    def second_moment(self) -> float:
        """ρ = E X² of the signal."""
        return float((self.prior if self.activation is None else self._float64.signal(self)).second_moment)

    def float_branches(self, top: float | None = None) -> "Branches":
        """For the solvers: the curve of fixed points, cut at its folds, as far as the snr `top` or the last fold."""
        return self._iid_branches if self.activation is None else self._float64.branches(self, top)

    @cached_property
    def _iid_branches(self) -> "Branches":
        return self._float64.branches(self)

    @property
    def _float64(self) -> ModuleType:
        return import_module(".float64.iid" if self.activation is None else ".generative", __package__)

    def _overlaps(self, value: Snr, name: str) -> Array:
        overlaps, rho = snr_array(value, name), self.second_moment
        if (overlaps > rho * (1 + 1e-14)).any():
            raise InputError(f"{name} must be at most ρ = {rho:.15g}, and is {overlaps.max():.15g}")
        return np.minimum(overlaps, rho)

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave the cached curve behind."""
        return Model, (self.prior, self.order, self.activation, self.alpha)

    def __repr__(self) -> str:
        generative = "" if self.alpha is None else f", activation={str(self.activation)!r}, alpha={typed(self.alpha)!r}"
        return f"Model({str(self.prior)!r}, order={self.order}{generative})"
