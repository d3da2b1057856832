"""Activations made of straight pieces, held exactly."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..exact import Real, exact
from .base import Activation


class Line(NamedTuple):
    intercept: Fraction
    slope: Fraction


class PiecewiseLinear(Activation):
    """intercept + slope·x on each interval: `lines` has one (intercept, slope) more than there are `breakpoints`."""

    def __init__(
        self, breakpoints: Sequence[Real], lines: Sequence[tuple[Real, Real]], name: str = "piecewise"
    ) -> None:
        super().__init__(self._values, kinks=breakpoints, name=name)
        if self.breakpoints != tuple(exact(point, "a breakpoint") for point in breakpoints):
            raise InputError("the breakpoints of an activation must ascend")
        if len(lines) != len(breakpoints) + 1:
            raise InputError(f"{len(breakpoints)} breakpoints need {len(breakpoints) + 1} lines, not {len(lines)}")
        self.lines = tuple(Line(exact(a, "an intercept"), exact(b, "a slope")) for a, b in lines)

    def _values(self, x: NDArray[np.float64]) -> NDArray[np.float64]:
        intercepts, slopes = np.array(self.lines, dtype=float).T
        piece = np.searchsorted(np.array(self.breakpoints, dtype=float), x)
        return intercepts[piece] + slopes[piece] * x

    def precise(self, context: Any) -> tuple[Callable[[Any], Any], list[Any]]:
        def number(value: Fraction) -> Any:
            return context.mpf(value.numerator) / value.denominator

        points = [number(point) for point in self.breakpoints]
        lines = [(number(a), number(b)) for a, b in self.lines]

        def function(x: Any) -> Any:
            intercept, slope = lines[bisect_left(points, x)]
            return intercept + slope * x

        return function, points

    def _identity(self) -> Hashable:
        return self.breakpoints, self.lines
