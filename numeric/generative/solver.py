"""What `Model` asks of a generative prior: its branches, its potential and its state evolution."""

import math
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from ..arguments import Array
from ..errors import AccuracyError, InputError
from ..float64.iid import polynomial
from ..float64.scaling import finite
from .beyond import is_balanced, is_gaussian
from .curve import FiniteTracing, GenerativeCurve
from .pieces import GenerativeBranches
from .problem import INFORMATION, SNR, Problem

if TYPE_CHECKING:
    from ..model import Model

HORIZONS = (10, 100, 1e3, 1e4, 1e6, 1e9, 1e12)
"""A curve is followed to the first of these values of r·Var φ that the question needs."""
LINEAR_HORIZONS = (*HORIZONS, 1e24, 1e100, 1e200)
USUAL_HORIZON, USUAL_LINEAR_HORIZON = 1e6, 1e100
FAINT = 1e-9


@lru_cache(maxsize=64)
def signal(model: "Model") -> Problem:
    """Has the `mean` and `second_moment` of X, and says whether q_x = 0 is a fixed point (`uninformed`)."""
    return Problem(model)


def branches(model: "Model", top: float | None = None) -> GenerativeBranches:
    """All fixed points at each snr up to `top`.

    Without one, those up to the horizon within which thresholds usually lie. If it is infinite, the horizon moves
    on for as long as another threshold is expected and float64 can follow.
    """
    problem = signal(model)
    if top is not None and top < math.inf:
        a = problem.log_scalar_snr(np.array(top), np.array(problem.second_moment))
        return _branches(model, _horizon(problem, a))
    return _branches(model, _usual_horizon(problem)) if top is None else _furthest(model)


@lru_cache(maxsize=64)
def _furthest(model: "Model") -> GenerativeBranches:
    problem, found = signal(model), branches(model)
    for top in map(math.log, _horizons(problem)):
        if top > found.curve.top and found.decided and found.promising:
            try:
                further = GenerativeBranches(GenerativeCurve(problem, top, found.curve))
                if not (further.threshold_levels and further.decided):  # the ties have their say in that
                    break
            except AccuracyError:  # the nearer list says how far it is complete
                break
            found = further
    return found


@lru_cache(maxsize=64)
def _branches(model: "Model", horizon: float) -> GenerativeBranches:
    return GenerativeBranches(GenerativeCurve(signal(model), math.log(horizon)))


def _horizons(problem: Problem) -> tuple[float, ...]:
    return LINEAR_HORIZONS if problem.channel.linear else HORIZONS


def _usual_horizon(problem: Problem) -> float:
    if not problem.channel.linear or not problem.alpha or problem.known or is_gaussian(problem):
        return USUAL_HORIZON
    return HORIZONS[-1] if is_balanced(problem) else USUAL_LINEAR_HORIZON


def _horizon(problem: Problem, a: Array) -> float:
    horizons = _horizons(problem)
    for horizon in horizons:
        if a.max(initial=0) < math.log(horizon) - 1e-3 or problem.known:
            return horizon
    raise AccuracyError(f"the snr is too high for float64: snr·ρ^(k−1)·Var φ/(k − 1)! must be below {horizons[-1]:.0e}")


def potential(model: "Model", overlap: Array, snr: Array) -> Array:
    """(3) at q_x, after the infimum over q_s and the supremum over r_s. That is the least of its stationary values."""
    problem = signal(model)
    a = problem.log_scalar_snr(snr, overlap)
    curve = _branches(model, _horizon(problem, a)).curve
    least = np.where((a == -np.inf) | problem.known, 0, np.inf)
    if problem.recoverable and not problem.known:
        least = np.minimum(least, problem.prior.entropy / problem.alpha)
    for laid in curve.laid:
        tracing, information = FiniteTracing(curve, laid.table, SNR), laid.table.row(INFORMATION)
        for start, end in pairwise([tracing.ends[0], *tracing.folds()[0].tolist(), tracing.ends[1]]):
            low, high = tracing.level.at(start), tracing.level.at(end)
            opens = start == tracing.ends[0] and laid.stretch.start == "origin"
            if low < high and (on := (a <= high + 1e-12) & (a > (-np.inf if opens else low - 1e-12))).any():
                t = tracing.invert(a[on], start, end)
                curve.check(t)
                below = np.minimum(a[on] - low, 0) if opens else 0  # there the information is proportional to r
                least[on] = np.minimum(least[on], np.exp(information(t) + below))
    rho = problem.second_moment
    return finite(least + polynomial(model.order, Fraction(rho), overlap, rho - overlap, snr), "the potential")


def state_evolution(model: "Model", snr: Array, start: float | None, steps: int, latent_start: float | None) -> Array:
    """q_x by step. As in AMP, both overlaps of a step come from those of the step before."""
    problem, flat = signal(model), snr.ravel()
    scale, rho_s = float(problem.scale), problem.latent_scale
    if start is None:
        start = problem.least_overlap * scale or FAINT * problem.second_moment
    if latent_start is None:
        latent_start = rho_s * (FAINT if problem.sign_blind and problem.alpha else problem.least_latent_overlap)
    if latent_start > rho_s * (1 + 1e-14):
        raise InputError(f"the latent start must be at most E S² = {rho_s:.15g}, and is {latent_start:.15g}")

    overlaps = np.full((steps + 1, flat.size), start)
    latent = np.repeat([[min(latent_start / rho_s, 1)], [max(1 - latent_start / rho_s, 0)]], flat.size, 1)
    moving = np.arange(flat.size)
    for step in range(steps):
        if not moving.size:
            break
        before = np.vstack([overlaps[step, moving], latent[:, moving]])
        output = problem.channel(np.exp(problem.log_scalar_snr(flat[moving], before[0])), *before[1:])
        latent[:, moving] = problem.latent(problem.alpha * np.minimum(output.fisher, 1e200))
        overlaps[step + 1, moving] = output.overlap * scale
        still = np.isclose(np.vstack([overlaps[step + 1, moving], latent[:, moving]]), before, 1e-15, 0).all(0)
        overlaps[step + 2 :, moving[still]] = overlaps[step + 1, moving[still]]
        moving = moving[~still]
    return overlaps.reshape(steps + 1, *snr.shape)
