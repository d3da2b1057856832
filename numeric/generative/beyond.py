"""What may lie past the horizon R, the largest r·Var φ to which the curve was followed.

There q_x is all but ρ_x, so the snr rises with r, and a fold needs the latent equation r_s·v = α·G·v to turn. A tie
needs no fold: a branch on which the latent is stuck gains information like log r, and a better one may catch up.
"""

import math

import numpy as np

from ..priors import Mixture
from .curve import GenerativeCurve
from .problem import Problem
from .stretches import Stretch

NOISY = 100
"""Up to this r·v, it is the noise that keeps the latent from being known better."""


def folds_ruled_out(curve: GenerativeCurve) -> bool:
    """Whether no branch is born or ends past the horizon. False if that is not known."""
    problem, moving = curve.problem, _moving(curve)
    if problem.known or not problem.alpha:
        return True  # the mmse falls no faster than 3/r², which cannot turn the snr
    if problem.channel.is_noiseless(math.exp(curve.top)):
        return True
    if problem.channel.linear:
        settled = _is_settled(problem, math.log(problem.alpha) + curve.top)
        return is_gaussian(problem) or (settled and not is_balanced(problem))
    if len(moving) != 1 or moving[0].start == "horizon" or problem.prior.entropy == math.inf:
        return False
    # Once a discrete latent is known, r_s is proportional to r.
    return moving[0].recovers or _is_settled(problem, moving[0].fits[-1].arc.end.b)


def folds_expected(curve: GenerativeCurve) -> bool:
    """Whether something within the horizon points to a fold past it."""
    problem, moving = curve.problem, _moving(curve)
    if problem.channel.linear or problem.channel.steps:
        return not is_balanced(problem)
    if not moving or moving[0].start == "horizon":
        return problem.alpha > 1 / 2  # below that, no even φ lets a branch leave q_s = 0
    ends = [stretch.fits[-1].arc.end.b for stretch in moving]
    for low, stretch in zip(ends, moving[1:], strict=False):
        latent_snr = np.exp(np.linspace(low, stretch.fits[0].arc.start.b, 200))
        if (latent_snr * problem.latent(latent_snr)[1]).max() <= problem.alpha:  # G·v ≤ 1, or else this gap stays
            return True
    stuck = math.exp(curve.top) * problem.latent(np.exp(ends[-1:]))[1][0] > NOISY
    return stuck and problem.alpha * problem.shape.sloping > problem.prior.float_channel.continuous_weight


def is_gaussian(problem: Problem) -> bool:
    return isinstance(problem.prior, Mixture) and len(problem.prior.components) == 1


def is_balanced(problem: Problem) -> bool:
    """With a measurement for each continuous unknown, the sides of the latent equation agree ever more closely."""
    return problem.channel.linear and math.isclose(problem.alpha, problem.prior.float_channel.continuous_weight)


def _moving(curve: GenerativeCurve) -> list[Stretch]:
    return [laid.stretch for laid in curve.laid if not laid.stretch.frozen]


def _is_settled(problem: Problem, b: float) -> bool:
    """Whether r_s·v is constant from this b on."""
    channel = problem.prior.float_channel
    return b + math.log(channel.variance / problem.latent_scale) > channel.top
