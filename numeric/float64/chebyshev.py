"""Piecewise Chebyshev interpolation with a checked error, built only where it is asked for."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..arguments import Array
from ..errors import AccuracyError

EPSILON = float(np.finfo(float).eps)
TERMS = 32
MAX_PANELS = 2_000
CHUNK = 8_192
FEW = 8
"""So few points are quicker one by one, without NumPy."""

_ORDERS = np.arange(TERMS)
NODES = -np.cos(np.pi * (_ORDERS + 0.5) / TERMS)
# Angles are reduced as integers: rounded ones would put noise in the high coefficients.
_TRANSFORM = np.cos(np.pi * (np.outer(_ORDERS, 2 * _ORDERS[::-1] + 1) % (4 * TERMS)) / (2 * TERMS)) * (2 / TERMS)
_TRANSFORM[0] /= 2
_DERIVATIVE = np.triu(2.0 * _ORDERS * (np.add.outer(_ORDERS, _ORDERS) % 2))
_DERIVATIVE[0] /= 2

Function = Callable[[Array], tuple[Array, Array | float]]
"""From an array of t to values (one row, or several) and their absolute noise."""


@dataclass(frozen=True)
class Interpolant:
    """Polynomials on ascending panels, which need not touch."""

    low: Array
    high: Array
    coefficients: Array
    """By term, by row if there are several, and by panel."""
    error: Array
    """By row if there are several, and by panel."""

    def __call__(self, t: Array) -> Array:
        rows = self.error.shape[:-1]
        if t.size <= FEW and not rows:
            return np.array([self.at(point) for point in t.ravel().tolist()]).reshape(t.shape)
        flat, values = t.ravel(), np.empty((*rows, t.size))
        for start in range(0, t.size, CHUNK):
            part = flat[start : start + CHUNK]
            first, last = self.panel(part.min()), self.panel(part.max())
            panel = first if first == last and not rows else self.panel(part)  # one panel needs no gathering
            terms = (term.take(panel, -1, mode="clip") for term in self.coefficients[::-1])
            values[..., start : start + CHUNK] = _clenshaw(terms, _local(part, self.low[panel], self.high[panel]))
        return values.reshape(*rows, *t.shape)

    def at(self, t: float) -> float:
        """One value, by the same arithmetic as many, without NumPy's overhead."""
        low, high, terms = self._panels[bisect_right(self._starts, t)]
        return _clenshaw(terms, _local(t, low, high))

    def panel(self, t: Any) -> Any:
        return self.low[1:].searchsorted(t, "right")

    def row(self, index: int) -> "Interpolant":
        return Interpolant(self.low, self.high, self.coefficients[:, index], self.error[index])

    @cached_property
    def derivative(self) -> "Interpolant":
        stretch = 2 / (self.high - self.low)
        terms = np.einsum("ij,j...->i...", _DERIVATIVE, self.coefficients) * stretch
        return Interpolant(self.low, self.high, terms, self.error * stretch * TERMS)

    @cached_property
    def _starts(self) -> list[float]:
        return self.low[1:].tolist()

    @cached_property
    def _panels(self) -> list[tuple[float, float, list[float]]]:
        return list(zip(self.low.tolist(), self.high.tolist(), self.coefficients[::-1].T.tolist(), strict=True))


def joined(*parts: Interpolant) -> Interpolant:
    order = np.concatenate([part.low for part in parts]).argsort()
    names = "low", "high", "coefficients", "error"
    return Interpolant(*(np.concatenate([getattr(part, name) for part in parts], -1).take(order, -1) for name in names))


def terms_of(values: Array) -> Array:
    """The coefficients, along a new first axis, from the values at `NODES` along the last."""
    centre = values[..., TERMS // 2]
    terms = np.einsum("ij,...j->i...", _TRANSFORM, values - centre[..., None])
    terms[0] += centre
    return terms


def fit(function: Function, low: Array, high: Array) -> Interpolant:
    """Halve each interval until the last coefficients are down to the function's noise."""
    parts: list[Interpolant] = []
    budget = MAX_PANELS + 4 * low.size
    while low.size:
        budget -= low.size
        t = (low + high)[:, None] / 2 + (high - low)[:, None] / 2 * NODES
        values, noise = function(t.ravel())
        if budget < 0 or not np.isfinite(values).all():
            raise AccuracyError("float64 cannot resolve this problem: try --digits")
        values = values.reshape(*values.shape[:-1], *t.shape)
        noise = (noise + 2 * EPSILON * np.abs(values.reshape(*values.shape[:-2], -1))).reshape(values.shape)
        terms = terms_of(values)
        tail, most = np.abs(terms[-3:]).max(0), noise.max(-1)
        # A wide panel would drown its small values in the rounding of its large ones.
        even = (most <= 1e4 * noise.min(-1)) | (high - low <= 2)
        good = ((tail <= most) & even).reshape(-1, low.size).all(0)
        parts.append(Interpolant(low[good], high[good], terms[..., good], (most + tail)[..., good]))
        low, high = low[~good], high[~good]
        middle = (low + high) / 2
        low, high = np.concatenate([low, middle]), np.concatenate([middle, high])
    return joined(*parts)


class Table:
    """A function of t, fitted on each cell of a fixed lattice when first asked about it.

    A value therefore does not depend on what else is asked, or was before.
    """

    def __init__(self, function: Function, width: float = 2.0) -> None:
        self._function, self._width = function, width
        self._fitted: tuple[frozenset[int], Any] = frozenset(), None

    def __call__(self, t: Any) -> Any:
        """Values at a float, or at an array that is not empty."""
        if isinstance(t, float):
            return self._covering({int(t // self._width)}).at(t)
        cells = np.floor(t / self._width).astype(int).ravel()
        first = cells.min()
        return self._covering(set((first + np.flatnonzero(np.bincount(cells - first))).tolist()))(t)

    def _covering(self, cells: set[int]) -> Interpolant:
        known, interpolant = self._fitted
        if missing := cells - known:
            low = self._width * np.array(sorted(missing), float)
            fresh = fit(self._function, low, low + self._width)
            interpolant = joined(interpolant, fresh) if known else fresh
            self._fitted = known | missing, interpolant  # one assignment, so that threads may share a table
        return interpolant


def _local(t: Any, low: Any, high: Any) -> Any:
    return (2 * t - (low + high)) / (high - low)


def _clenshaw(descending_terms: Any, x: Any) -> Any:
    """Overwrites the terms, if they are arrays."""
    twice = 2 * x
    last = before = 0.0
    for term in descending_terms:
        term -= before
        term += twice * last
        last, before = term, last
    return last - x * before
