"""Laws of the replica solution, for an i.i.d. signal."""

import math
from itertools import pairwise

import numpy as np

from ...numeric import Model
from .errors import excess, mismatch, slope_mismatch
from .law import law
from .strategies import choices, decimals, models, snrs_near

ACCURACY = 1e-9
"""The relative error that float64 solutions and thresholds promise."""

QUANTITIES = ("mutual_information", "overlap", "mmse", "vector_mmse", "amp_overlap", "amp_mmse")
KINDS = ("information", "amp", "spinodal", "spectral")

steps = decimals(1e-4, 0.5)


@law(models(), snrs_near, tolerance=ACCURACY, cases=8)
def solution_equals_the_reference(model: Model, snr: float) -> float:
    """The float64 solution equals the mpmath one.

    Every quantity and every fixed point agrees with a reference that shares no integration code with it.
    """

    def numbers(digits: int | None) -> list[float]:
        solution = model.solve(snr, digits=digits)
        points = [(point.overlap, point.error, point.potential, point.stable) for point in solution.fixed_points]
        return [float(getattr(solution, name)) for name in QUANTITIES] + [float(x) for point in points for x in point]

    return mismatch(numbers(None), numbers(13))


@law(models(), tolerance=ACCURACY, cases=8)
def thresholds_equal_the_reference(model: Model) -> float:
    """The float64 thresholds equal the mpmath ones, in number and in value."""
    ours, reference = model.thresholds(), model.thresholds(digits=13)
    return max(mismatch(getattr(ours, kind), list(map(float, getattr(reference, kind)))) for kind in KINDS)


@law(models(), snrs_near, choices([0, 1, 1e-6, 0.01, 0.1, 0.3, 0.6, 0.9]), tolerance=ACCURACY, cases=20)
def state_evolution_stops_at_a_stationary_point(model: Model, snr: float, informed: float) -> float:
    """State evolution is monotone, and stops at a stationary point of the potential.

    From the overlap (E X)² + informed·Var X it moves one way, lowers the potential at each step, passes no fixed point,
    and comes to rest only on one. Each fixed point is left where it is by one step.
    """
    prior, k = model.prior, model.order
    path = model.state_evolution(snr, start=float(prior.squared_mean + informed * prior.variance), steps=30)
    fixed = np.array([point.overlap for point in model.solve(snr).fixed_points])
    rising = path if path[-1] >= path[0] else path[::-1]
    potential = model.potential(path, snr)
    errors = [
        excess(rising[:-1], rising[1:]),
        excess(potential[1:], potential[:-1]),
        mismatch(prior.overlap(snr * fixed ** (k - 1) / math.factorial(k - 1)), fixed),
        *(min(excess(q, rising[0]), excess(rising[-1], q)) for q in fixed),
    ]
    if path[-1] == path[-2]:
        errors.append(min(mismatch(path[-1], q) for q in fixed))
    return max(errors)


@law(models(), snrs_near, steps, tolerance=ACCURACY, cases=20, quantities=("mutual_information", "mmse"))
def slope_of_the_information(model: Model, snr: float, step: float) -> float:
    """The slope of the mutual information is mmse/(2·k!).

    It rises by the integral of that from snr to snr·(1 + step), across thresholds too.
    """
    end = snr * (1 + step)
    jumps = [jump for jump in model.thresholds().information if snr < jump < end]
    return slope_mismatch(
        lambda at: model.solve(at).mutual_information,
        lambda at: model.solve(at).mmse / (2 * math.factorial(model.order)),
        [snr, *jumps, end],
    )


@law(models(), snrs_near, steps, tolerance=ACCURACY, cases=20, quantities=QUANTITIES)
def solution_is_monotone(model: Model, snr: float, step: float) -> float:
    """Information and overlaps rise with the snr, errors fall, and the information is concave."""
    solution = model.solve(snr * np.array([1 - step, 1, 1 + step]))
    information = solution.mutual_information
    rising = np.array([information, solution.overlap, solution.amp_overlap])
    falling = np.array([solution.mmse, solution.vector_mmse, solution.amp_mmse])
    return max(
        excess(rising[:, :-1], rising[:, 1:]),
        excess(falling[:, 1:], falling[:, :-1]),
        excess((information[0] + information[2]) / 2, information[1]),
    )


@law(models(), snrs_near, tolerance=ACCURACY, cases=20, quantities=QUANTITIES)
def solution_is_optimal(model: Model, snr: float) -> float:
    """Nothing does better than the solution.

    The information is the least potential over the overlaps from 0 to ρ, and state evolution never beats the optimum.
    """
    solution = model.solve(snr)
    shares = np.concatenate([np.linspace(0, 1, 17), np.geomspace(1e-6, 0.03, 8)])
    overlaps = np.append(float(model.prior.second_moment) * shares, solution.amp_overlap)
    return max(
        excess(solution.mutual_information, model.potential(overlaps, snr)),
        excess([solution.amp_overlap, solution.mmse], [solution.overlap, solution.amp_mmse]),
        excess(solution.vector_mmse, float(model.prior.variance)),
    )


@law(models(), tolerance=ACCURACY, cases=20)
def order_of_the_thresholds(model: Model) -> float:
    """A better fixed point appears, then becomes optimal, and only then is reached by state evolution.

    Each list ascends. An information threshold follows a spinodal, unless the overlap leaves 0 continuously there;
    the first and the last come no later than the first and the last of state evolution. A centred prior loses the
    fixed point 0 at the spectral threshold at order 2, and never at a higher order.
    """
    found = model.thresholds()
    errors = [excess(a, b) for kind in KINDS for a, b in pairwise(getattr(found, kind))]
    onset = found.spectral if model.prior.centred else []
    jumps = [snr for snr in found.information if all(mismatch(snr, at) > ACCURACY for at in onset)]
    errors.append(excess(found.spinodal[: len(jumps)], jumps))
    if model.prior.centred:
        errors.append(mismatch(found.amp[:1], onset))
    if found.amp:
        errors += [excess(found.information[:1], found.amp[:1]), excess(found.information[-1:], found.amp[-1:])]
    elif found.information and not model.prior.centred:
        return math.inf
    return max(errors)
