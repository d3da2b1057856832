"""The connected stretches on which the fixed points lie, up to some r.

There may be several. Where even a noiseless channel leaves the latent stuck, the curve runs off to r = ∞ and comes
back further on. An even φ with a centred latent has a stretch with q_s = 0, from which another branches off.
"""

import math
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


def stretches(problem: Problem, top: float) -> list[Stretch]:
    """By rising q_s, for a up to `top`."""
    if problem.known:
        return []
    frozen = not problem.alpha or problem.sign_blind
    return [*([_frozen(problem, top)] if frozen else []), *(_moving(problem, top) if problem.alpha else [])]


def _powers(problem: Problem) -> list[float]:
    """Those of r with which the rows of a state leave the origin; NaN for one that must be read off."""
    overlap = int(problem.uninformed)
    latent = 1 if problem.shape.slope or not problem.prior.centred else math.nan
    return [1 - (problem.order - 1) * overlap, overlap, 1, latent, 0, 1]


def _first_snr(problem: Problem) -> float:
    """An a below which nothing happens on a scale of its own."""
    # Where f is steep in the tails, their share of the signal is strong early.
    tails = 1 if problem.shape.lines is not None or problem.channel.jumps else min(1, 3 / problem.shape.steepness)
    return math.log(OPENING * min(tails, 1 if problem.uninformed else problem.least_overlap))


def _frozen(problem: Problem, top: float) -> Stretch:
    state, first, powers = partial(problem.state, frozen=True), _first_snr(problem), np.array(_powers(problem), float)
    knots = Knot(-math.inf, -math.inf), Knot(first, first), Knot(top, top)
    return Stretch(follow(state, knots, top, powers, staged=False), "origin", frozen=True)


def _moving(problem: Problem, top: float) -> list[Stretch]:
    state, least = problem.state, problem.least_latent_overlap
    opening = math.log(OPENING * (least or 1))
    low = FAINTEST_LATENT
    if not problem.sign_blind:
        first = np.array([_first_snr(problem)])
        low = opening = min(opening, float(state(first, first * 0 - 300)[0][0]) - 300)
    high = _last_latent_snr(problem, top)
    inside, crossings = exits(state, top, low, high)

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
            follow(state, [*first, *last], top, powers, staged=not problem.channel.linear),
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
                return float(part[beyond.argmax()])
    fisher = problem.channel(np.exp([top]), np.ones(1), np.array([LAST_LATENT_ERROR * problem.channel.jumps])).fisher
    return max(math.log(problem.alpha * fisher[0]) + 0.1, FAINTEST_LATENT + 1 if problem.sign_blind else -math.inf)
