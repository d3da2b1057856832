"""AMP, the spectral estimate, coupled state evolution and enumeration, beside plain NumPy and SciPy scripts.

The error of an AMP row is its last mean squared error, which both sides should share.
"""

import json
import math
import tracemalloc
from copy import copy
from itertools import product

import numpy as np
from harness import Row, command, timed
from scipy.integrate import quad
from scipy.sparse.linalg import eigsh

from rankone.numeric import Model, prior
from rankone.numeric.simulation import Instance, Ring, amp, coupled_state_evolution, posterior, sample, spectral

BIAS = 0.7
PRIOR = f"rademacher:{BIAS}"


def plain_amp(field_of, size, snr, order, steps):
    estimate, before = np.full(size, 2 * BIAS - 1), np.zeros(size)
    for _ in range(steps):
        echo = snr * np.mean(1 - estimate**2) * np.mean(estimate * before) ** (order - 2)
        field = math.sqrt(snr) * size ** ((1 - order) / 2) * field_of(estimate) - echo * before
        before, estimate = estimate, np.tanh(field + math.atanh(2 * BIAS - 1))
    return estimate


def plain_matrix_run(size, snr, steps):
    random = np.random.default_rng(0)
    signal = np.where(random.random(size) < BIAS, 1.0, -1.0)
    noise = random.standard_normal((size, size))
    matrix = (noise + noise.T) / math.sqrt(2) + math.sqrt(snr / size) * np.outer(signal, signal)
    return np.mean((plain_amp(matrix.__matmul__, size, snr, 2, steps) - signal) ** 2)


def megabytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:,.0f} MB"


def amp_rows(size, snr, order, target):
    """The baseline takes as many steps as we do, on the same array."""
    model = Model(PRIOR, order)
    drawn = sample(model, size, snr)
    full = np.asarray(drawn.observed)

    def error(estimate):
        return np.mean((estimate - drawn.signal) ** 2)

    seconds, run = timed(lambda: amp(drawn))
    steps, field_of = len(run.mse) - 1, full.__matmul__ if order == 2 else lambda x: full @ x @ x / 2
    baseline, estimate = timed(lambda: plain_amp(field_of, size, snr, order, steps))
    job = f"AMP, order {order}, n = {size:,}"
    peak = f"{megabytes(lambda: amp(sample(model, size, snr), steps=2))} in all against {full.nbytes / 1e6:,.0f} MB"
    yield Row(f"{job}, {steps} steps, {peak}", seconds, error(run.estimate), baseline, error(estimate), target)
    seconds, run = timed(lambda: amp(Instance(full, model, snr)))
    peak = megabytes(lambda: amp(Instance(full, model, snr), steps=2))
    yield Row(
        f"{job}, a user's array with its checks, {peak} more",
        seconds,
        error(run.estimate),
        baseline,
        error(estimate),
        target,
    )
    if order == 2:
        seconds, found = timed(lambda: spectral(drawn), 1)
        baseline, (values, _) = timed(lambda: eigsh(full, 1, which="LA"), 1)
        yield Row(f"spectral, n = {size:,}", seconds, abs(found.eigenvalue - values[0] / math.sqrt(size)), baseline)
    if target:
        del full, field_of
        baseline, plain_error = timed(lambda: plain_matrix_run(size, snr, steps), 1)
        seconds, run = timed(lambda: amp(sample(model, size, snr)), 1)
        yield Row(f"{job}, drawn and run", seconds, run.vector_mse[-1], baseline, plain_error, target)
        arguments = "--prior", PRIOR, "--snr", snr, "--size", size, "--trials", 1, "--json"
        seconds, text = timed(lambda: command("simulate", "amp", *arguments), 1)
        yield Row(
            f"{job}, command line", seconds, json.loads(text)["vector_mse"]["measured"], baseline, plain_error, target
        )


def quad_mmse(snr, density):
    def integrand(z):
        odds = (1 - density) / density * math.exp(min(-snr / 2 - math.sqrt(snr) * z, 700))
        return math.exp(-z * z / 2) * odds / (1 + odds)

    return density * quad(integrand, -math.inf, math.inf)[0] / math.sqrt(2 * math.pi)


def coupled_row(density=0.02, snr=900, steps=1_000):
    ring, name = Ring(1_000, 20), f"bernoulli:{density}"
    seconds, history = timed(lambda: coupled_state_evolution(copy(prior(name)), ring, snr, steps=steps))
    matrix, free = ring.matrix(), np.setdiff1d(range(ring.blocks), ring.seed)
    snrs = snr * (density - matrix @ history[50])
    baseline, plain = timed(lambda: [quad_mmse(r, density) for r in snr * (density - matrix @ history[50])])
    some = free[::20]
    exact = np.array([float(prior(name).mmse(snrs[block], digits=16)) for block in some])
    errors = (np.abs(np.asarray(found)[some] / exact - 1).max() for found in (history[51], plain))
    job = f"coupled state evolution, L = 1,000, w = 20: one step of {steps:,}, set-up included"
    return Row(job, seconds / steps, next(errors), baseline, next(errors), 500)


def enumeration_row(size=14, snr=2):
    drawn = sample(PRIOR, size, snr)
    matrix, upper = np.asarray(drawn.observed), np.triu_indices(size)

    def plain():
        states = np.array(list(product([-1.0, 1.0], repeat=size)))
        misfits = [np.sum((matrix - math.sqrt(snr / size) * np.outer(x, x))[upper] ** 2) for x in states]
        return np.average(states, 0, np.exp(states.sum(1) * math.atanh(2 * BIAS - 1) - np.array(misfits) / 2))

    (seconds, found), (baseline, expected) = timed(lambda: posterior(drawn).mean), timed(plain, 1)
    return Row(f"exact posterior, n = {size}", seconds, np.abs(found - expected).max(), baseline)


def rows():
    yield from amp_rows(1_000, 1.5, 2, None)
    yield from amp_rows(10_000, 1.5, 2, 2)
    yield from amp_rows(500, 12, 3, None)
    yield coupled_row()
    yield enumeration_row()
