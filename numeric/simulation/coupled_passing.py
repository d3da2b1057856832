"""Instances of the spatially coupled model, the matrix paper's (5), and AMP on them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..arguments import Array, whole_number
from ..errors import InputError
from ..exact import Real
from ..priors import Prior
from . import arrays
from .coupled_theory import matrix_model
from .denoisers import Belief
from .instances import Seed, draw, simulated_snr
from .memory import allocate
from .message_passing import follow, require_settings
from .ring import Ring
from .symmetric import MAX_SIZE, Single


@dataclass(frozen=True, eq=False)
class CoupledInstance:
    """Y = √(snr·Λ_μν/n) · XXᵀ + Z between blocks μ and ν of n entries each."""

    prior: Prior
    ring: Ring
    snr: float
    tiles: Single = field(repr=False)
    """`tiles[d, μ]` is the n × n matrix between the blocks μ and μ + d. Farther ones are pure noise, and not kept."""
    known: Array = field(repr=False)
    """The signal on the seed, a row for each block of `ring.seed`."""
    signal: Array | None = field(default=None, repr=False)
    """A row for each block."""

    @classmethod
    def of(
        cls,
        observed: Any,
        prior: Any,
        ring: Ring,
        snr: Real | None = None,
        *,
        noise: Real | None = None,
        known: Any = None,
        signal: Any = None,
    ) -> "CoupledInstance":
        """From a user's matrix of side n(L + 1), scaled as for an `Instance`, with the signal or its `known` part."""
        model, matrix = matrix_model(prior), arrays.symmetric(observed, 2)
        snr, (size, spare) = simulated_snr(model, snr, noise), divmod(len(matrix), ring.blocks)
        if spare:
            raise InputError(f"a matrix of side {len(matrix)} cannot be cut into L + 1 = {ring.blocks} equal blocks")
        if (known is None) == (signal is None):
            raise InputError("give either the whole signal or the part that is known on the seed")
        if signal is None:
            known = _rows(known, "the known part of the signal", len(ring.seed), size)
        else:
            signal = _rows(signal, "the signal", ring.blocks, size)
            known = signal[ring.seed]
        tiles, deviation = _empty_tiles(ring, size), 1.0 if noise is None else snr**-0.5
        for distance, block in np.ndindex(tiles.shape[:2]):
            row, column = size * block, size * ((block + distance) % ring.blocks)
            tiles[distance, block] = matrix[row : row + size, column : column + size] / deviation
        arrays.require_noise_level(tiles[-1, 0] * deviation, deviation, math.sqrt(snr / size) * np.mean(known**2))
        return cls(model.prior, ring, snr, tiles, known, signal)


@dataclass(frozen=True, eq=False)
class CoupledRun:
    estimate: Array = field(repr=False)
    """A row for each block."""
    variance: Array = field(repr=False)
    converged: bool
    self_overlap: Array = field(repr=False)
    """|x̂|²/n of each block (columns) at each step (rows), the start included."""
    errors: Array | None = field(repr=False)
    """|X − x̂|²/n in the same form, if the signal is known."""


def sample_coupled(
    prior: Any,
    ring: Ring,
    size: int,
    snr: Real | None = None,
    *,
    noise: Real | None = None,
    seed: Seed = 0,
    stratified: bool = False,
) -> CoupledInstance:
    """Draw an instance with `size` entries in each block; `stratified` is as in `sample`."""
    model, random = matrix_model(prior), np.random.default_rng(seed)
    snr, tiles = simulated_snr(model, snr, noise), _empty_tiles(ring, size)
    signal = np.array([draw(model.prior, size, random, stratified) for _ in range(ring.blocks)])
    upper = np.triu(np.ones((size, size), bool), 1)
    for distance, block in np.ndindex(tiles.shape[:2]):
        tile = random.standard_normal(dtype=np.float32, out=tiles[distance, block])
        tile += np.outer(_gain(snr, ring, distance, size) * signal[block], signal[(block + distance) % ring.blocks])
        if not distance:
            np.copyto(tile, tile.T, where=upper)
    return CoupledInstance(model.prior, ring, snr, tiles, signal[ring.seed], signal)


def coupled_amp(instance: CoupledInstance, *, steps: int = 1_000) -> CoupledRun:
    """Run AMP from the prior's mean and the seed, until it settles or for `steps` steps."""
    require_settings("uninformed", steps, 1)
    norms, errors = [], []

    def record(estimate: Array) -> None:
        norms.append(np.mean(estimate**2, axis=1))
        if instance.signal is not None:
            errors.append(np.mean((estimate - instance.signal) ** 2, axis=1))

    beliefs = _iterate(instance)
    belief, converged = follow(next(beliefs), beliefs, steps, record)
    return CoupledRun(*belief, converged, np.array(norms), np.array(errors) if errors else None)


def _iterate(instance: CoupledInstance) -> Iterator[Belief]:
    prior, ring, snr = instance.prior, instance.ring, instance.snr
    shape = instance.tiles.shape[1:3]
    estimate, variance, memory = np.full(shape, prior.mean), np.full(shape, float(prior.variance)), np.zeros(shape)
    unit = math.sqrt(prior.second_moment)  # keeps the estimate within the range of single precision
    while True:
        estimate[ring.seed], variance[ring.seed] = instance.known, 0
        yield estimate, variance
        sent = np.where(np.abs(estimate) > 1e-12 * unit, estimate / unit, 0).astype(np.float32)
        fields = -snr * ring.average(variance.mean(axis=1))[:, None] * memory
        for distance, block in np.ndindex(instance.tiles.shape[:2]):
            tile, other = instance.tiles[distance, block], (block + distance) % ring.blocks
            weight = np.float64(unit * _gain(snr, ring, distance, shape[1]))
            fields[block] += weight * (tile @ sent[other])
            if distance:
                fields[other] += weight * (sent[block] @ tile)
        memory = estimate
        estimate, variance = prior.denoise(fields, snr * ring.average(np.mean(estimate**2, axis=1))[:, None])


def _gain(snr: float, ring: Ring, distance: int, size: int) -> float:
    return math.sqrt(snr * ring.weights[distance] / size)


def _empty_tiles(ring: Ring, size: int) -> Single:
    size = whole_number(size, "the size of a block", 1, MAX_SIZE)
    shape = ring.window + 1, ring.blocks, size, size
    what = f"a ring of {ring.blocks:,} blocks of size {size:,} with the window {ring.window}"
    return allocate(math.prod(shape), np.float32, what).reshape(shape)


def _rows(source: Any, name: str, blocks: int, size: int) -> Array:
    return arrays.finite(arrays.numbers(source, name).ravel(), name, (blocks * size,)).reshape(blocks, size)
