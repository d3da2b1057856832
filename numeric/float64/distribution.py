"""The scalar channel of a SciPy distribution, as a double integral over the output y and the signal.

Near a rough place of the density, the outputs share a quadrature rule for the signal. Elsewhere the noise is narrower
than any feature of the density, and each output has a Gauss-Hermite rule of its own.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ..arguments import Array
from ..errors import AccuracyError
from ..priors import Distribution
from .channel import ScalarChannel
from .chebyshev import EPSILON
from .density import LEAST_SNR, Density
from .quadrature import RULE, gauss_hermite, split

REACH = 16.0
"""Noise deviations beyond which a signal does not matter, even beside the least snr squared."""
MAX_HALVINGS = 10
LOG_NORMAL = -math.log(2 * math.pi) / 2
NOISES, NOISE_WEIGHTS = gauss_hermite(24)


class Stretch(NamedTuple):
    """Panels of outputs that are measured from one origin."""

    origin: float
    """Measured from the mean output."""
    low: Array
    high: Array
    posterior: Callable[[Array], tuple[Array, Array, Array]]
    """By panel and node: the density of y, and the posterior mean (from the mean output) and variance of √r·X."""


class DistributionChannel(ScalarChannel):
    bottom, top, tolerance = math.log(LEAST_SNR), 46.0, 2e-12

    def __init__(self, prior: Distribution) -> None:
        super().__init__(prior)
        self._density, self._mean = Density(prior.frozen), prior.mean
        self._scale = math.copysign(math.sqrt(self.variance), prior.factor) / self._density.deviation
        self._integrals = cache(self._integrate)

    def quiet(self) -> float:
        self._refuse_heavy_tails("the fixed points")
        return -22.0  # the level is about eᵗ, so a fold further down is within the stated accuracy of the onset

    def overlap(self, t: Any, r: Any) -> Any:
        if np.any((r > 0) & (t < self.bottom)):
            self._refuse_heavy_tails("the overlap at so small an snr")
        return super().overlap(t, r)

    def mmse_ratio(self, r: Array) -> Array:
        return np.log(self._column(r, 0) * (1 + r) / r)

    def gain_ratio(self, r: Array) -> Array:
        least = np.maximum(r, LEAST_SNR)
        more = self._column(least, 1) / least / least
        rounding = 20 * EPSILON * (np.sqrt(more / least) + EPSILON / least)
        error = (self.tolerance * more + rounding + more * (r < least)) / (1 + more)
        error += self.tolerance * np.log1p(least) + self._density.uncertainty
        return np.array([np.log1p(more * (1 + r)) - np.log1p(r), error])

    def information_ratio(self, r: Array) -> Array:
        return np.log1p(-2 * self._column(r, 2) / np.log1p(r))

    def denoise(self, field: Array, snr: Array) -> tuple[Array, Array]:
        moments = np.empty((2, *field.shape))
        for value in np.unique(snr).tolist():
            chosen = snr == value
            moments[:, chosen] = self._tilted(
                (field[chosen] - value * self._mean) * self._scale, value * self._scale**2
            )
        return self._mean + self._scale * moments[0], self._scale**2 * moments[1]

    def _tilted(self, fields: Array, snr: float) -> Array:
        """The posterior mean and variance for the centred density, with one rule for each run of close fields."""
        density, root = self._density, math.sqrt(snr) + 1e-300
        moments, runs = np.empty((2, fields.size)), np.floor(fields / (REACH * root + 1e-9))
        for run in np.unique(runs):
            chosen = runs == run
            nearest = np.clip(density.mean + fields[chosen] / (snr + 1e-200), density.edges[0], density.edges[-1])
            slope = np.abs(fields[chosen] - snr * (nearest - density.mean)).max()
            reach = min(2 * REACH / root, 60 / (slope + 1e-300))
            edges = density.edges_between(nearest.min() - reach, nearest.max() + reach, 4 / (root + slope / 2))
            origin = float(np.clip(density.mean, edges[0], edges[-1]))
            x, mass = density.atoms(edges, origin)
            exponent = (fields[chosen, None] - snr * (origin - density.mean) - snr * x / 2) * x + np.log(mass + 1e-320)
            odds = np.exp(exponent - exponent.max(1, keepdims=True))
            _, mean, moments[1, chosen] = _moments(odds, x)
            moments[0, chosen] = mean + (origin - density.mean)
            open_ends = [end for end in (0, -1) if edges[end] not in density.support]
            if odds[:, open_ends].max(initial=0) > 1e-9:
                raise AccuracyError("the field is too far in the tail of this distribution")
        return moments

    def _refuse_heavy_tails(self, what: str) -> None:
        """Without a fourth moment, gain/r grows without bound as r → 0. Only a large mean hides that."""
        if self.squared_mean < self.variance / 4 and self.gain_ratio(np.array([LEAST_SNR]))[0, 0] > 3e-10:
            raise AccuracyError(f"the tails of this distribution are too heavy for float64 to give {what}")

    def _clip(self, t: Any) -> Any:
        if np.any(t > self.top) and abs(self._mmse(self.top - 1e-9)) > 3e-10:
            raise AccuracyError("for this distribution, float64 reaches only as far as snr·variance = 1e20")
        return super()._clip(t)

    def _column(self, r: Array, index: int) -> Array:
        return np.array([self._integrals(value)[index] for value in r.tolist()])

    def _integrate(self, r: float) -> Array:
        """r·mmse; r times the squared distance to the linear estimate; the divergence of y from a Gaussian."""
        stretches = list(self._stretches(math.sqrt(r) / self._density.deviation))
        first = min((s.origin + s.low).min() for s in stretches)
        last = max((s.origin + s.high).max() for s in stretches)
        total = np.array([0, 0, sum(math.erfc(end / math.sqrt(2 + 2 * r)) / 2 for end in (-first, last))])
        for _ in range(MAX_HALVINGS):
            parts = [_integrals(stretch, r) for stretch in stretches]
            estimate = total + sum(integral.sum(1) for integral, _ in parts)
            # The last two may vanish, so they are held to their rounding, and to what they are added to.
            rounding = 0.01 * math.sqrt(r * estimate[1]) + 1e-16 * r
            size = estimate + np.array([0, r**3 / (1 + r) + rounding, math.log1p(r) + 1e-16])
            rough = [(error > 1e-12 * size[:, None]).any(0) for _, error in parts]
            if not any(part.any() for part in rough):
                return estimate
            total += sum(integral[:, ~bad].sum(1) for (integral, _), bad in zip(parts, rough, strict=True))
            stretches = [_halved(stretch, bad) for stretch, bad in zip(stretches, rough, strict=True) if bad.any()]
        raise AccuracyError("the scalar channel of this distribution does not converge in float64")

    def _stretches(self, gain: float) -> Iterator[Stretch]:
        """For outputs y = gain·x + z."""
        density, margin = self._density, REACH / gain
        rough = density.edges[density.smooth_over < 2 * margin]
        zones = np.split(rough, 1 + np.flatnonzero(np.diff(rough) > 2 * margin)) if rough.size else []
        bounds = np.array([(zone[0] - margin, zone[-1] + margin) for zone in zones]).ravel()
        for low, high in bounds.reshape(-1, 2).tolist():
            yield self._rough(gain, low, high)
        edges = np.union1d(density.edges, bounds)
        outside = bounds.searchsorted((edges[:-1] + edges[1:]) / 2) % 2 == 0
        if outside.any():
            yield self._smooth(gain, edges[:-1][outside], edges[1:][outside])

    def _rough(self, gain: float, low: float, high: float) -> Stretch:
        density = self._density
        origin = min(max(density.mean, low), high)
        x, mass = density.atoms(density.edges_between(low - REACH / gain, high + REACH / gain, 4 / gain), origin)
        signal, offset = gain * x, gain * (origin - density.mean)

        def posterior(y: Array) -> tuple[Array, Array, Array]:
            moments = np.empty((3, *y.shape))
            for panel, nodes in enumerate(y):
                near = slice(*signal.searchsorted([nodes[0] - REACH, nodes[-1] + REACH]))
                odds = mass[near] * np.exp(LOG_NORMAL - (nodes[:, None] - signal[near]) ** 2 / 2)
                moments[:, panel] = _moments(odds, signal[near])
            return moments[0], offset + moments[1], moments[2]

        edges = np.linspace(gain * (low - origin), gain * (high - origin), 2 + int(gain * (high - low) / 8))
        return Stretch(offset, edges[:-1], edges[1:], posterior)

    def _smooth(self, gain: float, low: Array, high: Array) -> Stretch:
        density = self._density

        def posterior(y: Array) -> tuple[Array, Array, Array]:
            total, mean, variance = _moments(density((y[..., None] + NOISES) / gain) * NOISE_WEIGHTS / gain, NOISES)
            return total, y - gain * density.mean + mean, variance

        return Stretch(-gain * density.mean, gain * low, gain * high, posterior)


def _moments(odds: Array, x: Array) -> tuple[Array, Array, Array]:
    total = odds.sum(-1) + 1e-300
    mean = (odds * x).sum(-1) / total
    return total, mean, (odds * (x - mean[..., None]) ** 2).sum(-1) / total


def _integrals(stretch: Stretch, r: float) -> tuple[Array, Array]:
    """By integrand and panel: the integrals and their errors."""
    y = RULE.on(stretch.low, stretch.high)
    density, mean, variance = stretch.posterior(y)
    y = y + stretch.origin
    log_gaussian = LOG_NORMAL - (math.log1p(r) + y**2 / (1 + r)) / 2
    u = np.log(density) - log_gaussian
    divergence = np.where(
        u < -1, density * (u - 1) + np.exp(log_gaussian), density * (u + np.expm1(-np.maximum(u, -1)))
    )
    integrands = np.array([density * variance, density * (mean - y * r / (1 + r)) ** 2, divergence])
    integral, error = RULE.integrate(integrands.reshape(-1, RULE.size), np.tile(stretch.high - stretch.low, 3))
    return integral.reshape(3, -1), error.reshape(3, -1)


def _halved(stretch: Stretch, chosen: Any) -> Stretch:
    _, low, high = split(stretch.low[chosen], stretch.high[chosen], np.full(chosen.sum(), 2))
    return stretch._replace(low=low, high=high)
