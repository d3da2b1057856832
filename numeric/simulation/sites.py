"""One entry of a generative signal: z is Gaussian, and φ(z) is seen in Gaussian noise.

On a straight piece of φ the posterior of z is a truncated Gaussian, which holds at any snr. A curved φ is replaced by
straight pieces that differ from it by far less than the noise.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr

from ..activations import Activation, PiecewiseLinear
from ..arguments import Array
from ..errors import AccuracyError

MAX_PIECES = 1_000
REACH = 6
"""Curved pieces are followed for this many standard deviations of z, and continued straight from there."""


class SitePosterior(NamedTuple):
    mean: Array
    """Of φ(z)."""
    variance: Array
    score: Array
    """The slope of a site's log evidence in the centre of z."""
    stiffness: Array
    """Minus the slope of the score."""
    evidence: float
    """The log evidence of all sites, up to a constant."""


@dataclass(frozen=True, eq=False)
class Sites:
    """φ(z) = intercept + slope·z between neighbouring edges."""

    edges: Array
    intercepts: Array
    slopes: Array

    @classmethod
    def of(cls, activation: Activation, deviation: float, tolerance: float) -> "Sites":
        """For z of this standard deviation, with φ followed to within `tolerance` where z is likely."""
        breaks = np.array(activation.breakpoints, float)
        if isinstance(activation, PiecewiseLinear):
            return cls(np.array([-np.inf, *breaks, np.inf]), *np.array(activation.lines, float).T)
        edges = np.union1d(np.linspace(-REACH, REACH, 5) * deviation, breaks[np.abs(breaks) < REACH * deviation])
        while len(edges) <= MAX_PIECES:
            middles, halves = (edges[1:] + edges[:-1]) / 2, np.diff(edges) / 2
            nodes, weights = np.polynomial.legendre.leggauss(8)
            values = activation(middles + np.outer(nodes, halves))
            levels, rises = weights @ values / 2, 1.5 * (weights * nodes) @ values
            misfit = np.abs(values - levels - np.outer(nodes, rises)).max(axis=0)
            nearest = np.maximum(np.abs(middles) - halves, 0) / deviation
            if not (rough := ~(misfit * np.exp(-(nearest**2) / 8) <= tolerance)).any():
                slopes = rises / halves
                return cls(np.array([-np.inf, *edges[1:-1], np.inf]), levels - slopes * middles, slopes)
            edges = np.union1d(edges, middles[rough])
        raise AccuracyError(f"at this snr, AMP cannot follow the activation {activation} with {MAX_PIECES} pieces")

    def posterior(self, field: Array, snr: float, centre: Array, variance: float) -> SitePosterior:
        """Of z ~ N(centre, variance), weighted by exp(field·φ − snr·φ²/2). Rows below are pieces, columns sites."""
        slopes = self.slopes[:, None]
        level = self.intercepts[:, None] + slopes * centre
        pull = slopes * (field - snr * level)
        width = (1 / variance + snr * slopes**2) ** -0.5
        peak = pull * width**2
        low, high = ((edges[:, None] - centre - peak) / width for edges in (self.edges[:-1], self.edges[1:]))
        log_mass, shift, spread = _truncated_normal(low, high)
        logs = level * (field - snr * level / 2) + pull * peak / 2 + np.log(width) + log_mass
        top = logs.max(axis=0)
        shares = np.exp(logs - top)
        total = shares.sum(axis=0)
        shares /= total
        offsets = peak + width * shift
        values = level + slopes * offsets
        mean = (shares * values).sum(axis=0)
        offset = (shares * offsets).sum(axis=0)
        narrowing = variance - (shares * ((offsets - offset) ** 2 + width**2 * spread)).sum(axis=0)
        return SitePosterior(
            mean,
            (shares * ((values - mean) ** 2 + (slopes * width) ** 2 * spread)).sum(axis=0),
            offset / variance,
            narrowing / variance**2,
            float((top + np.log(total)).sum()),
        )


def _truncated_normal(low: Array, high: Array) -> tuple[Array, Array, Array]:
    """The log mass, the mean and the variance of a standard normal variable between two bounds."""
    side = np.where(low > -high, -1, 1)  # reflect into the lower tail, where the distribution function is accurate
    near = np.minimum(np.minimum(high, -low), 40)
    far = np.maximum(np.minimum(low, -high), np.minimum(near, 0) - 40)
    log_near = log_ndtr(near)
    log_mass = log_near + np.log(np.maximum(-np.expm1(log_ndtr(far) - log_near), 1e-300))
    # Far out, the log ratio of density to mass is lost to rounding; such a piece has no weight.
    at_far, at_near = (np.exp(np.minimum(-(x**2) / 2 - log_mass, 40)) / math.sqrt(2 * math.pi) for x in (far, near))
    mean = np.clip(at_far - at_near, far, near)
    return log_mass, side * mean, np.clip(1 + far * at_far - near * at_near - mean**2, 0, 1)
