"""The scalar channel of any prior, from tables of its departure from the Gaussian one.

Here the prior is centred and scaled to variance 1, r is the snr in those units, and t = log r. The gain is
the overlap less its value at snr 0. What is tabulated vanishes for a Gaussian prior and as r → 0, and is a
logarithm, so that a table's absolute error is a relative error of the result.
"""

import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from ..arguments import Array
from ..priors import Distribution, Mixture, Prior, Uniform
from .chebyshev import EPSILON, Table

TOLERANCE = 2e-14


class ScalarChannel(ABC):
    """A subclass integrates; this class interpolates, and restores the prior's own units."""

    bottom: float
    """The t below which the channel is the Gaussian one, to rounding."""
    top: float
    """The t above which r·mmse is constant, to rounding."""
    quiet: float
    """A t below which the curve of a centred prior has no fold."""
    decay = 0.0
    """The rate at which the mmse of a discrete prior falls: like exp(−decay·r)."""
    continuous_weight = 1.0
    tolerance = TOLERANCE

    def __init__(self, prior: Prior) -> None:
        self.variance, self.squared_mean = float(prior.variance), float(prior.squared_mean)
        self.second_moment = float(prior.second_moment)
        self._log_variance = math.log(self.variance)
        self._mmse = Table(lambda t: (self.mmse_ratio(r := np.exp(t)), self.tolerance + EPSILON * self.decay * r))
        self._gain = Table(lambda t: (self.gain_ratio(np.exp(t))[0] + np.log1p(np.exp(t)), self.tolerance))
        self._information = Table(lambda t: (self.information_ratio(np.exp(t)), self.tolerance))

    @abstractmethod
    def mmse_ratio(self, r: Array) -> Array:
        """log(mmse·(1 + r)) + decay·r."""

    @abstractmethod
    def gain_ratio(self, r: Array) -> tuple[Array, Array]:
        """log(gain/r), and its absolute error, which must vanish with r."""

    @abstractmethod
    def information_ratio(self, r: Array) -> Array:
        """log(2·I/log(1 + r))."""

    @abstractmethod
    def denoise(self, field: Array, snr: Array) -> tuple[Array, Array]:
        """The posterior mean and variance, in the prior's units."""

    def values(self, name: str, snr: Array) -> Any:
        """`mmse`, `overlap` or `mutual_information` at the prior's own snr; a float for no dimensions."""
        if not snr.ndim:
            r = float(snr) * self.variance
            t = np.log(r) if 1e-300 < r < 1e300 else np.log(snr) + self._log_variance if snr else -math.inf
            return float(getattr(self, name)(float(t), min(r, 1e300)))
        with np.errstate(divide="ignore", over="ignore"):
            r = snr * self.variance
            t = np.log(r)
            if r.size and not 1e-300 < r.min() <= r.max() < 1e300:
                t, r = np.where((r > 1e-300) & (r < 1e300), t, np.log(snr) + self._log_variance), np.minimum(r, 1e300)
        return getattr(self, name)(t, r) if r.size else r

    # These three take r = min(exp t, 1e300) beside t, since exp(log r) would cost a tiny mmse three digits.

    def mmse(self, t: Any, r: Any) -> Any:
        inside = self._clip(t)
        if self.decay:
            half = np.exp((self._mmse(inside) - self.decay * _least(r, 1e4 / self.decay)) / 2)
            return self.variance * half / (1 + r) * half  # in two halves, lest it underflow before it is scaled
        return self.variance * np.exp(self._mmse(inside)) / (1 + r) * _beyond(t)

    def overlap(self, t: Any, r: Any) -> Any:
        def rising(t: Any, r: Any) -> Any:
            return self.squared_mean + self.variance * np.exp(self._gain(_most(t, self.bottom))) * (r / (1 + r))

        if isinstance(t, float):
            return rising(t, r) if t < self._turn else self.second_moment - self.mmse(t, r)
        overlap, early = np.empty(t.shape), t < self._turn
        if early.any():
            overlap[early] = rising(t[early], r[early])
        if not early.all():
            overlap[~early] = self.second_moment - self.mmse(t[~early], r[~early])
        return overlap

    def mutual_information(self, t: Any, r: Any) -> Any:
        inside = self._clip(t)
        gaussian = np.log1p(_least(r, math.exp(self.top)))
        return (np.exp(self._information(inside)) * gaussian + self.continuous_weight * _most(t - self.top, 0.0)) / 2

    def log_gain(self, t: Array) -> tuple[Array, Array]:
        """log(gain/r) at any t, and its absolute error."""
        value, error = np.empty((2, t.size))
        early = t < self._turn
        if early.any():
            value[early], error[early] = self.gain_ratio(np.exp(t[early]))
        if not early.all():
            late = t[~early]
            left = self.mmse(late, snr_of(late)) / self.variance
            value[~early], error[~early] = np.log1p(-left) - late, self.tolerance * left + 2 * EPSILON * abs(late)
        return value, error

    @property
    def _turn(self) -> float:
        """The t above which the mmse is small enough to give the gain by subtraction."""
        return min(self.top, 2.0)

    def _clip(self, t: Any) -> Any:
        return _most(_least(t, self.top), self.bottom)


class Certain(ScalarChannel):
    """A prior of one atom, about which nothing is left to learn."""

    bottom = quiet = 0.0

    def __init__(self, prior: Prior) -> None:
        self.squared_mean = self.second_moment = float(prior.second_moment)
        self.variance, self._log_variance, self._mean = 0.0, 0.0, prior.mean

    def mmse_ratio(self, r: Array) -> Array:
        return np.full(r.shape, -np.inf)

    information_ratio = mmse_ratio

    def gain_ratio(self, r: Array) -> tuple[Array, Array]:
        return self.mmse_ratio(r), np.zeros(r.shape)

    def denoise(self, field: Array, snr: Array) -> tuple[Array, Array]:
        return np.full(field.shape, self._mean), np.zeros(field.shape)

    def mmse(self, t: Any, r: Any) -> Any:
        return 0 * r

    mutual_information = mmse

    def overlap(self, t: Any, r: Any) -> Any:
        return self.squared_mean + 0 * r

    def log_gain(self, t: Array) -> tuple[Array, Array]:
        return self.gain_ratio(t)


def channel_of(prior: Prior) -> ScalarChannel:
    if not prior.variance:
        return Certain(prior)
    if isinstance(prior, Mixture):
        from .mixture import MixtureChannel

        return MixtureChannel(prior)
    if isinstance(prior, Uniform):
        from .uniform import UniformChannel

        return UniformChannel(prior)
    from .distribution import DistributionChannel

    assert isinstance(prior, Distribution)
    return DistributionChannel(prior)


def snr_of(t: Array) -> Array:
    """The r that goes with t."""
    return np.minimum(np.exp(np.minimum(t, 700)), 1e300)


def _least(values: Any, bound: float) -> Any:
    return min(values, bound) if isinstance(values, float) else np.minimum(values, bound)


def _most(values: Any, bound: float) -> Any:
    return max(values, bound) if isinstance(values, float) else np.maximum(values, bound)


def _beyond(t: Any) -> Any:
    """What 1/r lacks once r is held at 1e300."""
    return np.exp(_least(math.log(1e300) - t, 0.0))
