"""The pieces into which folds cut the curves. On each, there is one fixed point at every snr between its ends."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from ..errors import AccuracyError
from .precision import FIRST_BITS, SPARE_BITS, Number, mp, size
from .roots import Root
from .survey import MAX_NODES, SURVEY_BITS, step
from .track import Point, State, Track


class End:
    """Where a piece ends: a point that is known to as many bits as have been asked for."""

    def __init__(self, locate: Callable[[int], Point], fold: bool = False) -> None:
        self.locate, self.fold = locate, fold
        self.known: tuple[int, Point] | None = None

    def at(self, bits: int) -> Point:
        """Its level is right to `bits` bits; at a fold, its state to half as many."""
        if self.known is None or self.known[0] < bits:
            with mp.workprec(bits + 4 * SPARE_BITS):
                self.known = bits, self.locate(bits)
        return self.known[1]

    def above(self, other: "End | Number", most_bits: int) -> Number:
        """By how much this end's level exceeds another, to a few bits; 0 if they share `most_bits` bits."""
        bits = FIRST_BITS
        while other is not self:
            gap = self.at(bits).level - (other.at(bits).level if isinstance(other, End) else other)
            if abs(gap) > mp.ldexp(1, 10 - bits):
                return gap
            if bits >= most_bits:
                break
            bits = min(3 * bits // 2, most_bits)
        return mp.zero


def crossing(track: Track, before: Point, after: Point, measure: Callable[[Point], Number], fold: bool) -> End:
    """The end at which `measure` changes its sign between two nodes."""
    length, first, last = before.distance(after), measure(before), measure(after)
    root = Root(length * first / (first - last), abs(last - first) / length)
    extra, near = max(before.bits, after.bits) - SURVEY_BITS, before

    def locate(bits: int) -> Point:
        def function(distance: Number) -> tuple[Number, None, Point]:
            nonlocal near
            near = track.along(before, distance, bits + extra, near)
            return mp.sign(last) * measure(near), None, near

        with mp.workprec(mp.prec + extra):
            return root.find(function, 0, length, (bits // 2 + 4 if fold else bits) + size(1 / length))

    return End(locate, fold)


@dataclass(eq=False)
class Piece(ABC):
    low: End | None
    """The end of lower snr; None if the piece reaches down to snr 0."""
    high: End | None
    stable: bool

    @abstractmethod
    def at(self, level: Number, bits: int, rough: bool = False) -> Point:
        """The fixed point at a level between the ends. If `rough`, its own level may be off by 2^(−bits/2)."""


@dataclass(eq=False)
class Constant(Piece):
    """A state that is a fixed point at every snr: no knowledge at all, or the whole signal."""

    state: Callable[[int], State]

    def at(self, level: Number, bits: int, rough: bool = False) -> Point:
        return Point((), (), level, mp.zero, self.state(bits), bits)


@dataclass(eq=False)
class Stretch(Piece):
    track: Track
    nodes: list[Point]
    """In the order of the track."""
    first: End | None
    """The end before the nodes, unless the track only approaches it."""
    last: End | None
    latest: Point | None = None

    def at(self, level: Number, bits: int, rough: bool = False) -> Point:
        gaps = {end: abs(end.above(level, 8 * mp.prec)) for end in (self.low, self.high) if end}
        lost = max(size(1 / min(gaps.values(), default=mp.one)) - 4, 0)
        to_fold = min((gap for end, gap in gaps.items() if end.fold), default=mp.one)
        with mp.workprec(mp.prec + lost):
            root_bits = (bits // 2 + 4 if rough else bits) + max(size(1 / to_fold) - 4, 0) // 2
            return self._search(level, gaps, bits + lost, root_bits)

    def _search(self, level: Number, gaps: dict[End, Number], bits: int, root_bits: int) -> Point:
        sign = mp.sign(self.nodes[0].slope)
        self._extend(level, sign)
        before, after = ([end.at(FIRST_BITS)] if end else [] for end in (self.first, self.last))
        points = [*before, *self.nodes, *after]
        index = next(i for i, point in enumerate(points[1:]) if sign * point.level >= sign * level)
        base, next_ = points[index : index + 2]
        length = base.distance(next_)
        # The nodes' levels are rough, so the root may lie a little outside them, but never beyond an end.
        beside = [base.distance(point) for point in points[max(index - 1, 0) : index + 3]]
        low = beside[0] / 8 if index else 0 if before else -length / 8
        high = length + (beside[-1] - length) / 8 if next_ is not points[-1] or after else 9 * length / 8

        share = (level - base.level) / (next_.level - base.level)
        if before and base is before[0] and self.first and self.first.fold:
            share = mp.sqrt(share)
        elif after and next_ is after[0] and self.last and self.last.fold:
            share = 1 - mp.sqrt((next_.level - level) / (next_.level - base.level))
        elif not self.first and (onset := self.low if sign > 0 else self.high):
            here, lower, upper = (mp.log(abs(x - onset.at(bits).level)) for x in (level, base.level, next_.level))
            share = (here - lower) / (upper - lower)
        start, near = share * length, base
        if self.latest and 4 * abs(level - self.latest.level) < min([abs(next_.level - base.level), *gaps.values()]):
            near = self.latest
            start = base.distance(near) + (level - near.level) / near.slope * base.cosine(near)

        def function(distance: Number) -> tuple[Number, Number, Point]:
            nonlocal near
            near = self.track.along(base, distance, bits, near)
            return sign * (near.level - level), sign * near.slope / base.cosine(near), near

        self.latest = Root(start).find(function, low, high, root_bits)
        return self.latest

    def _extend(self, level: Number, sign: int) -> None:
        """Walk on from an open end until the nodes pass `level`."""
        for index, direction, end in (0, -1, self.first), (-1, 1, self.last):
            limit = self.low if direction * sign < 0 else self.high
            longest = 1
            while not end and direction * sign * (level - (last := self.nodes[index]).level) >= 0:
                if len(self.nodes) > MAX_NODES:
                    raise AccuracyError("the snr lies too far along the curve of fixed points")
                if limit:
                    onset = limit.at(last.bits).level
                    needed = abs(mp.log(abs((last.level - onset) / (level - onset))))
                else:
                    needed = abs((level - last.level) / last.slope)
                node = step(self.track, last, direction * min(1.02 * needed + 0.05, longest))
                self.nodes.insert(len(self.nodes) if index else 0, node)
                longest = 3 * abs(last.distance(node))


def cut(track: Track, nodes: list[Point], onset: End | None = None, unsettled: End | None = None) -> list[Piece]:
    """The pieces of one curve, which may grow out of an `onset`, and whose latent state may become `unsettled`."""
    groups: list[list[Point]] = [[nodes[0]]]
    ends: list[End | None] = [None]
    for before, after in pairwise(nodes):
        if (before.slope > 0) != (after.slope > 0):
            ends.append(crossing(track, before, after, lambda point: point.slope, fold=True))
            groups.append([])
        elif unsettled and before.state.latent_gain < 1 <= after.state.latent_gain:
            ends.append(unsettled)
            groups.append([])
        groups[-1].append(after)

    pieces: list[Piece] = []
    for group, (first, last) in zip(groups, pairwise([*ends, None]), strict=True):
        rising = group[0].slope > 0
        low, high = (first or onset, last) if rising else (last, first or onset)
        stable = rising and min(point.state.latent_gain for point in group) < 1
        pieces.append(Stretch(low, high, stable, track, group, first, last))
    return pieces
