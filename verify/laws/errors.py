"""How far a case is from obeying a law: the least relative error of the values that would explain it."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

UNDERFLOW = 1e-295
"""Below this size floats are about to lose their digits, and errors are counted as absolute."""


def excess(smaller: ArrayLike, larger: ArrayLike, size: ArrayLike | None = None) -> float:
    """By how much `smaller <= larger` fails, relative to `size`: by default the two sizes together.

    For arrays it is the worst entry. NaN, or a difference in length, is infinitely wrong.
    """
    low, high = np.asarray(smaller, float), np.asarray(larger, float)
    if low.ndim and high.ndim and low.shape != high.shape:
        return math.inf
    with np.errstate(all="ignore"):
        scale = np.abs(low) + np.abs(high) if size is None else np.abs(np.asarray(size, float))
        worst = float(np.max((low - high) / np.maximum(scale, UNDERFLOW), initial=0))
    return math.inf if math.isnan(worst) else worst


def mismatch(value: ArrayLike, expected: ArrayLike, size: ArrayLike | None = None) -> float:
    """By how much `value == expected` fails, relative to `size`: by default that of `expected`."""
    size = expected if size is None else size
    return max(excess(value, expected, size), excess(expected, value, size))


def slope_mismatch(function: Callable[..., ArrayLike], slope: Callable[..., ArrayLike], cuts: Sequence[float]) -> float:
    """By how much `function` fails to rise by the integral of `slope`, which is smooth between the `cuts`.

    A difference quotient would cost half the digits. What the quadrature leaves in doubt is not held against the case.
    """
    coarse, fine = (sum(_gauss(slope, a, b, nodes) for a, b in pairwise(cuts)) for nodes in (8, 16))
    first, last = np.asarray(function(np.array([cuts[0], cuts[-1]])))
    return excess(abs(last - first - fine), 2 * abs(fine - coarse), abs(first) + abs(last) + abs(fine))


def _gauss(function: Callable[..., ArrayLike], low: float, high: float, nodes: int) -> float:
    points, weights = np.polynomial.legendre.leggauss(nodes)
    half = (high - low) / 2
    return half * float(weights @ np.asarray(function(low + half * (points + 1))))
