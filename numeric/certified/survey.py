"""Finds every fold of the curve, and proves that there is no other.

The labels from 0 on are covered by intervals. On each, `Curve.rise` is proved to keep its sign or to be monotone. A
run of monotone intervals between two of opposite signs holds exactly one fold, and any other run holds none.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from flint import arb, arb_poly, arb_series, fmpq, fmpq_poly

from ..errors import AccuracyError
from .balls import magnitude, precision, sign
from .curve import Curve
from .far_end import has_end, is_settled
from .origin import TERMS, expansion, overlap_polynomial
from .quadrature import Disc, TooWide
from .scalar import slopes

FIRST_BITS = 12
MAX_BITS = 1_300
MAX_CELLS = 5_000
WIDEST_REACH = 0.5
NARROWEST_REACH = 1e-4
WIDTH_PER_REACH = 0.3

Rise = Callable[[arb], tuple[arb, arb]]
"""Encloses `Curve.rise` and its derivative on a ball of labels."""


class Interval(NamedTuple):
    low: arb
    high: arb
    sign: int
    """Of the rise; 0 where it is only known to be monotone."""


def rise_with_slope(curve: Curve, u: arb, q: arb, slope: arb, bend: arb) -> tuple[arb, arb]:
    rise = curve.rise(arb_series([u, 1]), arb_series([q, slope]), arb_series([slope, bend]))
    return rise[0], rise[1]


def rise_at_origin(curve: Curve) -> list[fmpq]:
    """The Taylor coefficients that the remainder of the overlap's expansion leaves exact."""
    q, _ = expansion(curve.law)
    rise = curve.rise(fmpq_poly([0, 1]), q, q.derivative(), fmpq)
    return [rise[n] for n in range(TERMS)]


class Survey:
    """Goes only as far as it is asked to, and can be taken further later."""

    def __init__(self, curve: Curve) -> None:
        self.curve = curve
        self.folds: list[Interval] = []
        """Each holds one fold, and has the sign of the rise beyond it."""
        self._reach = WIDEST_REACH
        self._settled = False
        with precision(128):
            intervals = list(self._from_origin())
        self.first_sign = intervals[0].sign
        self._signed = intervals[0]
        self._position = intervals[0].high
        self._record(intervals)

    def extend(self, label: arb | None = None) -> None:
        """Until every fold below `label`, or every fold at all, is known."""
        if label is None and not has_end(self.curve):
            raise AccuracyError(
                "not certified: that the curve has no fold far out, where alpha is the weight of the prior's Gaussians"
            )
        for _ in range(MAX_CELLS):
            if self._signed.high == self._position and (
                self._settled or (label is not None and self._position > label)
            ):
                return
            with precision(128):
                bits = FIRST_BITS + magnitude(self._position * self.curve.law.variance)
                high, rise, overlap = self._cell(self._position, arb.pos_inf(), bits)
                self._record(list(self._intervals(rise, self._position, high, bits)))
                self._settled = is_settled(self.curve, high, overlap)
        raise AccuracyError(f"not certified: that there is no fold beyond the scalar snr {float(self._position):.3g}")

    def _record(self, intervals: list[Interval]) -> None:
        for interval in intervals:
            if interval.sign == -self._signed.sign:
                self.folds.append(Interval(self._signed.high, interval.low, interval.sign))
            if interval.sign:
                self._signed = interval
        self._position = intervals[-1].high

    def _from_origin(self) -> Iterator[Interval]:
        """The rise vanishes at 0 for a centred prior, so its exact leading power is divided out."""
        exact = rise_at_origin(self.curve)
        lead = next((n for n, coefficient in enumerate(exact) if coefficient), None)
        if lead is None:
            raise AccuracyError("not certified: the direction in which the curve leaves q = 0")
        q = overlap_polynomial(self.curve.law)
        coefficients = [*map(arb, exact), *self.curve.rise(arb_poly([0, 1]), q, q.derivative()).coeffs()[TERMS:]]
        rise, slope = arb_poly(coefficients), arb_poly(coefficients).derivative()
        doubt, size = arb_poly([c.rad() for c in coefficients]), arb_poly([abs(c.mid()) for c in coefficients])

        high = arb(4 * self.curve.order / self.curve.law.second_moment).mid()
        while not 1000 * doubt(high) < size(high):
            high /= 2
        low, reduced = high, arb_poly(coefficients[lead:])
        while not sign(reduced(low.union(0))):
            low /= 16
        yield Interval(arb(0), low, sign(coefficients[lead]))
        if low < high:
            yield from self._intervals(lambda u: (rise(u), slope(u)), low, high, FIRST_BITS)

    def _cell(self, low: arb, limit: arb, bits: int) -> tuple[arb, Rise, arb]:
        """A Taylor model from `low` to as far as one reaches: that end, the rise, and the overlap at that end."""
        reach = min(WIDEST_REACH, 1.1 * self._reach)
        while True:
            width = WIDTH_PER_REACH * reach
            high = min(limit, (low * ((1 + width) / (1 - width))).mid())
            centre = ((low + high) / 2).mid()
            disc = Disc((abs(low.union(high) / centre - 1)).upper(), arb(reach))
            try:
                polynomials = slopes(self.curve.law, centre, bits, disc)
                break
            except TooWide:
                reach *= 0.7
                if reach < NARROWEST_REACH:
                    raise
        self._reach = reach

        def rise(u: arb) -> tuple[arb, arb]:
            z = u / centre - 1
            return rise_with_slope(self.curve, u, *(polynomial(z) for polynomial in polynomials))

        return high, rise, polynomials[0](high / centre - 1)

    def _intervals(self, rise: Rise, start: arb, stop: arb, bits: int) -> Iterator[Interval]:
        pending = [(start, stop)]
        while pending:
            low, high = pending.pop()
            middle, ball = (low * high).sqrt().mid(), low.union(high)
            value, slope = rise(middle)[0], rise(ball)[1]
            change = slope * (ball - middle)
            if sign(value + change) or sign(slope):
                yield Interval(low, high, sign(value + change))
            elif abs(change).upper() > value.rad():
                pending += [(middle, high), (low, middle)]
            else:
                yield from self._sharper(low, high, 2 * bits)

    def _sharper(self, low: arb, stop: arb, bits: int) -> list[Interval]:
        """Where halving no longer helps, a model with more bits."""
        if bits > MAX_BITS:
            raise AccuracyError(
                f"not certified: whether the curve folds at the scalar snr {float(low):.6g}, as at a critical point"
            )
        intervals = []
        with precision(bits + 128):
            while low < stop:
                high, rise, _ = self._cell(low, stop, bits)
                intervals += self._intervals(rise, low, high, bits)
                low = high
        return intervals
