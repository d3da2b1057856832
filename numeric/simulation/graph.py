"""The matrix paper's balanced graph with two communities."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arguments import Array, whole_number
from ..errors import InputError
from ..exact import Real, exact
from ..priors import Prior, prior
from .instances import Seed
from .memory import allocate
from .output_channel import OutputChannel
from .symmetric import MAX_SIZE


class Graph(NamedTuple):
    adjacency: NDArray[np.bool_]
    signal: Array
    """√((1 − ρ)/ρ) on the first community, and −√(ρ/(1 − ρ)) on the second."""


def community_graph(size: int, fraction: Real, probability: Real, contrast: Real, *, seed: Seed = 0) -> Graph:
    """Communities of ρn and (1 − ρ)n nodes, both of mean degree pn: `fraction` is ρ, `probability` p, `contrast` μ."""
    rho, (p, mu) = float(_share(fraction, "the fraction")), _link_parameters(probability, contrast)
    size, random = whole_number(size, "the size", 2, MAX_SIZE), np.random.default_rng(seed)
    if not 0 < round(rho * size) < size:
        raise InputError(f"at the size {size:,}, one of the communities would be empty")
    excess = mu / math.sqrt(size)
    chances = p + excess * np.array([[rho / (1 - rho), -1], [-1, (1 - rho) / rho]])
    if not 0 <= chances.min() <= chances.max() <= 1:
        worst = chances.min() if chances.min() < 0 else chances.max()
        raise InputError(f"a link would have the probability {worst:.3g}: take a larger size or a smaller contrast")
    adjacency = allocate(size**2, bool, f"a graph of {size:,} nodes").reshape(size, size)
    in_first = (random.permutation(size) < round(rho * size)).astype(int)
    for node, group in enumerate(in_first):
        adjacency[node, :node] = adjacency[:node, node] = random.random(node) < chances[group, in_first[:node]]
    np.fill_diagonal(adjacency, False)
    return Graph(adjacency, np.where(in_first, math.sqrt((1 - rho) / rho), -math.sqrt(rho / (1 - rho))))


def link_channel(probability: Real, contrast: Real) -> OutputChannel:
    """A link (w = 1) appears with probability p + μy."""
    return OutputChannel(partial(_link_law, *_link_parameters(probability, contrast)), outputs=[0, 1])


def community_prior(fraction: Real) -> Prior:
    return prior(f"community:{_share(fraction, 'the fraction')}")


def _link_law(p: float, mu: float, w: Array, y: Array) -> Array:
    return np.where(w, p + mu * y, 1 - p - mu * y)


def _link_parameters(probability: Real, contrast: Real) -> tuple[float, float]:
    return float(_share(probability, "the link probability")), float(exact(contrast, "the contrast"))


def _share(value: Real, name: str) -> Real:
    if not 0 < (share := exact(value, name)) < 1:
        raise InputError(f"{name} must lie strictly between 0 and 1, not {value}")
    return share
