"""Comparing the potentials of two stable pieces.

Their difference can be a tiny part of either: in a narrow hard phase, or where a rare component is found.
"""

from collections.abc import Callable
from typing import NamedTuple

from ..errors import AccuracyError
from .pieces import End, Piece
from .potential import growth, potential
from .precision import FIRST_BITS, SPARE_BITS, Number, mp, size
from .roots import Root
from .track import Point

COINCIDENT_BITS = 400
"""Two ends whose levels share this many bits are at one snr."""
MAX_BITS = 3_000
MAX_DOUBLINGS = 60


class _Advantage(NamedTuple):
    value: Number
    """The potential of the lower piece, less that of the upper. It rises with the level."""
    growth: Number
    level: Number
    lost: int
    """The leading bits that the two potentials share."""


def is_lower(first: Callable[[int], Point], second: Callable[[int], Point], level: Number, order: int) -> bool:
    """Whether the first fixed point has the lower potential."""
    return _sure(lambda bits: _advantage(first(bits), second(bits), level, order)).value < 0


def tie_of(lower: Piece, upper: Piece, order: int) -> Callable[[int], Number] | None:
    """The level at which `upper` takes over from `lower`, as a function of the bits wanted."""
    if (joint := lower.high) and joint is upper.low:
        return lambda bits: joint.at(bits).level
    low, high = _extreme(lower.low, upper.low, 1), _extreme(lower.high, upper.high, -1)
    width = high.above(low, COINCIDENT_BITS) if low and high else mp.one
    if width <= 0:
        return None

    def at(where: End | Number, bits: int) -> _Advantage:
        level = where.at(bits).level if isinstance(where, End) else where
        first, second = (
            where.at(bits) if where is piece.low or where is piece.high else piece.at(level, bits, rough=True)
            for piece in (lower, upper)
        )
        return _advantage(first, second, level, order)

    narrow = size(1 / width)
    bracket = _bracket(lambda where: _sure(lambda bits: at(where, bits), narrow), low, high)
    if bracket is None:
        return None
    left, right = bracket
    lost = max(min(left.lost, right.lost) - 4, 0)
    share = min(max(left.value / (left.value - right.value), 0.1), 0.9)
    root = Root(mp.fadd(left.level, (right.level - left.level) * share, exact=True))

    def locate(bits: int) -> Number:
        with mp.workprec(mp.prec + lost + size(abs(right.level))):
            root.find(lambda level: (*at(level, bits + lost)[:2], None), left.level, right.level, bits + narrow)
            return root.x

    return locate


def _advantage(first: Point, second: Point, level: Number, order: int) -> _Advantage:
    one, other = potential(first, level, order), potential(second, level, order)
    rate = growth(first.state, level, order) - growth(second.state, level, order)
    return _Advantage(one - other, rate, level, size(one / (one - other)) if one != other else MAX_BITS)


def _sure(advantage: Callable[[int], _Advantage], extra: int = 0) -> _Advantage:
    """With as many bits as it takes to be sure of the sign."""
    bits = FIRST_BITS + extra
    while bits < MAX_BITS:
        with mp.workprec(bits + 2 * SPARE_BITS):
            if (found := advantage(bits)).lost < bits - 14:
                return found
        bits = 3 * bits // 2
    raise AccuracyError("two fixed points have one potential, to all the digits tried")


def _extreme(first: End | None, second: End | None, sign: int) -> End | None:
    if first and second:
        return first if sign * first.above(second, COINCIDENT_BITS) > 0 else second
    return first or second


def _bracket(
    advantage: Callable[[End | Number], _Advantage], low: End | None, high: End | None
) -> tuple[_Advantage, _Advantage] | None:
    """The advantage on both sides of its zero. An open side is searched in doubling steps."""
    left, right = (advantage(end) if end else None for end in (low, high))
    if (left and left.value > 0) or (right and right.value < 0):
        return None
    last, steepest = left or right or advantage(mp.zero), 0
    for doubling in range(MAX_DOUBLINGS):
        left, right = (last, right) if last.value < 0 else (left, last)
        if left and right:
            return left, right
        steepest = max(steepest, last.growth)
        if last.value < 0 and last.growth < 1e-9 * min(steepest, -last.value):
            return None  # both errors have died out, and the potentials have stopped
        newton = 1.1 * abs(last.value / last.growth) + 0.01 if last.growth else mp.inf
        last = advantage(last.level - mp.sign(last.value) * min(2**doubling / 2, newton))
    raise AccuracyError("two branches exchange their places at an snr beyond reach")
