"""The connected stretches on which the fixed points lie, up to some r.

There may be several. Where even a noiseless channel leaves the latent stuck, the curve runs off to r = ∞ and comes
back further on. An even φ with a centred latent has a stretch with q_s = 0, from which another branches off.
"""

import math
from collections.abc import Sequence
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from ..errors import AccuracyError
from .arcs import Fit, Knot, follow
from .crossing import exits, snr_for
from .problem import Problem

OPENING = 0.03
"""The r or r_s, in natural units, up to which the first arc is tried."""
FAINTEST_LATENT = math.log(1e-9)
LAST_LATENT_ERROR = 1e-60


class Stretch(NamedTuple):
    fits: list[Fit]
    start: Literal["origin", "branch point", "horizon"]
    frozen: bool = False
    """r_s is 0 throughout."""
    recovers: bool = False
    """It ends on its way to r = 0 and r_s = ∞, and not at the horizon."""


def stretches(problem: Problem, top: float, near: Sequence[Stretch] = ()) -> list[Stretch]:
    """By rising q_s, for a up to `top`. `near` are those up to a lower one."""
    if problem.known:
        return []
    shape, discrete = problem.shape, problem.prior.entropy < math.inf
    if problem.alpha and discrete and not problem.recoverable and shape.jumps_out_of_reach:
        raise AccuracyError("the activation jumps so far out in the tail of its argument that a fixed point is lost")
    fixed, moved = ([fit for s in near if s.frozen == frozen for fit in s.fits] for frozen in (True, False))
    frozen = [_frozen(problem, top, fixed)] if not problem.alpha or problem.sign_blind else []
    return [*frozen, *(_moving(problem, top, moved) if problem.alpha else [])]


def _powers(problem: Problem) -> list[float]:
    """Those of r with which the rows of a state leave the origin; NaN for one that must be read off."""
    overlap = int(problem.uninformed)
    latent = 1 if problem.shape.slope or not problem.prior.centred else math.nan
    return [1 - (problem.order - 1) * overlap, overlap, 1, latent, 0, 1]


def _first_snr(problem: Problem) -> float:
    """An a below which nothing happens on a scale of its own."""
    shape = problem.shape
    # A rare value of f, or a steep tail, is a strong signal early. Only steps keep their digits however early.
    if problem.channel.steps:
        early = min(1, 4 / shape.height) ** 2
    else:
        least = 0.025 / (1 - problem.least_latent_overlap + 1e-300)
        early = min(1, max(3 / shape.steepness, least)) if shape.lines is None else 1
    return math.log(OPENING * min(early, 1 if problem.uninformed else problem.least_overlap))


def _frozen(problem: Problem, top: float, known: list[Fit]) -> Stretch:
    state, first, powers = partial(problem.state, frozen=True), _first_snr(problem), np.array(_powers(problem), float)
    knots = Knot(-math.inf, -math.inf), Knot(first, first), Knot(top, top)
    return Stretch(follow(state, knots, known, top, powers, staged=False), "origin", frozen=True)


def _moving(problem: Problem, top: float, known: list[Fit]) -> list[Stretch]:
    state, least = problem.state, problem.least_latent_overlap
    opening = math.log(OPENING * (least or 1))
    low = FAINTEST_LATENT
    if not problem.sign_blind:
        first = np.array([_first_snr(problem)])
        low = opening = min(opening, float(state(first, first * 0 - 300)[0][0]) - 300)
    high = _last_latent_snr(problem, top)
    inside, crossings = exits(state, top, low, high)

    if not (inside or problem.sign_blind):
        raise AccuracyError("float64 cannot find where the fixed points of this model begin")
    knots = [[Knot(top, b)] for b in crossings.tolist()]
    powers, start = np.array(_powers(problem), float), "origin"
    if inside:
        b = min(opening, crossings[0] - 1 if crossings.size else opening)
        guess = 0.0 if problem.sign_blind else _first_snr(problem)
        origin = Knot(0.0 if problem.sign_blind else -math.inf, -math.inf)
        knots.insert(0, [origin, Knot(snr_for(state, b, guess, top), b)])
    if problem.sign_blind:
        powers, start = np.array([0, 0, 0, 1, 0, 0], float), "branch point"
    if problem.recoverable:
        if len(knots) % 2 == 0:
            raise AccuracyError("alpha or the jump of the activation is so small that float64 loses a fixed point")
        knots.append([Knot(snr_for(state, high, -60, top), high)])
    return [
        Stretch(
            follow(state, [*first, *last], known, top, powers, staged=not problem.channel.linear),
            start if len(first) > 1 else "horizon",
            recovers=problem.recoverable and last is knots[-1],
        )
        for first, last in zip(knots[::2], knots[1::2], strict=True)
    ]


def _last_latent_snr(problem: Problem, top: float) -> float:
    """A b past the curve's last return from the horizon."""
    if problem.recoverable:
        b = np.arange(-40, 200, 0.25)
        for part in np.array_split(b, 30):
            if (beyond := problem.latent(np.exp(part))[1] < LAST_LATENT_ERROR).any():
                last = float(part[beyond.argmax()])
                if problem.prior.mutual_information(math.exp(last) / problem.latent_scale) < problem.prior.entropy * (
                    1 - 1e-9
                ):
                    raise AccuracyError("two atoms of the latent are so close that float64 loses a fixed point")
                return last
    fisher = problem.channel(np.exp([top]), np.ones(1), np.array([LAST_LATENT_ERROR * problem.channel.jumps])).fisher
    return max(math.log(problem.alpha * fisher[0]) + 0.1, FAINTEST_LATENT + 1 if problem.sign_blind else -math.inf)
