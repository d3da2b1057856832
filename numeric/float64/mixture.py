"""The scalar channel of a mixture of atoms and Gaussians: a series at small snr, and integrals elsewhere."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from ..arguments import Array
from ..errors import AccuracyError
from ..priors import Mixture
from .channel import ScalarChannel, by_parts
from .chebyshev import EPSILON
from .integrals import Integrals
from .quadrature import spread
from .series import REACH, Series

MAX_CANCELLATION = 8


class MixtureChannel(ScalarChannel):
    def __init__(self, prior: Mixture) -> None:
        super().__init__(prior)
        self._prior = prior
        self._integrals = law = Integrals(prior)
        self.decay, self.continuous_weight = law.decay, float(law.weights[law.variances > 0].sum())
        finest = min([*law.gaps[law.gaps > 0], *np.sqrt(law.variances[law.variances > 0])])
        # By this √r the mmse of atoms has underflowed, and that of a mixture is continuous_weight/r.
        settled = 100 / finest if prior.discrete else 1e20 / finest / self.continuous_weight
        if settled * law.reach > 1e145 or (prior.discrete and not law.gaps.all()):
            raise AccuracyError("the scales of this prior are too far apart for float64: try --digits")
        self.bottom, self.top = math.log(1e-17 / law.reach**2), 2 * math.log(settled)

    def quiet(self) -> float:
        return self._series.monotone_below()

    def mmse_ratio(self, r: Array) -> Array:
        def series(r: Array) -> Array:
            return np.log1p(-r * (1 + self._series.excess(r)[0])) + self.decay * r

        return self._either(r, series, lambda r: np.log(self._integrals.mmse(r))) + np.log1p(r)

    def gain_ratio(self, r: Array) -> Array:
        def series(r: Array) -> Array:
            excess, error = self._series.excess(r)
            return np.array([np.log1p(excess), error])

        def direct(r: Array) -> Array:
            # The linear estimate gains r/(1 + r), and what the posterior mean adds to it is orthogonal.
            more = self._integrals.nonlinear_gain(r) / r
            error = 8 * EPSILON * (np.log1p(r) + np.sqrt(more / (1 + more)))
            return np.array([np.log1p(more * (1 + r)) - np.log1p(r), error])

        return self._either(r, series, direct)

    def information_ratio(self, r: Array) -> Array:
        return np.log(
            2 * self._either(r, lambda r: self._series.information(r), self._direct_information) / np.log1p(r)
        )

    def denoise(self, field: Array, snr: Array) -> tuple[Array, Array]:
        values, weights, variances = (column.reshape(-1, *[1] * field.ndim) for column in self._components)
        shrink = 1 / (1 + snr * variances)
        pull, centred = field - snr * self._prior.mean, values - self._prior.mean
        exponent = (pull * (2 * centred + pull * variances) - snr * centred**2) * shrink + np.log(weights**2 * shrink)
        odds = np.exp((exponent - exponent.max(0)) / 2)
        odds /= odds.sum(0)
        means = (values + field * variances) * shrink
        return (odds * means).sum(0), spread(odds, means) + (odds * variances * shrink).sum(0)

    def _direct_information(self, r: Array) -> Array:
        """That within the components, and that on the label: its entropy less the equivocation, unless they cancel."""
        law, entropy = self._integrals, self._prior.label_entropy
        within = (law.weights * np.log1p(r[:, None] * law.variances)).sum(1) / 2
        if not entropy:
            return within
        information, enough = np.zeros(r.size), entropy / MAX_CANCELLATION
        if (large := np.log1p(r) / 2 > enough).any():
            information[large] = within[large] + entropy - law.equivocation(r[large], enough)
        if (small := information < enough).any():
            information[small] = within[small] + law.label_information(r[small], within[small])
        return information

    def _either(self, r: Array, series: Callable[[Array], Array], direct: Callable[[Array], Array]) -> Array:
        if r.min() * self._integrals.reach**2 > REACH:  # spares the making of the series
            return direct(r)
        return by_parts(r <= self._series.limit, series, direct, r)

    @cached_property
    def _components(self) -> tuple[Array, Array, Array]:
        return self._prior.arrays()

    @cached_property
    def _series(self) -> Series:
        second, third, fourth = (self._prior.unscaled_moment(power, central=True) for power in (2, 3, 4))
        return Series(self._integrals, third**2 / second**3, fourth / second**2)
