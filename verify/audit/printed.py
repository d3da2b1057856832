"""How precise printed numbers are."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...numeric.arguments import Array


class _Digits(NamedTuple):
    last_place: Array
    """The power of ten of the last digit."""
    significant: Array
    scientific: Array
    """Whether the cell has an exponent."""
    mantissa: Array
    """The digits without the zeros at either end, as a number; at most the first four."""


def _digits(cells: Sequence[str]) -> _Digits:
    rows: list[int] = []
    for cell in cells:
        mantissa, mark, exponent = cell.lower().partition("e")
        whole, _, decimals = mantissa.partition(".")
        digits = (whole + decimals).lstrip("+-0")
        rows += int(exponent or 0) - len(decimals), len(digits), len(mark), int(digits.rstrip("0")[:4] or 0)
    return _Digits(*np.array(rows, float).reshape(-1, 4).T)


def _place_in_column(digits: _Digits) -> Array:
    """The last place of each cell, had the program that wrote the column not dropped zeros at the end."""
    by_digits = digits.last_place + digits.significant - digits.significant.max()
    return np.maximum(digits.last_place.min(), np.where(digits.significant > 0, by_digits, -np.inf))


def _half_unit(place: Array) -> Array:
    return 0.5 * 10.0 ** np.clip(place, -330, 300)


def value_slack(cells: Sequence[str]) -> Array:
    """Half a unit in the last place of each value. A bare 0, 1.0 or 0.5 is as precise as the rest of its column."""
    digits = _digits(cells)
    short = (digits.significant <= 1) | ((digits.mantissa < 10) & (digits.last_place >= -1))
    bare = short & (digits.scientific == 0)
    slack = _half_unit(np.where(bare, _place_in_column(digits), digits.last_place))
    # 0.000e+00 is zero itself, since any other number would have been given an exponent.
    return np.where((digits.significant == 0) & (digits.scientific == 1), 0, slack)


def input_slack(cells: Sequence[str], inputs: Array) -> Array:
    """The same for a column of inputs, or zeros if these are evidently the round numbers that the solver was given."""
    digits = _digits(cells)
    chosen = (digits.mantissa < 100) | ((digits.mantissa < 1000) & (digits.mantissa % 5 == 0))
    gaps = np.diff(np.unique(inputs))
    even = len(gaps) > 1 and np.allclose(gaps, gaps[0], rtol=1e-7, atol=0)
    if chosen.all() or even:
        return np.zeros(len(cells))
    mixed = digits.scientific.min() < digits.scientific.max()
    own = mixed & (digits.scientific == 1) & (digits.significant > 1)  # spreadsheets give those cells fewer digits
    return _half_unit(np.where(own, digits.last_place, _place_in_column(digits)))
