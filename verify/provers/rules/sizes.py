"""Inequalities with an absolute value or a root around something that other rules must look into."""

from typing import Any

import sympy as sp

from ..averages import is_nonnegative
from ..context import Context, Proof
from ..expressions import coefficient, factors, gap, leaves, like, ordered, summands
from ..registry import shortcut, tactic
from .combination import add_up


@tactic("cases of an absolute value", rank=3)
def open_size(goal: Any, context: Context) -> Proof | None:
    """|u| ≤ c is u ≤ c and −u ≤ c; and c ≤ |u| follows from either of c ≤ u and c ≤ −u."""
    if (difference := gap(goal)) is None:
        return None
    sizes = [leaf for leaf in ordered(difference.atoms(sp.Abs)) if leaves(leaf)]
    parts = [(size, weight, rest) for size in sizes for weight, rest in [coefficient(difference, size)] if weight != 0]
    for wanted in (-1, 1):
        for size, weight, rest in parts:
            if context.sign(weight) == wanted:
                cases = [like(goal, rest + sign * weight * size.args[0]) for sign in (1, -1)]
                if wanted < 0:
                    return context.prove_all(cases)
                if (proof := next((p for case in cases if (p := context.prove(case)) is not None), None)) is not None:
                    return proof
    return None


@shortcut("squaring both sides", rank=1)
def square_and_add_up(goal: Any, context: Context) -> Proof | None:
    """Roots of many parameters are hard for z3, while their squares are often just the facts."""
    return None if (squared := _squared(goal, context)) is None else add_up(squared, context)


@tactic("squaring both sides", rank=4)
def square(goal: Any, context: Context) -> Proof | None:
    return None if (squared := _squared(goal, context)) is None else context.prove(squared)


def _squared(goal: Any, context: Context) -> Any:
    """a ≤ b follows from a² ≤ b² if b ≥ 0."""
    if (difference := gap(goal)) is None or len(terms := list(summands(difference))) != 2:
        return None
    for large, small in (terms, terms[::-1]):
        if any(map(_has_root, terms)) and not is_nonnegative(-large) and context.sign(large) > 0:
            return like(goal, large**2 - small**2)
    return None


def _has_root(term: Any) -> bool:
    return any(f.is_Pow and f.exp.is_Rational and f.exp.q % 2 == 0 and leaves(f) for f in factors(term))
