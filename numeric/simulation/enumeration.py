"""The exact posterior of a small system, as a sum over every configuration."""

import math
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arguments import Array, whole_number
from ..errors import InputError
from ..model import Model
from ..priors import Mixture, Prior
from .instances import Instance, draw_weights, gain, generate, latent_size
from .memory import require
from .symmetric import MAX_SIZE, entry_count, sorted_indices

MAX_STATES = 2**20


@dataclass(frozen=True, eq=False)
class Posterior:
    """The law of the signal given one array."""

    signals: Array = field(repr=False)
    """A row for each configuration of X, or of S with a generative prior."""
    probabilities: Array = field(repr=False)
    log_evidence: float
    """The log of the array's likelihood, relative to that under pure noise."""

    @property
    def mean(self) -> Array:
        return self.probabilities @ self.signals

    @property
    def variance(self) -> Array:
        return self.probabilities @ (self.signals - self.mean) ** 2


def posterior(instance: Instance) -> Posterior:
    """By enumeration, for a prior with finitely many values and at most 2²⁰ configurations."""
    model, size = instance.model, instance.size
    states = States.of(model, size)
    signals = states.values if instance.weights is None else generate(model, instance.weights, states.values)
    indices = sorted_indices(size, model.order)
    spikes = gain(instance.snr, size, model.order) * monomials(signals, indices)
    observed = instance.observed.at(*indices).astype(float) / instance.deviation
    weights, evidence = normalised(states.log_prior + spikes @ observed - np.vecdot(spikes, spikes) / 2)
    return Posterior(signals, weights, float(evidence))


class States(NamedTuple):
    """Every configuration of independent entries, a row each."""

    values: Array
    log_prior: Array

    @classmethod
    def of(cls, model: Model, size: int) -> "States":
        """Those of the latent vector if there is one, and otherwise of the signal."""
        count = state_count(model, size)
        require(3 * count * entry_count(size, model.order), float, f"enumerating {count:,} configurations")
        values, weights, _ = _discrete(model.prior).arrays()
        digits = np.arange(count)[:, None] // len(values) ** np.arange(_free_entries(model, size)) % len(values)
        return cls(values[digits], np.log(weights)[digits].sum(axis=1))

    def draw(self, count: int, random: np.random.Generator) -> NDArray[np.intp]:
        return random.choice(len(self.values), count, p=normalised(self.log_prior)[0])


class Observation:
    """Draws of √snr·F(X) + Z, where F is a row of `features`. One set of draws serves every snr."""

    def __init__(self, features: Array, truths: NDArray[np.intp], random: np.random.Generator) -> None:
        true, half_norms = features[truths], np.vecdot(features, features) / 2
        noise = random.standard_normal(true.shape)
        self._distances = half_norms + half_norms[truths, None] - true @ features.T
        self._noise = noise @ features.T - np.vecdot(noise, true)[:, None]

    def log_likelihood(self, snr: float) -> Array:
        """Of each configuration (columns) in each draw (rows), relative to that of the true one."""
        return math.sqrt(snr) * self._noise - snr * self._distances


class Averages(NamedTuple):
    """Means over a batch of draws. Q is x·X/n, for x from the posterior."""

    mutual_information: float
    """Per variable."""
    mmse: float
    """|X^⊗k − ⟨x^⊗k⟩|²/n^k."""
    slope: float
    """Half the same sum over sorted indices only. The I-MMSE relation makes it the derivative of the information."""
    vector_mmse: float
    overlap: float
    absolute_overlap: float
    overlap_power: float
    """⟨Q^k⟩."""
    norm: float
    """|X|²/n."""
    norm_power: float


class Batch:
    """Draws of the signal and the noise, under one W, seen through the array and through a side channel √r·X + Z."""

    def __init__(self, model: Model, size: int, states: States, draws: int, random: np.random.Generator) -> None:
        self.order, self.size, self.log_prior = model.order, size, states.log_prior
        self.signals = states.values
        if model.activation is not None:
            self.signals = generate(model, draw_weights(model, size, random), states.values)
        indices = sorted_indices(size, model.order)
        self.spikes = gain(1, size, model.order) * monomials(self.signals, indices)
        self.copies = _arrangements(indices)
        self.truths = states.draw(draws, random)
        self.array = Observation(self.spikes, self.truths, random)
        self.side = Observation(self.signals, self.truths, random)
        self.overlaps = self.signals[self.truths] @ self.signals.T / size

    def overlap(self, snr: float, side_snr: float) -> float:
        return float(np.vecdot(self._posterior(snr, side_snr)[0], self.overlaps).mean())

    def averages(self, snr: float, side_snr: float = 0.0) -> Averages:
        weights, evidence = self._posterior(snr, side_snr)
        true = self.signals[self.truths]
        errors, norms = (self.spikes[self.truths] - weights @ self.spikes) ** 2, np.mean(true**2, axis=1)
        each_draw = (
            -evidence / self.size,
            errors @ self.copies / self.size,
            errors.sum(axis=1) / (2 * self.size),
            np.mean((true - weights @ self.signals) ** 2, axis=1),
            np.vecdot(weights, self.overlaps),
            np.vecdot(weights, np.abs(self.overlaps)),
            np.vecdot(weights, reduce(np.multiply, [self.overlaps] * self.order)),
            norms,
            norms**self.order,
        )
        return Averages(*np.mean(each_draw, axis=1).tolist())

    def _posterior(self, snr: float, side_snr: float) -> tuple[Array, Array]:
        logs = self.log_prior + self.array.log_likelihood(snr)
        return normalised(logs + self.side.log_likelihood(side_snr) if side_snr else logs)


def state_count(model: Model, size: int) -> int:
    atoms = len(_discrete(model.prior).components)
    entries = _free_entries(model, whole_number(size, "the size", 1, MAX_SIZE))
    if entries * math.log(atoms) > math.log(MAX_STATES + 0.5):
        raise InputError(f"{atoms}^{entries} configurations are too many to enumerate: the limit is 2^20")
    return atoms**entries


def monomials(signals: Array, indices: NDArray[np.intp]) -> Array:
    """The entries of x^⊗k at these indices, for each row x."""
    columns = np.ascontiguousarray(signals.T)
    products = columns[indices[0]]
    for row in indices[1:]:
        products *= columns[row]
    return products.T


def normalised(logs: Array) -> tuple[Array, Array]:
    """Weights that sum to 1 along the last axis, and the log of what they summed to."""
    top = logs.max(axis=-1, keepdims=True)
    weights = np.exp(np.maximum(logs - top, -300))  # subnormal weights would slow every product that they enter
    total = weights.sum(axis=-1, keepdims=True)
    return weights / total, (top + np.log(total))[..., 0]


def _free_entries(model: Model, size: int) -> int:
    return size if model.activation is None else latent_size(model, size)


def _discrete(prior: Prior) -> Mixture:
    if not (isinstance(prior, Mixture) and prior.discrete):
        raise InputError(f"enumeration needs a prior with finitely many values, and {prior} has not")
    return prior


def _arrangements(indices: NDArray[np.intp]) -> Array:
    """In how many ways each sorted index can be arranged."""
    repeats = [(indices[: place + 1] == indices[place]).sum(axis=0) for place in range(len(indices))]
    return math.factorial(len(indices)) / np.prod(repeats, axis=0)
