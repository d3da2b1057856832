"""Floats beside exact constants that may be past their range, such as ρ^k/k!."""

import math
from fractions import Fraction

import numpy as np

from ..arguments import Array
from ..errors import AccuracyError


def log_of(number: Fraction) -> float:
    mantissa, exponent = _parts(number)
    return math.log(mantissa) + exponent * math.log(2)


def times(values: Array, factor: Fraction) -> Array:
    """The product, which is infinite only if it must be."""
    mantissa, exponent = _parts(factor)
    with np.errstate(over="ignore"):
        return np.ldexp(values * mantissa, exponent)


def snr_at(level: float, unit: Fraction) -> float:
    """unit·exp(level), for a threshold."""
    whole = round(level / math.log(2)) if abs(level) > 600 else 0
    snr = times(np.exp(level - whole * math.log(2)), unit * Fraction(2) ** whole)
    return float(finite(np.where(snr > 1e-307, snr, np.nan), "a threshold"))


def finite(values: Array, name: str) -> Array:
    if not np.isfinite(values).all():
        raise AccuracyError(f"{name} is past the range of float64: try --digits")
    return values


def _parts(number: Fraction) -> tuple[float, int]:
    top, bottom = number.as_integer_ratio()
    exponent = top.bit_length() - bottom.bit_length()
    return (top / (bottom << exponent) if exponent > 0 else (top << -exponent) / bottom), exponent
