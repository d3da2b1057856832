"""Adaptive integration over the output y of a mixture's channel, at many snr at once.

Component j puts a Gaussian of deviation √(1 + r·vⱼ) at √r·mⱼ, and matters only within a known radius of it. Panels are
laid where enough components matter, so no narrow peak is missed, and are halved until their error is small. Each is
measured from an origin nearby, so that nothing is lost when y is huge.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..arguments import Array
from ..errors import AccuracyError
from .quadrature import RULE, Indices, split

WIDTH = 8.0
"""Of a first panel, in deviations of its narrowest component."""
TOLERANCE = 1e-13
MAX_HALVINGS = 12
BLOCK = 24_000
"""Floats in a working array that stays in the cache."""


class Points(NamedTuple):
    """Ascending points, each the sum of two floats, so that close ones keep their distance."""

    head: Array
    tail: Array
    factor: float

    @classmethod
    def of(cls, exact: Sequence[Fraction], factor: float) -> "Points":
        heads = [float(point) for point in exact]
        tails = [float(point - Fraction(head)) for point, head in zip(exact, heads, strict=True)]
        return cls(np.array(heads), np.array(tails), factor)

    @property
    def values(self) -> Array:
        return self.head * self.factor

    def gaps(self) -> Array:
        return (np.diff(self.head) + np.diff(self.tail)) * self.factor

    def minus(self, mine: Indices, other: "Points", theirs: Indices) -> Array:
        return ((self.head[mine] - other.head[theirs]) + (self.tail[mine] - other.tail[theirs])) * self.factor


class Panels(NamedTuple):
    case: Indices
    """Which snr."""
    origin: Indices
    low: Array
    high: Array
    first: Indices
    number: Indices
    """The components that may matter are `number` from `first` on."""

    def take(self, index: Indices) -> "Panels":
        return Panels._make(column[index] for column in self)

    def cut(self, pieces: Indices) -> "Panels":
        parent, low, high = split(self.low, self.high, pieces)
        return self.take(parent)._replace(low=low, high=high)


class Block(NamedTuple):
    """Some panels, as an integrand sees them."""

    case: Indices
    origin: Indices
    y: Array
    """By panel and node, from the origin."""
    component: Indices
    """By component and panel."""
    centre: Array
    """By component and panel, from the origin."""


class Windows:
    """Where at least `least` components matter, for `deviation` and `radius` given by snr and component."""

    def __init__(self, means: Points, origins: Points, r: Array, deviation: Array, radius: Array, least: int) -> None:
        self._means, self._origins, self._root = means, origins, np.sqrt(r)
        self._deviation, self._radius, self._least = deviation, radius, least

    def integrate(self, integrand: Callable[[Block], Array], size: Callable[[Array], Array], dense: bool) -> Array:
        """The integral at each snr, to a small part of `size(integral)`. A dense block has every component."""
        panels, total = self._first_panels(), np.zeros(self._root.size)
        if dense:
            panels.first[:], panels.number[:] = 0, self._means.head.size
        for _ in range(MAX_HALVINGS):
            integral, error = np.empty((2, panels.case.size))
            for index, part, component, centre in self._blocks(panels, RULE.size):
                block = Block(part.case, part.origin, RULE.on(part.low, part.high), component, centre)
                integral[index], error[index] = RULE.integrate(integrand(block), part.high - part.low)
            estimate = total + np.bincount(panels.case, integral, total.size)
            good = error <= TOLERANCE * size(estimate)[panels.case]
            if good.all():
                return estimate
            total += np.bincount(panels.case[good], integral[good], total.size)
            rough = np.flatnonzero(~good)
            panels = panels.take(rough).cut(np.full(rough.size, 2))
        raise AccuracyError("the scalar channel does not converge in float64: try --digits")

    def _first_panels(self) -> Panels:
        panels, done = self._cells(), []
        while True:
            panels, narrowest = self._trim(panels)
            pieces = np.ceil(np.minimum((panels.high - panels.low) / (WIDTH * narrowest), 99)).astype(np.intp)
            wide = pieces > 4
            done.append(panels.cut(np.where(wide, 0, pieces)))
            if not wide.any():
                return Panels._make(map(np.concatenate, zip(*done, strict=True)))
            panels = panels.cut(np.where(wide, np.minimum(pieces, 8), 0))

    def _cells(self) -> Panels:
        """The line, shared out among origins about a panel's width or more apart."""
        means, origins = self._means, self._origins
        kept = np.ones((self._root.size, origins.head.size), bool)
        steps = np.minimum(self._root[:, None] * origins.gaps() / (2 * WIDTH), 1).cumsum(1)
        kept[:, 1:] = np.diff(np.floor(steps + 1e-9), axis=1, prepend=0) > 0
        case, origin = np.nonzero(kept)
        root, reach = self._root[case], self._radius.max(1)[case]
        half = root[1:] * origins.minus(origin[1:], origins, origin[:-1]) / 2
        low = root * means.minus(origin * 0, origins, origin) - reach
        high = root * means.minus(origin * 0 - 1, origins, origin) + reach
        inner = case[1:] == case[:-1]
        low[1:][inner], high[:-1][inner] = -half[inner], half[inner]
        place = origins.values[origin]
        slack = reach / root + 1e-14 * (np.abs(place) + (high - low) / root)
        first = means.values.searchsorted(place + low / root - slack)
        count = means.values.searchsorted(place + high / root + slack, "right") - first
        return Panels(case, origin, low, high, first, count).take(np.flatnonzero(count >= self._least))

    def _trim(self, panels: Panels) -> tuple[Panels, Array]:
        """Shrink panels and their lists of components to what matters, and find the least deviation on each."""
        narrowest = np.empty(panels.case.size)
        for index, part, component, centre in self._blocks(panels, 1):
            radius = self._radius[part.case, component]
            matters = (radius > 0) & (centre + radius > part.low) & (centre - radius < part.high)
            starts = np.sort(np.where(matters, centre - radius, np.inf), axis=0)
            ends = np.sort(np.where(matters, centre + radius, -np.inf), axis=0)
            panels.low[index] = np.maximum(part.low, starts[self._least - 1])
            panels.high[index] = np.minimum(part.high, ends[-self._least])
            first = matters.argmax(0)
            panels.first[index] = component[0] + first
            panels.number[index] = len(matters) - matters[::-1].argmax(0) - first
            narrowest[index] = np.where(matters, self._deviation[part.case, component], np.inf).min(0)
        left = np.flatnonzero(panels.low < panels.high)
        return panels.take(left), narrowest[left]

    def _blocks(self, panels: Panels, nodes: int) -> Iterator[tuple[Indices, Panels, Indices, Array]]:
        """Panels with like numbers of components, padded to one number with their neighbours."""
        order, start = np.argsort(-panels.number, kind="stable"), 0
        while start < order.size:
            count = int(panels.number[order[start]])
            index = order[start : start + max(BLOCK // (count * nodes), 8)]
            start += index.size
            part = panels.take(index)
            component = np.minimum(part.first, self._means.head.size - count) + np.arange(count)[:, None]
            yield (
                index,
                part,
                component,
                self._root[part.case] * self._means.minus(component, self._origins, part.origin),
            )
