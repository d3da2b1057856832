"""The one curve that holds every fixed point, labelled by the snr u of the prior's scalar channel.

With q(u) the overlap and e(u) the mmse of that channel, the signal has the overlap q + u·e²/α, and the point is fixed
at the noise α(1 − u·e/α)·overlap^(k−1)/((k−1)!·u). An i.i.d. signal is the case 1/α = 0, without the first factor α.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import factorial
from typing import Any

from flint import arb, fmpq

from ..activations import activation
from ..errors import AccuracyError
from ..model import Model
from ..results import Channel, FixedPoint
from .balls import rational
from .law import Law


@dataclass(frozen=True)
class Curve:
    law: Law
    order: int
    alpha: fmpq | None = None
    """None for an i.i.d. signal. At α = 0 the law is that of the limit (48), which is i.i.d. and Gaussian."""

    @classmethod
    def of(cls, model: Model, law: Law | None = None) -> "Curve":
        """`law` stands in for the model's prior, if it is given."""
        law = law or Law.of(model.prior)
        if model.alpha is None:
            return cls(law, model.order)
        if model.activation != activation("linear"):
            raise AccuracyError(f"not certified: the proofs cover the linear activation, not {model.activation}")
        return cls(law if model.alpha else law.gaussian(), model.order, rational(model.alpha))

    @property
    def load(self) -> fmpq:
        """1/α."""
        return 1 / self.alpha if self.alpha else fmpq(0)

    @property
    def centred(self) -> bool:
        return self.law.squared_mean == 0

    @property
    def onset(self) -> Any:
        """The snr at which q = 0 loses its stability, or None."""
        return self.instability if self.centred and self.order == 2 else None

    @property
    def instability(self) -> Any:
        """The onset, for a law that is known to have one."""
        return 1 / (self.law.variance**2 * (1 + (self.alpha or 0)))

    def farthest(self, snr: Any) -> arb:
        """No fixed point at this snr has a larger label."""
        return snr * (self.alpha or 1) * arb(self.law.second_moment) ** (self.order - 1) / factorial(self.order - 1)

    def overlap(self, u: arb, scalar: Channel[arb]) -> arb:
        return scalar.overlap + u * scalar.mmse * scalar.mmse * self.load

    def noise(self, u: arb, scalar: Channel[arb]) -> arb:
        """1/snr. Where it is not positive, the label belongs to no fixed point."""
        power = self.overlap(u, scalar) ** (self.order - 1) / factorial(self.order - 1)
        return power * (1 - u * scalar.mmse * self.load) * (self.alpha or 1) / u

    def rise(self, u: Any, q: Any, slope: Any, number: Callable[[Any], Any] = arb) -> Any:
        """Has the sign of −d noise/du. It takes balls, series or polynomials, given q(u) and q′(u)."""
        if not self.alpha:
            return q - u * slope * (self.order - 1)
        load, error = number(self.load), -q + number(self.law.second_moment)
        used = u * error * load
        overlap, overlap_slope = q + used * error, slope * (1 - used * 2) + error * error * load
        return overlap * (1 - u * u * slope * load) - u * overlap_slope * (1 - used) * (self.order - 1)

    def point(self, u: arb, scalar: Channel[arb], snr: Any, stable: bool) -> FixedPoint[arb]:
        """The fixed point at `snr` whose label is `u`, in forms that are free of cancellation."""
        k, rho = self.order, arb(self.law.second_moment)
        overlap, error, information = self.overlap(u, scalar), scalar.mmse, scalar.mutual_information
        latent = () if self.alpha is None else (arb(self.law.squared_mean), arb(0))
        if self.alpha:
            heard = snr * overlap ** (k - 1) / factorial(k - 1) * error
            information = (information - u * error / 2) * self.load + heard.log1p() / 2
            error, latent = error / (1 + heard), (scalar.overlap, u)
        cofactor = sum((j + 1) * overlap**j * rho ** (k - 2 - j) for j in range(k - 1))
        potential = information + snr * error * error * cofactor / (2 * factorial(k))
        return FixedPoint(overlap, error, potential, stable, *latent)

    def tensor_error(self, point: FixedPoint[arb]) -> arb:
        """ρ^k − q^k."""
        k, rho = self.order, arb(self.law.second_moment)
        return point.error * sum(point.overlap**j * rho ** (k - 1 - j) for j in range(k))
