"""Fractions as people would type them."""

from decimal import Context
from fractions import Fraction


def typed(number: Fraction) -> str:
    """Text that reads back as `number`: a decimal where there is one, or else a ratio."""
    context = Context(prec=len(str(number.numerator)) + 4 * len(str(number.denominator)))
    decimal = context.divide(number.numerator, number.denominator).normalize(context)
    if Fraction(decimal) != number:
        return str(number)
    return format(decimal, "f" if -7 < decimal.adjusted() < 16 else "e")
