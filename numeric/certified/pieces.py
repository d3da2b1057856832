"""The curve between its folds. On each piece the snr is monotone, so it holds at most one fixed point per snr."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from flint import arb

from ..results import FixedPoint
from .balls import less, precision
from .curve import Curve
from .roots import PROBE, root, signed
from .scalar import exponent_bits, slopes, values
from .survey import Survey


class End(NamedTuple):
    label: arb
    """0 at the start of the curve, and ∞ at its end."""
    snr: Any
    """A ball, an exact rational, or None where the piece goes on to every snr."""


class Piece(NamedTuple):
    start: End
    stop: End
    rising: bool
    stable: bool

    def holds(self, snr: Any) -> bool:
        """Whether it has a fixed point at `snr`, its ends aside."""
        first, last = (self.start, self.stop) if self.rising else (self.stop, self.start)
        missing = "the number of fixed points, since the snr cannot be told from that of a fold"
        return less(first.snr, snr, missing) and (last.snr is None or less(snr, last.snr, missing))


@lru_cache(maxsize=32)
def survey_of(curve: Curve) -> Survey:
    return Survey(curve)


def pieces_of(curve: Curve, bits: int, snr: Any = None) -> list[Piece]:
    """All of them, or those that can hold a fixed point at `snr`: the last one is then only good for that snr."""
    survey = survey_of(curve)
    survey.extend(None if snr is None else 2 * curve.farthest(snr))
    start = End(arb(0), curve.onset if curve.centred else 0)
    folds = [_fold(curve, low, high, after, bits) for low, high, after in survey.folds]
    return list(_pieces(curve, [start, *folds, End(arb.pos_inf(), None)], survey.first_sign > 0, bits))


def _pieces(curve: Curve, ends: list[End], rising: bool, bits: int) -> Iterator[Piece]:
    for start, stop in pairwise(ends):
        if (start if rising else stop).snr is not None:
            yield Piece(start, stop, rising, rising and _latent_is_stable(curve, start.label, bits))
        rising = not rising


def _latent_is_stable(curve: Curve, u: arb, bits: int) -> bool:
    """u²q′ < α. Where that is an equality the snr falls, so it is the same all along a rising piece."""
    if not curve.alpha or u.is_zero():
        return True
    excess = signed(lambda u, bits: u * u * slopes(curve.law, u, bits)[1] - curve.alpha, u, bits)
    return less(excess, 0, "the stability of a branch")


@lru_cache(maxsize=256)
def _fold(curve: Curve, low: arb, high: arb, after: int, bits: int) -> End:
    u = root(lambda u, bits: curve.rise(u, *slopes(curve.law, u, bits)[:2]), low, high, after > 0, bits)
    noise = curve.noise(u, values(curve.law, u, bits, tiny_mmse=False))
    return End(u, 1 / noise if less(0, noise, "whether a fold lies at a finite snr") else None)


def label_at(curve: Curve, piece: Piece, snr: Any, bits: int, guess: arb | None = None, doubt: arb = PROBE) -> arb:
    """That of the fixed point at an snr which the piece is known to hold."""

    def excess(u: arb, bits: int) -> arb:
        return u * (1 / arb(snr) - curve.noise(u, values(curve.law, u, bits, tiny_mmse=False)))

    guess = curve.farthest(snr) if guess is None else guess
    return root(excess, piece.start.label.upper(), piece.stop.label.lower(), piece.rising, bits, guess, doubt)


def point_at(curve: Curve, piece: Piece, snr: Any, bits: int) -> FixedPoint[arb]:
    """With its error to relative accuracy: for atoms that falls as exp(−u), which takes more bits of u."""
    u = label_at(curve, piece, snr, bits)
    more = exponent_bits(curve.law, u) if curve.law.continuous_weight == 0 else 0
    with precision(bits + more + 64):
        if more > 8:
            u = label_at(curve, piece, snr, bits + more, u)
        return curve.point(u, values(curve.law, u, bits), snr, piece.stable)
