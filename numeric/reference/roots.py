"""Roots and extrema of smooth functions of one variable, which are dear to evaluate."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from ..errors import AccuracyError
from .precision import Number, mp

T = TypeVar("T")


class Root:
    """Newton's method, or the secant method, kept inside a bracket. It resumes where the last search stopped.

    The last step is remembered but not evaluated. The next search thus starts from a better point, and a
    comparison of the two results shows the error of the first.
    """

    def __init__(self, start: Number, derivative: Number | None = None) -> None:
        self.x, self.derivative = start, derivative

    def find(
        self, function: Callable[[Number], tuple[Number, Number | None, T]], low: Number, high: Number, bits: int
    ) -> T:
        """What `function` gives beside its value and derivative, within 2^−bits of where it rises through zero."""
        tolerance, previous = mp.ldexp(1, -bits), None
        x = self.x if low < self.x < high else (low + high) / 2
        steps = [2 * (high - low)] * 2
        for _ in range(4 * bits + 200):
            value, derivative, result = function(x)
            if derivative is None and previous:
                derivative = (value - previous[1]) / (x - previous[0])
            if derivative is not None and derivative > 0:
                self.derivative = derivative
            low, high = (x, high) if value < 0 else (low, x)
            step = -value / self.derivative if self.derivative else mp.inf
            if abs(step) > tolerance and not (low < x + step < high and abs(step) < abs(steps[-2]) / 2):
                step = (low + high) / 2 - x
            if abs(step) <= tolerance:
                self.x = x + step
                return result
            previous, x = (x, value), x + step
            steps.append(step)
        raise AccuracyError("a root search did not converge")


def vertex(xs: Sequence[Number], ys: Sequence[Number]) -> tuple[Number, Number]:
    """The extremum of the parabola through three points."""
    left, right = (ys[1] - ys[0]) / (xs[1] - xs[0]), (ys[2] - ys[1]) / (xs[2] - xs[1])
    bend = (right - left) / (xs[2] - xs[0])
    if not bend:
        return xs[1], ys[1]
    shift = -(left + bend * (xs[1] - xs[0])) / (2 * bend)
    return xs[1] + shift, ys[1] - bend * shift**2
