"""The stretches of a generative model cut into branches, and the ties between those."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import pairwise

import numpy as np

from ..arguments import LARGEST, Array
from ..errors import AccuracyError
from ..float64.branches import Branches, Piece
from ..float64.roots import newton
from ..float64.scaling import times
from ..float64.solution import ACCURACY
from ..float64.tracing import Tracing
from ..results import Thresholds
from .beyond import folds_expected, folds_ruled_out
from .curve import ENDLESS, INTEGRALS, FiniteTracing, GenerativeCurve, Laid
from .problem import ERROR, INFORMATION, LEVEL, SNR

INFINITY = math.inf
LOWEST_TIE, HIGHEST_TIE = -300.0, 600.0
NARROW = 0.01


class GenerativeBranches(Branches):
    curve: GenerativeCurve

    def __init__(self, curve: GenerativeCurve) -> None:
        self.curve, self.tracing = curve, FiniteTracing(curve, curve.table)  # pyright: ignore[reportIncompatibleVariableOverride]
        self._tracings = [FiniteTracing(curve, laid.table) for laid in curve.laid]
        self.decided, self._tie_noise, self._branch_point = True, 0.0, None
        for laid in curve.laid:
            if laid.stretch.start == "branch point":
                start = laid.table(laid.table.low[:1])[:, 0]
                self._branch_point = float(start[SNR]), float(start[LEVEL])

        folds: list[float] = []
        self.pieces = [Piece(-INFINITY, -INFINITY, -INFINITY, self._bottom, True)] if curve.uninformed else []
        for laid, tracing in zip(curve.laid, self._tracings, strict=True):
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

    @property
    def tracings(self) -> list[Tracing]:
        """Not those that come back from the horizon: their jumps are born at an infinite snr."""
        pairs = zip(self.curve.laid, self._tracings, strict=True)
        return [tracing for laid, tracing in pairs if laid.stretch.start != "horizon"]

    def thresholds(self) -> Thresholds[float]:
        return replace(super().thresholds(), complete_up_to=None if self.complete else self._last_snr)

    @property
    def complete(self) -> bool:
        """No threshold lies past the horizon."""
        return folds_ruled_out(self.curve) and not self._tie_expected

    @property
    def promising(self) -> bool:
        """A further horizon is likely to show a threshold."""
        return not self.complete and (self._tie_expected or folds_expected(self.curve))

    @property
    def _last_snr(self) -> float:
        """Up to this snr every fixed point is within the horizon, since q_x ≤ ρ_x."""
        unit = float(self.curve.problem.log_scalar_snr(np.array(1.0), np.array(self.curve.second_moment)))
        return math.exp(min(self.curve.top - unit, math.log(LARGEST)))

    @property
    def _tie_expected(self) -> bool:
        """The best branch has yet to take over. If the channel is noiseless, the potentials no longer move."""
        best = self.best(np.array([INFINITY]))[0]
        return best != self._stable[-1] and not self.curve.problem.channel.is_noiseless(math.exp(self.curve.top))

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
        starts = [*(laid.table.low[0] for laid in self.curve.laid[1:]), self.curve.exact_from]
        joined = not any(lower.end < start <= upper.start for start in starts)
        gain = partial(self._by_areas if joined and high - low < NARROW else self._by_potentials, lower, upper)
        if gain(low)[0] > 0 or gain(high)[0] < 0:
            return None
        guess = low + min((high - low) / 3, 0.1) if upper.folded else (low + high) / 2
        tie = float(newton(lambda level: gain(level)[:2], low, high, guess))
        noise = gain(tie)[2]
        self._tie_noise, self.decided = max(self._tie_noise, noise), self.decided and noise < ACCURACY
        return tie

    def _highest(self, piece: Piece) -> float:
        if piece.uninformed or piece.start >= self.curve.exact_from:
            return min(piece.high, HIGHEST_TIE)
        return min(piece.high, self.tracing.level.at(piece.end), HIGHEST_TIE)

    def _by_areas(self, lower: Piece, upper: Piece, level: float) -> tuple[float, float, float]:
        """What the upper piece gains, its slope in the level, and the error that noise gives a tie.

        Near a critical point the potentials differ by less than their rounding, and the rule of equal areas is needed.
        """
        return *self._shortfall(lower, upper, level), 0.0

    def _by_potentials(self, lower: Piece, upper: Piece, level: float) -> tuple[float, float, float]:
        (first, steep, noise), (second, gentle, more) = (self._potential(piece, level) for piece in (lower, upper))
        slope = steep - gentle + 1e-300
        return first - second, slope, (noise + more) / abs(slope)

    def _potential(self, piece: Piece, level: float) -> tuple[float, float, float]:
        """The potential on a piece, its slope in the level, which is snr·mmse/(2·k!), and its error."""
        curve, problem, k = self.curve, self.curve.problem, self.curve.order
        if piece.start >= curve.exact_from:
            return problem.prior.entropy / problem.alpha, 0.0, 0.0
        error, information, noise = 1.0, 0.0, INTEGRALS
        if not piece.uninformed:
            t = float(self.locate(piece, np.array([level]))[0])
            error = math.exp(curve.rows[ERROR].at(t)) / problem.shape.second_moment
            information = math.exp(curve.rows[INFORMATION].at(t))
            noise += float(curve.table.error[INFORMATION, curve.table.panel(t)])
        # In units in which ρ = 1.
        snr = times(np.exp(level), curve.unit * Fraction(curve.second_moment) ** k / (2 * math.factorial(k)))
        powers = (1 - error) ** np.arange(k)
        potential = information + float(snr * error**2 * (powers[:-1] @ np.arange(1, k)))
        return potential, float(snr * error * powers.sum()), noise * potential
