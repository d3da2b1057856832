"""Bracketed roots, many at once. SciPy's take longer to import than a whole solve."""

from collections.abc import Callable

import numpy as np

from ..arguments import Array
from .chebyshev import EPSILON, Interpolant

MAX_STEPS = 100


def newton(function: Callable[[Array], tuple[Array, Array]], below: Array, above: Array, start: Array) -> Array:
    """Where `function`, which gives values and slopes, is 0. It is negative at `below` and positive at `above`."""
    x, settled = start, np.zeros(start.shape, bool)
    last = np.abs(above - below)
    for _ in range(MAX_STEPS):
        value, slope = function(x)
        below, above = np.where(value < 0, x, below), np.where(value > 0, x, above)
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            guess = x - np.where(value == 0, 0, value / slope)
            sound = ((guess - below) * (guess - above) <= 0) & (np.abs(guess - x) <= 0.75 * last)
        guess = np.where(sound, guess, (below + above) / 2)
        step, size = np.abs(guess - x), 1 + np.abs(x)
        x = np.where(settled, x, guess)
        # A short Newton step leaves an error of about its square.
        settled |= (sound & (step <= 1e-11 * size)) | (step <= EPSILON * size)
        if settled.all():
            break
        last = np.where(sound, step, np.abs(above - below))
    return x


def crossings(curve: Interpolant, target: Array | float, below: Array, above: Array, start: Array) -> Array:
    """Where an interpolant takes the value `target`."""
    return newton(lambda t: (curve(t) - target, curve.derivative(t)), below, above, start)


def sign_changes(curve: Interpolant, grid: Array, values: Array, where: Array | bool = True) -> Array:
    """The roots of an interpolant between neighbours of `grid` at which its `values` differ in sign."""
    index = np.flatnonzero(((values[:-1] > 0) != (values[1:] > 0)) & where)
    left, right, rising = grid[index], grid[index + 1], values[index + 1] > 0
    start = left + (right - left) * values[index] / (values[index] - values[index + 1])
    return crossings(curve, 0.0, np.where(rising, left, right), np.where(rising, right, left), start)
