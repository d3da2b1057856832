"""Averages of the exact posterior over instances: information and errors, the sum rule, and coupled rings."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np

from ..arguments import Array, snr_exact
from ..exact import Real
from ..model import Model
from .coupled_theory import matrix_model
from .enumeration import Averages, Batch, Observation, States, monomials, normalised, posterior, state_count
from .findings import Measured, Study
from .instances import Instance, as_model, simulated_snr
from .memory import require
from .ring import Ring
from .signals import moments, up_to_sign
from .symmetric import entry_count, sorted_indices
from .trials import Trials

GROUPS = 32
"""Instances are drawn in this many equal groups, whose means give the standard errors."""
TABLE_ENTRIES = 2**18
DRAWS_PER_MATRIX = 24
PATH_POINTS = 17
MANY = Trials(2_048)


def study_exact(model: Model | Any, size: int, snr: Real | Sequence[Real], trials: Trials = MANY) -> Study:
    """The information, errors and overlap at this size, beside their limits, at one snr or along a list of them."""
    model = as_model(model)
    snrs = np.array([simulated_snr(model, one) for one in np.ravel(np.array(snr, object))])
    found, limit = Averages(*np.moveaxis(exact_samples(model, size, snrs, trials), -1, 0)), model.solve(snrs)
    either_sign = up_to_sign(model)
    curves = {
        "mutual_information": Measured.of(found.mutual_information, limit.mutual_information),
        "mmse": Measured.of(found.mmse, limit.mmse),
        "overlap": Measured.of(found.overlap, 0 * snrs if either_sign else limit.overlap),
        "absolute_overlap": Measured.of(found.absolute_overlap, limit.overlap),
        "vector_mmse": Measured.of(found.vector_mmse, limit.vector_mmse + either_sign * limit.overlap),
        "information_slope": Measured.of(found.slope, limit.mmse / (2 * math.factorial(model.order))),
    }
    groups, draws = _grouped(trials)
    facts = {
        "size": size,
        "instances": groups.count * draws,
        "configurations": state_count(model, size),
        "up_to_sign": either_sign,
    }
    values = {name: curve.at(0) for name, curve in curves.items() if len(snrs) == 1}
    return Study(
        groups.count, values, facts, "snr", snrs, curves, printed=("mutual_information", "mmse", "absolute_overlap")
    )


def study_posterior(instance: Instance) -> Study:
    """The exact posterior of one array, entry by entry, with its own estimate of its overlap beside the limit."""
    found, limit = posterior(instance), instance.model.solve(instance.snr)
    mean, overlap = found.mean, 0.0 if up_to_sign(instance.model) else float(limit.overlap)
    values = {"self_overlap": Measured.of([np.mean(mean**2)], overlap)}
    if instance.signal is not None:
        values["overlap"] = Measured.of([np.mean(mean * instance.signal)], overlap)
    facts = {"size": instance.size, "snr": instance.snr, "log_evidence": found.log_evidence}
    curves = {"posterior_mean": Measured(mean, np.sqrt(found.variance))}
    return Study(1, values, facts, "entry", np.arange(instance.size), curves, mean)


def exact_samples(model: Model, size: int, snrs: Array, trials: Trials) -> Array:
    """`Averages` by group, by snr and by field. All snrs share their draws, so differences have small errors."""
    groups, draws = _grouped(trials)
    return np.array(groups.run(partial(_group, model, size, snrs, draws), _footprint(model, size)))


def study_sum_rule(
    model: Model | Any, size: int, snr: Real, trials: Trials = MANY, *, perturbation: Real = "0.1"
) -> Study:
    """Follow the tensor paper's adaptive path, which solves its (34) from R(0) = `perturbation`.

    The change of the information along the path is measured directly. Its theory is the integral of (60), plus the
    term of order 1/n that repeated indices and the spread of |X|² add, which is also reported apart. The equation
    needs every draw at each of its steps, so the draws are made by the workers and then held by this process.
    """
    from scipy.integrate import cumulative_simpson, solve_ivp

    model = as_model(model)
    snr, first = simulated_snr(model, snr), float(snr_exact(perturbation, "the perturbation"))
    groups, draws = _grouped(trials)
    states, order, power = state_count(model, size), model.order, moments(model).second
    batches_each = -(-draws // _batch_size(model, states))
    require(groups.count * (40 * draws * states + batches_each * _footprint(model, size)), np.uint8, "the sum rule")
    held = groups.run(partial(_held_batches, model, size, draws))
    side, tensor = snr / math.factorial(order - 1), snr / (2 * math.factorial(order))

    def speed(time: float, path: Array) -> float:
        snrs = snr * max(1 - time, 0), side * max(path[0], 0)
        return max(fmean(batch.overlap(*snrs) for group in held for batch in group), 0) ** (order - 1)

    times = np.linspace(0, 1, PATH_POINTS)
    path = solve_ivp(speed, (0, 1), [first], t_eval=times, rtol=1e-4, atol=1e-6 * power ** (order - 1)).y[0]
    speeds = np.array([speed(time, path[[index]]) for index, time in enumerate(times)])
    stops = [(snr * (1 - time), side * value) for time, value in zip(times, path, strict=True)]
    table = [[np.mean([batch.averages(*stop) for batch in group], axis=0) for stop in stops] for group in held]
    found = Averages(*np.moveaxis(np.array(table), -1, 0))
    integrate = partial(cumulative_simpson, x=times, initial=0)
    array_term = integrate(tensor * (found.overlap_power - power**order))
    side_term = integrate(side / 2 * speeds * (power - found.overlap))
    finite_size = integrate(
        tensor * (found.mmse + power**order - found.norm_power)
        - snr * found.slope
        + side / 2 * speeds * (found.norm - power)
    )
    information = np.asarray(found.mutual_information)
    change, predicted = information - information[:, :1], array_term + side_term + finite_size
    curves = {
        "information_change": Measured.of(change, predicted.mean(axis=0)),
        "residual": Measured.of(change - predicted, np.zeros(PATH_POINTS)),
        "array_term": Measured.of(array_term),
        "side_term": Measured.of(side_term),
        "finite_size_term": Measured.of(finite_size),
        "overlap": Measured.of(found.overlap),
        "path": Measured(path, None),
    }
    values = {name: curve.at(-1) for name, curve in curves.items()}
    return Study(
        groups.count,
        values,
        {"order": model.order, "size": size, "instances": groups.count * draws},
        "t",
        times,
        curves,
        printed=("information_change", "path"),
    )


def study_ordering(prior: Any, ring: Ring, size: int, snr: Real, trials: Trials = MANY) -> Study:
    """The information per variable of the uncoupled, this and the fully connected ring, as in Lemma 6, unseeded.

    All three have the plain model's limit. The lemma orders them, up to a term of order 1/n from the diagonal.
    """
    half = ring.length // 2
    rings = [Ring(ring.length, 0), ring, Ring(ring.length, half, [Fraction(1, ring.blocks)] * (half + 1))]
    found, (groups, draws) = _coupled_information(prior, rings, size, snr, trials), _grouped(trials)
    limit = float(matrix_model(prior).solve(snr).mutual_information)
    information, gains = Measured.of(found, np.full(3, limit)), Measured.of(np.diff(found))
    values = {name: information.at(index) for index, name in enumerate(("uncoupled", "coupled", "connected"))}
    values |= {"coupled_minus_uncoupled": gains.at(0), "connected_minus_coupled": gains.at(1)}
    windows = np.array([one.window for one in rings])
    facts = {"length": ring.length, "window": ring.window, "size": size, "instances": groups.count * draws}
    return Study(groups.count, values, facts, "window", windows, {"mutual_information": information}, printed=())


def _coupled_information(prior: Any, rings: list[Ring], size: int, snr: Real, trials: Trials = MANY) -> Array:
    """I/(n(L + 1)) without a seed, by group of instances (rows) and by ring (columns), on shared draws."""
    model = matrix_model(prior)
    groups, draws = _grouped(trials)
    task = partial(_ring_group, model, rings, size, simulated_snr(model, snr), draws)
    return np.array(groups.run(task, _footprint(model, size * rings[0].blocks)))


def _grouped(trials: Trials) -> tuple[Trials, int]:
    count = min(trials.count, GROUPS)
    return replace(trials, count=count), -(-trials.count // count)


def _footprint(model: Model, size: int) -> int:
    return 24 * state_count(model, size) * entry_count(size, model.order)


def _batch_size(model: Model, states: int) -> int:
    most = max(TABLE_ENTRIES // states, 16)
    return most if model.activation is None else min(most, DRAWS_PER_MATRIX)


def _batch_sizes(model: Model, states: States, draws: int) -> list[int]:
    """Equal sizes, so that a mean of batch means is the mean of the draws."""
    count = -(-draws // _batch_size(model, len(states.values)))
    return [-(-draws // count)] * count


def _held_batches(model: Model, size: int, draws: int, random: np.random.Generator) -> list[Batch]:
    states = States.of(model, size)
    return [Batch(model, size, states, count, random) for count in _batch_sizes(model, states, draws)]


def _group(model: Model, size: int, snrs: Array, draws: int, random: np.random.Generator) -> Array:
    states = States.of(model, size)
    batches = (Batch(model, size, states, count, random) for count in _batch_sizes(model, states, draws))
    return np.mean([[batch.averages(snr) for snr in snrs] for batch in batches], axis=0)


def _ring_group(
    model: Model, rings: list[Ring], size: int, snr: float, draws: int, random: np.random.Generator
) -> Array:
    total = size * rings[0].blocks
    states, indices = States.of(model, total), sorted_indices(total, 2)
    pairs = monomials(states.values, indices)
    features = [pairs * np.sqrt(ring.matrix()[*(indices // size)] / size) for ring in rings]
    sums = []
    for count in _batch_sizes(model, states, draws):
        truths, noise_seed = states.draw(count, random), random.integers(2**63)
        looks = (Observation(spikes, truths, np.random.default_rng(noise_seed)) for spikes in features)
        sums.append([-normalised(states.log_prior + look.log_likelihood(snr))[1].mean() for look in looks])
    return np.mean(sums, axis=0) / total
