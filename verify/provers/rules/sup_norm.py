"""Bounds that follow from a bound on each entry of a signal."""

from collections.abc import Iterator, Mapping
from typing import Any

import sympy as sp

from ....derivations.language import Bounded, between, relation
from ....derivations.language.variables import Sample, Signal
from ..averages import average_of
from ..context import Context
from ..expressions import is_random, leaves
from ..registry import consequences, lemmas


@consequences("the sup norm")
def norm_is_nonnegative(statement: Any) -> Iterator[Any]:
    if isinstance(statement, Bounded):
        yield relation(statement.args[1], ">=", 0)


def known_norms(context: Context) -> dict[str, Any]:
    return {premise.args[0].name: premise.args[1] for premise in context.premises if premise.func is Bounded}


@lemmas("the sup norm")
def bound_by_norm(goal: Any, context: Context) -> Iterator[Any]:
    norms = known_norms(context)
    written = context.subjects(goal) if norms else ()
    normal = leaves(context.normal(goal.lhs - goal.rhs)) if norms and goal.is_Relational else ()
    for leaf in dict.fromkeys((*written, *normal)):
        if leaf.has(Signal, Sample) and isinstance(leaf, sp.Expr) and (bound := largest(leaf, norms)) is not None:
            yield between(-bound, leaf, bound)


def largest(term: Any, norms: Mapping[str, Any]) -> Any:
    """A number that |term| never exceeds, or None."""
    if isinstance(term, Signal | Sample):
        return norms.get(term.name)
    if not term.has(Signal, Sample):
        return None if is_random(term) else sp.Abs(term)
    if average := average_of(term):
        inner = largest(average.body, norms)
        return None if inner is None or average.upright != sp.true else average.over(inner)
    if term.is_Pow and term.exp.is_Rational and term.exp > 0:
        return None if (base := largest(term.base, norms)) is None else base**term.exp
    if term.is_Add or term.is_Mul or isinstance(term, sp.Abs):
        parts = [largest(part, norms) for part in term.args]
        return None if None in parts else sp.Add(*parts) if term.is_Add else sp.Mul(*parts)
    return None
