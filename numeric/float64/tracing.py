"""A curve of fixed points as polynomials: its folds, its points at given levels, and the areas under it."""

import math
from functools import cached_property

import numpy as np

from ..arguments import Array
from ..errors import AccuracyError
from .chebyshev import EPSILON, Interpolant, fit, joined
from .curve import Curve
from .quadrature import RULE, split
from .roots import crossings, sign_changes

_OUTWARD = np.array([2, 4, 6, 8, *range(12, 32, 4), *(2**n for n in range(5, 25))], float)
LATTICE = np.concatenate([-_OUTWARD[::-1], [0], _OUTWARD])
SAMPLES = 48
"""Points a panel, at which the signs of the derivatives are read."""


class Tracing:
    """The curve on a stretch of the lattice."""

    def __init__(self, curve: Curve, first: int, last: int, fitted: Interpolant) -> None:
        self.curve, self._first, self._last, self._fitted = curve, first, last, fitted
        self.level, self.log_overlap = fitted.row(0), fitted.row(1)

    @classmethod
    def of(cls, curve: Curve) -> "Tracing":
        low, high = curve.span
        first, last = int(LATTICE.searchsorted(low, "right")) - 1, int(LATTICE.searchsorted(high))
        return cls(curve, first, last, _fit(curve, first, last))

    def extended(self, down: int, up: int) -> "Tracing":
        """With so many more cells of the lattice at each end."""
        first, last = self._first - down, self._last + up
        if first < 0 or last >= LATTICE.size:
            raise AccuracyError("the fixed point is past the range of float64: try --digits")
        ends = [_fit(self.curve, a, b) for a, b in ((first, self._first), (self._last, last)) if a < b]
        return Tracing(self.curve, first, last, joined(self._fitted, *ends))

    @cached_property
    def ends(self) -> tuple[float, float]:
        return float(LATTICE[self._first]), float(LATTICE[self._last])

    @cached_property
    def grid(self) -> Array:
        low, high = self.level.low, self.level.high
        return np.append(split(low, high, np.full(low.size, SAMPLES))[1], high[-1])

    @cached_property
    def levels(self) -> Array:
        return self.level(self.grid)

    def noise(self, t: Array) -> Array:
        return self.level.error[self.level.panel(t)]

    def flattest(self, everywhere: bool = False) -> Array:
        """The inflections at which the slope may reach 0, or else all of them."""
        bend = self.level.derivative.derivative
        bends, slopes = bend(self.grid), np.abs(self._slopes[:-1])
        near = slopes <= 2 * np.abs(np.diff(bends) * np.diff(self.grid)) + self._slope_noise(self.grid[:-1])
        return sign_changes(bend, self.grid, bends, near | everywhere)

    def folds(self) -> tuple[Array, bool, bool]:
        """Where the level turns, whether it rises before the first turn, and whether that is clear of the noise.

        Two folds may be closer than any grid, but an inflection lies between them, and it joins the grid.
        """
        slope, flattest = self.level.derivative, self.flattest()
        there = slope(flattest)
        decided = bool((np.abs(there) > self._slope_noise(flattest)).all())
        place = self.grid.searchsorted(flattest)
        slopes = np.insert(self._slopes, place, there)
        return sign_changes(slope, np.insert(self.grid, place, flattest), slopes), bool(slopes[0] > 0), decided

    def invert(self, levels: Array, start: float, end: float) -> Array:
        """The t at which the level takes each value, between two points where it is monotone."""
        t, known = self._between(start, end)
        if known[0] > known[-1]:
            t, known = t[::-1], known[::-1]
        known = np.maximum.accumulate(known)
        levels = np.clip(levels, known[0], known[-1])
        index = known[1:-1].searchsorted(levels)
        return crossings(self.level, levels, t[index], t[index + 1], np.interp(levels, known, t))

    def excess_area(self, level: float, start: float, end: float) -> float:
        """∫ (snr(t)/snr − 1) d(q^k), in units of q^k at `end`.

        Between two fixed points it is proportional to the gap in their potentials, which as a difference would drown
        in ρ^k.
        """
        k, logs = self.curve.order, self.log_overlap
        edges = np.concatenate([[start], logs.low[(logs.low > start) & (logs.low < end)], [end]])
        at_edges = logs(edges)
        pieces = 1 + np.minimum(k * np.abs(np.diff(at_edges)) / 60, 200).astype(np.intp)
        _, low, high = split(edges[:-1], edges[1:], pieces)
        t = RULE.on(low, high)
        levels, log_overlaps, log_slopes = self._with_slope(t)
        above = levels - level
        size = np.exp(np.minimum(np.maximum(above, 0) + k * (log_overlaps - at_edges[-1]), 600))
        integrand = -np.sign(above) * np.expm1(-np.abs(above)) * size * k * log_slopes
        return math.fsum(RULE.integrate(integrand, high - low)[0])

    def _between(self, start: float, end: float) -> tuple[Array, Array]:
        start, end = max(start, self.ends[0]), min(end, self.ends[1])
        inside = slice(self.grid.searchsorted(start, "right"), self.grid.searchsorted(end))
        t = np.concatenate([[start], self.grid[inside], [end]])
        return t, np.concatenate([[self.level.at(start)], self.levels[inside], [self.level.at(end)]])

    @cached_property
    def _with_slope(self) -> Interpolant:
        """The level, the log overlap and its slope, to be evaluated in one pass."""
        fitted, slope = self._fitted, self._fitted.derivative
        terms = np.concatenate([fitted.coefficients, slope.coefficients[:, 1:]], 1)
        return Interpolant(fitted.low, fitted.high, terms, np.concatenate([fitted.error, slope.error[1:]]))

    @cached_property
    def _slopes(self) -> Array:
        return self.level.derivative(self.grid)

    def _slope_noise(self, t: Array) -> Array:
        return self.level.derivative.error[self.level.panel(t)]


def _fit(curve: Curve, first: int, last: int) -> Interpolant:
    def rows(t: Array) -> tuple[Array, Array]:
        level, log_overlap, noise = curve.trace(t)
        return np.array([level, log_overlap]), np.array([noise, noise + 8 * EPSILON * (4 + np.abs(t))])

    return fit(rows, LATTICE[first:last], LATTICE[first + 1 : last + 1])
