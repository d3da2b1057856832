"""The arithmetic of the references, and the rule by which their digits are believed.

Scalars live in a private mpmath context, whose exponents have no bound. Inner loops run on MPFR, through gmpy2.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields, is_dataclass, replace
from fractions import Fraction
from threading import RLock
from typing import Any, TypeVar

import gmpy2
import mpmath

from ..errors import AccuracyError

T = TypeVar("T")
Number = Any
"""An `mpf` of the private context."""

mp: Any = mpmath.MPContext()
mpfr: Any = gmpy2

SPARE_BITS = 64
"""Scalars carry this many bits more than the integrals that they come from."""
CHECK_BITS = 12
FIRST_BITS = 32
MAX_ROUNDS = 8

_lock = RLock()


@contextmanager
def private() -> Iterator[None]:
    """Sole use of the private context, whose precision threads would otherwise change under each other."""
    with _lock, mp.workprec(4 * SPARE_BITS):
        yield


def bits_for(digits: int) -> int:
    """Three more digits than asked for, so that the last one is rounded well."""
    return math.ceil((digits + 3) * math.log2(10))


def size(value: Any) -> int:
    """About log₂ of a positive fraction or number, and 0 below 1: the bits that it costs as a condition number."""
    return int(min(max(0, mp.mag(number(value))), 2**62))


def number(value: Any) -> Number:
    if isinstance(value, Fraction):
        return mp.mpf(value.numerator) / value.denominator
    if isinstance(value, mpfr.mpfr):
        return mp.mpf(tuple(map(int, value.as_mantissa_exp())))
    return mp.convert(value)


def fraction(value: Number) -> Fraction:
    sign, mantissa, exponent, _ = value._mpf_
    return (-1) ** sign * int(mantissa) * Fraction(2) ** int(exponent)


def settled(compute: Callable[[int], T], digits: int, lost: int = 0) -> T:
    """`compute(bits)` at rising precision, until two rounds agree on every number to more than `digits` digits.

    Each round has its own quadrature and its own Newton steps, so what either loses to conditioning shows in the
    comparison. The first rounds are cheap and only bring the iterations close. Bits known to be `lost` are added.
    """
    wanted = bits_for(max(digits, 6))  # so that the last round is past what float64 serves

    def run(bits: int) -> T:
        with mp.workprec(bits + lost + SPARE_BITS):
            return compute(bits + lost)

    bits = FIRST_BITS
    while 1.5 * bits < wanted:
        run(bits)
        bits *= 3
    bits = wanted + 4
    rough, step = run(bits), CHECK_BITS
    for _ in range(MAX_ROUNDS):
        bits += step
        fine = run(bits)
        missing = wanted - _agreement(rough, fine)
        if missing <= 0:
            return exported(fine, digits)
        rough, step = fine, bits if missing >= wanted else CHECK_BITS + missing * (step == CHECK_BITS)
    raise AccuracyError(f"the result did not settle to {digits} digits, even at {bits} bits")


def exported(result: Any, digits: int) -> Any:
    """`result` with every number as an ordinary `mpmath.mpf`, whatever the caller's precision."""
    if isinstance(result, mp.mpf):
        with mp.workprec(bits_for(digits) + CHECK_BITS):
            return mpmath.mp.make_mpf((+result)._mpf_)
    if isinstance(result, list | tuple):
        return type(result)(exported(entry, digits) for entry in result)
    if is_dataclass(result) and not isinstance(result, type):
        return replace(result, **{f.name: exported(getattr(result, f.name), digits) for f in fields(result)})
    return result


def _agreement(rough: Any, fine: Any) -> int:
    """The leading bits that all numbers of two results share."""
    first, second = list(_leaves(rough)), list(_leaves(fine))
    if len(first) != len(second):
        return 0
    shared = [
        max(0, -mp.mag((a - b) / b)) if isinstance(b, mp.mpf) and b and mp.isfinite(a - b) else 0
        for a, b in zip(first, second, strict=True)
        if a != b
    ]
    return min(shared, default=2**31)


def _leaves(result: Any) -> Iterator[Any]:
    if is_dataclass(result):
        result = [getattr(result, field.name) for field in fields(result)]
    if isinstance(result, list | tuple):
        for entry in result:
            yield from _leaves(entry)
    else:
        yield result
