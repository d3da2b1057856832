"""The scalar channels that remain once V is known: Y = √r·f(ω + s·U) + Z, with ω = √q·V and s = √(1 − q).

A row is one such channel. Its signal δ(u) is √r·f(ω + s·u), less its mean.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from ..arguments import Array
from ..float64.quadrature import Indices
from .panels import WIDTH, Panels, normal, sums
from .shape import Shape

GRADES = 8.0 ** np.arange(1, 6)


class Places(NamedTuple):
    """ω = anchor + offset. The anchor is the nearest breakpoint, or 0, so that s may be far below the rounding of ω."""

    gain: Array
    """√r."""
    spread: Array
    """s."""
    anchor: Array
    offset: Array

    def standard(self, x: Array) -> Array:
        """The u of each x, by row."""
        return ((x - self.anchor[:, None]) - self.offset[:, None]) / self.spread[:, None]


class Atoms(NamedTuple):
    """The law of δ as points that integrate smooth functions of it, by panel and node."""

    row: Indices
    weight: Array
    moment: Array
    """The weight times u."""
    signal: Array


class Posterior(NamedTuple):
    """At each y: its density, and the mean of u and the mean and variance of δ given it."""

    density: Array
    latent: Array
    mean: Array
    variance: Array


class Rows(ABC):
    def __init__(self, shape: Shape, places: Places, cuts: Array) -> None:
        """f is monotone and well resolved between `cuts`."""
        self.shape, self.places, self.count = shape, places, places.gain.size
        self.breaks, window = places.standard(shape.breakpoints), shape.reach
        even = np.linspace(-window, window, 2 * int(np.ceil(window / WIDTH - 0.2)) + 1)
        edges = np.hstack([np.clip(places.standard(cuts), -window, window), np.tile(even, (self.count, 1))])
        self.panels = Panels.between(edges)
        self.pieces: Indices = (self.breaks[self.panels.owner] <= self.panels.low[:, None]).sum(1)

        row, u = self.panels.owner, self.panels.nodes
        weight, rise = self.panels.weights * normal(u), self._rise(row, self.pieces, u)
        self.shift = sums(row, (weight * rise).sum(1)[None], self.count)[0]
        self.mean = self._base() + self.shift
        """E f(ω + s·U)."""
        self.atoms = Atoms(row, weight, weight * u, places.gain[row, None] * (rise - self.shift[row, None]))

    @abstractmethod
    def _base(self) -> Array:
        """A value of f in each row."""

    @abstractmethod
    def _rise(self, row: Indices, piece: Indices, u: Array) -> Array:
        """f(ω + s·u) less the base, by panel and node. It must keep its digits however small s is."""

    @abstractmethod
    def posterior(self, row: Indices, y: Array) -> Posterior:
        """At the nodes y of panels in these rows, y being δ + Z."""

    def signal(self, row: Indices, piece: Indices, u: Array) -> Array:
        return self.places.gain[row, None] * (self._rise(row, piece, u) - self.shift[row, None])

    def outputs(self, chosen: Indices) -> Panels:
        """Panels that hold all of y's law in the chosen rows, and hide none of its peaks. They own 0, 1, 2, ..."""
        row, start, end = self.panels
        u = np.stack([start, end], 1)
        ends = self.signal(row, self.pieces, u)
        signal, places = np.hstack([ends, self.atoms.signal]), np.hstack([u, self.panels.nodes])
        margin = np.sqrt(self.shape.reach**2 + 4 - places**2)
        starts = row.searchsorted(np.arange(self.count))
        low = np.minimum.reduceat((signal - margin).min(1), starts)
        high = np.maximum.reduceat((signal + margin).max(1), starts)
        cells = np.ceil((high - low) / WIDTH)
        pitch = (high - low) / cells

        ends = (ends - low[row, None]) / pitch[row, None]
        # The density of δ has a peak or a step where f is flat, turns or breaks; y's has it one unit wide.
        flat = np.abs(ends[:, :1] - ends[:, 1:]) < 2
        corners = flat | (u[..., None] == self._corners()[row, None]).any(-1)
        marks = np.floor(ends)[..., None] + corners[..., None] * np.arange(-1, 3)
        if self.shape.lines is None:  # a curved f leaves a power law beside its turns, which wants a geometric mesh
            toward = np.sign(ends[:, ::-1] - ends)[..., None]
            inside = np.abs(ends[:, :1] - ends[:, 1:])[..., None] > 2 * GRADES
            marks = np.concatenate([marks, marks[..., 1:2] + corners[..., None] * inside * toward * GRADES], -1)

        rank = np.full(self.count, -1)
        rank[chosen] = np.arange(chosen.size)
        owner = np.concatenate([row.repeat(marks[0].size), chosen, chosen])
        marks = np.clip(np.concatenate([marks.ravel(), 0 * cells[chosen], cells[chosen]]), 0, cells[owner])
        keys = np.unique((rank[owner] * (stride := cells.max() + 1) + marks)[rank[owner] >= 0])
        owner, marks = np.divmod(keys, stride)
        owner = owner.astype(np.intp)
        y = low[chosen[owner]] + marks * pitch[chosen[owner]]
        return Panels(owner[:-1], y[:-1], y[1:]).only(owner[:-1] == owner[1:])

    def _corners(self) -> Array:
        return self.breaks
