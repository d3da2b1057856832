"""Cases that chance would never draw, for meeting the hypotheses of a typed statement or for refuting it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any

import sympy as sp
from sympy.core.relational import Relational
from sympy.solvers.solveset import invert_real

from ...derivations.language import Law, X
from .expressions import free, leaves, ordered, size
from .preparation import Preparation
from .theory import Case

_HALF, _HUGE = sp.S.Half, sp.Integer(10**12)
_LARGEST_SOLVED, _FARTHEST = 60, sp.Integer(10) ** 1_000

_USUAL = [
    {-1: 1, 1: 1},
    {0: 1, 1: 1},
    {-_HALF: 4, 2: 1},
    {-2: 1, 0: 6, 2: 1},
    {0: 1, 2: 1},
    {-2: 1, 2: 1},
    {1: 1},
    {0: 1},
]
_EXTREME = [{_HUGE: 1}, {-_HUGE: 1}, {1 / _HUGE: 1}, {-1 / _HUGE: 1}, {0: _HUGE, 1: 1}, {-_HUGE: 1, _HUGE: 1}]


def usual_laws() -> list[Case]:
    """They meet hypotheses such as E(X) = 0."""
    return [{X: Law(law)} for law in _USUAL]


def extreme_laws() -> list[Case]:
    return [{X: Law(law)} for law in _EXTREME]


def landmarks(statements: Any) -> Iterator[Case]:
    """The points where a relation in one symbol holds with equality, and one in each gap between them."""
    for relation in ordered(statements.atoms(Relational)):
        difference = Preparation()(relation.lhs - relation.rhs)
        if len(free(difference)) == 1 and not leaves(difference) and size(difference) < _LARGEST_SOLVED:
            (symbol,) = free(difference)
            roots = _roots(difference, symbol)
            near = sorted(roots.values())
            between = [(a + b) / 2 for a, b in pairwise(near)]
            beyond = [point for end in near for point in (end - 1, end + 1, end / 2, 2 * end)]
            yield from ({symbol: point} for point in (*between, *beyond, *roots))


def _roots(term: Any, symbol: Any) -> dict[Any, Any]:
    """Guesses, each with a rational nearby. Functions are only undone in turn, since SymPy's `solve` may never end."""
    with suppress(NotImplementedError, TypeError, ValueError):
        rest, values = invert_real(term, 0, symbol)
        found = [root for listed in values.atoms(sp.FiniteSet) for root in listed]
        found += [periodic.lamda(0) for periodic in values.atoms(sp.ImageSet)]
        near = {root: root.rewrite(sp.log).evalf(12, chop=True) for root in ordered(found) if rest == symbol}
        return {
            root: sp.Rational(str(value)) for root, value in near.items() if value.is_real and abs(value) < _FARTHEST
        }
    return {}
