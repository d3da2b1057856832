"""Arb balls: scoped precision, comparisons that never guess, and the decimal form."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields, is_dataclass, replace
from fractions import Fraction
from typing import Any, TypeVar

from flint import arb, ctx, fmpq

from ..errors import AccuracyError

T = TypeVar("T")

GUARD_BITS = (20, 100, 400)
"""Bits beyond those asked for, in the order in which they are tried."""


class Undecided(AccuracyError):
    """A step of a proof failed at the present precision. The message says what is missing."""


@contextmanager
def precision(bits: int, terms: int = 2) -> Iterator[None]:
    """Work with `bits` bits and series of `terms` terms, and then give the caller's settings back."""
    before = ctx.prec, ctx.cap
    ctx.prec, ctx.cap = bits, terms
    try:
        yield
    finally:
        ctx.prec, ctx.cap = before


def rational(value: Fraction | int) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def fraction(point: arb) -> Fraction:
    """The midpoint, exactly."""
    mantissa, exponent = point.mid().man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def within(bound: arb) -> arb:
    """Every number no larger in size than `bound`."""
    return arb(0, bound.abs_upper())


def magnitude(value: arb) -> int:
    """About log₂ of the largest size in the ball, and at least 0. It only ever steers the work."""
    if not value.is_finite():
        raise Undecided("a ball has grown without bound")
    mantissa, exponent = value.abs_upper().man_exp()
    return max(0, int(mantissa.bit_length() + exponent))


def sign(value: arb) -> int:
    """1 or −1 if that is proved, and else 0."""
    return (value > 0) - (value < 0)


def less(left: Any, right: Any, missing: str) -> bool:
    """For overlapping balls both `<` and `>=` are false, so neither may be negated."""
    if left < right:
        return True
    if left >= right:
        return False
    raise Undecided(missing)


def to_digits(compute: Callable[[int], T], digits: int, lost: int = 0) -> T:
    """`compute(bits)` with more and more bits, until every ball in its result has `digits` digits.

    It is expected to lose about `lost` of the bits.
    """
    missing = None
    for guard in GUARD_BITS:
        bits = math.ceil(digits * math.log2(10)) + guard + lost
        try:
            with precision(bits + 64):
                return _rounded(compute(bits), digits)
        except Undecided as error:
            missing = error
    raise AccuracyError(f"not certified: {missing}")


def _rounded(result: Any, digits: int, name: str = "value") -> Any:
    """Widen each ball to half a unit in the last digit. The slack makes results with more digits lie inside."""
    if is_dataclass(result) and not isinstance(result, type):
        return replace(result, **{f.name: _rounded(getattr(result, f.name), digits, f.name) for f in fields(result)})
    if isinstance(result, list | tuple):
        return type(result)(_rounded(item, digits, name) for item in result)
    if not isinstance(result, arb):
        return result
    radius = abs(result.mid()) / 2 / 10**digits
    if not (result.is_finite() and 4 * result.rad() <= radius):
        raise Undecided(f"the {name.replace('_', ' ')} could not be enclosed to {digits} digits")
    return arb(result.mid(), radius.upper())


def decimal_ball(ball: arb) -> dict[str, str]:
    """`{"mid": ..., "rad": ...}` in decimals, rounded outward: mid ± rad holds all of `ball`."""
    if not ball.is_finite():
        raise AccuracyError("a ball without bounds has no decimal form")
    digits = ball.bits() if ball.is_exact() else max(0, ball.rel_accuracy_bits()) // 3
    with precision(4 * digits + 64):
        middle, radius, exponent = map(int, ball.mid_rad_10exp(digits + 5))
    spare = max(0, len(str(radius)) - 2)
    unit = 10**spare
    rounded = (2 * middle + unit) // (2 * unit)
    radius = -((radius + abs(middle - rounded * unit)) // -unit)
    return {"mid": _decimal(rounded, exponent + spare), "rad": _decimal(radius, exponent + spare)}


def _decimal(mantissa: int, exponent: int) -> str:
    """By hand, since an mmse such as exp(−1e30) is past the range of `Decimal`."""
    if not mantissa:
        return "0"
    minus, figures = "-" * (mantissa < 0), str(abs(mantissa))
    point = len(figures) + exponent
    if exponent > 0 or point < -3:
        return f"{minus}{figures[0]}.{figures[1:]}".rstrip(".") + f"e{point - 1}"
    if point <= 0:
        return f"{minus}0.{'0' * -point}{figures}"
    return f"{minus}{figures[:point]}.{figures[point:]}".rstrip(".")
