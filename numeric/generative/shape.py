"""What the integrals need to know of an activation, in units in which T and φ(T) have variance 1."""

import math
from functools import cached_property

import numpy as np

from ..activations import Activation, PiecewiseLinear
from ..arguments import Array
from ..errors import InputError
from ..float64.chebyshev import EPSILON, TERMS, Interpolant, fit
from ..float64.quadrature import Indices
from ..float64.roots import sign_changes
from .panels import Panels, normal

ROUNDING = 2e-15
NARROWEST = 1e-7


class Shape:
    """f(x) = φ(√variance·x)/deviation, smooth on each piece between its breakpoints."""

    def __init__(self, activation: Activation, variance: float) -> None:
        self.activation, self._stretch = activation, math.sqrt(variance)
        self.reach = activation.reach(variance)
        self.span = math.sqrt(2) * self.reach + 0.1
        """The largest |√q·V + √(1 − q)·U| within reach."""
        points = np.array(activation.breakpoints, float) / self._stretch
        self._first_piece = int((points <= -self.span).sum())
        self.breakpoints: Array = points[np.abs(points) < self.span]
        self._ends = np.concatenate([[-self.span], self.breakpoints, [self.span]])
        margin = 4 * EPSILON * np.abs(self._ends) + 1e-100
        self._inside = (self._ends + margin)[:-1], (self._ends - margin)[1:]

        self.deviation = 1.0
        x, weights, values = self._sample()
        size = math.sqrt(weights @ values**2)
        mirrored = self.activation(-self._stretch * x)
        self.odd, self.even = (bool(np.allclose(values, s * mirrored, ROUNDING, ROUNDING * size)) for s in (-1, 1))
        mean, slope = (_unless_rounding(weights * terms) for terms in (values, x * values))
        self.constant = bool(np.ptp(values) <= ROUNDING * size)
        self.deviation = 1.0 if self.constant else math.sqrt(weights @ (values - mean) ** 2)
        self.mean = 0.0 if self.odd else mean / self.deviation
        self.slope = 0.0 if self.even else slope / self.deviation
        """E x·f(x), which is the mean slope."""
        self.second_moment = self.mean**2 + (not self.constant)
        self.height = float(np.ptp(values)) / self.deviation
        """The range of f."""

    def __call__(self, x: Array, piece: Indices) -> Array:
        """f at x, or at the nearest point of its piece."""
        low, high = self._inside
        return self.activation(self._stretch * np.minimum(np.maximum(x, low[piece]), high[piece])) / self.deviation

    @property
    def lines(self) -> Array | None:
        """The intercepts and the slopes, if every piece is straight."""
        return None if self._lines is None else self._lines / self.deviation

    @cached_property
    def jumps(self) -> Array:
        """The step of f at each breakpoint; exactly 0 at a kink."""
        before = np.arange(self.breakpoints.size)
        left, right = (self(self.breakpoints, before + side) for side in (0, 1))
        return np.where(np.abs(right - left) > 1e-12 * (1 + np.abs(left)), right - left, 0)

    @property
    def jumps_out_of_reach(self) -> bool:
        points = np.array(self.activation.breakpoints, float)
        points = points[np.abs(points) >= self.span * self._stretch]
        left, right = (self.activation(points * (1 + side * 8 * EPSILON)) for side in (-1, 1))
        return not np.allclose(left, right, 1e-9, 1e-9, equal_nan=True)

    @cached_property
    def edges(self) -> Array:
        """Between these, f is a polynomial of modest degree, to rounding."""
        return self._ends if self._lines is not None else np.append(self._fitted.low, self.span)

    @cached_property
    def cuts(self) -> Array:
        """Where quadrature panels end. Toward a singularity the edges halve their distance; every third will do."""
        widths = np.diff(self.edges)
        graded = np.isclose(np.abs(np.log2(widths[1:] / widths[:-1])), 1, 0.05) & (widths[1:] < 0.1)
        rank = np.round(np.log2(np.maximum(widths[1:], widths[:-1]) / widths.max()))
        return np.unique(np.concatenate([self.edges[1:-1][~graded | (rank % 3 == 0)], self.breakpoints, self.turns]))

    @cached_property
    def turns(self) -> Array:
        """The maxima and minima of f inside its pieces."""
        slope = self._fitted.derivative
        grid = Panels(slope.low.astype(np.intp), slope.low, slope.high).nodes.ravel()
        slopes = slope(grid)
        clear = np.abs(slopes) > 30 * slope.error[slope.panel(grid)]
        grid, slopes = grid[clear], slopes[clear]
        return sign_changes(slope, grid, slopes, np.diff(self.piece(grid)) == 0)

    @cached_property
    def steepness(self) -> float:
        """The largest slope of f over a short step, where T has weight. A jump counts as steep."""
        x = np.linspace(-0.7, 0.7, 1001) * self.reach
        return float(np.abs(np.diff(self(x, self.piece(x))) / np.diff(x)).max()) + 1e-100

    @property
    def sloping(self) -> float:
        """The chance that T is not on a level piece."""
        chances = np.diff([math.erf(end / math.sqrt(2)) / 2 for end in self._ends.tolist()])
        return 1.0 if self._lines is None else float(chances[self._lines[1] != 0].sum())

    def piece(self, x: Array) -> Indices:
        return self.breakpoints.searchsorted(x, "right")

    def taylor(self, x: Array, piece: Indices, degree: int) -> Array:
        """The Taylor coefficients of a piece at x, from the first to that of `degree`."""
        low, high = self._inside
        x, rows, derivative = np.clip(x, low[piece], high[piece]), [], self._fitted
        for power in range(1, degree + 1):
            derivative = derivative.derivative
            rows.append(derivative(x) / math.factorial(power))
        return np.array(rows) / self.deviation

    def _sample(self) -> tuple[Array, Array, Array]:
        """Nodes and weights for a standard Gaussian, and φ there."""
        edges = np.union1d(self.edges, np.linspace(-self.span, self.span, 2 * math.ceil(self.span / 4) + 1))
        panels = Panels.between(edges[None])
        x = panels.nodes.ravel()
        return x, panels.weights.ravel() * normal(x), self._finite(x)

    def _finite(self, x: Array) -> Array:
        values = self.activation(self._stretch * x)
        if not (sound := np.abs(values) < 1e150).all():
            self.activation.refuse(self._stretch * x[~sound][0])
        return values

    @cached_property
    def _lines(self) -> Array | None:
        count = self.breakpoints.size + 1
        if isinstance(self.activation, PiecewiseLinear):
            lines = np.array(self.activation.lines, float)[self._first_piece :][:count]
            return lines.T * [[1], [self._stretch]]
        x = self._ends[:-1, None] + np.diff(self._ends)[:, None] * (np.arange(0.5, 4096) / 4096)
        values = self._finite(x)
        slopes = (values[:, -1] - values[:, 0]) / (x[:, -1] - x[:, 0])
        intercepts = np.median(values - slopes[:, None] * x, axis=1)
        close = np.abs(intercepts[:, None] + slopes[:, None] * x - values) <= ROUNDING * np.abs(values).max(1)[:, None]
        return np.array([intercepts, slopes]) if close.all() else None

    @cached_property
    def _fitted(self) -> Interpolant:
        """φ(√variance·x), before it is divided by its deviation."""
        bulk = np.linspace(-self.reach, self.reach, 1000)
        size = math.sqrt(np.average(self._finite(bulk) ** 2, weights=normal(bulk)))

        def values(x: Array) -> tuple[Array, Array]:
            phi, by_panel = self._finite(x), (-1, TERMS)
            rise, run = np.ptp(phi.reshape(by_panel), axis=1), np.ptp(x.reshape(by_panel), axis=1) + 1e-300
            steepness = np.median(np.abs(np.diff(phi.reshape(by_panel)) / (np.diff(x.reshape(by_panel)) + 1e-300)), 1)
            unseen = np.where(run < NARROWEST**2, rise, 0)
            return phi, ROUNDING * (size + np.abs(phi) + np.abs(x) * steepness.repeat(TERMS)) + unseen.repeat(TERMS)

        ends = np.union1d(self._ends, [0] if np.abs(self._ends).min() > 0.1 else [])
        fitted = fit(values, ends[:-1], ends[1:])
        widths = fitted.high - fitted.low
        stray = (widths < NARROWEST) & (np.abs(fitted.low[:, None] - self._ends).min(1) > 100 * widths)
        if stray.any():
            where = self._stretch * fitted.low[stray][widths[stray].argmin()]
            raise InputError(
                f"the activation {self.activation} has a pole, or an unstated jump or kink, at {where:.6g}"
            )
        return fitted


def _unless_rounding(terms: Array) -> float:
    total = float(terms.sum())
    return total if abs(total) > 2 * ROUNDING * np.abs(terms).sum() else 0.0
