"""Nodes in the pre-activation x that all rows of a point share, and the likelihood of y on them.

A sharp likelihood needs finer panels than the law of x given ω does. It is integrated on those, and handed up to the
nodes of the mesh as masses that give every polynomial the same sum.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial.legendre import legvander

from ..arguments import Array
from ..float64.quadrature import Indices
from .curved import CurvedRows
from .panels import RULE, WIDTH, Panels, normal
from .rows import Places
from .shape import Shape

CELL, WIDEST_CELL = 4.4, 2.2
"""On a cell of so many s, and no wider than this, the law of x given ω is a polynomial to rounding."""
GRADE = 4
"""A panel in y may be so many times as wide as it is far from a sharp feature."""

_TO_PARENT = np.linalg.solve(
    legvander(2 * RULE.nodes - 1, RULE.size - 1).T, legvander(np.append(RULE.nodes - 1, RULE.nodes), RULE.size - 1).T
).T
"""From the masses of two halves to those of the whole."""


class Likelihoods(NamedTuple):
    """Pairs of a y and a panel that can explain it, by rising panel."""

    point: Indices
    panel: Indices
    masses: Array
    """Times the powers 0, 1 and 2 of δ less its guess: by pair, power and node."""

    def only(self, chosen: Any) -> "Likelihoods":
        """Those of the y marked in `chosen`, which are numbered anew."""
        kept = chosen[self.point]
        return Likelihoods((chosen.cumsum() - 1)[self.point[kept]], self.panel[kept], self.masses[kept])


class Mesh:
    """Equal cells, cut into panels on which f is monotone and smooth."""

    def __init__(self, shape: Shape, gain: float, spread: float) -> None:
        self.shape, self.spread = shape, spread
        # The row of one who does not know V: its u is x.
        self._marginal = CurvedRows(shape, Places(*np.array([[gain], [1.0], [0.0], [0.0]])))
        self.mean = gain * float(self._marginal.mean[0])
        """What δ lacks of √r·f."""
        self._quiet = shape.reach if gain < 0.5 else 0
        count = math.ceil(shape.reach / min(CELL * spread, WIDEST_CELL))
        self.cells = shape.reach * np.arange(-count, count + 1) / count
        self.panels = Panels.between(np.append(self.cells, shape.cuts.clip(*self.cells[[0, -1]]))[None])
        self.firsts: Indices = self.panels.low.searchsorted(self.cells)
        """The first panel of each cell."""
        self._pieces = shape.piece(self.panels.low)

    def outputs(self) -> Panels:
        """Panels in y, graded toward each value near which f is flat, turns or breaks."""
        row, shape = self._marginal, self.shape
        x, signal = row.panels.nodes, row.atoms.signal
        margin = np.sqrt(shape.reach**2 + 4 - x**2)
        low, high = 0 if shape.odd else (signal - margin).min(), (signal + margin).max()
        # The density of y varies over the image of a few units of x, but never faster than the noise.
        scales = (3 * np.abs(np.diff(signal) / (np.diff(x) + 1e-300))).ravel()
        ends = np.stack(row.panels[1:], 1)
        corners = row.signal(row.panels.owner, row.pieces, ends)[np.isin(ends, [*shape.breakpoints, *shape.turns])]
        marks, scales = np.append(signal[:, 1:], corners), np.maximum(np.append(scales, 0 * corners), WIDTH)
        edges = [low]
        while (start := edges[-1]) < high:
            ahead = marks - start
            widths = np.where(
                ahead < 0, scales - GRADE * ahead, np.maximum(scales, (scales + GRADE * ahead) / (1 + GRADE))
            )
            edges.append(min(start + widths.min(), high))
        return Panels.between(np.array([edges]))

    def guess(self, y: Array) -> Array:
        """A value near δ's posterior mean, about which its moments keep their digits."""
        return np.where(np.abs(y) < self._quiet, 0, y)

    def likelihoods(self, y: Array) -> Likelihoods:
        ends = self._marginal.signal(self.panels.owner, self._pieces, np.stack(self.panels[1:], 1))
        low, high = ends.min(1, keepdims=True), ends.max(1, keepdims=True)
        panel, point = np.nonzero((y > low - self.shape.reach) & (y < high + self.shape.reach))
        masses, pairs = np.empty((0, 3, RULE.size)), np.empty(0, np.intp)
        for level in reversed(list(self._marginal.levels(self.panels, self._pieces, y, point, panel, self.spread))):
            halves = np.zeros((level.halved.size, 3, 2, RULE.size))
            halves[pairs // 2, :, pairs % 2] = masses
            pairs = np.append(level.done, level.halved)
            masses = np.empty((pairs.size, 3, RULE.size))
            own, handed_up = masses[: level.done.size], masses[level.done.size :]
            np.matmul(halves.reshape(-1, 2 * RULE.size), _TO_PARENT, handed_up.reshape(-1, RULE.size))

            if not level.done.size:
                continue
            signal, middle, point_y = level.signal[level.panel], level.middle[level.panel], y[level.point]
            np.multiply(normal(signal - (point_y - middle)[:, None]), level.panels.weights[level.panel], own[:, 0])
            signal -= (self.guess(point_y) - middle)[:, None]
            np.multiply(own[:, 0], signal, own[:, 1])
            np.multiply(own[:, 1], signal, own[:, 2])
        order = pairs.argsort()
        return Likelihoods(point[pairs[order]], panel[pairs[order]], masses[order])
