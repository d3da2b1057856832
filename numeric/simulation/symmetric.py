"""Symmetric arrays of any order, holding each distinct entry once, in single precision.

Entries run by sorted index i₁ ≤ … ≤ i_k, the last index slowest. At order 2 this is BLAS's packed upper triangle. At
any order, the entries whose largest index is m form a *slab*, which is an array of order k − 1 and size m + 1.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import comb, factorial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray
from scipy.linalg import get_blas_funcs

from ..arguments import Array, whole_number
from .memory import allocate

Single = NDArray[np.float32]

MAX_ORDER = 6
MAX_SIZE = 46_000  # BLAS counts the n² of a matrix in 32 bits


def _blas(name: str, dtype: DTypeLike = np.float32) -> Any:
    return get_blas_funcs(name, dtype=dtype)


_rank_one_update, _packed_product = _blas("spr"), _blas("spmv")


def entry_count(size: int, order: int) -> int:
    return comb(size + order - 1, order) if order else 1


def sorted_indices(size: int, order: int) -> NDArray[np.intp]:
    """The index of each entry, as `order` rows."""
    if order == 1:
        return np.arange(size)[None]
    lengths = [entry_count(last + 1, order - 1) for last in range(size)]
    lower = sorted_indices(size, order - 1)
    return np.vstack([np.hstack([lower[:, :length] for length in lengths]), np.repeat(np.arange(size), lengths)])


@dataclass(frozen=True, eq=False)
class Symmetric:
    """A symmetric array of shape (size,) * order. `numpy.asarray` gives it in full."""

    size: int
    order: int
    entries: Single = field(repr=False)

    @classmethod
    def empty(cls, size: int, order: int) -> "Symmetric":
        order = whole_number(order, "the order of a simulation", 2, MAX_ORDER)
        size = whole_number(size, "the size", 1, 10**9)
        entries = allocate(entry_count(size, order), np.float32, f"an array of order {order} and size {size:,}")
        return cls(whole_number(size, "the size", 1, MAX_SIZE), order, entries)

    @classmethod
    def noise(cls, size: int, order: int, random: np.random.Generator) -> "Symmetric":
        array = cls.empty(size, order)
        random.standard_normal(dtype=np.float32, out=array.entries)
        return array

    def slabs(self) -> Iterator[Single]:
        return _slabs(self.entries, self.size, self.order)

    def add_power(self, gain: float, x: Array) -> None:
        """Add gain · x^⊗k in place."""
        unit, length = _normalised(x)
        _add_power(self.entries, self.order, gain * length**self.order, unit)

    def contract(self, x: Array) -> Array:
        """Y(·, x, …, x)/(k − 1)!, which is Yx for a matrix."""
        unit, length = _normalised(x)
        return _form(self.entries, self.order, unit)[1].astype(float) * length ** (self.order - 1)

    def at(self, *indices: ArrayLike) -> Single:
        """The entries at `order` arrays of indices, which are broadcast."""
        ascending = [np.asarray(index, np.int64) for index in indices]
        for end in range(1, self.order):
            for j in range(end, 0, -1):
                pair = ascending[j - 1 : j + 1]
                ascending[j - 1 : j + 1] = np.minimum(*pair), np.maximum(*pair)
        position, before = 0, np.arange(self.size)
        for index in ascending:
            position, before = position + before[index], np.cumsum(before)
        return self.entries[position]

    def __array__(self, dtype: np.dtype | None = None, copy: bool | None = None) -> NDArray:
        shape = (self.size,) * self.order
        dense = allocate(self.size**self.order, dtype or float, f"a full array of shape {shape}").reshape(shape)
        others = np.indices(shape[1:], sparse=True)
        for first in range(self.size):
            dense[first] = self.at(first, *others)
        return dense


@dataclass(frozen=True, eq=False)
class BorrowedMatrix:
    """A user's symmetric matrix, of which one triangle is read where it lies."""

    matrix: NDArray = field(repr=False)
    order = 2

    @property
    def size(self) -> int:
        return len(self.matrix)

    def contract(self, x: Array) -> Array:
        unit, length = _normalised(x, self.matrix.dtype)
        return _blas("symv", unit.dtype)(1.0, self.matrix.T, unit).astype(float) * length

    def at(self, *indices: ArrayLike) -> NDArray:
        return self.matrix[*map(np.asarray, indices)]

    def __array__(self, dtype: np.dtype | None = None, copy: bool | None = None) -> NDArray:
        return np.array(self.matrix, dtype, copy=copy)


Observed = Symmetric | BorrowedMatrix


def _normalised(x: Array, dtype: DTypeLike = np.float32) -> tuple[NDArray, float]:
    """x as a unit vector and a length, since single precision has a narrow range."""
    length = float(np.linalg.norm(x))
    unit = x / (length or 1)
    unit[np.abs(unit) < 1e-12] = 0  # they count for nothing, and subnormal products are slow
    return unit.astype(dtype), length


def _slabs(entries: Single, size: int, order: int) -> Iterator[Single]:
    return (entries[entry_count(last, order) : entry_count(last + 1, order)] for last in range(size))


def _add_power(entries: Single, order: int, gain: float, x: Single) -> None:
    if order == 2:
        _rank_one_update(len(x), gain, x, entries, overwrite_ap=True)
        return
    for last, slab in enumerate(_slabs(entries, len(x), order)):
        _add_power(slab, order - 1, gain * x[last], x[: last + 1])


def _form(entries: Single, order: int, x: Single) -> tuple[float, NDArray]:
    """Y(x, …, x)/k! and its gradient."""
    if order == 0 or not len(x):
        return float(entries.sum()), np.zeros(len(x))
    if order <= 2:
        gradient = entries if order == 1 else _packed_product(len(x), 1.0, entries, x)
        return float(gradient @ x) / order, gradient
    total, gradient = 0.0, np.zeros(len(x))
    for last, slab in enumerate(_slabs(entries, len(x), order)):
        # A slab holds the entries with one copy of `last`, then those with two, and so on.
        start, own = 0, float(x[last])
        for copies in range(1, order + 1):
            end = start + entry_count(last, order - copies)
            value, slope = _form(slab[start:end], order - copies, x[:last])
            weight = own**copies / factorial(copies)
            total += weight * value
            gradient[:last] += weight * slope
            gradient[last] += own ** (copies - 1) / factorial(copies - 1) * value
            start = end
    return total, gradient
