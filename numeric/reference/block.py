"""The integral over Y, for a block of values of V whose laws of X share their nodes.

The posterior moments at every (V, Y) are then one matrix product. Y runs over a lattice, on which the trapezoid rule
converges geometrically; its step is halved until the sums show that they have converged.
"""

import math
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..errors import AccuracyError
from .arrays import Array, Floats

MAX_CELLS = 4_000_000
"""At 20 digits, a quarter of a minute for one evaluation."""


class Block(NamedTuple):
    """With ξ and `offsets` in units of σ from a common centre, U is ξ − offset."""

    offsets: Array
    weights: Array
    """Of the values of V."""
    nodes: Array
    """ξ, ascending."""
    widths: Array
    values: Array
    """φ at the nodes, less a common value."""


class _Tile(NamedTuple):
    """A stretch of Y, with the values of V and the atoms of √r·X that reach it.

    Tiles fade into each other through Gaussian edges. Each is thus a smooth integral, with a step of its own.
    """

    edges: tuple[float, float]
    start: float
    stop: float
    rows: Array
    signals: Array
    table: Any

    @property
    def cells(self) -> float:
        """The work of a lattice of step 1."""
        rows, atoms = len(self.rows), len(self.signals)
        return (self.stop - self.start) * (rows + atoms / 4 + rows * atoms / 100)


def _sizes(sums: Array) -> Array:
    return np.abs(sums[:4].astype(float)) + 1e-300


class Budget:
    """The work of one evaluation, which is refused before it is done if it is too much."""

    def __init__(self, bits: int) -> None:
        # It grows as the work does, so that a refusal comes in the first round and not in the last.
        self.cells = MAX_CELLS * max(bits / 84, 1) ** 3

    def spend(self, cells: float) -> None:
        self.cells -= cells
        if self.cells < 0:
            raise AccuracyError("the activation's integrals are too sharp for the references at the snr needed")


class Posterior:
    def __init__(self, block: Block, numbers: Floats, budget: Budget) -> None:
        self.numbers, self.budget, self.weights = numbers, budget, block.weights
        budget.spend(len(block.offsets) * len(block.nodes) / 2)
        gaps = block.nodes - block.offsets[:, None]
        law = block.widths * np.exp(gaps * gaps * -0.5)
        law = law / law.sum(axis=1)[:, None]
        first = law * block.nodes
        starts = np.flatnonzero(np.r_[True, block.values[1:] != block.values[:-1]])  # a flat piece is one atom
        law, first, second = (np.add.reduceat(table, starts, axis=1) for table in (law, first, first * block.nodes))
        self.values = block.values[starts]
        weighted = law * self.values
        self.tables = np.array([law, first, second, weighted, first * self.values, weighted * self.values])
        # The rule's own moments, not 0 and 1, are what the posterior's return to at r = 0.
        self.mean, square, self.mean_value = (self.tables[row].sum(axis=1) for row in (1, 2, 3))
        self.variance = square - self.mean * self.mean
        self.mass = law.astype(float) * block.weights.astype(float)[:, None]

    def sums(self, root: Any, nats: float, tolerance: float, checked: list[int]) -> Array:
        """I, E Var X, the gain in E ⟨X⟩², E ⟨U⟩², E (Var X)², E Cov(X, U)² and E (Var U − 1)², at √r = `root`.

        Those of the first four that are `checked` reach a relative `tolerance`, or the level of their noise.
        """
        extent = np.ptp(self.values.astype(float))
        signal = min(float(root) * extent, 1) or 1
        noise = max(2.0 ** (8 - self.numbers.precision), 30 * math.exp(-nats))  # of rounding, and of the cut tails
        noise *= np.array([1, extent**2, signal * extent**2, signal])
        step = math.floor(256 * math.pi * math.sqrt(2 / (nats + 6))) / 256  # enough for a single Gaussian
        tiles = self._tiles(root * self.values, nats)
        self.budget.spend(sum(tile.cells for tile in tiles) / step)
        first = [self._lattice(tile, step, 0, nats) for tile in tiles]
        total = _sizes(np.sum(first, axis=(0, 1)))

        def refined(tile: _Tile, parts: Array, step: float) -> Array:
            coarse, middle, fine = 4 * parts[0], 2 * (parts[0] + parts[2]), parts.sum(axis=0)
            while True:
                # With an error of δ·exp(−c/step), the last two changes foretell the next. δ is at most the total.
                before, change = _sizes(coarse - fine), _sizes(middle - fine)
                error = change * np.minimum(np.maximum(change / before, np.sqrt(change / total)), 1) ** 2
                if np.all(((error < tolerance * total) | (change < noise))[checked]):
                    return fine
                self.budget.spend(tile.cells / step)
                coarse, middle, fine = middle, fine, (fine + self._lattice(tile, step, 0.5, nats).sum(axis=0)) / 2
                step /= 2

        return sum(refined(tile, parts, step) for tile, parts in zip(tiles, first, strict=True))

    def _tiles(self, signals: Array, nats: float) -> list[_Tile]:
        places, reach = signals.astype(float), math.sqrt(2 * nats)
        low, high = places.min() - reach, places.max() + reach
        count = math.ceil((high - low) / (8 * reach))
        self.budget.spend(1000 * count)
        tiles, whole = [], self.mass.sum()
        for left, right in pairwise([-math.inf, *np.linspace(low, high, count + 1)[1:-1].tolist(), math.inf]):
            share = self.mass[:, (places > left - 2 * reach) & (places < right + 2 * reach)].sum() / whole
            if share < math.exp(-nats):
                continue
            margin = math.sqrt(2 * (nats + math.log(share)))
            start, stop = max(left - margin, low), min(right + margin, high)
            near = np.flatnonzero((places > start - margin) & (places < stop + margin))
            rows = np.flatnonzero(self.mass[:, near].sum(axis=1) > math.exp(-nats) * whole)
            if rows.size:
                self.budget.spend(len(rows) * len(near) / 2)
                table = self.numbers.matrix(self.tables[:, rows][:, :, near].reshape(-1, len(near)))
                tiles.append(_Tile((left, right), start, stop, rows, signals[near], table))
        return tiles

    def _lattice(self, tile: _Tile, step: float, shift: float, nats: float) -> Array:
        """The sums over Y = (j + shift)·step, apart for each j modulo 4."""
        indices = np.arange(math.floor(tile.start / step), math.ceil(tile.stop / step) + 1)
        ys = self.numbers.array((step * (indices + shift)).tolist())
        left, right = (
            self.numbers.normal_cdf(ys - edge) if math.isfinite(edge) else int(edge < 0) for edge in tile.edges
        )
        window = np.broadcast_to((left - right) * step, ys.shape)
        gaps = ys - tile.signals[:, None]
        moments = self.numbers.product(tile.table, np.exp(gaps * gaps * -0.5)).reshape(6, len(tile.rows), -1)
        weights = self.weights[tile.rows]
        counts = moments[0].astype(float) * weights[:, None].astype(float) > math.exp(-nats) * self.mass.sum()
        cells = (np.nonzero(counts & (indices % 4 == residue)) for residue in range(4))
        return np.array([self._reduce(moments[:, v, y], tile.rows[v], weights[v] * window[y]) for v, y in cells])

    def _reduce(self, moments: Array, rows: Array, weights: Array) -> Array:
        density = moments[0]
        xi, xi_xi, x, xi_x, x_x = moments[1:] / density
        variance, covariance = x_x - x * x, xi_x - xi * x
        u, learnt = xi - self.mean[rows], x - self.mean_value[rows]
        narrowing = xi_xi - xi * xi - self.variance[rows]
        squares = [value * value for value in (learnt, u, variance, covariance, narrowing)]
        return np.array([-0.5 - np.log(density), variance, *squares]) @ (density * weights)
