"""Solutions and thresholds, from the pieces of the curve."""

from fractions import Fraction
from itertools import pairwise
from typing import Any

from flint import arb

from ..errors import InputError
from ..model import Model
from ..phases import Branch, thresholds_of
from ..results import FixedPoint, Solution, Thresholds
from .balls import Undecided, less, rational, to_digits
from .curve import Curve
from .pieces import End, Piece, pieces_of, point_at
from .scalar import values
from .ties import tie

MAX_DIGITS = 100
LOST_BITS = 20
"""A root within a root widens the balls by about so much. A second attempt would cost far more."""


def check_digits(digits: int) -> None:
    if digits > MAX_DIGITS:
        raise InputError(f"a model is certified to at most {MAX_DIGITS} digits, not {digits}")


def solve(model: Model, snr: Fraction, digits: int) -> Solution[arb]:
    """Every fixed point, each alone in its ball, and the least of their potentials."""
    check_digits(digits)
    curve = Curve.of(model)
    up_to_sign = model.prior.symmetric and model.order % 2 == 0

    def compute(bits: int) -> Solution[arb]:
        points = _fixed_points(curve, rational(snr), bits)
        reached = best = next(point for point in points if point.stable)
        for point in points:
            missing = "which minimum is the least, since the snr cannot be told from a threshold"
            if point.stable and point is not reached and less(point.potential, best.potential, missing):
                best = point
        uninformed = best is points[0] and (curve.centred or not snr) and curve.law.variance != 0
        return Solution(
            mutual_information=best.potential,
            overlap=best.overlap,
            mmse=curve.tensor_error(best),
            vector_mmse=best.error,
            up_to_sign=up_to_sign,
            amp_overlap=reached.overlap,
            amp_mmse=curve.tensor_error(reached),
            phase="impossible" if uninformed else "easy" if best is reached else "hard",
            fixed_points=tuple(sorted(points, key=lambda point: (point.overlap / point.error).mid())),
        )

    return to_digits(compute, digits, LOST_BITS)


def _fixed_points(curve: Curve, snr: Any, bits: int) -> list[FixedPoint[arb]]:
    """By rising label."""

    def origin(stable: bool) -> FixedPoint[arb]:
        return curve.point(arb(0), values(curve.law, arb(0), bits), snr, stable)

    if not snr:
        return [origin(True)]
    pieces = pieces_of(curve, bits, snr)
    points = [point_at(curve, piece, snr, bits) for piece in pieces if piece.holds(snr)]
    if not curve.centred:
        return points
    if curve.onset is None:
        return [origin(True), *points]
    return [origin(pieces[0].rising if snr == curve.onset else snr < curve.onset), *points]


def thresholds(model: Model, digits: int) -> Thresholds[arb]:
    """Every threshold, with the proof that the lists are complete."""
    check_digits(digits)
    curve = Curve.of(model)

    def compute(bits: int) -> Thresholds[arb]:
        stable = [piece for piece in pieces_of(curve, bits) if piece.stable]
        if curve.centred:
            stable.insert(0, Piece(End(arb(0), 0), End(arb(0), curve.onset), rising=True, stable=True))
        branches = [
            Branch(None if start.label.is_zero() else start.snr, None if stop.snr is None else arb(stop.snr))
            for start, stop, _, _ in stable
        ]
        return thresholds_of(
            branches,
            lambda i, j: tie(curve, stable[i], stable[j], bits),
            [arb(1 / curve.law.second_moment**2)] if curve.order == 2 else [],
            lambda left, right: less(left, right, "the order of two thresholds"),
        )

    return to_digits(compute, digits, LOST_BITS)


def most_fixed_points(model: Model) -> int:
    """The largest number of fixed points at any one snr. It changes only at the ends of the pieces."""
    curve = Curve.of(model)

    def compute(bits: int) -> int:
        pieces = pieces_of(curve, bits)
        ends = {
            id(end): arb(end.snr) for piece in pieces for end in (piece.start, piece.stop) if end.snr not in (None, 0)
        }
        marks = sorted(ends.values(), key=arb.mid)
        marks = [arb(0), *marks, 2 * marks[-1] if marks else arb(1)]
        if not all(low < high for low, high in pairwise(marks)):
            raise Undecided("the order of two folds")
        between = ((low + high) / 2 for low, high in pairwise(marks))
        return curve.centred + max(sum(piece.holds(snr) for piece in pieces) for snr in between)

    return to_digits(compute, 3)
