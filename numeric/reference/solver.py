"""Solutions and thresholds, from the pieces of a landscape."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

from ..errors import AccuracyError
from ..model import Model
from ..phases import Branch, thresholds_of
from ..results import FixedPoint, Solution, Thresholds
from .landscape import Landscape
from .pieces import End, Piece
from .precision import FIRST_BITS, SPARE_BITS, Number, bits_for, mp, settled, size
from .roots import Root
from .track import Point, State

COINCIDENT_BITS = 400
"""Two ends whose levels share this many bits are at one snr."""
MAX_DOUBLINGS = 60
MAX_LOST_BITS = 400


def solve(model: Model, landscape: Landscape, snr: Fraction, digits: int) -> Solution[Any]:
    if not snr:
        return settled(lambda bits: _at_zero(model, landscape, bits), digits)
    # A fraction that follows an end for far more bits than it has itself is that end.
    most_bits = 2 * (snr.numerator * snr.denominator).bit_length() + max(bits_for(digits), 100)
    with mp.workprec(16 * most_bits):
        level = mp.log(snr.numerator) - mp.log(snr.denominator)
    present = _present(landscape.pieces, level, most_bits)
    candidates = [index for index, (_, _, attracts) in enumerate(present) if attracts]
    best = candidates[0]
    for index in candidates[1:]:
        if _is_lower(present[index][0], present[best][0], level, model.order, most_bits):
            best = index

    def compute(bits: int) -> Solution[Any]:
        points = [(locate(bits), stable) for locate, stable, _ in present]
        if any(stable and point.state.latent_gain > 1 + 2**-20 for point, stable in points):
            raise AccuracyError("a branch of the latent problem begins beyond the reach of the references")
        fixed = [_fixed_point(point.state, _potential(point, level, model.order), stable) for point, stable in points]
        return _solution(model, landscape, fixed, fixed[best], fixed[candidates[0]])

    # An error of exp(−x) needs the digits of x on top of its own.
    points = [locate(FIRST_BITS) for locate, _, _ in present]
    lost = max((size(abs(mp.log(point.state.error))) for point in points if point.place), default=0)
    if lost > MAX_LOST_BITS:
        raise AccuracyError("the error of the best estimate is too small for its digits to be found")
    return settled(compute, digits, max(lost - 6, 0))


def _is_lower(
    first: Callable[[int], Point], second: Callable[[int], Point], level: Number, order: int, most_bits: int
) -> bool:
    """Whether the first fixed point has the lower potential, with as many bits as it takes to tell."""
    bits = FIRST_BITS
    while bits < 8 * most_bits:
        with mp.workprec(bits + SPARE_BITS):
            one, other = (_potential(locate(bits), level, order) for locate in (first, second))
            if abs(one - other) > mp.ldexp(other, 12 - bits):
                return one < other
        bits = 3 * bits // 2
    raise AccuracyError("two fixed points have one potential, to all the digits tried")


def thresholds(model: Model, landscape: Landscape, digits: int) -> Thresholds[Any]:
    stable = [piece for piece in landscape.pieces if piece.stable]
    tie = cache(lambda i, j: _tie(stable[i], stable[j], model.order))

    def compute(bits: int) -> Thresholds[Any]:
        def snr(end: End | None) -> Number | None:
            return end and mp.exp(end.at(bits).level)

        def tied(i: int, j: int) -> Number | None:
            level = tie(i, j)
            return level and mp.exp(level(bits))

        branches = [
            Branch(snr(piece.low) if piece.low and piece.low.fold else None, snr(piece.high)) for piece in stable
        ]
        return thresholds_of(branches, tied, _spectral(model, landscape, bits))

    return settled(compute, digits)


def _spectral(model: Model, landscape: Landscape, bits: int) -> list[Number]:
    origin = landscape.origin(bits)
    return [1 / (origin.overlap + origin.error) ** 2] if model.order == 2 else []


def _present(pieces: list[Piece], level: Number, most_bits: int) -> list[tuple[Callable[[int], Point], bool, bool]]:
    """For each fixed point: how to locate it, whether it is stable, and whether it attracts from below."""
    present, met = [], set()
    for piece in pieces:
        low = piece.low.above(level, most_bits) if piece.low else -1
        high = piece.high.above(level, most_bits) if piece.high else 1
        if low < 0 < high:
            present.append((lambda bits, piece=piece: piece.at(level, bits), piece.stable, piece.stable))
        elif (end := piece.low if not low else piece.high if not high else None) and end not in met:
            met.add(end)
            from_below = any(other.stable and other.high is end for other in pieces)
            from_above = any(other.stable and other.low is end for other in pieces)
            attracts = from_below if end.fold else from_above
            present.append((lambda bits, end=end: end.at(bits * (1 + end.fold)), from_below and from_above, attracts))
    return present


def _tie(lower: Piece, upper: Piece, order: int) -> Callable[[int], Number] | None:
    """The level at which `upper` takes over from `lower`, as a function of the bits wanted."""
    if (joint := lower.high) and joint is upper.low:
        return lambda bits: joint.at(bits).level
    low = _extreme(lower.low, upper.low, 1)
    high = _extreme(lower.high, upper.high, -1)
    width = high.above(low, COINCIDENT_BITS) if low and high else mp.one
    if width <= 0:
        return None
    lost = 2 * size(1 / width)  # the potentials differ by about width^(4/3), or by width² at an onset

    def advantage(level: Number, bits: int, end: End | None = None) -> tuple[Number, Number, Number]:
        first, second = (
            end.at(bits + lost) if end and end in (piece.low, piece.high) else piece.at(level, bits + lost, rough=True)
            for piece in (lower, upper)
        )
        growth = _growth(first.state, level, order) - _growth(second.state, level, order)
        return _potential(first, level, order) - _potential(second, level, order), growth, level

    with mp.workprec(mp.prec + lost):
        bracket = _bracket(lambda level, end: advantage(level, FIRST_BITS, end), low, high, FIRST_BITS + lost)
        if bracket is None:
            return None
        (below, _, left), (above, _, right) = bracket
        root = Root(left + (right - left) * below / (below - above))

    def locate(bits: int) -> Number:
        with mp.workprec(mp.prec + lost):
            root.find(lambda level: advantage(level, bits), left, right, bits + lost // 2)
            return root.x

    return locate


def _extreme(first: End | None, second: End | None, sign: int) -> End | None:
    if first and second:
        return first if sign * first.above(second, COINCIDENT_BITS) > 0 else second
    return first or second


def _bracket(
    advantage: Callable[[Number, End | None], tuple[Number, Number, Number]],
    low: End | None,
    high: End | None,
    bits: int,
) -> list[tuple[Number, Number, Number]] | None:
    """Values of `advantage`, which rises, on both sides of its zero. An open side is searched in doubling steps."""
    ends = [end and advantage(end.at(bits).level, end) for end in (low, high)]
    if (ends[0] and ends[0][0] >= 0) or (ends[1] and ends[1][0] <= 0):
        return None
    last = ends[0] or ends[1] or advantage(mp.zero, None)
    steepest = 0
    for doubling in range(MAX_DOUBLINGS):
        value, growth, level = last
        ends[int(value > 0)] = last
        if ends[0] and ends[1]:
            return [ends[0], ends[1]]
        steepest = max(steepest, growth)
        if value < 0 and growth < 1e-9 * min(steepest, -value):
            return None  # both errors have died out, and the potentials have stopped
        newton = 1.1 * abs(value / growth) + 0.01 if growth else mp.inf
        last = advantage(level - mp.sign(value) * min(2**doubling / 2, newton), None)
    raise AccuracyError("two branches exchange their places at an snr beyond reach")


def _growth(state: State, level: Number, order: int) -> Number:
    """The derivative of a branch's potential in the level: snr·mmse/(2·k!)."""
    return mp.exp(level) * _tensor_mmse(state.overlap, state.error, order) / (2 * mp.factorial(order))


def _tensor_mmse(overlap: Number, error: Number, order: int) -> Number:
    """ρ^k − q^k, as a sum of positive terms."""
    rho = overlap + error
    return error * rho ** (order - 1) * mp.polyval([1] * order, overlap / rho)


def _potential(point: Point, level: Number, order: int) -> Number:
    """The potential of the point's branch at `level`, which is the point's own to first order."""
    state = point.state
    rho = state.overlap + state.error
    polynomial = state.error**2 * rho ** (order - 2) * mp.polyval(range(order - 1, 0, -1), state.overlap / rho)
    own = state.information + mp.exp(point.level) * polynomial / (2 * mp.factorial(order))
    return own + (level - point.level) * _growth(state, point.level, order)


def _fixed_point(state: State, potential: Number, stable: bool) -> FixedPoint[Any]:
    return FixedPoint(state.overlap, state.error, potential, stable, state.latent_overlap, state.latent_snr)


def _at_zero(model: Model, landscape: Landscape, bits: int) -> Solution[Any]:
    point = _fixed_point(landscape.origin(bits), mp.zero, True)
    return _solution(model, landscape, [point], point, point, blind=True)


def _solution(
    model: Model,
    landscape: Landscape,
    points: list[FixedPoint[Any]],
    best: FixedPoint[Any],
    amp: FixedPoint[Any],
    blind: bool = False,
) -> Solution[Any]:
    impossible = best.error and (blind or not best.overlap)
    return Solution(
        mutual_information=best.potential,
        overlap=best.overlap,
        mmse=_tensor_mmse(best.overlap, best.error, model.order),
        vector_mmse=best.error,
        up_to_sign=landscape.symmetric and model.order % 2 == 0,
        amp_overlap=amp.overlap,
        amp_mmse=_tensor_mmse(amp.overlap, amp.error, model.order),
        phase="impossible" if impossible else "easy" if amp is best else "hard",
        fixed_points=tuple(points),
    )
