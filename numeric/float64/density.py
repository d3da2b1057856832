"""A SciPy density cut into panels on which it is a polynomial, with its kinks, jumps and poles found."""

import math
from typing import Any

import numpy as np

from ..arguments import Array
from ..errors import AccuracyError
from .chebyshev import EPSILON
from .quadrature import Rule, split

INNER = Rule(24)
NEGLIGIBLE = 1e-15
MAX_PANELS = 5_000
LEAST_SNR = math.exp(-40)
"""Below this snr·variance, the channel is taken for the Gaussian one."""


class Density:
    """The distribution without its location and scale, so that a pole at an end stays where floats are dense."""

    def __init__(self, frozen: Any) -> None:
        shapes = {key: value for key, value in frozen.kwds.items() if key not in ("loc", "scale")}
        self._law = law = frozen.dist(*frozen.args[: frozen.dist.numargs], **shapes)
        self.support: tuple[float, float] = law.support()
        self._median = float(law.median())
        self.edges = self._refined(self._first_edges())
        self.smooth_over = self._smoothness()
        """At each edge, a length over which the density is smooth across it: 0 at a kink or an end."""
        x, mass = self.atoms(self.edges, 0.0)
        self.mean = float((mass * x).sum())
        self.deviation = float(np.sqrt((mass * (x - self.mean) ** 2).sum()))
        misses = mass.sum() - 1, (self.mean - law.mean()) / self.deviation, self.deviation / law.std() - 1
        if not np.abs(misses).max() < 1e-10:
            raise AccuracyError(f"the density of {law.dist.name} does not integrate to the moments that SciPy gives")
        cuts = np.setdiff1d(self.edges[[0, -1]], self.support)
        distance = np.abs(cuts - self.mean)
        left_out = (self(cuts) * distance * _leverage(distance / self.deviation)).sum()
        self.uncertainty = float(left_out + 4 * (abs(misses[2]) + EPSILON))
        """The relative error of a small overlap, from the tails beyond the edges and from SciPy's variance."""

    def __call__(self, x: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.nan_to_num(self._law.pdf(x), posinf=0)

    def atoms(self, edges: Array, origin: float) -> tuple[Array, Array]:
        """A quadrature rule between `edges`, which must include the density's own: places from `origin`, and masses."""
        low, high = edges[:-1], edges[1:]
        values = self(INNER.on(low, high))
        mass = values * INNER.weights * (high - low)[:, None]
        # Beside a pole the rounding of x shows in the density, but not in the distribution function.
        if (steep := np.flatnonzero(_rounding(values, high) > 1e-14)).size:
            mass[steep] *= (self._mass(low[steep], high[steep]) / (mass[steep].sum(1) + 1e-300))[:, None]
        return INNER.on(low - origin, high - origin).ravel(), mass.ravel()

    def edges_between(self, low: float, high: float, step: float) -> Array:
        """The density's edges within the range, with more wherever they are further apart than `step`."""
        low, high = max(low, self.edges[0]), min(high, self.edges[-1])
        edges = np.concatenate([[low], self.edges[(self.edges > low) & (self.edges < high)], [high]])
        return np.append(split(edges[:-1], edges[1:], 1 + (np.diff(edges) // step).astype(np.intp))[1], high)

    def _mass(self, low: Array, high: Array) -> Array:
        law = self._law
        return np.where(low < self._median, law.cdf(high) - law.cdf(low), law.sf(low) - law.sf(high))

    def _first_edges(self) -> Array:
        """Steps that double from the median, as far as an end or until what lies beyond is negligible."""
        spread = float(self._law.std())
        steps, edges = spread * 2.0 ** np.arange(-1, 115), [self._median]
        for sign, end in zip((-1, 1), self.support, strict=True):
            x = np.add(self._median, sign * steps)
            dense = self(x) * steps * _leverage(steps / spread) > 10 * NEGLIGIBLE
            with np.errstate(all="ignore"):  # there may be more beyond a gap
                beyond = (self._law.sf if sign > 0 else self._law.cdf)(x[:16])
            matters = np.union1d(np.flatnonzero(dense), np.flatnonzero(beyond > 1e-10))
            last = matters.max(initial=0) + 1
            if last == steps.size:
                raise AccuracyError(f"the tails of {self._law.dist.name} are too heavy for float64")
            near_end = sign * (end - x[last]) < steps[last]
            edges += [*x[: last + 1][sign * (end - x[: last + 1]) > spread / 8], *[end] * bool(near_end)]
        return np.unique([*edges, *[0.0] * bool(min(edges) < 0 < max(edges))])

    def _refined(self, edges: Array) -> Array:
        low, high, found = edges[:-1], edges[1:], [edges]
        while low.size:
            rough = ~self._resolved(low, high)
            finest = high - low < 500 * EPSILON * np.abs(high) + 1e-200
            low, high = low[rough & ~finest], high[rough & ~finest]
            found.append(middle := (low + high) / 2)
            low, high = np.concatenate([low, middle]), np.concatenate([middle, high])
            if sum(map(len, found)) > MAX_PANELS:
                raise AccuracyError(f"the density of {self._law.dist.name} is too rough or too noisy to integrate")
        return np.unique(np.concatenate(found))

    def _resolved(self, low: Array, high: Array) -> Any:
        values, width = self(INNER.on(low, high)), high - low
        mass, tail = INNER.integrate(values, width)
        rounding = _rounding(values, high)
        leverage = _leverage((np.abs(low - self._median) + width) / self._law.std())
        # The distribution function sees a jump or a spike that falls between the nodes.
        complete = np.abs(mass - self._mass(low, high)) <= 1e-12 + rounding
        return (tail <= NEGLIGIBLE / leverage + 1e-13 * mass + rounding) & complete

    def _smoothness(self) -> Array:
        widths = np.diff(self.edges)
        lengths = np.minimum(np.append(widths, np.inf), np.insert(widths, 0, np.inf))
        smooth = self._resolved(self.edges - lengths / 2, self.edges + lengths / 2)
        return np.where(smooth & ~np.isin(self.edges, self.support), lengths, 0)


def _rounding(values: Array, high: Array) -> Array:
    """The error in a panel's mass that comes from rounding its nodes."""
    return 4 * EPSILON * np.abs(high) * np.ptp(values, axis=1)


def _leverage(x: Any) -> Array:
    """What a mass at x deviations weighs in the overlap: x², in a total that is only 1/x² when it first shows."""
    return (1 + x**2) * np.minimum(1 + x**2, 1 / LEAST_SNR)
