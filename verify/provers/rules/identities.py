"""An identity between smooth functions may be differentiated."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import sympy as sp

from ....derivations.language import D, equal, relation
from ....derivations.language.functions import Unknown
from ..context import Context
from ..derivatives import differentiate
from ..domain import conditions
from ..expressions import free, gap, implies, kinds_of, leaves
from ..facts import Clause
from ..matching import bindings
from ..registry import lemmas
from ..theory import Unsupported


@lemmas("the derivative of an identity")
def differentiated(goal: Any, context: Context) -> Iterator[Any]:
    """Only for the members of a family: they have no body that could be differentiated instead."""
    wanted = [leaf for leaf in leaves(goal) if isinstance(leaf, Unknown) and leaf.family and any(leaf.orders)]
    for clause in context.facts if wanted else ():
        if not (isinstance(clause.body, sp.Eq) and all(isinstance(leaf, Unknown) for leaf in leaves(clause.body))):
            continue
        for variable in clause.variables:
            if derived := _derived(clause, variable):
                for values in bindings(derived.body, frozenset(derived.variables), wanted):
                    if instance := derived.at(values):
                        yield implies(instance.guards, instance.body)


def _derived(clause: Clause, x: Any) -> Clause | None:
    """Valid at the points just right of which the identity holds too: where each guard on x holds strictly."""
    if x not in free(clause.body) or kinds_of(x) or x.is_nonpositive:
        return None
    guards = []
    for guard in clause.guards:
        if x not in free(guard) or gap(guard) == x:
            guards.append(guard)
        elif isinstance(guard, sp.Ge | sp.Le | sp.Gt | sp.Lt) and _is_polynomial(guard, x):
            guards.append(relation(gap(guard), ">", 0))
        elif isinstance(guard, sp.Ne) and _is_polynomial(guard, x):
            guards.append(guard)
        else:
            return None
    try:
        sides = [differentiate(side, x) for side in clause.body.args]
        guards += [found for side in clause.body.args for found in conditions(D(side, x))]
    except Unsupported:
        return None
    return replace(clause, guards=tuple(guards), body=equal(*sides))


def _is_polynomial(guard: Any, x: Any) -> bool:
    return bool((guard.lhs - guard.rhs).is_polynomial(x))
