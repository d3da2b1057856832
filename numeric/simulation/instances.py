"""Instances of the model: drawn at random, or made from a user's array."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..arguments import Array, snr_exact, whole_number
from ..errors import InputError
from ..exact import Real
from ..model import Model
from ..priors import Prior
from . import arrays
from .memory import allocate
from .signals import moments
from .symmetric import MAX_ORDER, Observed, Symmetric, entry_count

Seed = int | np.random.SeedSequence | np.random.Generator

MAX_STRENGTH = 1e8
"""Of snr·ρ^k. Beyond it, single precision would round the signal by more than the error to be measured."""
MAX_EXPONENT = 120
DRAWS_PER_STRATUM = 128
INSPECTED_ENTRIES = 5_000


@dataclass(frozen=True, init=False, eq=False)
class Instance:
    """A symmetric array, with the model that it comes from and, if it is known, the signal.

    With `snr`, the array is √snr · n^(−(k−1)/2) · X^⊗k + Z. With `noise` = Δ it is n^(−(k−1)/2) · X^⊗k + √Δ·Z, as in
    the matrix paper's (1). Any array may be given as the path of a .npy file. A generative model needs `weights`,
    the matrix W; `latent` is S.
    """

    observed: Observed
    model: Model
    snr: float
    deviation: float
    """The standard deviation of the noise in `observed`."""
    signal: Array | None = field(repr=False)
    weights: Array | None = field(repr=False)
    latent: Array | None = field(repr=False)

    def __init__(
        self,
        observed: Any,
        model: Model | Any,
        snr: Real | None = None,
        *,
        noise: Real | None = None,
        signal: Any = None,
        weights: Any = None,
        latent: Any = None,
    ) -> None:
        model = as_model(model)
        snr = simulated_snr(model, snr, noise)
        observed = arrays.observations(observed, model.order)
        if model.activation is None:
            if weights is not None or latent is not None:
                raise InputError("weights and a latent vector belong to a generative prior: give an activation")
        elif weights is None:
            raise InputError("a generative prior needs its weights, the matrix W")
        else:
            width = latent_size(model, observed.size)
            weights = arrays.finite(weights, f"at alpha = {model.alpha}, the matrix W", (observed.size, width))
            latent = None if latent is None else arrays.finite(latent, "the latent vector", (width,))
        vars(self).update(
            observed=observed,
            model=model,
            snr=snr,
            deviation=1.0 if noise is None else snr**-0.5,
            signal=None if signal is None else arrays.finite(signal, "the signal", (observed.size,)),
            weights=weights,
            latent=latent,
        )

    @property
    def size(self) -> int:
        return self.observed.size

    def require_scale(self) -> None:
        """Refuse an array whose entries are plainly not of the size that the model gives them."""
        order, count = self.model.order, min(INSPECTED_ENTRIES, entry_count(self.size, self.model.order))
        entries = self.observed.at(*np.random.default_rng(0).integers(self.size, size=(order, count)))
        spike = gain(self.snr, self.size, order) * moments(self.model).second ** (order / 2)
        arrays.require_noise_level(entries, self.deviation, spike)


def sample(
    model: Model | Any,
    size: int,
    snr: Real | None = None,
    *,
    noise: Real | None = None,
    seed: Seed = 0,
    stratified: bool = False,
) -> Instance:
    """Draw Y = √snr · n^(−(k−1)/2) · X^⊗k + Z, where Z is standard on each sorted index, repeated ones included.

    `stratified` gives the signal, or the latent vector, almost exactly the prior's histogram. The limits stay the
    same, and runs scatter far less about them.
    """
    model, random = as_model(model), np.random.default_rng(seed)
    snr = simulated_snr(model, snr, noise)
    observed = Symmetric.noise(size, model.order, random)
    if model.activation is None:
        signal, weights, latent = draw(model.prior, size, random, stratified), None, None
    else:
        weights = draw_weights(model, size, random)
        latent = draw(model.prior, weights.shape[1], random, stratified)
        signal = generate(model, weights, latent)
    observed.add_power(gain(snr, size, model.order), signal)
    return Instance(observed, model, snr, signal=signal, weights=weights, latent=latent)


def as_model(model: Model | Any) -> Model:
    """A prior alone stands for the matrix model."""
    model = model if isinstance(model, Model) else Model(model)
    whole_number(model.order, "the order of a simulation", 2, MAX_ORDER)
    return model


def simulated_snr(model: Model, snr: Real | None, noise: Real | None = None) -> float:
    if (snr is None) == (noise is None):
        raise InputError("give either the snr or the noise")
    if np.ndim(snr) or np.ndim(noise):  # pyright: ignore[reportArgumentType]
        raise InputError("a simulation takes one snr or noise, not an array")
    if noise is not None and not snr_exact(noise, "the noise"):
        raise InputError("the noise must be positive")
    value = float(snr_exact(snr) if noise is None else 1 / snr_exact(noise, "the noise"))
    if abs(math.log10(moments(model).second)) * model.order > MAX_EXPONENT:
        raise InputError(f"a simulation needs ρ^k between 1e-{MAX_EXPONENT} and 1e{MAX_EXPONENT}: rescale the prior")
    largest = MAX_STRENGTH ** (1 / model.order) / moments(model).second
    if value ** (1 / model.order) > largest:
        raise InputError(f"a simulation of this model takes an snr of at most {largest**model.order:.3g}")
    return value


def gain(snr: float, size: int, order: int) -> float:
    """The factor before X^⊗k."""
    return math.sqrt(snr) * size ** ((1 - order) / 2)


def latent_size(model: Model, size: int) -> int:
    """p, the whole number nearest to n/α."""
    if not model.alpha or not (width := round(size / model.alpha)):
        raise InputError(f"a simulation needs a latent vector of finite size n/alpha ≥ 1, and alpha is {model.alpha}")
    return width


def draw(prior: Prior, size: int, random: np.random.Generator, stratified: bool = False) -> Array:
    if not stratified:
        return prior.sample(size, random)
    ordered = np.sort(prior.sample(size * DRAWS_PER_STRATUM, random))
    return random.permutation(
        ordered[DRAWS_PER_STRATUM * np.arange(size) + random.integers(DRAWS_PER_STRATUM, size=size)]
    )


def draw_weights(model: Model, size: int, random: np.random.Generator) -> Array:
    width = latent_size(model, size)
    weights = allocate(size * width, float, f"the matrix W at n = {size:,} and alpha = {float(model.alpha or 0):g}")
    return random.standard_normal(out=weights.reshape(size, width))


def generate(model: Model, weights: Array, latent: Array) -> Array:
    """φ(WS/√p), for one latent vector or for each row of several."""
    return model.activation(latent @ weights.T / math.sqrt(weights.shape[1]))
