"""Infima and suprema: they bound every value, and no other bound is better."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import sympy as sp

from ....derivations.language import Inf, between, relation
from ....derivations.language.binders import Extremum
from ..context import Context, Proof
from ..domain import conditions
from ..expressions import can_stand_for, coefficient, free, gap, implies, is_random, leaves, like, ordered
from ..matching import bindings
from ..registry import lemmas, tactic

MOST = 12


def _points(extremum: Any, goal: Any, context: Context, ends: bool = True) -> list[Any]:
    """Where the body is worth looking at: as the rest of the goal suggests, or at a point that has been entered."""
    variable = extremum.variable
    suggested = [found[variable] for found in bindings(extremum.body, frozenset([variable]), [goal, *context.premises])]
    entered = [point for point in context.renamed.values() if point in free(goal)][::-1]
    plain = ordered(free(goal)) if not leaves(extremum.body) else [variable] * (variable in free(goal))
    found = dict.fromkeys(suggested or [*_vertex(extremum.body, variable), *entered, *plain])
    found |= {end: None for end in (extremum.low, extremum.high) if ends and not end.is_infinite}
    return [point for point in found if can_stand_for(point, variable) and not is_random(point)]


def _vertex(body: Any, variable: Any) -> list[Any]:
    parabola = None if leaves(body) else body.as_poly(variable)
    return [-parabola.nth(1) / (2 * parabola.nth(2))] if parabola is not None and parabola.degree() == 2 else []


def _admits(extremum: Any, point: Any) -> Any:
    return sp.And(between(extremum.low, point, extremum.high), *conditions(point))


@lemmas("an extremum bounds each value")
def bounds_each_value(goal: Any, context: Context) -> Iterator[Any]:
    pending = [(leaf, ()) for leaf in context.subjects(goal) if isinstance(leaf, Extremum)]
    for extremum, outer in islice(pending, MOST):
        for point in _points(extremum, goal, context, ends=extremum in leaves(goal)):
            if not (value := extremum.body_at(point)).has(sp.nan, sp.zoo, sp.I):
                guards = (*outer, _admits(extremum, point))
                yield implies(guards, relation(extremum, "<=" if isinstance(extremum, Inf) else ">=", value))
                pending += [(leaf, guards) for leaf in leaves(value) if isinstance(leaf, type(extremum))]


@tactic("comparison of extrema", rank=5)
def compare_extrema(goal: Any, context: Context) -> Proof | None:
    """An infimum on the large side is met by every value; one on the small side, by a value of our choice."""
    if (difference := gap(goal)) is None:
        return None
    found = []
    for extremum in (leaf for leaf in leaves(difference) if isinstance(leaf, Extremum)):
        weight, rest = coefficient(difference, extremum)
        if weight != 0 and (sign := context.sign(weight)):
            found.append(((sign > 0) == isinstance(extremum, Inf), extremum, weight, rest))
    # A choice that depends on a point already entered is made before the next point is taken.
    for is_every, extremum, weight, rest in found:
        for point in [] if is_every else _points(extremum, goal, context)[:2]:
            if point in (extremum.low, extremum.high) and any(every for every, *_ in found):
                continue
            value = extremum.body_at(point)
            if value.has(sp.nan, sp.zoo, sp.I) or not context.follows(_admits(extremum, point)):
                continue
            if (proof := context.prove(like(goal, rest + weight * value))) is not None:
                return proof
    for is_every, extremum, weight, rest in found:
        if is_every and isinstance(goal, sp.Ge | sp.Le):
            inner, point = context.entering(extremum.variable, extremum.low, extremum.high, goal)
            return inner.prove(like(goal, rest + weight * extremum.body_at(point)))
    return None
