"""Bracketed roots, many at once. SciPy's take longer to import than a whole solve."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..arguments import Array
from .chebyshev import EPSILON, FEW, Interpolant

MAX_STEPS = 100


def newton(function: Callable[[Any], tuple[Any, Any]], below: Any, above: Any, x: Any) -> Any:
    """Where `function`, which gives values and slopes, is 0. It is negative at `below` and positive at `above`.

    The points are floats or arrays.
    """
    where, everywhere = (_pick, bool) if isinstance(x, float) else (np.where, np.all)
    settled, last = False, abs(above - below)
    # Newton's step leaves an error of about its square, over the length on which the slope changes.
    short = 1e-8 * where(last < 1, last, 1)
    for _ in range(MAX_STEPS):
        value, slope = function(x)
        below, above = where(value < 0, x, below), where(value > 0, x, above)
        sound = abs(value) < 0.75 * last * abs(slope)
        guess = x - where(sound, value, 0) / where(sound, slope, 1)
        sound = (sound & ((guess - below) * (guess - above) <= 0)) | (value == 0)
        guess = where(sound, guess, (below + above) / 2)
        step = abs(guess - x)
        x = where(settled, x, guess)
        settled = settled | (sound & (step <= short)) | (step <= EPSILON * abs(x))
        if everywhere(settled):
            break
        last = where(sound, step, abs(above - below))
    return x


def _pick(condition: Any, yes: Any, no: Any) -> Any:
    return yes if condition else no


def crossings(curve: Interpolant, target: Array, below: Array, above: Array, start: Array) -> Array:
    """Where an interpolant takes the values `target`."""
    slope = curve.derivative
    if start.size > FEW:
        return newton(lambda t: (curve(t) - target, slope(t)), below, above, start)
    cases = zip(target.tolist(), below.tolist(), above.tolist(), start.tolist(), strict=True)
    return np.array([newton(lambda t, y=y: (curve.at(t) - y, slope.at(t)), *bracket) for y, *bracket in cases])


def sign_changes(curve: Interpolant, grid: Array, values: Array, where: Any = True) -> Array:
    """The roots of an interpolant between neighbours of `grid` at which its `values` differ in sign."""
    index = np.flatnonzero(((values[:-1] > 0) != (values[1:] > 0)) & where)
    left, right, rising = grid[index], grid[index + 1], values[index + 1] > 0
    start = left + (right - left) * values[index] / (values[index] - values[index + 1])
    return crossings(curve, np.zeros(start.size), np.where(rising, left, right), np.where(rising, right, left), start)
