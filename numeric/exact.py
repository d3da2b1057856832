"""Exact reading of the numbers that people type."""

from decimal import Decimal, InvalidOperation
from fractions import Fraction
from numbers import Rational

from .errors import InputError

Real = int | float | str | Fraction | Decimal

MAX_LENGTH = 2_000
MAX_EXPONENT = 300


def exact(value: Real, name: str) -> Fraction:
    """`value` as a fraction: "0.02", "1/50" and the float 0.02 are all 1/50.

    A float stands for the decimal that it prints as; pass `Fraction(x)` for its binary value.
    """
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    text = str(value).strip().replace("−", "-")
    if len(text) > MAX_LENGTH:
        raise InputError(f"{name} is longer than {MAX_LENGTH} characters")
    top, slash, bottom = text.partition("/")
    try:
        parts = Decimal(top), Decimal(bottom if slash else 1)
    except InvalidOperation:
        raise InputError(f"{name} must be a number, not {text[:40]!r}") from None
    if not all(part.is_finite() for part in parts) or not parts[1]:
        raise InputError(f"{name} must be finite, not {text[:40]}")
    if any(part and (part.adjusted() < -MAX_EXPONENT or part.copy_abs() > 10**MAX_EXPONENT) for part in parts):
        raise InputError(f"{name} must lie between 1e-{MAX_EXPONENT} and 1e{MAX_EXPONENT} in size, not {text[:40]}")
    return Fraction(parts[0]) / Fraction(parts[1])
