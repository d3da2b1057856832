"""The posterior in closed form, for an activation of straight pieces: a mixture of truncated Gaussians."""

import numpy as np
from scipy.special import ndtr

from ..arguments import Array
from ..float64.quadrature import Indices
from .panels import normal
from .rows import Places, Posterior, Rows
from .shape import Shape

FAR = 30
"""A Gaussian has no mass that counts beyond this, and an underflow would be slow."""


class StraightRows(Rows):
    def __init__(self, shape: Shape, places: Places) -> None:
        assert shape.lines is not None
        intercepts, self._slopes = shape.lines
        heights = intercepts + self._slopes * places.anchor[:, None]
        own = (places.standard(shape.breakpoints) <= 0).sum(1)
        self._height = heights[np.arange(own.size), own] + self._slopes[own] * places.offset
        steps = heights - np.take_along_axis(heights, own[:, None], 1)
        steps[np.abs(steps) < 1e-14 * (1 + np.abs(heights))] = 0  # a kink must not jump by a rounding error
        self._levels = steps + (self._slopes - self._slopes[own, None]) * places.offset[:, None]
        """Each line's rise at u = 0, by row."""
        super().__init__(shape, places, shape.breakpoints)

    def _base(self) -> Array:
        return self._height

    def _rise(self, row: Indices, piece: Indices, u: Array) -> Array:
        return self._levels[row, piece, None] + (self._slopes[piece] * self.places.spread[row])[:, None] * u

    def posterior(self, row: Indices, y: Array) -> Posterior:
        pieces = [self._on_piece(row, piece, y) for piece in range(self._slopes.size)]
        logs = np.array([piece.density for piece in pieces])
        top = logs.max(0)
        odds = np.exp(logs - top)
        total = odds.sum(0)
        odds /= total
        latent, mean = (sum(p * piece[column] for p, piece in zip(odds, pieces, strict=True)) for column in (1, 2))
        # About the likeliest piece's mean, since a variance may be far below the rounding of a mean, squared.
        means = np.array([np.broadcast_to(piece.mean, y.shape) for piece in pieces])
        means -= np.take_along_axis(means, logs.argmax(0)[None], 0)
        means -= (odds * means).sum(0)
        variance = sum(p * (piece.variance + gap * gap) for p, piece, gap in zip(odds, pieces, means, strict=True))
        return Posterior(np.exp(top) * total, *map(np.asarray, (latent, mean, variance)))

    def _on_piece(self, row: Indices, piece: int, y: Array) -> Posterior:
        """Given that u is on this piece. The density is joint with that, and is a logarithm."""
        gain = self.places.gain[row, None]
        level = gain * (self._levels[row, piece] - self.shift[row])[:, None]
        slope = gain * self.places.spread[row, None] * self._slopes[piece]
        square = 1 + slope * slope
        excess, root = y - level, np.sqrt(square)
        centre = slope / square * excess if self._slopes[piece] else slope
        ends = [
            (self.breaks[row, j, None] - centre) * root for j in (piece - 1, piece) if 0 <= j < self.breaks.shape[1]
        ]
        mass, mean, variance = truncated(*ends) if len(ends) == 2 else _one_sided(ends[0], -1 if piece else 1)
        log_density = np.log((mass + 1e-300) / (root * np.sqrt(2 * np.pi))) - excess * excess / (2 * square)
        latent = centre + mean / root
        return Posterior(log_density, latent, level + slope * latent, slope * slope / square * variance)


def truncated(low: Array, high: Array) -> tuple[Array, Array, Array]:
    """The mass, mean and variance of a standard Gaussian between two points."""
    low, high = np.clip(low, -FAR, FAR), np.clip(high, -FAR, FAR)
    side = np.where(low + high > 0, -1, 1)  # only the lower tail keeps its digits
    mass = np.abs(ndtr(side * high) - ndtr(side * low))
    below, above = (np.where(mass > 0, normal(end), 0) / (mass + 1e-300) for end in (low, high))
    mean = below - above
    return mass, mean, np.maximum(1 + low * below - high * above - mean * mean, 0)


def _one_sided(end: Array, side: int) -> tuple[Array, Array, Array]:
    """The same below `end`, or above it if `side` is −1."""
    end = np.clip(side * end, -FAR, FAR)
    mass = ndtr(end)
    hazard = normal(end) / mass
    return mass, -side * hazard, 1 - hazard * (end + hazard)
