"""The ring of blocks of the matrix paper's Section 3: its coupling matrix and its seed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arguments import Array, whole_number
from ..errors import InputError
from ..exact import Real, exact
from .memory import require

MAX_LENGTH = 100_000


class Conditions(NamedTuple):
    """The paper's five conditions on Λ."""

    doubly_stochastic: bool
    depends_on_distance: bool
    fills_the_window: bool
    smooth: bool
    """Neighbouring entries differ by at most 1/(w + 1)²: the paper's O(w⁻²), with the triangle's constant."""
    nonnegative_transform: bool


@dataclass(frozen=True, init=False)
class Ring:
    """Blocks 0, …, L, each coupled to those within the window w.

    `weights` are the entries of Λ at the distances 0, …, w. They default to the triangle (w + 1 − d)/(w + 1)².
    """

    length: int
    window: int
    weights: tuple[Fraction, ...]

    def __init__(self, length: int, window: int, weights: Sequence[Real] | None = None) -> None:
        length = whole_number(length, "the length L", 2, MAX_LENGTH)
        if length % 2:
            raise InputError(f"the length L must be even, not {length}")
        window = whole_number(window, f"at L = {length}, the window", 0, length // 2)
        if weights is None:
            weights = [Fraction(window + 1 - distance, (window + 1) ** 2) for distance in range(window + 1)]
        entries = tuple(exact(weight, "a coupling weight") for weight in weights)
        if len(entries) != window + 1 or min(entries) < 0:
            raise InputError(f"a window of {window} needs {window + 1} weights, none of them negative")
        vars(self).update(length=length, window=window, weights=entries)

    @property
    def blocks(self) -> int:
        return self.length + 1

    @cached_property
    def seed(self) -> NDArray[np.intp]:
        """The blocks whose signal is known: −w − 1, …, w − 1, modulo L + 1."""
        return np.arange(-self.window - 1, self.window) % self.blocks

    def entry(self, row: int, column: int) -> Fraction:
        offset = (column - row + self.window) % self.blocks - self.window
        return self.weights[abs(offset)] if offset <= self.window else Fraction(0)

    def matrix(self) -> Array:
        require(2 * self.blocks**2, float, f"the coupling matrix at L = {self.length:,}")
        first, blocks = np.array([float(self.entry(0, column)) for column in range(self.blocks)]), range(self.blocks)
        return first[np.subtract.outer(blocks, blocks)]

    def average(self, profile: Array) -> Array:
        """Λ times a vector with one entry a block."""
        return np.correlate(profile[self._wrapped], self._kernel)

    def conditions(self) -> Conditions:
        """Checked in exact arithmetic. Λ is circulant by construction, so one row and one column stand for all."""
        blocks = range(self.blocks)
        row, column = [self.entry(0, j) for j in blocks], [self.entry(j, 0) for j in blocks]
        return Conditions(
            doubly_stochastic=sum(row) == sum(column) == 1,
            depends_on_distance=row == column,
            fills_the_window=all(bool(row[j]) == (min(j, self.blocks - j) <= self.window) for j in blocks),
            smooth=all(abs(column[j] - column[j - 1]) * (self.window + 1) ** 2 <= 1 for j in blocks),
            nonnegative_transform=self._transform_is_nonnegative(row),
        )

    def _transform_is_nonnegative(self, row: list[Fraction]) -> bool:
        """Each value is a polynomial at a root of unity: a sign shows in a ball, and a zero in a division."""
        from flint import acb, ctx, fmpq, fmpq_poly, fmpz_poly

        entries, bits = [fmpq(*entry.as_integer_ratio()) for entry in row], 128
        while True:
            with ctx.workprec(bits):
                values = [value.real for value in acb.dft([acb(entry) for entry in entries])]
            if any(value < 0 for value in values):
                return False
            orders = {self.blocks // math.gcd(k, self.blocks) for k, value in enumerate(values) if not value > 0}
            if not any(fmpq_poly(entries) % fmpq_poly(fmpz_poly.cyclotomic(order)) for order in orders):
                return True
            bits *= 2

    @cached_property
    def _kernel(self) -> Array:
        return np.array([*self.weights[:0:-1], *self.weights], float)

    @cached_property
    def _wrapped(self) -> NDArray[np.intp]:
        return np.arange(-self.window, self.blocks + self.window) % self.blocks
