"""Remainder terms. Each carries the explicit bound that it stands for, so that no constant is left to be guessed."""

from typing import Any, Self

import sympy as sp

from .brackets import n
from .variables import Node


class Remainder(Node):
    """A quantity no larger in size than `bound`. On both sides of a relation, it is the same quantity."""

    @property
    def bound(self) -> Any:
        return self.args[1]


class BigO(Remainder):
    """`BigO(scale, bound)`. A relation with it also claims that the bound is of the order of the scale."""

    def __new__(cls, scale: Any, bound: Any) -> Self:
        return sp.Expr.__new__(cls, sp.sympify(scale, strict=True), sp.sympify(bound, strict=True))

    @property
    def scale(self) -> Any:
        return self.args[0]

    def _sympystr(self, printer: Any) -> str:
        return f"O({printer._print(self.scale)})"

    def _latex(self, printer: Any) -> str:
        return rf"\mathcal{{O}}\left({printer._print(self.scale)}\right)"


class LittleO(Remainder):
    """o(1) as `index` grows. A relation with it also claims that the bound tends to zero."""

    @property
    def index(self) -> Any:
        return self.args[0]

    def _sympystr(self, printer: Any) -> str:
        return "o(1)"

    def _latex(self, printer: Any) -> str:
        return f"o_{{{printer._print(self.index)}}}(1)"


def o(bound: Any, index: Any = n) -> LittleO:
    """o(1), at most `bound` in size. It is uniform in whatever the bound does not mention."""
    return LittleO(index, sp.sympify(bound, strict=True))


O = BigO
