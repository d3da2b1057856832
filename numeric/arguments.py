"""The arguments that every solver takes: an snr, and the arithmetic in which to answer."""

from fractions import Fraction
from importlib import import_module
from numbers import Integral
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError
from .exact import MAX_EXPONENT, Real, exact

Array = NDArray[np.float64]
Snr = Real | ArrayLike

MAX_DIGITS = 1_000
CERTIFIED_DIGITS = 15
LARGEST = float(f"1e{MAX_EXPONENT}")


def precise_back_end(digits: int | None, certify: bool) -> tuple[ModuleType, int] | None:
    """The mpmath or Arb solvers and the digits to ask them for, or None for float64."""
    if digits is None and not certify:
        return None
    digits = CERTIFIED_DIGITS if digits is None else whole_number(digits, "digits", 1, MAX_DIGITS)
    return import_module(".certified" if certify else ".reference", __package__), digits


def whole_number(value: Any, name: str, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {str(value)[:40]}")
    return int(value)


def snr_exact(value: Any, name: str = "snr") -> Fraction:
    if np.ndim(value):
        raise InputError(f"digits and certify take one {name} at a time, not an array")
    number = exact(value, name)
    if number < 0:
        raise InputError(f"{name} must not be negative, and is {float(number):g}")
    return number


def broadcast(first: Array, snr: Array, name: str) -> tuple[Array, ...]:
    try:
        return np.broadcast_arrays(first, snr)
    except ValueError:
        raise InputError(f"{name} has the shape {first.shape} and the snr {snr.shape}, which do not match") from None


def snr_array(value: Any, name: str = "snr") -> Array:
    """One number or many as floats, none of them negative, NaN or infinite."""
    if isinstance(value, float) and 0 <= value <= LARGEST:
        return np.array(value)
    try:
        given = np.asarray(value)
    except ValueError:
        raise InputError(f"{name} must be a number or a rectangular array of numbers") from None
    if given.dtype.kind not in "fiu":
        return np.array([float(snr_exact(entry, name)) for entry in given.flat]).reshape(given.shape)
    numbers = given.astype(float, copy=False)
    if numbers.size and not 0 <= numbers.min() <= numbers.max() <= LARGEST:
        snr_exact(numbers[~((numbers >= 0) & (numbers <= LARGEST))].flat[0], name)
        raise InputError(f"{name} must be at most {LARGEST:g}")
    return numbers
