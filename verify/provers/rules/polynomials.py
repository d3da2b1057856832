"""Polynomial inequalities that are hard for z3 and easy once they are written well."""

from typing import Any

import sympy as sp

from ..context import Context, Proof
from ..expressions import gap, leaves, like
from ..registry import tactic
from ..squares import factorisation, sum_of_squares


@tactic("a sum of squares", rank=7)
def by_squares(goal: Any, context: Context) -> Proof | None:
    is_polynomial = isinstance(goal, sp.Ge | sp.Le) and not leaves(goal) and gap(goal).is_polynomial()
    return frozenset() if is_polynomial and sum_of_squares(gap(goal)) is not None else None


@tactic("factorisation", rank=8)
def without_squared_factors(goal: Any, context: Context) -> Proof | None:
    if not isinstance(goal, sp.Ge | sp.Le) or leaves(goal) or (product := factorisation(gap(goal))) is None:
        return None
    parts = [factor.as_base_exp() for factor in sp.Mul.make_args(product)]
    if not any(power.is_Integer and power > 1 for _, power in parts):
        return None
    return context.prove(like(goal, sp.Mul(*(b ** (k % 2 if k.is_Integer and k > 1 else k) for b, k in parts))))
