"""The scalar channel of a mixture of atoms and Gaussians, by sums of positive terms alone.

The mmse and the equivocation live where components overlap, and are integrated there. Where the gain or the
information is too small to come from them by subtraction, it has an integral of its own over the whole line.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..arguments import Array
from ..errors import AccuracyError
from ..priors import Mixture
from .channel import ScalarChannel
from .chebyshev import EPSILON
from .series import TERMS, Series
from .windows import Block, Points, Windows

NEGLIGIBLE = 40.0
"""What is exp(−40) times the result is left out."""
NORMAL = 1 / math.sqrt(2 * math.pi)
MAX_CELLS = 200_000


class MixtureChannel(ScalarChannel):
    def __init__(self, prior: Mixture) -> None:
        super().__init__(prior)
        self._prior = prior
        mean, variance = prior.unscaled_moment(1), prior.variance / prior.scale
        self._centred = centred = [component.value - mean for component in prior.components]
        self._means = Points.of(centred, 1 / math.sqrt(variance))
        self._weights = np.array([float(component.weight) for component in prior.components])
        self._variances = np.array([float(component.variance / variance) for component in prior.components])
        index = np.arange(len(centred))
        self._gaps = self._means.minus(index[1:], self._means, index[:-1])
        self._reach = float(max(np.abs(self._means.values).max(), math.sqrt(self._variances.max())))
        self.continuous_weight = float(self._weights[self._variances > 0].sum())
        self.bottom = math.log(1e-17 / self._reach**2)
        if prior.discrete:
            self.decay = float(min(b - a for a, b in pairwise(centred)) ** 2 / variance / 8)
            finest = math.sqrt(self.decay)
        else:
            finest = min([*self._gaps[self._gaps > 0], *np.sqrt(self._variances[self._variances > 0])])
            finest *= self.continuous_weight
        if finest < 1e-120 * self._reach:
            raise AccuracyError("the scales of this prior are too far apart for float64: try --digits")
        self.top = 2 * math.log((35 if prior.discrete else 1e20) / finest)

    @cached_property
    def quiet(self) -> float:  # pyright: ignore[reportIncompatibleVariableOverride]
        return self._series.monotone_below()

    def mmse_ratio(self, r: Array) -> Array:
        def series(r: Array) -> Array:
            return np.log1p(-r * (1 + self._series.excess(r)[0])) + self.decay * r

        return self._either(r, series, lambda r: np.log(self._mmse_integral(r))) + np.log1p(r)

    def gain_ratio(self, r: Array) -> tuple[Array, Array]:
        def series(r: Array) -> Array:
            excess, error = self._series.excess(r)
            return np.array([np.log1p(excess), error])

        def direct(r: Array) -> Array:
            # The linear estimate gains r/(1 + r), and what the posterior mean adds to it is orthogonal.
            more = self._whole_line(r, self._nonlinear_part, r**2, lambda n: n + 0.01 * np.sqrt(n * r) + r**2) / r
            error = 8 * EPSILON * (np.log1p(r) + np.sqrt(more / (1 + more)))
            return np.array([np.log1p(more * (1 + r)) - np.log1p(r), error])

        value, error = self._either(r, series, direct)
        return value, error

    def information_ratio(self, r: Array) -> Array:
        def direct(r: Array) -> Array:
            weights, entropy = self._weights, self._prior.label_entropy
            within = (weights * np.log1p(r[:, None] * self._variances)).sum(1) / 2
            information = np.zeros(r.size)
            large = np.log1p(r) / 2 > entropy / 8
            if large.any():
                information[large] = within[large] + entropy - self._equivocation(r[large], entropy)
            if (small := information < entropy / 8).any():
                least = np.minimum(r[small], self._reach**-2) / 4
                between = self._whole_line(r[small], self._divergence, least, lambda i: i + within[small])
                information[small] = within[small] + between
            return information

        return np.log(2 * self._either(r, lambda r: self._series.information(r), direct) / np.log1p(r))

    def denoise(self, field: Array, snr: Array) -> tuple[Array, Array]:
        values, weights, variances = (column.reshape(-1, *[1] * field.ndim) for column in self._arrays)
        centre = self._prior.mean
        field, values = field - snr * centre, values - centre
        shrink = 1 / (1 + snr * variances)
        exponent = (field * (2 * values + field * variances) - snr * values**2) * shrink + np.log(weights**2 * shrink)
        odds = np.exp((exponent - exponent.max(0)) / 2)
        odds /= odds.sum(0)
        means = (values + field * variances) * shrink
        # Summed in the prior's own origin, so that a posterior mean near an atom at 0 keeps its digits.
        mean = (odds * np.where(variances > 0, means + centre, self._arrays[0].reshape(values.shape))).sum(0)
        return mean, _spread(odds, means) + (odds * variances * shrink).sum(0)

    @cached_property
    def _arrays(self) -> tuple[Array, Array, Array]:
        return self._prior.arrays()

    def _either(self, r: Array, series: Callable[[Array], Array], direct: Callable[[Array], Array]) -> Array:
        """The series where it holds. It is not even made if every snr is too large."""
        if r.min() * self._reach**2 > 0.02 or not (small := r <= self._series.limit).any():
            return direct(r)
        if small.all():
            return series(r)
        values = np.concatenate([series(r[small]), direct(r[~small])], -1)
        return values[..., np.argsort(~small, kind="stable").argsort()]

    @cached_property
    def _series(self) -> Series:
        values, variances = self._means.values / self._reach, self._variances / self._reach**2
        powers = [np.ones_like(values), values]
        for n in range(1, 2 * TERMS + 3):
            powers.append(values * powers[-1] + n * variances * powers[-2])
        moments = (np.array(powers) * self._weights).sum(1)
        moments[1] = 0
        second, third, fourth = (self._prior.unscaled_moment(power, central=True) for power in (2, 3, 4))
        return Series(moments, self._reach, third**2 / second**3, fourth / second**2)

    @cached_property
    def _overlap_origins(self) -> Points:
        """Far atoms overlap half way between them; all else overlaps around the narrower component."""
        if not self.decay:
            return self._means
        return Points.of([(a + b) / Fraction(2) for a, b in pairwise(self._centred)], self._means.factor)

    def _windows(self, r: Array, floor: Array, least: int) -> Windows:
        """Where a component has more mass than exp(floor)."""
        deviation = np.sqrt(1 + r[:, None] * self._variances)
        radius = deviation * np.sqrt(2 * np.maximum(np.log(self._weights) - floor[:, None], 0))
        return Windows(self._means, self._overlap_origins if least == 2 else self._means, r, deviation, radius, least)

    def _densities(self, r: Array, block: Block, lift: Array | float) -> Array:
        """Each component's weighted density, times exp(lift²/2)."""
        squares = 1 + r[block.case] * self._variances[block.component]
        exponent = (block.y - (block.centre + lift)[..., None]) * (block.y - (block.centre - lift)[..., None])
        exponent *= (-0.5 / squares)[..., None]
        exponent += np.log(NORMAL * self._weights[block.component] / np.sqrt(squares))[..., None]
        return np.exp(np.maximum(exponent, -690, out=exponent), out=exponent)

    def _mmse_integral(self, r: Array) -> Array:
        """mmse·exp(decay·r)."""
        within = (self._weights * self._variances / (1 + r[:, None] * self._variances)).sum(1)
        if self._weights.size == 1:
            return within
        lift = np.sqrt(r) * self._gaps.min() / 2 if self.decay else np.zeros(r.size)
        if self.decay:  # any two neighbours alone leave this much error
            apart = np.sqrt(r[:, None]) * self._gaps
            lighter = np.minimum(self._weights[1:], self._weights[:-1])
            least = (np.log(lighter * self._gaps**2 / (4 + 2 * apart)) - apart**2 / 8).max(1)
        else:
            least = np.log(within)

        def integrand(block: Block) -> Array:
            means = block.centre[..., None]
            if not self.decay:  # √r times the posterior means, less what they share with the narrowest
                snr, variances = r[block.case], self._variances[block.component]
                squares = 1 + snr * variances
                near = np.abs(block.centre - block.y[:, :1].T) < 50 * np.sqrt(squares)
                narrowest = np.where(near, variances, variances.max(0)).min(0)
                slopes = snr * (variances - narrowest) / squares / (1 + snr * narrowest)
                means = (block.centre / squares)[..., None] + slopes[..., None] * block.y
            return _spread(self._densities(r, block, lift[block.case]), np.clip(means, -1e4, 1e4))

        farthest = np.minimum(4 * self._reach**2, (1e4 + 4 * lift**2) / r)
        windows = self._windows(r, least - np.log(farthest) - NEGLIGIBLE, 2)
        return within + windows.integrate(integrand, lambda total: total + r * within, dense=False) / r

    def _equivocation(self, r: Array, entropy: float) -> Array:
        """The entropy of the component's label, given y."""
        if self._weights.size == 1:
            return np.zeros(r.size)

        def integrand(block: Block) -> Array:
            densities = self._densities(r, block, 0.0)
            before = _running_sums(densities)[:-1]
            return (before * np.log1p(densities[1:] / before) + densities[1:] * np.log1p(before / densities[1:])).sum(0)

        windows = self._windows(r, np.full(r.size, math.log(entropy) - NEGLIGIBLE - 3), 2)
        return windows.integrate(integrand, lambda total: np.full(r.size, entropy / 8), dense=False)

    def _whole_line(
        self, r: Array, integrand: Callable[[Array, Block], Array], least: Array, size: Callable[[Array], Array]
    ) -> Array:
        windows = self._windows(r, np.log(least / self._reach**2) - NEGLIGIBLE, 1)
        return windows.integrate(lambda block: integrand(r[block.case], block), size, dense=True)

    def _log_ratios(self, r: Array, block: Block) -> tuple[Array, Array]:
        """The density of the likeliest component of each panel, and the logarithm of each one's ratio to it.

        No two large terms are subtracted, so a small logarithm keeps its digits.
        """
        variances, panel = self._variances[:, None], np.arange(r.size)
        deviation = np.sqrt(1 + r * variances)
        z = block.y - block.centre[..., None]
        if not self.decay:
            z /= deviation[..., None]
        best = (np.log(self._weights[:, None] / deviation) - z[..., z.shape[-1] // 2] ** 2 / 2).argmax(0)
        its_z, its_deviation = z[best, panel], deviation[best, panel]
        apart = np.sqrt(r) * self._means.minus(block.component, self._means, best)
        if self.decay:
            ratios = (apart / 2)[..., None] * (its_z + z)
        else:
            narrow, wide = np.minimum(deviation, its_deviation), np.maximum(deviation, its_deviation)
            wider = r * (variances - self._variances[best])
            narrow_z = np.where(wider[..., None] > 0, its_z, z)
            difference = narrow_z * (wider / wide / (wide + narrow))[..., None] + (apart / wide)[..., None]
            ratios = (difference * (its_z + z) - (np.sign(wider) * np.log1p(abs(wider) / narrow**2))[..., None]) / 2
        return np.exp(-(its_z**2) / 2) * (NORMAL / its_deviation[:, None]), np.clip(ratios, -600, 600, out=ratios)

    def _nonlinear_part(self, r: Array, block: Block) -> Array:
        """The squared distance from the posterior mean to the linear estimate, times the density of y."""
        density, logs = self._log_ratios(r, block)
        ratios, root, moments = np.exp(logs), np.sqrt(r), self._weights * self._means.values
        total = _weighted(self._weights, ratios)
        first = np.where(total < 0.5, _weighted(moments, ratios), _weighted(moments, np.expm1(logs)))
        if not self.decay:
            pull = root * self._variances[:, None] / (1 + r * self._variances[:, None])
            first += _weighted(self._weights, ratios * (block.y - block.centre[..., None]) * pull[..., None])
        linear = (block.y + (root * self._means.values[block.origin])[:, None]) * (root / (1 + r))[:, None]
        return density * total * (first / total - linear) ** 2

    def _divergence(self, r: Array, block: Block) -> Array:
        """That of the label's posterior from its prior, times the density of y."""
        density, logs = self._log_ratios(r, block)
        total = _weighted(self._weights, np.exp(logs))
        near_one = np.log1p(np.maximum(_weighted(self._weights, np.expm1(logs)), -0.5))
        u = logs - np.where(total < 0.5, np.log(total), near_one)
        series = np.zeros_like(u)
        for n in range(9, 1, -1):
            series += (n - 1) / math.factorial(n)
            series *= u
        grown = np.expm1(u)
        return density * total * _weighted(self._weights, np.where(abs(u) < 0.05, series * u, u * grown + u - grown))


def _weighted(weights: Array, terms: Array) -> Array:
    return np.einsum("j,j...->...", weights, terms)


def _running_sums(terms: Array) -> Array:
    """As `cumsum(0)`, which is ten times slower."""
    sums = terms.copy()
    for index in range(1, len(sums)):
        sums[index] += sums[index - 1]
    return sums


def _spread(masses: Array, places: Array) -> Array:
    """Σ mass·(place − mean)², by adding one mass at a time: every term is positive, however lopsided they are."""
    totals = _running_sums(masses) + 1e-305
    means = _running_sums(masses * places)[:-1] / totals[:-1]
    return ((places[1:] - means) ** 2 * masses[1:] * (totals[:-1] / totals[1:])).sum(0)
