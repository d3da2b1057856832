"""Inequalities with an absolute value or a root around something that other rules must look into."""

from typing import Any

import sympy as sp

from ..averages import is_nonnegative
from ..context import Context, Proof
from ..expressions import gap, leaves, like, summands, without
from ..registry import tactic


@tactic("cases of an absolute value", rank=3)
def open_size(goal: Any, context: Context) -> Proof | None:
    """|u| ≤ c is u ≤ c and −u ≤ c; and c ≤ |u| follows from either of c ≤ u and c ≤ −u."""
    if (difference := gap(goal)) is None:
        return None
    terms = list(summands(difference))
    sizes = [(t, f) for t in terms for f in sp.Mul.make_args(t) if isinstance(f, sp.Abs) and leaves(f)]
    for wanted in (-1, 1):
        for term, size in sizes:
            weight = without(term, size)
            if context.sign(weight) != wanted:
                continue
            rest = sp.Add(*terms) - term
            cases = [like(goal, rest + sign * weight * size.args[0]) for sign in (1, -1)]
            if wanted < 0:
                return context.prove_all(cases)
            return next((proof for case in cases if (proof := context.prove(case)) is not None), None)
    return None


@tactic("squaring both sides", rank=4)
def square(goal: Any, context: Context) -> Proof | None:
    """a ≤ b follows from a² ≤ b² if b ≥ 0."""
    if (difference := gap(goal)) is None or len(terms := list(summands(difference))) != 2:
        return None
    for large, small in (terms, terms[::-1]):
        if any(map(_has_root, terms)) and not is_nonnegative(-large) and context.sign(large) > 0:
            return context.prove(like(goal, large**2 - small**2))
    return None


def _has_root(term: Any) -> bool:
    return any(f.is_Pow and f.exp.is_Rational and f.exp.q % 2 == 0 and leaves(f) for f in sp.Mul.make_args(term))
