"""A concrete law, for counterexamples."""

from collections.abc import Mapping
from itertools import product
from math import prod
from typing import Any, Self

import sympy as sp


class Law(sp.Basic):
    """Finitely many outcomes with exact weights, which need not sum to 1: `Law({(1, 0): 1, (0, 1): 2})`.

    An outcome is a tuple with an entry for each site, or one number for all of them. In a counterexample a law is
    given for an array, as in `{X: law}`, or for a tuple of arrays, with a tuple of their values as each outcome.
    """

    def __new__(cls, *outcomes: Any) -> Self:
        given: Any = outcomes[0].items() if len(outcomes) == 1 and isinstance(outcomes[0], Mapping) else outcomes
        pairs: list[Any] = [sp.Tuple(*(sp.sympify(part, strict=True) for part in pair)) for pair in given]
        if not pairs or any(pair.has(sp.Float) or not pair[1].is_positive for pair in pairs):
            raise ValueError("a law needs exact outcomes with exact positive weights")
        total = sp.Add(*(weight for _, weight in pairs))
        return sp.Basic.__new__(cls, *(sp.Tuple(value, weight / total) for value, weight in pairs))

    @property
    def outcomes(self) -> Any:
        """Pairs of a value and its probability."""
        return self.args

    def independent(self, size: int) -> "Law":
        """The law of `size` independent draws."""
        draws = product(self.outcomes, repeat=size)
        return Law({tuple(value for value, _ in draw): prod(weight for _, weight in draw) for draw in draws})

    def _sympystr(self, printer: Any) -> str:
        if len(self.outcomes) == 1:
            return f"{printer._print(self.outcomes[0][0])} surely"
        return ", ".join(f"{printer._print(v)} with probability {printer._print(p)}" for v, p in self.outcomes)

    def _latex(self, printer: Any) -> str:
        return " + ".join(rf"{printer._print(p)}\,\delta_{{{printer._print(v)}}}" for v, p in self.outcomes)
