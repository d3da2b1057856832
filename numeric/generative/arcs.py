"""A connected stretch of the curve as polynomials, arc by arc.

Along the curve b rises. It labels an arc, except where r_s levels off while r runs on; there a does.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.polynomial.chebyshev import chebvander

from ..arguments import Array
from ..errors import AccuracyError
from ..float64.chebyshev import EPSILON, NODES, TERMS, terms_of
from .crossing import LOWEST, State, cross, snr_for
from .problem import ERROR, LATENT_SNR, SNR

WIDEST = 4.0
MAX_ARCS = 150
TOLERANCE = 1e-13
NOISIEST = 1e-7
"""An arc whose terms level off below this is kept, with that error on record."""
FLUSHED, UNDERFLOWING = math.log(1e-250), math.log(1e-285)
"""An error below the first may be given as 0, and one below the second has lost digits."""

_FRACTIONS = (1 + NODES) / 2
_STAGES = [np.arange(2, TERMS, 4), np.arange(0, TERMS, 4), np.arange(1, TERMS, 2)]


class Knot(NamedTuple):
    a: float
    b: float


class Arc(NamedTuple):
    """From one point of the curve to another. If `start` is at b = −∞, the arc is a polynomial in r or r_s."""

    start: Knot
    end: Knot

    @property
    def opening(self) -> bool:
        return self.start.b == -math.inf

    @property
    def by_snr(self) -> bool:
        if self.opening:
            return self.start.a == -math.inf
        (a0, b0), (a1, b1) = self
        recovering = a1 < a0 < 0 and b1 - b0 > 0.3  # r falls like exp(−r_s), which one polynomial in b follows
        return abs(a1 - a0) > 1.1 * (b1 - b0) and not recovering

    @property
    def width(self) -> float:
        return abs(self.end.a - self.start.a) if self.by_snr else self.end.b - self.start.b

    @property
    def parts(self) -> int:
        """How many arcs to try it as. Far out the curve is mostly straight."""
        return 1 if self.opening else math.ceil(self.width / max(WIDEST, min(self.start.a, self.end.a) / 3))

    def plan(self, fractions: Array, top: float) -> list[Array]:
        """At these fractions of the way: whether a is the label, the label, a bracket, a guess and a slope."""
        (a0, b0), (a1, b1) = self
        if self.opening:
            a, b = a1 + self.by_snr * np.log(fractions), b1 + np.log(fractions)
        else:
            a, b = a0 + (a1 - a0) * fractions, b0 + (b1 - b0) * fractions
        if self.by_snr:
            columns = 1, a, max(b0, b1 - 100 if self.opening else b0) - 1e-9, b1 + 1e-9, b, math.copysign(1, a0 - a1)
        else:
            columns = 0, b, LOWEST, top + 1e-9, a, 1
        return [np.full(fractions.shape, column, float) for column in columns]


class Fit(NamedTuple):
    arc: Arc
    values: Array
    """By row and node. On an opening arc, less `powers` times the logarithm of the fraction of the way."""
    error: Array
    """By row: what the last terms show."""
    sensitivity: float
    """How far an error in G moves the curve."""
    powers: Array


def follow(
    state: State, knots: Sequence[Knot], known: Sequence[Fit], top: float, powers: Array, staged: bool
) -> list[Fit]:
    """Fits from the first knot to the last, in order. `powers` are those of r, or r_s, with which the rows open.

    Those of the `known` fits that lie between are kept. If `staged`, a few nodes are solved first, and give the
    others a good start.
    """
    parts: list[Arc | Fit] = []
    for fit in known:
        if knots[0].b - 1e-9 < fit.arc.end.b < knots[-1].b + 1e-9:
            before = [knots[0], *(knot for knot in knots[1:-1] if knot.b < fit.arc.start.b), fit.arc.start]
            parts += [*_joining(before), fit]
            knots = fit.arc.end, knots[-1]
    parts += _joining(knots)
    while arcs := [part for part in parts if isinstance(part, Arc)]:
        if len(parts) > MAX_ARCS:
            raise AccuracyError("float64 cannot follow the fixed points of this model")
        if wide := [arc for arc in arcs if arc.parts > 1]:
            outcomes = dict(zip(wide, _divided(state, wide, top), strict=True))
        else:
            nodes = zip(arcs, *_solved(state, arcs, top, staged), strict=True)
            outcomes = {arc: _judged(state, arc, values, slopes, powers, top) for arc, values, slopes in nodes}
        parts = [new for part in parts for new in (outcomes.get(part, [part]) if isinstance(part, Arc) else [part])]
    return [part for part in parts if isinstance(part, Fit)]


def _joining(knots: Sequence[Knot]) -> list[Arc]:
    """Arcs between those that are apart. Where b has levelled off, rounding may have made it fall."""
    apart = [(start, end) for start, end in pairwise(knots) if not np.allclose(start, end, 0, 1e-9)]
    return [Arc(start, Knot(end.a, max(start.b, end.b))) for start, end in apart]


def _divided(state: State, arcs: list[Arc], top: float) -> list[list[Arc | Fit]]:
    plans = [arc.plan(np.array([arc.parts // 2 / arc.parts]), top) for arc in arcs]
    by_snr, label, low, high, guess, slope = np.hstack(plans)
    found, _ = cross(state, by_snr > 0, label, (low, high), guess, slope)
    return [_halves(arc, column) for arc, column in zip(arcs, found.T, strict=True)]


def _halves(arc: Arc, state: Array) -> list[Arc | Fit]:
    knot = Knot(float(state[SNR]), min(max(float(state[LATENT_SNR]), arc.start.b), arc.end.b))
    return [Arc(*ends) for ends in pairwise([arc.start, knot, arc.end])]


def _solved(state: State, arcs: list[Arc], top: float, staged: bool) -> tuple[Array, Array]:
    """The states at the nodes, by arc, row and node, and the slopes of the residual there."""
    by_snr, label, low, high, guess, slopes = np.stack([arc.plan(_FRACTIONS, top) for arc in arcs], 1)
    values, known = np.empty((6, len(arcs), TERMS)), np.empty(0, np.intp)
    for stage in _STAGES if staged else [np.arange(TERMS)]:
        start = guess[:, stage]
        if known.size:
            spread = np.linalg.solve(*(chebvander(NODES[at], known.size - 1).T for at in (known, stage)))
            start = start + (np.where(by_snr > 0, values[LATENT_SNR], values[SNR]) - guess)[:, known] @ spread
            slopes[:, stage] = [np.interp(stage, known, row[known]) for row in slopes]
        snr, at, *bracket, slope = (column[:, stage].ravel() for column in (by_snr, label, low, high, slopes))
        found, slope = cross(state, snr > 0, at, (bracket[0], bracket[1]), start.ravel(), slope)
        values[:, :, stage], slopes[:, stage] = found.reshape(6, len(arcs), -1), slope.reshape(len(arcs), -1)
        known = np.union1d(known, stage)
    return values.swapaxes(0, 1), slopes


def _judged(state: State, arc: Arc, values: Array, slopes: Array, powers: Array, top: float) -> list[Arc | Fit]:
    """The fit, or else the arc in two."""
    original, values, cut = values, values.copy(), TERMS // 2
    if arc.opening:
        # G is of higher order in r if the mean slope of φ is 0.
        seen = np.round((values[:, 1] - values[:, 0]) / math.log(_FRACTIONS[1] / _FRACTIONS[0]))
        powers = np.where(np.isnan(powers), seen, powers)
        values -= powers[:, None] * np.log(_FRACTIONS)
    if values[ERROR].max() < FLUSHED:
        values[ERROR] = 3 * FLUSHED
    elif values[ERROR].min() < UNDERFLOWING:
        cut = int(np.abs(np.maximum(values[ERROR], UNDERFLOWING - 40) - (FLUSHED + UNDERFLOWING) / 2).argmin())
        return _halves(arc, original[:, cut])

    terms = terms_of(values)
    tail, before, size = np.abs(terms[-3:]).max(0), np.abs(terms[-14:-8]).max(0), np.abs(values).max(1)
    sensitivity = max(1.0, 1 / np.abs(slopes).min())
    converged = (tail <= TOLERANCE + 8 * EPSILON * size) | ((tail > before / 10) & (tail < NOISIEST))
    # The polynomial must arrive at both knots, or else the curve has a loop that no node is on.
    other = LATENT_SNR if arc.by_snr else SNR
    ends = np.array([(-1) ** np.arange(TERMS), np.ones(TERMS)]) @ terms[:, other]
    misses = np.abs(ends - [knot.b if arc.by_snr else knot.a for knot in arc])[int(arc.opening) :]
    if converged.all() and misses.max() < 1e-8 + 100 * tail[other] + 1e-12 * sensitivity:
        return [Fit(arc, values, 4 * tail + 2 * EPSILON * size, sensitivity, powers)]
    if arc.opening:
        b = arc.end.b - 2 * max(1, powers[LATENT_SNR])
        knot = Knot(snr_for(state, b, arc.end.a - 2 * arc.by_snr, top), b)
        return [Arc(arc.start, knot), Arc(knot, arc.end)]
    return _halves(arc, original[:, cut])
