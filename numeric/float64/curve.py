"""The one curve on which a model's fixed points lie: all that the branch finder needs to know of a model."""

from fractions import Fraction
from typing import NamedTuple, Protocol

from ..arguments import Array
from ..results import FixedPoint


class Trace(NamedTuple):
    """The curve at an array of parameters t."""

    level: Array
    """log(snr/unit), for the snr at which the point is a fixed point."""
    log_overlap: Array
    noise: Array
    """The absolute error of `level`: rounding, and that of any quadrature."""


class Curve(Protocol):
    """Fixed points by a real parameter t, such as the logarithm of a scalar snr, which runs from no information to all.

    `trace` must be smooth in t, and its level must tend to +∞ with t. As t → −∞ the level tends to −∞; if
    `uninformed`, to 0 at order 2 and to +∞ above. No point is stable where the level falls.
    """

    @property
    def order(self) -> int: ...

    @property
    def second_moment(self) -> float:
        """ρ of the signal."""
        ...

    @property
    def up_to_sign(self) -> bool: ...

    @property
    def uninformed(self) -> bool:
        """q = 0 is a fixed point at every snr."""
        ...

    @property
    def unit(self) -> Fraction:
        """The snr at level 0. If `uninformed` at order 2, it must be where q = 0 loses its stability."""
        ...

    @property
    def span(self) -> tuple[float, float]:
        """A range of t that holds every fold."""
        ...

    def trace(self, t: Array) -> Trace: ...

    def points(self, t: Array, snr: Array) -> FixedPoint[Array]:
        """The fixed points at t, whose snr is `snr`. `stable` is false only where a rising level does not suffice.

        t = −∞ is the end of the curve: q = 0 if `uninformed`, and else the one fixed point at snr 0.
        """
        ...
