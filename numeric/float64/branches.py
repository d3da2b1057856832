"""A curve cut at its folds into branches: the thresholds, and which fixed points there are at each snr."""

import math
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..arguments import Array
from ..errors import AccuracyError
from ..exact import exact
from ..phases import Branch, thresholds_of
from ..results import Thresholds
from .curve import Curve
from .quadrature import Indices
from .roots import newton
from .scaling import snr_at
from .tracing import Tracing

INFINITY = math.inf
MAX_GAP = 1e4
"""No tie lies this many levels above its fold."""


class Piece(NamedTuple):
    """A stretch of the curve between folds, or the branch q = 0, which has t = −∞ throughout."""

    start: float
    end: float
    low: float
    high: float
    """The least and the greatest level."""
    stable: bool
    folded: bool = True
    """If it starts at a finite t, it starts at a fold."""

    @property
    def uninformed(self) -> bool:
        return self.end == -INFINITY


class Branches:
    def __init__(self, curve: Curve) -> None:
        self.curve, self.tracing = curve, Tracing.of(curve)
        self.folds, rising, self.decided = self.tracing.folds()
        """If not `decided`, the model is so near a critical point that rounding may have made or hidden two folds."""
        self.fold_levels = self.tracing.level(self.folds)
        self.pieces = list(self._pieces(rising))
        """By rising overlap."""
        self._stable = [index for index, piece in enumerate(self.pieces) if piece.stable]
        self._winners: dict[float, int] = {}

    @property
    def has_onset(self) -> bool:
        return self.curve.uninformed and self.curve.order == 2

    @property
    def tracings(self) -> list[Tracing]:
        """The connected curves on which a jump can be born."""
        return [self.tracing]

    def thresholds(self) -> Thresholds[float]:
        curve, levels = self.curve, self.threshold_levels
        information, amp, spinodal = (
            [snr_at(level, curve.unit) for level in kind] for kind in (levels.information, levels.amp, levels.spinodal)
        )
        spectral = [snr_at(0, exact(curve.second_moment, "ρ") ** -2)] if curve.order == 2 else []
        return Thresholds(information, amp, spinodal, spectral)

    @cached_property
    def threshold_levels(self) -> Thresholds[float]:
        def tie(i: int, j: int) -> float | None:
            level = self._tie(self.pieces[self._stable[i]], self.pieces[self._stable[j]])
            if level is not None:
                self._winners[level] = self._stable[j]
            return level

        stable = [self.pieces[index] for index in self._stable]
        branches = [
            Branch(p.low if p.folded and p.start > -INFINITY else None, p.high if p.high < INFINITY else None)
            for p in stable
        ]
        return thresholds_of(branches, tie, [])

    def best(self, levels: Array) -> Indices:
        """The piece with the least potential at each level."""
        ties = self.threshold_levels.information
        return np.array([self._stable[0], *(self._winners[tie] for tie in ties)])[np.searchsorted(ties, levels)]

    def reached(self, levels: Array) -> Indices:
        """The piece on which state evolution stops: the first stable one that has not ended."""
        ends = np.maximum.accumulate(self.attracting_until[self._stable])
        return np.array(self._stable)[ends.searchsorted(levels)]

    @property
    def attracting_until(self) -> Array:
        """The last level at which each piece attracts. At its onset q = 0 does not, if an unstable piece meets it."""
        levels = np.array([piece.high if piece.stable else np.nan for piece in self.pieces])
        if self.has_onset and not self.pieces[1].stable:
            levels[0] = np.nextafter(0, -1)
        return levels

    def uncertainty(self, level: float) -> float:
        """That of a threshold's level: the noise of the curve wherever it is near that level."""
        panels = self.tracing.level
        near = np.abs(panels.coefficients[0] - level) <= np.abs(panels.coefficients[1:]).sum(0) + panels.error
        return 4 * float(panels.error[near].max(initial=0))

    def locate(self, piece: Piece, levels: Array) -> Array:
        """The t of a piece at each level."""
        if piece.uninformed:
            return np.full(levels.shape, -INFINITY)
        for level in float(levels.min()), float(levels.max()):
            self._reach(piece, level)
        return self.tracing.invert(levels, piece.start, piece.end)

    def _reach(self, piece: Piece, level: float) -> None:
        """Trace an endless piece as far as `level`."""
        while True:
            low, high = self.tracing.ends
            upward = 1 if piece.low == self._bottom else -1
            down = piece.start == -INFINITY and upward * (self.tracing.level.at(low) - level) > 0
            up = piece.end == INFINITY and self.tracing.level.at(high) < level
            if not (down or up):
                return
            self.tracing = self.tracing.extended(int(down), int(up))

    @property
    def _bottom(self) -> float:
        """The level as t → −∞."""
        return 0.0 if self.has_onset else INFINITY if self.curve.uninformed else -INFINITY

    def _pieces(self, rising: bool) -> Iterator[Piece]:
        if self.curve.uninformed:
            yield Piece(-INFINITY, -INFINITY, -INFINITY, self._bottom, True)
        ends = [(-INFINITY, self._bottom), *zip(self.folds.tolist(), self.fold_levels.tolist(), strict=True)]
        for (start, before), (end, after) in pairwise([*ends, (INFINITY, INFINITY)]):
            if (math.isinf(rise := after - before) and (rise > 0) != rising) or math.isnan(rise):
                raise AccuracyError("a fold lies outside the range in which the folds were sought")
            stable = rising and (math.isinf(end - start) or self._is_stable((start + end) / 2))
            yield Piece(start, end, min(before, after), max(before, after), stable)
            rising = not rising

    def _is_stable(self, t: float) -> bool:
        return bool(np.all(self.curve.points(np.array([t]), np.zeros(1)).stable))

    def _tie(self, lower: Piece, upper: Piece) -> float | None:
        """The level at which two stable pieces have one potential, by the rule of equal areas."""
        if upper.start == -INFINITY:
            return 0.0
        low, high = max(lower.low, upper.low), min(lower.high, upper.high)
        if low > high:
            return None
        if lower.uninformed or self._at_onset(lower, low):
            self._reach_zero(upper.start)

        shortfall = partial(self._shortfall, lower, upper)
        # Where one piece folds straight into the other, the order of the potentials is known.
        adjacent = self.pieces.index(upper) - self.pieces.index(lower) == 2
        if not (adjacent and low == upper.low) and shortfall(low)[0] > 0:
            return None
        if not (adjacent and high == lower.high) and high < INFINITY and shortfall(high)[0] < 0:
            return None
        return newton(shortfall, low, min(high, low + MAX_GAP), low + min((high - low) / 2, 0.05))

    def _shortfall(self, lower: Piece, upper: Piece, level: float) -> tuple[float, float]:
        """log(snr ÷ the mean of snr(t) with respect to q^k), whose slope is 1 at the tie."""
        lower = self.pieces[0] if self._at_onset(lower, level) else lower
        start, end = (float(self.locate(piece, np.array([level]))[0]) for piece in (lower, upper))
        start, logs = max(start, self.tracing.ends[0]), self.tracing.log_overlap
        width = 1 if lower.uninformed else -math.expm1(self.curve.order * (logs.at(start) - logs.at(end)))
        return -math.log1p(max(self.tracing.excess_area(level, start, end) / width, -1 + 1e-15)), 1.0

    def _at_onset(self, piece: Piece, level: float) -> bool:
        """There the piece meets q = 0, which no finite t reaches."""
        return self.has_onset and piece.start == -INFINITY and level == 0

    def _reach_zero(self, fold: float) -> None:
        """Trace down to where the area that is left out, about max(snr(t), snr)·q^k, is below rounding."""

        def weight(t: float) -> float:
            return max(self.tracing.level.at(t), fold_level) + self.curve.order * self.tracing.log_overlap.at(t)

        fold_level = self.tracing.level.at(fold)
        while (missing := weight(self.tracing.ends[0]) - weight(fold) + 33) > 0:
            self.tracing = self.tracing.extended(1 + int(missing / 8), 0)
