"""Gauss-Legendre panels that report their own error."""

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from numpy.typing import NDArray

from ..arguments import Array

Indices = NDArray[np.intp]


class Rule:
    """The Gauss-Legendre rule on [0, 1]."""

    def __init__(self, size: int) -> None:
        # Newton's method: an eigenvalue routine leaves errors of 1e-13 in the outer weights.
        x = -np.cos(np.pi * (np.arange(size) + 0.75) / (size + 0.5))
        for _ in range(4):
            before, last = _legendre(size, x)[-2:]
            x = x - last * (1 - x) * (1 + x) / (size * (before - x * last))
        polynomials = _legendre(size, x)[:-1]
        scales = 2 * np.arange(size)[:, None] + 1
        self.size, self.nodes = size, (1 + x) / 2
        self.weights: Array = 1 / (scales * polynomials**2).sum(0)
        self._probes = (np.sqrt(scales) * polynomials * self.weights)[[0, -2, -1]]

    def on(self, low: Array, high: Array) -> Array:
        """The nodes of each panel, along a new last axis."""
        return low[..., None] + (high - low)[..., None] * self.nodes

    def integrate(self, values: Array, width: Array) -> tuple[Array, Array]:
        """Each panel's integral, and the size of its last two Legendre terms.

        The rule is exact to twice their degree, so they overstate the error of all that the nodes can see.
        """
        integral, *tail = np.einsum("ij,pj->ip", self._probes, values) * width
        return integral, np.abs(tail[0]) + np.abs(tail[1])


def _legendre(degree: int, x: Array) -> Array:
    rows = [np.ones_like(x), x]
    for n in range(1, degree):
        rows.append(((2 * n + 1) * x * rows[-1] - n * rows[-2]) / (n + 1))
    return np.array(rows)


def gauss_hermite(size: int) -> tuple[Array, Array]:
    """Nodes and weights for a standard Gaussian."""
    nodes, weights = hermegauss(size)
    return nodes, weights / weights.sum()


def split(low: Array, high: Array, pieces: Indices) -> tuple[Indices, Array, Array]:
    """Each interval in so many equal parts: their parents, and their ends."""
    parent = np.repeat(np.arange(low.size), pieces)
    rank = np.arange(parent.size) - (pieces.cumsum() - pieces)[parent]
    start, end, count = low[parent], high[parent], pieces[parent]
    step = (end - start) / count
    return parent, start + step * rank, np.where(rank + 1 == count, end, start + step * (rank + 1))


def spread(masses: Array, places: Array) -> Array:
    """Σ mass·(place − mean)² along the first axis.

    The mean is corrected once, which lands it exactly on a mass that outweighs the others by more than rounding.
    """

    def moment(values: Array) -> Array:
        return np.einsum("j...,j...->...", masses, values)

    total = masses.sum(0)
    mean = moment(places) / total
    deviations = places - mean
    mean += moment(deviations) / total
    np.subtract(places, mean, out=deviations)
    return moment(np.square(deviations, out=deviations))


RULE = Rule(48)
