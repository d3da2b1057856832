"""The scalar channel of any prior, from tables of its departure from the Gaussian one.

Here the prior is centred and scaled to variance 1, r is the snr in those units, and t = log r. The gain is
the overlap less its value at snr 0. What is tabulated vanishes for a Gaussian prior and as r → 0, and is a
logarithm, so that a table's absolute error is a relative error of the result.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from ..arguments import LARGEST, Array
from ..priors import Distribution, Mixture, Prior, Uniform
from .chebyshev import EPSILON, Table


class ScalarChannel(ABC):
    """A subclass integrates; this class interpolates, and restores the prior's own units.

    `mmse`, `overlap` and `mutual_information` take floats or arrays. They are given r = min(eᵗ, 1e300) beside t, since
    exp(log r) would cost a tiny mmse three digits.
    """

    bottom: float
    """The t below which the channel is the Gaussian one, to rounding."""
    top: float
    """The t above which r·mmse is constant, to rounding."""
    decay = 0.0
    """The mmse of a discrete prior falls like exp(−decay·r)."""
    continuous_weight = 1.0
    tolerance = 2e-14

    def __init__(self, prior: Prior) -> None:
        self.variance, self.squared_mean = float(prior.variance), float(prior.squared_mean)
        self.second_moment = float(prior.second_moment)
        self._mmse = Table(lambda t: (self.mmse_ratio(r := np.exp(t)), self.tolerance + EPSILON * self.decay * r))
        self._gain = Table(lambda t: (self.gain_ratio(r := np.exp(t))[0] + np.log1p(r), self.tolerance))
        self._information = Table(lambda t: (self.information_ratio(np.exp(t)), self.tolerance))

    @abstractmethod
    def mmse_ratio(self, r: Array) -> Array:
        """log(mmse·(1 + r)) + decay·r."""

    @abstractmethod
    def gain_ratio(self, r: Array) -> Array:
        """Two rows: log(gain/r), and its absolute error, which should vanish with r."""

    @abstractmethod
    def information_ratio(self, r: Array) -> Array:
        """log(2·I/log(1 + r))."""

    @abstractmethod
    def quiet(self) -> float:
        """A t below which the curve of fixed points would have no fold if the prior were centred."""

    @abstractmethod
    def denoise(self, field: Array, snr: Array) -> tuple[Array, Array]:
        """The posterior mean and variance, in the prior's units."""

    def values(self, name: str, snr: Array) -> Any:
        """A quantity at the prior's own snr; a float if that has no dimensions."""
        quantity = getattr(self, name)
        if not snr.ndim and 0 < (r := float(snr) * self.variance) < LARGEST:
            return float(quantity(float(np.log(r)), r))
        if not snr.size:
            return np.empty(snr.shape)
        with np.errstate(divide="ignore", over="ignore"):
            r = snr.ravel() * self.variance
            t = np.log(r)
        if (huge := r > LARGEST).any():
            t[huge], r[huge] = np.log(snr.ravel()[huge]) + math.log(self.variance), LARGEST
        values = quantity(t, r).reshape(snr.shape)
        return values if snr.ndim else float(values)

    def mmse(self, t: Any, r: Any) -> Any:
        exponent = self._mmse(self._clip(t))
        if self.decay:
            exponent -= self.decay * _least(r, 1e4 / self.decay)
        else:
            exponent += _least(math.log(LARGEST) - t, 0.0)
        half = np.exp(exponent / 2)  # in two halves, lest it underflow before it is scaled
        return self.variance * half / (1 + r) * half

    def overlap(self, t: Any, r: Any) -> Any:
        def rising(t: Any, r: Any) -> Any:
            return self.squared_mean + self.variance * np.exp(self._gain(_most(t, self.bottom))) * (r / (1 + r))

        return by_parts(t < self._turn, rising, lambda t, r: self.second_moment - self.mmse(t, r), t, r)

    def mutual_information(self, t: Any, r: Any) -> Any:
        information = np.exp(self._information(self._clip(t))) * np.log1p(_least(r, math.exp(self.top)))
        return (information + self.continuous_weight * _most(t - self.top, 0.0)) / 2

    def log_gain(self, t: Array) -> Array:
        """As `gain_ratio`, at any t."""

        def late(t: Array) -> Array:
            left = self.mmse(t, snr_of(t)) / self.variance
            return np.array([np.log1p(-left) - t, self.tolerance * left + 2 * EPSILON * np.abs(t)])

        return by_parts(t < self._turn, lambda t: self.gain_ratio(np.exp(t)), late, t)

    @property
    def _turn(self) -> float:
        """The t above which the mmse is small enough to give the gain by subtraction."""
        return min(self.top, 2.0)

    def _clip(self, t: Any) -> Any:
        return _most(_least(t, self.top), self.bottom)


class Certain(ScalarChannel):
    """A prior of one atom, about which nothing is left to learn."""

    def __init__(self, prior: Prior) -> None:
        super().__init__(prior)
        self._mean = prior.mean

    def mmse_ratio(self, r: Array) -> Array:
        return np.full(r.shape, -np.inf)

    def gain_ratio(self, r: Array) -> Array:
        return np.array([self.mmse_ratio(r), np.zeros(r.shape)])

    information_ratio = mmse_ratio

    def log_gain(self, t: Array) -> Array:
        return self.gain_ratio(t)

    def quiet(self) -> float:
        return 0.0

    def denoise(self, field: Array, snr: Array) -> tuple[Array, Array]:
        return np.full(field.shape, self._mean), np.zeros(field.shape)

    def mmse(self, t: Any, r: Any) -> Any:
        return 0 * r

    mutual_information = mmse

    def overlap(self, t: Any, r: Any) -> Any:
        return self.squared_mean + 0 * r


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
    return np.exp(np.minimum(t, math.log(LARGEST)))


def by_parts(chosen: Any, first: Callable[..., Any], second: Callable[..., Any], *arguments: Any) -> Any:
    """`first` where `chosen` holds and `second` elsewhere, along the last axis. Neither sees the other's points."""
    if chosen is True or np.all(chosen):
        return first(*arguments)
    if chosen is False or not np.any(chosen):
        return second(*arguments)
    some = first(*(argument[chosen] for argument in arguments))
    values = np.empty((*some.shape[:-1], *chosen.shape))
    values[..., chosen], values[..., ~chosen] = some, second(*(argument[~chosen] for argument in arguments))
    return values


def _least(values: Any, bound: float) -> Any:
    return min(values, bound) if isinstance(values, float) else np.minimum(values, bound)


def _most(values: Any, bound: float) -> Any:
    return max(values, bound) if isinstance(values, float) else np.maximum(values, bound)
