"""Arrays in two arithmetics: float64 for the survey, and Arb's numbers, as plain floats, for the digits.

NumPy's `exp` and `log` work on both. Arb is here for its matrix product, which is fifty times faster than a loop.
"""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import flint
import numpy as np

from .precision import Number, mp
from .quadrature import legendre

Array = Any
arb: Any = flint.arb
arb_mat: Any = flint.arb_mat


class Floats:
    precision = 53

    def array(self, values: Iterable[Any]) -> Array:
        return np.array([float(value) for value in values])

    def number(self, value: Any) -> Number:
        return mp.mpf(float(value))

    def normal_cdf(self, values: Array) -> Array:
        return self.array(math.erfc(-value / math.sqrt(2)) / 2 for value in values)

    def matrix(self, rows: Array) -> Any:
        return rows

    def product(self, left: Any, right: Array) -> Array:
        return left @ right

    def rule(self, order: int) -> tuple[Array, Array]:
        """Gauss–Legendre nodes, ascending, and weights."""
        return _rule(order, self.precision)


class Wide(Floats):
    def __init__(self, precision: int) -> None:
        self.precision = -(-precision // 32) * 32

    def array(self, values: Iterable[Any]) -> Array:
        return np.array([arb(value) for value in values], object)

    def number(self, value: Any) -> Number:
        return mp.mpf(tuple(map(int, arb(value).mid().man_exp())))

    def normal_cdf(self, values: Array) -> Array:
        root = arb(2).sqrt()
        return self.array((-value / root).erfc() / 2 for value in values)

    def matrix(self, rows: Array) -> Any:
        return arb_mat(*rows.shape, rows.ravel().tolist())

    def product(self, left: Any, right: Array) -> Array:
        entries = (left * self.matrix(right)).entries()
        return np.fromiter(entries, object, len(entries)).reshape(-1, right.shape[1])


@lru_cache(maxsize=512)
def _rule(order: int, precision: int) -> tuple[Array, Array]:
    nodes, weights = (
        np.array(column, float if precision == 53 else object) for column in legendre(order, precision + 16)
    )
    ascending = np.argsort(nodes.astype(float))
    return nodes[ascending], weights[ascending]
