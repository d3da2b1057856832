"""The stretches of a generative model cut into branches, and the ties between those."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

import numpy as np

from ..arguments import Array
from ..errors import AccuracyError
from ..float64.branches import Branches, Piece
from ..float64.roots import newton
from ..float64.scaling import log_of, times
from ..float64.solution import ACCURACY
from .curve import ENDLESS, INTEGRALS, FiniteTracing, GenerativeCurve, Laid
from .problem import SNR

INFINITY = math.inf
LOWEST_TIE = -300.0


class GenerativeBranches(Branches):
    curve: GenerativeCurve

    def __init__(self, curve: GenerativeCurve) -> None:
        self.curve, self.tracing = curve, FiniteTracing(curve, curve.table)  # pyright: ignore[reportIncompatibleVariableOverride]
        self.stretch_tracings = [FiniteTracing(curve, laid.table) for laid in curve.laid]
        self.decided, self._tie_noise, self._branch_point = True, 0.0, None
        for laid in curve.laid:
            if laid.stretch.start == "branch point":
                start = laid.table(laid.table.low[:1])[:, 0]
                self._branch_point = float(start[SNR]), float(start[0])

        folds: list[float] = []
        self.pieces = [Piece(-INFINITY, -INFINITY, -INFINITY, self._bottom, True)] if curve.uninformed else []
        for laid, tracing in zip(curve.laid, self.stretch_tracings, strict=True):
            turns, rising, decided = tracing.folds()
            self.decided &= decided
            folds += turns.tolist()
            self.pieces += self._cut(laid, tracing, turns.tolist(), rising)
        if (start := curve.exact_from) < INFINITY:
            self.pieces.append(Piece(start, start + 2 * ENDLESS, -INFINITY, INFINITY, True, folded=False))
        self.folds = np.array(folds)
        self.fold_levels = np.append(
            self.tracing.level(self.folds), self._branch_point[1:] if self._branch_point else []
        )
        self._stable = [index for index, piece in enumerate(self.pieces) if piece.stable]
        self._winners = {}

    def _cut(self, laid: Laid, tracing: FiniteTracing, folds: list[float], rising: bool) -> Iterator[Piece]:
        """State evolution is monotone, so a piece is stable exactly where both the snr and r rise with q_s."""
        stretch, log_snr = laid.stretch, laid.table.row(SNR)
        first, last = tracing.ends
        start = {"origin": (-INFINITY, self._bottom), "horizon": (first, INFINITY)}.get(stretch.start)
        ends = [start or (first, tracing.level.at(first)), *((t, tracing.level.at(t)) for t in folds)]
        ends.append((last, -INFINITY if stretch.recovers else INFINITY))
        unstable_from = INFINITY
        if stretch.frozen and self._branch_point:
            a, level = self._branch_point
            unstable_from = float(FiniteTracing(self.curve, laid.table, SNR).invert(np.array([a]), first, last)[0])
            ends = sorted([*ends, (unstable_from, level)])
        for (start, before), (end, after) in pairwise(ends):
            inner = max(start, first), end
            if after == INFINITY:
                # A falling piece may be cut off at the horizon, at a level above any that is asked about.
                after = INFINITY if rising else tracing.level.at(end)
            if before == INFINITY and rising:
                before = tracing.level.at(inner[0])
            stable = rising and start < unstable_from and log_snr.at(inner[1]) >= log_snr.at(inner[0])
            yield Piece(start, end, min(before, after), max(before, after), stable, folded=start in folds)
            rising ^= end in folds

    def uncertainty(self, level: float) -> float:
        return super().uncertainty(level) + INTEGRALS * self.curve.order + self._tie_noise

    def _reach(self, piece: Piece, level: float) -> None:
        if piece.low == -INFINITY and not piece.stable and level < self.tracing.level.at(piece.end):
            raise AccuracyError("at so small an snr, an unstable fixed point is past the range of float64")

    def locate(self, piece: Piece, levels: Array) -> Array:
        if piece.start >= self.curve.exact_from:
            return np.full(levels.shape, piece.start + ENDLESS)
        return super().locate(piece, levels)

    def _tie(self, lower: Piece, upper: Piece) -> float | None:
        if not upper.folded and upper.low == lower.high:  # it grows out of the lower one
            return upper.low
        low = max(lower.low, upper.low, LOWEST_TIE)
        high = min(self._highest(lower), self._highest(upper))
        if low > high:
            return None
        joined = not any(lower.end < laid.table.low[0] <= upper.start for laid in self.curve.laid[1:])
        joined &= upper.start < self.curve.exact_from
        gain = self._by_areas if joined else self._by_potentials
        if gain(lower, upper, low)[0] > 0 or gain(lower, upper, high)[0] < 0:
            return None
        tie = float(
            newton(
                lambda level: gain(lower, upper, level)[:2],
                low,
                high,
                max(low + min((high - low) / 3, 0.1), min(0.0, high)),
            )
        )
        noise = gain(lower, upper, tie)[2]
        self._tie_noise, self.decided = max(self._tie_noise, noise), self.decided and noise < ACCURACY
        return tie

    def _highest(self, piece: Piece) -> float:
        if piece.uninformed or piece.start >= self.curve.exact_from:
            return min(piece.high, 700 - log_of(self.curve.unit))
        return min(piece.high, self.tracing.level.at(piece.end))

    def _by_areas(self, lower: Piece, upper: Piece, level: float) -> tuple[float, float, float]:
        """What the upper piece gains, in units in which its slope is 1 at the tie; that slope; and its noise."""
        return *self._shortfall(lower, upper, level), 0.0

    def _by_potentials(self, lower: Piece, upper: Piece, level: float) -> tuple[float, float, float]:
        """The same for pieces that no curve joins. A potential's slope in the level is snr·mmse/(2·k!)."""
        curve, k = self.curve, self.curve.order
        t = np.concatenate([self.locate(piece, np.array([level])) for piece in (lower, upper)])
        snr = times(np.full(2, math.exp(level)), curve.unit)
        points = curve.points(t, snr, checked=False)
        powers = np.polyval(np.ones(k), points.overlap / curve.second_moment)
        slopes = times(snr * points.error * powers, Fraction(curve.second_moment) ** (k - 1) / (2 * math.factorial(k)))
        slope = float(slopes[0] - slopes[1]) + 1e-300
        inside = np.maximum(t, curve.table.low[0])
        error = curve.table.error[-1, curve.table.panel(inside)] * (t > -INFINITY) + INTEGRALS
        return float(points.potential[0] - points.potential[1]), slope, float(error @ points.potential) / abs(slope)
