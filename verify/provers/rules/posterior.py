"""Jensen's inequality in a Gibbs bracket, on the normal form, where Nishimori's identity has already acted."""

from collections.abc import Iterator
from typing import Any

import sympy as sp

from ....derivations.language import relation
from ....derivations.language.brackets import Bracket
from ..averages import is_nonnegative
from ..context import Context
from ..expressions import leaves
from ..registry import lemmas
from .cauchy_schwarz import nests


@lemmas("Jensen")
def in_the_bracket(goal: Any, context: Context) -> Iterator[Any]:
    """⟨f⟩² ≤ ⟨f²⟩ and |⟨f⟩| ≤ ⟨|f|⟩, under any means and sums, beside factors that are not negative."""
    if not goal.has(Bracket):
        return
    atoms = dict.fromkeys(atom for leaf in leaves(goal) for atom in leaves(context.normal(leaf)))
    for nest in (nest for atom in atoms for nest in nests(atom)):
        for factor in sp.Mul.make_args(nest.body) if is_nonnegative(nest.body) else ():
            if (larger := _moved_inside(factor)) is not None:
                bound = nest.over(nest.body / factor * larger)
                if set(leaves(context.normal(bound))) <= atoms.keys():
                    yield nest.holds(relation(nest.over(nest.body), "<=", bound))


def _moved_inside(factor: Any) -> Any:
    is_convex = isinstance(factor, sp.Abs) or (factor.is_Pow and factor.exp.is_even and factor.exp > 0)
    if not is_convex or not isinstance(bracket := factor.args[0], Bracket):
        return None
    return bracket.model.gibbs(factor.func(bracket.body, *factor.args[1:]))
