"""The scalar channel of a uniform prior."""

import math
from fractions import Fraction
from functools import cache

import numpy as np

from ..arguments import Array
from ..priors import Mixture, Uniform
from .channel import ScalarChannel, by_parts
from .mixture import MixtureChannel
from .quadrature import RULE, Rule

APART = 36.0
"""From this r on, the two ends are 20 noise deviations apart, and each adds a term c/√r to a flat prior's values."""


class UniformChannel(ScalarChannel):
    bottom, top = -42.0, 80.0

    def __init__(self, prior: Uniform) -> None:
        super().__init__(prior)
        self._low, self._high = float(prior.low), float(prior.high)

    def quiet(self) -> float:
        return _atoms().quiet()

    def mmse_ratio(self, r: Array) -> Array:
        return by_parts(r < APART, _near_mmse_ratio, lambda r: np.log1p(-_end_term() / np.sqrt(r)) + np.log1p(1 / r), r)

    def gain_ratio(self, r: Array) -> Array:
        return _atoms().gain_ratio(r)

    def information_ratio(self, r: Array) -> Array:
        def far(r: Array) -> Array:
            return np.log((np.log(6 * r / (math.pi * math.e)) + 2 * _end_term() / np.sqrt(r)) / np.log1p(r))

        return by_parts(r < APART, _atoms().information_ratio, far, r)

    def denoise(self, field: Array, snr: Array) -> tuple[Array, Array]:
        """Quadrature around the mode: the closed form of a truncated Gaussian cancels at small snr and in the tails."""
        with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
            mode = np.clip(np.nan_to_num(field / snr), self._low, self._high)
            slope = field - snr * mode
            reach = 80 / (np.abs(slope) + np.hypot(slope, np.sqrt(80 * snr)))
        step = RULE.on(np.maximum(self._low - mode, -reach), np.minimum(self._high - mode, reach))
        odds = RULE.weights * np.exp(step * (slope[..., None] - snr[..., None] * step / 2))
        odds /= odds.sum(-1, keepdims=True)
        mean = (odds * step).sum(-1)
        return mode + mean, (odds * (step - mean[..., None]) ** 2).sum(-1)


@cache
def _atoms() -> MixtureChannel:
    """Up to `APART`, the channel cannot tell a uniform prior from its Gauss-Legendre rule."""
    rule = Rule(64)
    half = zip(0.5 - rule.nodes[:32], rule.weights, strict=False)
    return MixtureChannel(Mixture((sign * Fraction(x), Fraction(weight)) for x, weight in half for sign in (-1, 1)))


def _near_mmse_ratio(r: Array) -> Array:
    return _atoms().mmse_ratio(r) - _atoms().decay * r


@cache
def _end_term() -> float:
    return -math.expm1(_near_mmse_ratio(np.array([APART]))[0] - math.log1p(1 / APART)) * math.sqrt(APART)
