"""The model with an i.i.d. signal: its curve of fixed points, its potential and its state evolution."""

import math
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from ..arguments import Array
from ..results import FixedPoint
from .branches import Branches
from .channel import snr_of
from .chebyshev import EPSILON
from .curve import Trace
from .scaling import finite, log_of, times

if TYPE_CHECKING:
    from ..model import Model


class IidCurve:
    """The snr (k − 1)!·r/q(r)^(k−1), by t = log(r·variance)."""

    def __init__(self, model: "Model") -> None:
        prior, k = model.prior, model.order
        self._prior, self._channel = prior, prior.float_channel
        self._scale = prior.variance or prior.second_moment
        self._log_scale = log_of(self._scale)
        self._log_mean = -math.inf if prior.centred else log_of(prior.squared_mean / self._scale)
        self.order, self.second_moment = k, float(prior.second_moment)
        self.up_to_sign, self.uninformed = prior.symmetric and k % 2 == 0, prior.centred
        self.unit: Fraction = math.factorial(k - 1) / self._scale**k

    @property
    def span(self) -> tuple[float, float]:
        # A fold needs (k − 1)·r·q′ = q. Now q′ = E Var(X|Y)² is at most 3/r², and q at least ρ − 1/r.
        high = math.log(3 * self.order - 2) - log_of(self._prior.second_moment / self._scale)
        low = min(self._channel.quiet(), high - 1)
        return (low if self.uninformed else min(low, self._log_mean - math.log(2 * self.order))), high

    def trace(self, t: Array) -> Trace:
        gain, error = self._channel.log_gain(t)
        mean = self._log_mean - t
        log_ratio = np.logaddexp(gain, mean)  # of q to r, which is near 1 at the onset of a centred prior
        error = error * np.exp(gain - log_ratio) + 2 * EPSILON * np.abs(log_ratio)
        if not self.uninformed:
            error += 2 * EPSILON * (1 + abs(self._log_mean) + np.abs(t)) * np.exp(mean - log_ratio)
        k = self.order
        noise = (k - 1) * error + 2 * EPSILON * (k - 2) * np.abs(t)
        return Trace(-(k - 2) * t - (k - 1) * log_ratio, log_ratio + t + self._log_scale, noise)

    def points(self, t: Array, snr: Array) -> FixedPoint[Array]:
        r, channel = snr_of(t), self._channel
        overlap, error = channel.overlap(t, r), channel.mmse(t, r)
        potential = channel.mutual_information(t, r) + self.polynomial(overlap, error, snr)
        return FixedPoint(overlap, error, potential, True)

    def polynomial(self, overlap: Array, error: Array, snr: Array) -> Array:
        return polynomial(self.order, self._prior.second_moment, overlap, error, snr)

    def scalar_snr(self, overlap: Array, snr: Array) -> tuple[Array, Array]:
        """t and r for the channel that sees snr·q^(k−1)/(k − 1)!."""
        k = self.order
        with np.errstate(divide="ignore"):
            t = np.log(snr) + (k - 1) * np.log(overlap / self.second_moment)
        t = t + log_of(self._scale * self._prior.second_moment ** (k - 1) / math.factorial(k - 1))
        return t, snr_of(t)


def polynomial(k: int, second_moment: Fraction, overlap: Array, error: Array, snr: Array) -> Array:
    """snr·(ρ^k + (k − 1)·q^k − k·q^(k−1)·ρ)/(2·k!), which is (ρ − q)² times a sum of positive terms."""
    rho = float(second_moment)
    terms = np.polyval(np.arange(k - 1, 0, -1), overlap / rho)
    return times(snr * (error / rho) * (error / rho) * terms, second_moment**k / (2 * math.factorial(k)))


def branches(model: "Model") -> Branches:
    return Branches(IidCurve(model))


def potential(model: "Model", overlap: Array, snr: Array) -> Array:
    fixed = IidCurve(model)
    information = model.prior.float_channel.mutual_information(*fixed.scalar_snr(overlap, snr))
    return finite(information + fixed.polynomial(overlap, fixed.second_moment - overlap, snr), "the potential")


def state_evolution(model: "Model", snr: Array, start: float | None, steps: int) -> Array:
    fixed, channel = IidCurve(model), model.prior.float_channel
    if start is None:
        start = channel.squared_mean or 1e-9 * channel.second_moment
    overlaps = np.full((steps + 1, *snr.shape), start)
    for step in range(steps if snr.size else 0):
        overlaps[step + 1] = channel.overlap(*fixed.scalar_snr(overlaps[step], snr))
        if (overlaps[step + 1] == overlaps[step]).all():
            overlaps[step + 1 :] = overlaps[step]
            break
    return overlaps
