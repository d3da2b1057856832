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
from .potential import potential, tensor_mmse
from .precision import FIRST_BITS, Number, bits_for, mp, settled, size
from .ties import is_lower, tie_of
from .track import Point, State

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
        if is_lower(present[index][0], present[best][0], level, model.order):
            best = index

    def compute(bits: int) -> Solution[Any]:
        points = [(locate(bits), stable) for locate, stable, _ in present]
        if any(stable and point.state.latent_gain > 1 + 2**-20 for point, stable in points):
            raise AccuracyError("a branch of the latent problem begins beyond the reach of the references")
        fixed = [_fixed_point(point.state, potential(point, level, model.order), stable) for point, stable in points]
        return _solution(model, landscape, fixed, fixed[best], fixed[candidates[0]])

    # An error of exp(−x) needs the digits of x on top of its own.
    points = [locate(FIRST_BITS) for locate, _, _ in present]
    lost = max(
        (size(abs(mp.log(point.state.error))) for point in points if point.place and model.prior.variance), default=0
    )
    if lost > MAX_LOST_BITS:
        raise AccuracyError("the error of the best estimate is too small for its digits to be found")
    return settled(compute, digits, max(lost - 6, 0))


def thresholds(model: Model, landscape: Landscape, digits: int) -> Thresholds[Any]:
    stable = [piece for piece in landscape.pieces if piece.stable]
    tie = cache(lambda i, j: tie_of(stable[i], stable[j], model.order))

    def compute(bits: int) -> Thresholds[Any]:
        def snr(end: End | None) -> Number | None:
            return end and mp.exp(end.at(bits).level)

        def tied(i: int, j: int) -> Number | None:
            level = tie(i, j)
            return level and mp.exp(level(bits))

        branches = [
            Branch(snr(piece.low) if piece.low and piece.low.fold else None, snr(piece.high)) for piece in stable
        ]
        return thresholds_of(branches, tied, [landscape.origin(bits).rho ** -2] if model.order == 2 else [])

    return settled(compute, digits)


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


def _fixed_point(state: State, value: Number, stable: bool) -> FixedPoint[Any]:
    return FixedPoint(state.overlap, state.error, value, stable, state.latent_overlap, state.latent_snr)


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
        mmse=tensor_mmse(best.overlap, best.error, model.order),
        vector_mmse=best.error,
        up_to_sign=landscape.symmetric and model.order % 2 == 0,
        amp_overlap=amp.overlap,
        amp_mmse=tensor_mmse(amp.overlap, amp.error, model.order),
        phase="impossible" if impossible else "easy" if amp is best else "hard",
        fixed_points=tuple(points),
    )
