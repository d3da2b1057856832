"""Integrals over the output of a mixture's channel, arranged so that no two large terms cancel.

The mmse and the equivocation live where components overlap, and are integrated only there. Where the gain or the
information is too small to come from those by subtraction, it has an integral of its own over the whole line.
"""

import math
from collections.abc import Callable
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..arguments import Array
from ..priors import Mixture
from .quadrature import Indices, spread
from .windows import Block, Points, Windows

NEGLIGIBLE = 40.0
"""What is exp(−40) times the result is left out."""
NORMAL = 1 / math.sqrt(2 * math.pi)


class Integrals:
    """Those of a mixture that is centred and scaled to variance 1, each at an array of snr r."""

    def __init__(self, prior: Mixture) -> None:
        mean, variance = prior.unscaled_moment(1), prior.variance / prior.scale
        self._centred = [component.value - mean for component in prior.components]
        self._discrete = prior.discrete
        self.means = Points.of(self._centred, 1 / math.sqrt(variance))
        self.weights = np.array([float(component.weight) for component in prior.components])
        self.variances = np.array([float(component.variance / variance) for component in prior.components])
        self.gaps = self.means.gaps()
        self.reach = float(max(np.abs(self.means.values).max(), math.sqrt(self.variances.max())))
        self.decay = (
            float(min(b - a for a, b in pairwise(self._centred)) ** 2 / variance / 8) if prior.discrete else 0.0
        )

    def mmse(self, r: Array) -> Array:
        """mmse·exp(decay·r)."""
        within = (self.weights * self.variances / (1 + r[:, None] * self.variances)).sum(1)
        if self.weights.size == 1:
            return within
        if self._discrete:
            lift, apart = np.sqrt(r) * self.gaps.min() / 2, np.sqrt(r[:, None]) * self.gaps
            lighter = np.minimum(self.weights[1:], self.weights[:-1])
            # Any two neighbours alone leave this much error.
            log_least = (np.log(lighter * self.gaps**2 / (4 + 2 * apart)) - apart**2 / 8).max(1)
        else:
            lift, log_least = np.zeros(r.size), np.log(within)

        def integrand(block: Block) -> Array:
            densities = self._densities(r[block.case], block, lift[block.case])
            return spread(densities, self._posterior_means(r[block.case], block, densities.sum(2).argmax(0)))

        farthest = np.minimum(4 * self.reach**2, (1e4 + 4 * lift**2) / r)
        windows = self._windows(r, log_least - np.log(farthest) - NEGLIGIBLE, least=2)
        return within + windows.integrate(integrand, lambda total: total + r * within, dense=False) / r

    def equivocation(self, r: Array, size: float) -> Array:
        """The entropy of the component's label given y, to a small part of `size`."""

        def integrand(block: Block) -> Array:
            before, *later = self._densities(r[block.case], block, np.zeros(1))
            entropy = np.zeros_like(before)
            for density in later:  # by the chain rule, in which the likeliest label keeps its small share
                entropy += before * np.log1p(density / before) + density * np.log1p(before / density)
                before += density
            return entropy

        windows = self._windows(r, np.full(r.size, math.log(size) - NEGLIGIBLE), least=2)
        return windows.integrate(integrand, lambda _: np.full(r.size, size), dense=False)

    def nonlinear_gain(self, r: Array) -> Array:
        """The mean squared distance from the posterior mean to the linear estimate."""

        def integrand(block: Block) -> Array:
            snr, variances = r[block.case], self.variances[:, None]
            density, logs = self._log_ratios(snr, block)
            ratios, root, moments = np.exp(logs), np.sqrt(snr), self.weights * self.means.values
            total = _weighted(self.weights, ratios)
            # The moments sum to 0, so 1 may be taken from every ratio: this saves digits where most are near 1.
            first = np.where(total < 0.5, _weighted(moments, ratios), _weighted(moments, np.expm1(logs)))
            if not self._discrete:
                pull = root * variances / (1 + snr * variances)
                first += _weighted(self.weights, ratios * (block.y - block.centre[..., None]) * pull[..., None])
            linear = (block.y + (root * self.means.values[block.origin])[:, None]) * (root / (1 + snr))[:, None]
            return density * total * (first / total - linear) ** 2

        # It may vanish, so it is held only to its own rounding and to the terms of r/(1 + r), to which it is added.
        beside = np.minimum(r, 0.3) ** 2
        return self._whole_line(r, integrand, beside, lambda total: total + 0.01 * np.sqrt(total * r) + beside)

    def label_information(self, r: Array, beside: Array) -> Array:
        """What y tells of the component's label, to a small part of its sum with `beside`."""

        def integrand(block: Block) -> Array:
            density, logs = self._log_ratios(r[block.case], block)
            total = _weighted(self.weights, np.exp(logs))
            near_one = np.log1p(np.maximum(_weighted(self.weights, np.expm1(logs)), -0.5))
            divergences = _divergence(logs - np.where(total < 0.5, np.log(total), near_one))
            return density * total * _weighted(self.weights, divergences)

        return self._whole_line(r, integrand, np.minimum(r, self.reach**-2) / 4, lambda total: total + beside)

    def _whole_line(
        self, r: Array, integrand: Callable[[Block], Array], least: Array, size: Callable[[Array], Array]
    ) -> Array:
        windows = self._windows(r, np.log(least) - 2 * math.log(self.reach) - NEGLIGIBLE, least=1)
        return windows.integrate(integrand, size, dense=True)

    def _windows(self, r: Array, floor: Array, least: int) -> Windows:
        """Where `least` components have more mass than exp(floor)."""
        deviation = np.sqrt(1 + r[:, None] * self.variances)
        radius = deviation * np.sqrt(2 * np.maximum(np.log(self.weights) - floor[:, None], 0))
        # Far atoms overlap half way between them; all else happens around the narrowest component.
        origins = self._midpoints if least == 2 and self._discrete else self.means
        return Windows(self.means, origins, r, deviation, radius, least)

    @cached_property
    def _midpoints(self) -> Points:
        return Points.of([(a + b) / 2 for a, b in pairwise(self._centred)], self.means.factor)

    def _densities(self, r: Array, block: Block, lift: Array) -> Array:
        """Each component's weighted density, times exp(lift²/2)."""
        squares = 1 + r * self.variances[block.component]
        exponent = block.y - (block.centre + lift)[..., None]
        exponent *= block.y - (block.centre - lift)[..., None]
        exponent *= (-0.5 / squares)[..., None]
        exponent += np.log(NORMAL * self.weights[block.component] / np.sqrt(squares))[..., None]
        return np.exp(np.maximum(exponent, -690, out=exponent), out=exponent)

    def _posterior_means(self, r: Array, block: Block, anchor: Indices) -> Array:
        """√r times each component's posterior mean, less that of the panel's anchor."""
        chosen = anchor, np.arange(r.size)
        means = np.sqrt(r) * self.means.minus(block.component, self.means, block.component[chosen])
        means = means[..., None]
        if not self._discrete:
            variances = self.variances[block.component]
            squares, wider = 1 + r * variances, r * (variances - variances[chosen])
            narrower = block.y - np.where(wider > 0, block.centre[chosen], block.centre)[..., None]
            means /= np.maximum(squares, squares[chosen])[..., None]
            means = means + narrower * (wider / squares / squares[chosen])[..., None]
        return np.clip(means, -1e4, 1e4)  # a component that is further off has no mass here

    def _log_ratios(self, r: Array, block: Block) -> tuple[Array, Array]:
        """The density of each panel's likeliest component, and the logarithm of every component's ratio to it."""
        variances = self.variances[:, None]
        deviation = np.sqrt(1 + r * variances)
        z = block.y - block.centre[..., None]
        if not self._discrete:
            z /= deviation[..., None]
        best = (np.log(self.weights[:, None] / deviation) - z[..., z.shape[-1] // 2] ** 2 / 2).argmax(0)
        its_z, its_deviation = z[best, np.arange(r.size)], deviation[best, np.arange(r.size)]
        apart = np.sqrt(r) * self.means.minus(block.component, self.means, best)
        if self._discrete:
            logs = (apart / 2)[..., None] * (its_z + z)
        else:
            narrow, wide = np.minimum(deviation, its_deviation), np.maximum(deviation, its_deviation)
            wider = r * (variances - self.variances[best])
            narrow_z = np.where(wider[..., None] > 0, its_z, z)
            difference = narrow_z * (wider / wide / (wide + narrow))[..., None] + (apart / wide)[..., None]
            logs = (difference * (its_z + z) - (np.sign(wider) * np.log1p(abs(wider) / narrow**2))[..., None]) / 2
        return np.exp(-(its_z**2) / 2) * (NORMAL / its_deviation[:, None]), np.clip(logs, -600, 600, out=logs)


def _weighted(weights: Array, terms: Array) -> Array:
    return np.einsum("j,j...->...", weights, terms)


def _divergence(u: Array) -> Array:
    """u·eᵘ − eᵘ + 1, which is u²/2 near 0."""
    series = np.zeros_like(u)
    for n in range(9, 1, -1):
        series += (n - 1) / math.factorial(n)
        series *= u
    grown = np.expm1(u)
    return np.where(np.abs(u) < 0.05, series * u, u * grown + u - grown)
