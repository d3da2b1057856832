"""State evolution on a ring, the matrix paper's (6), with its potential and its threshold."""

import math
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from ..arguments import Array, whole_number
from ..errors import AccuracyError, InputError
from ..exact import Real
from ..model import Model
from ..priors import Prior
from . import arrays
from .instances import as_model, simulated_snr
from .memory import allocate
from .ring import Ring

TABLE_ERROR = 1e-11
MAX_NODES = 2**19
NEGLIGIBLE = 1e-200
"""An error about this far below the prior's variance is followed no further."""
MAX_STEPS = 10_000_000
FINEST_RTOL = 1e-5


def coupled_state_evolution(
    prior: Any, ring: Ring, snr: Real | None = None, *, noise: Real | None = None, steps: int = 1_000
) -> Array:
    """The error E of each block (columns) at the steps 0, …, `steps` (rows), each step right to 1e-10 relative."""
    model = matrix_model(prior)
    snr = simulated_snr(model, snr, noise)
    rows = whole_number(steps, "the number of steps", 0, MAX_STEPS) + 1
    history = allocate(rows * ring.blocks, float, f"{steps:,} steps on this ring").reshape(rows, -1)
    for step, profile in enumerate(islice(profiles(model.prior, ring, snr), rows)):
        history[step] = profile
    return history


def coupled_potential(
    prior: Any, ring: Ring, errors: Any, snr: Real | None = None, *, noise: Real | None = None
) -> float:
    """The potential of a profile of errors, per block, with the constant that gives i_RS(E) on a flat profile."""
    model = matrix_model(prior)
    snr, power = simulated_snr(model, snr, noise), float(model.prior.second_moment)
    overlaps = power - arrays.finite(errors, "the profile", (ring.blocks,))
    if not np.all((overlaps >= -1e-12 * power) & (overlaps <= power)):
        raise InputError(f"the errors of a profile must lie between 0 and E X² = {power:g}")
    averaged = np.maximum(ring.average(overlaps), 0)
    quadratic = snr / 4 * (power**2 + overlaps * averaged - 2 * power * averaged)
    return float(np.mean(quadratic + model.prior.mutual_information(snr * averaged)))


def coupled_threshold(prior: Any, ring: Ring, rtol: float = 1e-3) -> float:
    """The snr 1/Δ_AMP(w, L), above which every block ends at least as well as on the good branch, to within `rtol`.

    Without coupling, or without a hard phase, it is the last AMP threshold of the plain model, or 0 if there is none.
    """
    model = matrix_model(prior)
    if not FINEST_RTOL <= rtol < 1:
        raise InputError(f"rtol must be at least {FINEST_RTOL:g} and below 1, not {rtol}")
    if ring.weights[0] + 2 * sum(ring.weights[1:]) != 1:
        raise InputError("a threshold needs a coupling matrix whose rows sum to 1")
    plain = model.thresholds()
    high = max(plain.amp, default=0.0)
    if not plain.spinodal or ring.weights[0] == 1:
        return high
    low, mmse = plain.spinodal[-1], _tabulated_mmse(model.prior, high)
    while high > low * (1 + rtol):
        middle = math.sqrt(low * high)
        low, high = (low, middle) if _wave_travels(model, ring, middle, mmse, rtol) else (middle, high)
    return math.sqrt(low * high)


def matrix_model(prior: Any) -> Model:
    model = as_model(prior)
    if model.order != 2 or model.activation is not None:
        raise InputError("this is defined for matrices with an i.i.d. prior only")
    if not model.prior.variance:
        raise InputError(f"the prior {model.prior} takes one value, so there is nothing to estimate")
    return model


def profiles(
    prior: Prior, ring: Ring, snr: float, mmse: Callable[[Array], Array] | None = None, first: float | None = None
) -> Iterator[Array]:
    """The recursion (6) without end, from the error `first` outside the seed; the paper's is E X²."""
    power = float(prior.second_moment)
    mmse = mmse or _tabulated_mmse(prior, snr * float(ring.weights[0] + 2 * sum(ring.weights[1:])))
    errors = np.full(ring.blocks, power if first is None else first)
    while True:
        errors[ring.seed] = 0
        yield errors
        errors = mmse(snr * ring.average(np.maximum(power - errors, 0)))


def _wave_travels(model: Model, ring: Ring, snr: float, mmse: Callable[[Array], Array], rtol: float) -> bool:
    """Run (6) until its end is plain.

    It succeeds once no block is above the unstable fixed point, or once the good branch has spread so far that the
    seed is out of the front's reach: from there on, the front only repeats its motion. A moving front changes the
    profile by about the overlap times the relative distance to the threshold, so a far smaller change is a halt.
    """
    *_, unstable, good = model.solve(snr).fixed_points
    level = good.error + rtol / 10 * (unstable.error - good.error)
    plateau, halted = len(ring.seed) + 4 * (ring.window + 1), rtol / 50 * (good.overlap - unstable.overlap)
    before, stride = np.inf, 8
    for errors in islice(profiles(model.prior, ring, snr, mmse), 0, MAX_STEPS, stride):
        if errors.max() < unstable.error or np.count_nonzero(errors <= level) >= plateau:
            return True
        if np.max(before - errors) < stride * halted:
            return False
        before = errors
    raise AccuracyError(f"coupled state evolution neither halts nor ends within {MAX_STEPS:,} steps")


def _tabulated_mmse(prior: Prior, snr: float) -> Callable[[Array], Array]:
    """The scalar mmse up to snr·E X², as a spline of its log: a step then costs a few array operations."""
    from scipy.interpolate import CubicSpline

    variance = float(prior.variance)
    most = max(snr * float(prior.second_moment), 1 / variance)
    while prior.mmse(most) < NEGLIGIBLE * variance:
        most /= 1.2
    unit = min(1 / variance, most / 1_000)
    top, count = math.log1p(most / unit), 512
    while count <= MAX_NODES:
        nodes = np.linspace(0, top, 2 * count + 1)
        logs = np.log(prior.mmse(unit * np.expm1(nodes)))
        spline = CubicSpline(nodes[::2], logs[::2])
        if np.abs(spline(nodes) - logs).max() <= TABLE_ERROR:
            return lambda scalar_snr: np.exp(spline(np.minimum(np.log1p(scalar_snr / unit), top)))
        count *= 2
    raise AccuracyError(f"the mmse of {prior} is too sharp to tabulate")
