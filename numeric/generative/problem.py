"""The variational problem (3) in standard units: S has second moment 1, and φ(T) has variance 1.

With G the Fisher information of the output channel, the stationarity equations are

    q_s = overlap of S at r_s,    r_s = α·G(r, q_s),    q_x = overlap of φ at (r, q_s),    r = snr·q_x^(k−1)/(k − 1)!.

The first, third and last are explicit. The second leaves a curve in the plane of a = log r and b = log r_s.
"""

import math
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ..activations import Activation, PiecewiseLinear
from ..arguments import Array
from ..errors import InputError
from ..float64.scaling import log_of
from .output import OutputChannel
from .shape import Shape

if TYPE_CHECKING:
    from ..model import Model

LEVEL, OVERLAP, SNR, LATENT_SNR, ERROR, INFORMATION = range(6)
"""The rows of a state, all logarithms: of snr/unit, q_x, r, r_s, ρ_x − q_x, and the potential less its polynomial."""
TINY = 1e-300


@lru_cache(maxsize=32)
def channel_of(activation: Activation, variance: float) -> OutputChannel:
    return OutputChannel(Shape(activation, variance))


class Problem:
    def __init__(self, model: "Model") -> None:
        assert model.alpha is not None
        self.prior, self.order, self.alpha = model.prior, model.order, float(model.alpha)
        self.latent_scale = float(self.prior.second_moment)
        self.channel = channel_of(model.activation, self.latent_scale)
        self.shape = shape = self.channel.shape
        if not shape.second_moment:
            raise InputError(f"the activation {model.activation} is always 0, so there is no signal")

        self.exact = isinstance(model.activation, PiecewiseLinear) and not model.activation.breakpoints
        """The scale and the unit are exact, not rounded."""
        self.exact &= not shape.constant
        slope = model.activation.lines[0].slope if self.exact else 0
        self.scale: Fraction = slope**2 * self.prior.second_moment if self.exact else Fraction(shape.deviation) ** 2
        self.mean = shape.mean * shape.deviation
        self.second_moment = shape.second_moment * float(self.scale)
        self.uninformed = self.prior.centred and not shape.mean
        self.has_onset = self.uninformed and self.order == 2
        self.known = shape.constant or not self.prior.variance
        """W alone gives X."""
        self.sign_blind = self.prior.centred and shape.even
        """q_s = 0 solves its equation at every r, since S and −S give one X."""

        # Near the origin q_x = r + slope²·q_s, and q_s = r_s = α·slope²·r.
        gain = 1 + model.alpha * (1 if self.exact else Fraction(shape.slope) ** 4) if self.has_onset else Fraction(1)
        self.unit: Fraction = math.factorial(self.order - 1) / self.scale**self.order / gain
        self._log_gain = log_of(gain)

    @cached_property
    def least_latent_overlap(self) -> float:
        return float(self.prior.squared_mean / self.prior.second_moment)

    @cached_property
    def least_overlap(self) -> float:
        """E E[X|W]², the overlap at snr 0."""
        zero = np.zeros(1)
        return float(self.channel(zero, *self.latent(zero)).overlap[0])

    @cached_property
    def recoverable(self) -> bool:
        """q_s = ρ_s and r_s = ∞ is a stable fixed point at every snr: a jump of φ exposes any wrong atom."""
        return self.channel.jumps and self.alpha > 0 and self.prior.entropy < math.inf

    def latent(self, snr: Array) -> tuple[Array, Array]:
        """q_s and 1 − q_s at r_s."""
        snr = snr / self.latent_scale
        return self.prior.overlap(snr) / self.latent_scale, self.prior.mmse(snr) / self.latent_scale

    def log_scalar_snr(self, snr: Array, overlap: Array) -> Array:
        """a, at an snr and an overlap in the model's own units."""
        with np.errstate(divide="ignore"):
            logs = np.log(snr) + (self.order - 1) * np.log(overlap)
        return logs + log_of(self.scale / math.factorial(self.order - 1))

    def state(self, a: Array, b: Array, frozen: bool = False) -> tuple[Array, Array]:
        """log(α·G/r_s), which is 0 on the curve and rises with a, and the rows of the state.

        If `frozen`, r_s is 0, and b is a dummy that the residual ties to a.
        """
        r, latent_snr = np.exp(a), 0 * b if frozen else np.exp(b)
        q, v = self.latent(latent_snr)
        information, error, overlap, fisher = self.channel(r, q, v)
        if frozen:
            residual = a - b
        else:
            residual = np.log(np.maximum(fisher / latent_snr * self.alpha, TINY))
            latent = self.prior.mutual_information(latent_snr / self.latent_scale) - latent_snr * v / 2
            information = information + latent / self.alpha
        log_overlap, log_error, log_information = np.log(np.maximum([overlap, error, information], TINY))
        level = np.log(r / overlap) - (self.order - 2) * log_overlap + self._log_gain
        return residual, np.array([level, log_overlap + log_of(self.scale), a, b, log_error, log_information])
