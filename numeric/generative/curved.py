"""The posterior by quadrature, for any activation.

Panels in u are shared by the outputs y of a row, and are halved only where some y is near their signal. So the work
hardly grows with the snr.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..arguments import Array
from ..errors import AccuracyError
from ..float64.chebyshev import EPSILON
from ..float64.quadrature import Indices
from .panels import MAX_ROUNDS, RULE, UNRESOLVED, Panels, mean_and_error, sums
from .rows import Places, Posterior, Rows
from .shape import Shape

TAYLOR_DEGREE = 6
TAYLOR_RANGE = 1e-3
"""Where s is below this share of the scale on which f varies, its differences come from its Taylor series."""
TOLERANCE = 1e-13
GENTLE = 5.0
"""Half the most by which the signal may change across a panel."""
CHUNK = 1_024

_ALONG = (RULE.nodes - RULE.nodes[0]) / (RULE.nodes[-1] - RULE.nodes[0])
_SUMS = np.stack([np.ones(RULE.size), RULE.nodes], 1)


class Level(NamedTuple):
    """One round of halving, on pairs of a y and a panel. Those neither done nor halved are out of reach."""

    done: Indices
    halved: Indices
    """The nth of these becomes the pairs 2n and 2n + 1 of the next level."""
    point: Indices
    panel: Indices
    """For each pair that is done: its y, and its place in the three below."""
    panels: Panels
    middle: Array
    signal: Array
    """At the nodes, less the middle."""


class CurvedRows(Rows):
    def __init__(self, shape: Shape, places: Places) -> None:
        self._centre = places.anchor + places.offset
        breaks = places.standard(shape.breakpoints)
        self._own = (breaks <= 0).sum(1)
        self._height = shape(self._centre, self._own)
        self._narrow = places.spread < TAYLOR_RANGE * min(np.diff(shape.edges).min(), 2)
        if self._narrow.any():
            self._expand(shape, places, breaks)
        super().__init__(shape, places, shape.cuts)

    def _expand(self, shape: Shape, places: Places, breaks: Array) -> None:
        """A series on each side of the breakpoint within reach, or else about ω."""
        near = (np.abs(breaks) < shape.reach).any(1)
        origin = np.where(near, places.anchor, self._centre)
        self._left = np.where(near, shape.breakpoints.searchsorted(origin), self._own)
        self._from_origin = np.where(near, places.offset, 0)
        self._height = np.where(self._narrow, shape(origin, self._left), self._height)
        self._series = np.stack([shape.taylor(origin, self._left + side * near, TAYLOR_DEGREE) for side in (0, 1)], -1)

    def _base(self) -> Array:
        return self._height

    def _rise(self, row: Indices, piece: Indices, u: Array) -> Array:
        step = self.places.spread[row, None] * u
        rise = self.shape(self._centre[row, None] + step, piece[:, None]) - self._height[row, None]
        if (narrow := self._narrow[row]).any():
            row, side = row[narrow], piece[narrow] - self._left[row[narrow]]
            step, total = step[narrow] + self._from_origin[row, None], 0.0
            for term in self._series[::-1, row, side]:
                total = (total + term[:, None]) * step
            rise[narrow] = total + (side * np.append(self.shape.jumps, 0)[self._left[row]])[:, None]
        return rise

    def _corners(self) -> Array:
        return np.hstack([self.breaks, self.places.standard(self.shape.turns)])

    def posterior(self, row: Indices, y: Array) -> Posterior:
        point, mass, latent, mean, variance = self._shares(row.repeat(y.shape[1]), y.ravel())
        density, *moments = sums(point, np.array([mass, mass * latent, mass * mean]), y.size)
        latents, means = moments / (density + 1e-300)
        variances = np.bincount(point, mass * (variance + (mean - means[point]) ** 2), y.size) / (density + 1e-300)
        return Posterior(*(column.reshape(y.shape) for column in (density, latents, means, variances)))

    def _shares(self, row: Indices, y: Array) -> list[Any]:
        """For each pair of a y and a panel that can explain it: the y's index, and the posterior on that panel."""
        first, last = (self.panels.owner.searchsorted(row, side) for side in ("left", "right"))
        point = np.arange(y.size).repeat(last - first)
        panel = np.arange(point.size) + (last - (last - first).cumsum())[point]
        found = []
        for level in self.levels(self.panels, self.pieces, y, point, panel):
            middle = level.middle[level.panel]
            mass, latent, mean, variance = _weigh(level.panels, level.signal, level.panel, y[level.point] - middle)
            found.append((level.point, mass, latent, mean + middle, variance))
        return [np.concatenate(column) for column in zip(*found, strict=True)]

    def levels(
        self, panels: Panels, pieces: Indices, y: Array, point: Indices, panel: Indices, finest: float = math.inf
    ) -> Iterator[Level]:
        """Halve the panel of each pair until its y's likelihood is resolved, even times a Gaussian `finest` wide."""
        for _ in range(MAX_ROUNDS):
            ends = self.signal(panels.owner, pieces, np.array(panels[1:]).T)
            middle, radius = (ends[:, 0] + ends[:, 1]) / 2, np.abs(ends[:, 1] - ends[:, 0]) / 2
            nearest = np.maximum(np.maximum(panels.low, -panels.high), 0)
            band = np.sqrt(np.maximum(self.shape.reach**2 - nearest**2, 0))
            close = np.flatnonzero(np.abs(y[point] - middle[panel]) < (radius + band)[panel])
            point, panel = point[close], panel[close]
            used = np.bincount(panel, minlength=middle.size) > 0

            gentle, rank = np.flatnonzero(used & (radius < GENTLE)), np.full(middle.size, -1)
            part, signal = panels.only(gentle), np.empty((0, RULE.size))
            if gentle.size:
                signal = self.signal(part.owner, pieces[gentle], part.nodes) - middle[gentle, None]
                rank[gentle] = np.where(self._resolved(part, signal, finest), np.arange(gentle.size), -1)
            done = rank[panel] >= 0
            yield Level(close[done], close[~done], point[done], rank[panel[done]], part, middle[gentle], signal)
            if done.all():
                return

            again = used & (rank < 0)
            panels, pieces = panels.only(again).halved(), pieces[again].repeat(2)
            first = 2 * (again.cumsum(dtype=np.intp) - 1)[panel[~done]]
            point, panel = point[~done].repeat(2), np.stack([first, first + 1], 1).ravel()
        raise AccuracyError(UNRESOLVED)

    def _resolved(self, panels: Panels, signal: Array, finest: float) -> Array:
        """Whether the likelihood of a y in the middle of the panel's signal, or at either end, is integrated well."""
        chord = signal[:, :1] + (signal[:, -1:] - signal[:, :1]) * _ALONG
        straight = np.abs(signal - chord).max(1) < 0.02
        resolved = straight & (panels.high - panels.low < 2 * min(finest, 1))  # all but a Gaussian
        panels, signal = panels.only(~resolved), signal[~resolved]
        square = panels.nodes**2 + ((panels.high - panels.low)[:, None] / finest * (RULE.nodes - 0.5)) ** 2
        noises = np.array([signal, signal - signal[:, :1], signal - signal[:, -1:]])
        error = mean_and_error(np.exp(-0.5 * (noises * noises + square)))[1].max(0)
        rounding = EPSILON * (self.places.gain * (1 + np.abs(self._height)))[panels.owner]
        resolved[~resolved] = error <= TOLERANCE + rounding
        return resolved


def _weigh(panels: Panels, signal: Array, panel: Indices, y: Array) -> Posterior:
    """The posterior of each y on its panel, unnormalised in the density alone."""
    u, columns = panels.nodes, np.empty((4, y.size))
    log_weights = np.log(panels.weights / (2 * np.pi)) - u * u / 2
    for start in range(0, y.size, CHUNK):  # small enough to stay in the cache
        part = slice(start, start + CHUNK)
        values = signal[panel[part]]
        joint = values - y[part, None]
        joint *= joint
        joint *= -0.5
        joint += log_weights[panel[part]]
        np.exp(joint, out=joint)
        columns[:2, part] = (joint @ _SUMS).T
        joint *= values
        columns[2, part] = joint @ _SUMS[:, 0]
        columns[3, part] = np.einsum("ij,ij->i", joint, values)
    place, mean, square = columns[1:] / (columns[0] + 1e-300)
    return Posterior(columns[0], panels.low[panel] + place * (panels.high - panels.low)[panel], mean, square - mean**2)
