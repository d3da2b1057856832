"""Laws of instances, from which a study draws one for each trial."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..arguments import whole_number
from ..exact import Real
from ..model import Model
from ..priors import Prior
from .coupled_passing import sample_coupled
from .coupled_theory import matrix_model
from .graph import community_graph, community_prior, link_channel
from .instances import Instance, as_model, draw, latent_size, sample, simulated_snr
from .output_channel import OutputChannel
from .ring import Ring
from .symmetric import MAX_SIZE, entry_count


@dataclass(frozen=True)
class Ensemble:
    draw: Callable[..., Any]
    """`draw(seed=...)` gives an instance."""
    footprint: int
    """The memory of one, in bytes."""

    @classmethod
    def gaussian(
        cls,
        model: Model | Any,
        size: int,
        snr: Real | None = None,
        *,
        noise: Real | None = None,
        stratified: bool = False,
    ) -> "Ensemble":
        """As drawn by `sample`."""
        model, size = as_model(model), whole_number(size, "the size", 1, 10**9)
        weights = 0 if model.activation is None else size * latent_size(model, size)
        task = partial(sample, model, size, simulated_snr(model, snr, noise), stratified=stratified)
        return cls(task, 4 * entry_count(size, model.order) + 8 * weights)

    @classmethod
    def graph(cls, size: int, fraction: Real, probability: Real, contrast: Real) -> "Ensemble":
        """The scores of a `community_graph`."""
        graph = partial(community_graph, size, fraction, probability, contrast)
        return cls(partial(_graph, graph, link_channel(probability, contrast), community_prior(fraction)), 3 * size**2)

    @classmethod
    def channel(cls, channel: OutputChannel, prior: Any, size: int, *, stratified: bool = False) -> "Ensemble":
        """The scores of a signal that has passed through `channel`."""
        model, size = matrix_model(prior), whole_number(size, "the size", 2, MAX_SIZE)
        simulated_snr(model, 1 / channel.effective_noise)
        return cls(partial(_transmitted, channel, model.prior, size, stratified), 4 * size**2)

    @classmethod
    def coupled(
        cls,
        prior: Any,
        ring: Ring,
        size: int,
        snr: Real | None = None,
        *,
        noise: Real | None = None,
        stratified: bool = False,
    ) -> "Ensemble":
        """As drawn by `sample_coupled`."""
        model = matrix_model(prior)
        task = partial(sample_coupled, model, ring, size, simulated_snr(model, snr, noise), stratified=stratified)
        return cls(task, 4 * (ring.window + 1) * ring.blocks * size**2)


def _graph(graph: Callable[..., Any], channel: OutputChannel, prior: Prior, seed: Any = 0) -> Instance:
    adjacency, signal = graph(seed=seed)
    return channel.instance(adjacency, prior, signal)


def _transmitted(channel: OutputChannel, prior: Prior, size: int, stratified: bool, seed: Any = 0) -> Instance:
    random = np.random.default_rng(seed)
    signal = draw(prior, size, random, stratified)
    return channel.instance(channel.transmit(signal, random), prior, signal)
