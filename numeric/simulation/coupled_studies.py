"""The travelling wave on a ring, and the threshold as the window grows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, pairwise
from typing import Any

import numpy as np

from ..arguments import Array
from ..errors import InputError
from ..exact import Real
from ..priors import Prior
from .coupled_passing import CoupledInstance, coupled_amp
from .coupled_theory import coupled_potential, coupled_threshold, matrix_model, profiles
from .ensembles import Ensemble
from .findings import Measured, Study
from .instances import simulated_snr
from .message_passing import require_settings
from .ring import Ring
from .studies import FEW, held, results
from .trials import Trials

SNAPSHOTS = np.array([0.1, 0.25, 0.4, 0.55, 1])
"""Shares of the run. Its last part is spent coming to rest."""
AT_REST = 1e-9


def study_wave(
    prior: Any, ring: Ring, snr: Real | None = None, *, noise: Real | None = None, steps: int = 100_000
) -> Study:
    """Coupled state evolution alone, until it comes to rest or for `steps` steps."""
    model = matrix_model(prior)
    snr = simulated_snr(model, snr, noise)
    require_settings("uninformed", steps, 1)
    moves = (np.abs(a - b).max() for a, b in pairwise(islice(profiles(model.prior, ring, snr), steps + 1)))
    last = next((step for step, move in enumerate(moves, 1) if move <= AT_REST * float(model.prior.variance)), None)
    return _wave(model.prior, ring, snr, last or steps, None, {"converged": last is not None})


def study_coupled(source: Ensemble | CoupledInstance, trials: Trials = FEW, *, steps: int = 1_000) -> Study:
    """AMP on coupled instances beside (6). Without the signal, the error is AMP's own estimate of it."""
    settings, runs = zip(*results(source, trials, partial(_coupled_amp, steps)), strict=True)
    prior, ring, snr = settings[0]
    errors = held([float(prior.second_moment) - run.self_overlap if run.errors is None else run.errors for run in runs])
    facts = {"size": runs[0].estimate.shape[1], "converged": sum(run.converged for run in runs)}
    return replace(_wave(prior, ring, snr, errors.shape[1] - 1, errors, facts), estimate=runs[0].estimate.ravel())


def study_saturation(
    prior: Any, length: int, windows: Sequence[int], workers: Trials = FEW, *, rtol: float = 1e-3
) -> Study:
    """Δ_AMP(w, L) for each window, beside Δ_RS. Nothing is drawn, so `workers` says only where the work is done."""
    model = matrix_model(prior)
    rings, plain = [Ring(length, window) for window in windows], model.thresholds()
    if not plain.spinodal:
        raise InputError(f"the prior {model.prior} has no hard phase, so coupling has no threshold to raise")
    noises = 1 / np.array(workers.map(partial(coupled_threshold, model, rtol=rtol), rings))
    optimal = 1 / plain.information[-1]
    facts = {"length": length, "rtol": rtol, "uncoupled_noise": 1 / plain.amp[-1], "information_noise": optimal}
    curves = {"threshold_noise": Measured(noises, rtol * noises, np.full(len(rings), optimal))}
    return Study(0, {}, facts, "window", np.array(windows), curves)


def _coupled_amp(steps: int, instance: CoupledInstance, _: np.random.Generator) -> tuple[Any, Any]:
    return (instance.prior, instance.ring, instance.snr), coupled_amp(instance, steps=steps)


def _wave(prior: Prior, ring: Ring, snr: float, last: int, errors: Array | None, facts: dict[str, Any]) -> Study:
    """`errors` is by trial, step and block."""
    shown = set(np.ceil(last * SNAPSHOTS).astype(int).tolist())
    # AMP starts from the prior's mean, which is the paper's step 1 outside the reach of the seed.
    recursion = profiles(prior, ring, snr, first=None if errors is None else float(prior.variance))
    theory = {step: profile for step, profile in enumerate(islice(recursion, last + 1)) if step in shown}

    def beside(step: int, summary: Any = lambda profile, axis: profile) -> Measured:
        predicted = summary(theory[step], axis=-1)
        if errors is None:
            return Measured(None, None, predicted)
        return Measured.of(summary(errors[:, step], axis=-1), predicted)

    limit = matrix_model(prior).solve(snr)
    facts = facts | {
        "snr": snr,
        "steps": last,
        "phase": str(limit.phase),
        "uncoupled_amp_error": float(prior.second_moment) - float(limit.amp_overlap),
        "vector_mmse": float(limit.vector_mmse),
        "potential": coupled_potential(prior, ring, theory[last], snr),
        **ring.conditions()._asdict(),
    }
    values = {"mean_error": beside(last, np.mean), "worst_error": beside(last, np.max)}
    curves = {f"step_{step}": beside(step) for step in theory}
    samples, printed = (0, None) if errors is None else (len(errors), tuple(curves)[::2])
    return Study(samples, values, facts, "block", np.arange(ring.blocks), curves, printed=printed)
