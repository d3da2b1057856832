"""Bayes approximate message passing (AMP), and the state evolution that should describe it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, get_args

import numpy as np

from ..arguments import Array, whole_number
from ..errors import InputError
from ..model import Model
from .denoisers import Belief, Denoiser, Generative, Independent, has_settled
from .instances import Instance, Seed, gain
from .signals import moments, up_to_sign
from .sites import Sites
from .spectrum import spectral, spectral_prediction

Start = Literal["uninformed", "spectral", "informed"]

MAX_STEPS = 100_000
MOST_LATENT_REVEALED = 0.99
"""With all of S revealed, z would have no variance, and its score no meaning."""


@dataclass(frozen=True, eq=False)
class AmpRun:
    """The last estimate, and a history whose entry 0 is the start. Comparisons are None without a signal."""

    estimate: Array = field(repr=False)
    variance: Array = field(repr=False)
    converged: bool
    self_overlap: Array = field(repr=False)
    """|x̂|²/n, which is AMP's own estimate of its overlap."""
    overlap: Array | None = field(repr=False)
    """x̂·X/n, and its size where X and −X cannot be told apart."""
    vector_mse: Array | None = field(repr=False)
    """|X − x̂|²/n, up to that sign."""
    mse: Array | None = field(repr=False)
    """|X^⊗k − x̂^⊗k|²/n^k."""


def amp(
    instance: Instance,
    start: Start = "uninformed",
    *,
    steps: int = 200,
    revealed: float = 1.0,
    onsager: bool = True,
    seed: Seed = 0,
) -> AmpRun:
    """Run AMP until it settles, or for `steps` steps.

    An uninformed start is the prior's mean, with a nudge of overlap about 1/n. A spectral start is the leading
    eigenvector, where theory says that it holds information. An informed start is given the share `revealed` of the
    signal's entries, once. Without the `onsager` term, the iteration leaves state evolution.
    """
    if not isinstance(instance, Instance):
        raise InputError("amp takes an instance: make one from your array with Instance(array, model, snr)")
    require_settings(start, steps, revealed)
    instance.require_scale()
    # A stream apart from the one that drew the instance, which may have had the same seed.
    random = np.random.default_rng(seed).spawn(1)[0]
    order, signal, (mean, second) = instance.model.order, instance.signal, moments(instance.model)
    denoise = _denoiser(instance, start, revealed, random)
    belief, memory = _start(instance, start, revealed, denoise, random)
    # An array of even order cannot tell X from −X. Unless the start points the way, AMP may grow along either.
    turning = order % 2 == 0 and start != "informed" and instance.size * mean**2 < 16 * second
    beliefs = _iterate(instance, denoise, belief, memory, onsager, turning)
    norms, overlaps, distances = [], [], []
    either_sign = up_to_sign(instance.model)

    def record(estimate: Array) -> None:
        norms.append(np.mean(estimate**2))
        if signal is not None:
            aligned = -estimate if either_sign and estimate @ signal < 0 else estimate
            overlaps.append(np.mean(aligned * signal))
            distances.append(np.mean((aligned - signal) ** 2))

    belief, converged = follow(belief, beliefs, steps, record, lambda: denoise.at_rest)
    if signal is None:
        return AmpRun(*belief, converged, np.array(norms), None, None, None)
    mse = np.mean(signal**2) ** order - 2 * np.power(overlaps, order) + np.power(norms, order)
    return AmpRun(*belief, converged, np.array(norms), np.array(overlaps), np.array(distances), np.maximum(mse, 0))


def predicted_overlaps(model: Model, snr: float, size: int, start: Start, steps: int, revealed: float = 1.0) -> Array:
    """State evolution from the overlap of this start, entry for entry as in an `AmpRun`."""
    mean, second = moments(model)
    if start == "spectral" and (cosine := spectral_prediction(model, snr, size=size).squared_cosine):
        first = second * cosine
    else:
        first = _revealed_overlap(mean, second, size, revealed if start == "informed" else 0)
    if model.activation is None:
        return model.state_evolution(snr, start=first, steps=steps)
    share = min(revealed, MOST_LATENT_REVEALED) if start == "informed" else 0
    width = round(size / (model.alpha or 1))
    latent = _revealed_overlap(model.prior.mean, float(model.prior.second_moment), width, share)
    return model.state_evolution(snr, start=first, steps=steps, latent_start=latent)


def require_settings(start: str, steps: int, revealed: float) -> None:
    if start not in get_args(Start):
        raise InputError(f"the start must be uninformed, spectral or informed, not {start!r}")
    whole_number(steps, "the number of steps", 1, MAX_STEPS)
    if not 0 < revealed <= 1:
        raise InputError(f"the share revealed must be above 0 and at most 1, not {revealed}")
    if revealed != 1 and start != "informed":
        raise InputError("only an informed start has a share revealed")


def follow(
    belief: Belief,
    beliefs: Iterator[Belief],
    steps: int,
    record: Callable[[Array], None],
    at_rest: Callable[[], bool] = lambda: True,
) -> tuple[Belief, bool]:
    """Record the start and each estimate after it. Give the last belief, and whether all had settled."""
    record(belief[0])
    for latest in islice(beliefs, steps):
        record(latest[0])
        before, belief = belief[0], latest
        if has_settled(before, belief) and at_rest():
            return belief, True
    return belief, False


def _iterate(
    instance: Instance, denoise: Denoiser, belief: Belief, memory: Array, onsager: bool, turning: bool
) -> Iterator[Belief]:
    snr, size, order = instance.snr, instance.size, instance.model.order
    estimate, variance = belief
    smoothed, damping, field, scalar_snr = np.mean(estimate**2 + variance), _Damping(), np.zeros(size), 0.0
    while True:
        # At high snr an estimate too long by c makes the next too short by c^(k−1), which a tensor amplifies. Damping
        # the second moment, which is constant in the limit, removes that and moves no fixed point.
        second = np.mean(estimate**2 + variance)
        smoothed = smoothed ** (1 - 1 / order) * second ** (1 / order) if smoothed else second
        stretch = math.sqrt(smoothed / second) if second else 1.0
        sent = stretch * estimate
        fresh = gain(snr, size, order) / instance.deviation * instance.observed.contract(sent)
        if onsager:
            echo = snr * np.mean(sent * memory) ** (order - 2) / math.factorial(order - 2)
            fresh -= echo * stretch * np.mean(variance) * memory
        norm = float(np.mean(sent**2))
        kept = damping.share(norm)
        field, memory = (1 - kept) * fresh + kept * field, (1 - kept) * sent + kept * memory
        scalar_snr = (1 - kept) * snr * norm ** (order - 1) / math.factorial(order - 1) + kept * scalar_snr
        if turning and denoise.turn(field, scalar_snr):
            field, memory = -field, -memory
        estimate, variance = denoise(field, scalar_snr)
        yield estimate, variance


class _Damping:
    """State evolution does not swing. A run that does has left it, through its finite size, and is damped from then."""

    def __init__(self) -> None:
        self.norm, self.direction, self.swings = 0.0, 1.0, 0

    def share(self, norm: float) -> float:
        """How much of the last field to keep."""
        if (norm - self.norm) * self.direction < -0.01 * norm:
            self.direction, self.swings = -self.direction, self.swings + 1
        self.norm = norm
        return 0.5 if self.swings >= 3 else 0.0


def _start(
    instance: Instance, start: Start, revealed: float, denoise: Denoiser, random: np.random.Generator
) -> tuple[Belief, Array]:
    """The first belief, and the estimate that the first Onsager term recalls."""
    model, size = instance.model, instance.size
    mean, second = moments(model)
    if start == "spectral" and (cosine := spectral_prediction(model, instance.snr, size=size).squared_cosine):
        estimate, variance = spectral(instance).vector * math.sqrt(size * second * cosine), second * (1 - cosine)
        if model.order % 2:
            estimate *= math.copysign(1, instance.observed.contract(estimate) @ estimate)
        elif denoise.turn(estimate / variance, cosine / variance):
            estimate = -estimate
        # The eigenvector of a matrix is the fixed point of AMP for a Gaussian prior, so it is its own past.
        return (estimate, np.full(size, variance)), estimate * (model.order == 2)
    if start == "informed" and instance.signal is None:
        raise InputError("an informed start needs the signal")
    truth = instance.signal if start == "informed" else None
    return _reveal(mean, second, size, truth, revealed, random), np.zeros(size)


def _denoiser(instance: Instance, start: Start, revealed: float, random: np.random.Generator) -> Denoiser:
    model, weights = instance.model, instance.weights
    if weights is None:
        return Independent(model.prior)
    if start == "informed" and instance.latent is None:
        raise InputError("an informed start with a generative prior needs the latent vector")
    power, second = float(model.prior.second_moment), moments(model).second
    truth, share = instance.latent if start == "informed" else None, min(revealed, MOST_LATENT_REVEALED)
    latent, variance = _reveal(model.prior.mean, power, weights.shape[1], truth, share, random)
    sharpest = instance.snr * second ** (model.order - 1) / math.factorial(model.order - 1)
    sites = Sites.of(model.activation, math.sqrt(power), tolerance=0.05 / math.sqrt(sharpest + 4 / second))
    return Generative(model, weights, sites, latent, float(variance.mean()))


def _reveal(
    mean: float, second: float, size: int, truth: Array | None, share: float, random: np.random.Generator
) -> Belief:
    variance = max(second - mean**2, 0)
    if truth is None:
        return mean + math.sqrt(variance / size) * random.standard_normal(size), np.full(size, variance)
    known = random.permutation(size) < math.floor(share * size)
    return np.where(known, truth, mean), np.where(known, 0, variance)


def _revealed_overlap(mean: float, second: float, size: int, share: float) -> float:
    return min(mean**2 + (share or 1 / size) * (second - mean**2), second)
