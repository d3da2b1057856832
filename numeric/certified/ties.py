"""Where two stable branches exchange the least potential."""

from functools import partial
from typing import Any

from flint import arb

from ..results import FixedPoint
from .balls import Undecided, less
from .curve import Curve
from .pieces import End, Piece, label_at
from .roots import PROBE, root, signed
from .scalar import values


class _Trail:
    """The labels of a piece at ever closer snrs. Each is guessed from the line through the last two."""

    def __init__(self, curve: Curve, piece: Piece) -> None:
        self._curve, self._piece = curve, piece
        self._known: list[tuple[arb, arb]] = []

    def label(self, snr: arb, bits: int) -> arb:
        guess, doubt = self._known[-1][1] if self._known else None, PROBE
        if len(self._known) > 1:
            (a, u_a), (b, u_b) = self._known[-2:]
            guess = u_b + (u_a - u_b) * (snr - b) / (a - b)
            doubt = (abs((snr / a - 1) * (snr / b - 1)) + guess.rad() / u_b).mid()
        u = label_at(self._curve, self._piece, snr, bits, guess, doubt)
        self._known = [*(entry for entry in self._known if not entry[0].overlaps(snr)), (snr, u)]
        return u


def tie(curve: Curve, worse: Piece, better: Piece, bits: int) -> arb | None:
    """The snr at which two stable branches have one potential. Their gap rises with the snr, so its ends decide."""
    if worse.stop.label.is_zero() and better.start.label.is_zero():
        return arb(curve.onset)
    missing = "the order of two folds"
    first = better.start if less(worse.start.snr, better.start.snr, missing) else worse.start
    last = worse.stop
    if last.snr is None or (better.stop.snr is not None and less(better.stop.snr, last.snr, missing)):
        last = better.stop
    if last.snr is not None and not less(first.snr, last.snr, missing):
        return None
    trails = _Trail(curve, worse), _Trail(curve, better)

    def point(piece: Piece, snr: Any, bits: int, end: End | None) -> FixedPoint[arb]:
        if piece.stop.label.is_zero():
            u = arb(0)
        elif end is not None and (end is piece.start or end is piece.stop):
            u = end.label
        else:
            u = trails[piece is better].label(arb(snr), bits)
        return curve.point(u, values(curve.law, u, bits, tiny_mmse=False), snr, True)

    def gap(snr: Any, bits: int, end: End | None = None) -> arb:
        low, high = point(worse, snr, bits, end), point(better, snr, bits, end)
        if end is first and not (low.overlap < high.overlap or low.error > high.error):
            raise Undecided("the order of two branches by their overlaps")  # they never cross, so one snr tells
        return low.potential - high.potential

    def is_negative_at(end: End) -> bool:
        return less(signed(partial(gap, end=end), end.snr, bits), 0, "the sign of the gap between two potentials")

    if not is_negative_at(first) or (last.snr is not None and is_negative_at(last)):
        return None
    if _has_pole(curve, worse) and _has_pole(curve, better):
        limit = _potential_at_pole(curve, worse, bits) - _potential_at_pole(curve, better, bits)
        if less(limit, 0, "the sign of the gap between two potentials at an infinite snr"):
            return None
    low, high = arb(first.snr).upper(), arb.pos_inf() if last.snr is None else arb(last.snr).lower()
    snr = root(gap, low, high, True, bits, guess=1.1 * low)  # a tie tends to lie near the fold
    if not low < snr < high:  # or else the sign at an end of the ball would be taken on trust
        raise Undecided("that a threshold lies apart from a fold")
    return snr


def _has_pole(curve: Curve, piece: Piece) -> bool:
    """Whether it reaches an infinite snr at a finite label, where u·mmse = α."""
    if piece.stop.snr is not None or piece.stop.label.is_zero():
        return False
    return piece.stop.label.is_finite() or curve.law.continuous_weight * curve.load > 1


def _potential_at_pole(curve: Curve, piece: Piece, bits: int) -> arb:
    """Less the terms that all such branches share, which grow as log(snr)/2."""
    scalar = values(curve.law, label_at(curve, piece, arb.pos_inf(), bits), bits)
    return scalar.mutual_information * curve.load + scalar.mmse.log() / 2
