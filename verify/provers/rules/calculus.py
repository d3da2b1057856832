"""Elementary functions of real variables: identities that need signs, and inequalities that need a derivative."""

from math import lcm
from typing import Any

import sympy as sp

from ....derivations.language import D, ForAll, relation, substitute
from ..context import Context, Proof
from ..expressions import ELEMENTARY, free, gap, kinds_of, leaves, ordered
from ..registry import tactic

_ANCHORS = (sp.S.Zero, sp.S.One, sp.S.Half)
_MOST_DERIVATIVES = 3


@tactic("laws of powers", rank=2)
def with_positive_symbols(goal: Any, context: Context) -> Proof | None:
    """The normal form splits a power or a logarithm only where the symbols themselves are positive."""
    if not goal.is_Equality or leaves(goal) or (goal.lhs - goal.rhs).is_rational_function():
        return None
    unsigned = (symbol for symbol in ordered(free(goal)) if not symbol.is_positive and not kinds_of(symbol))
    positive = {s: sp.Dummy(s.name, positive=True) for s in unsigned if context.follows(relation(s, ">", 0))}
    return frozenset() if positive and context.vanishes(substitute(goal.lhs - goal.rhs, positive)) else None


@tactic("the formulas for multiple angles", rank=2)
def with_whole_angles(goal: Any, context: Context) -> Proof | None:
    """The normal form opens sin(2x) but not sin(x/2), so each symbol is written as a multiple of a new one."""
    if not goal.is_Equality or leaves(goal):
        return None
    angles: Any = [context.normal(wave.args[0]) for wave in goal.atoms(sp.sin, sp.cos, sp.tan)]
    terms: Any = [term for angle in angles for term in sp.Add.make_args(angle) if free(term)]
    parts = lcm(*(term.as_coeff_Mul()[0].q for term in terms))
    multiples = {symbol: parts * sp.Dummy(real=True) for symbol in free(sp.Tuple(*angles))}
    return frozenset() if parts > 1 and context.vanishes(substitute(goal.lhs - goal.rhs, multiples)) else None


@tactic("the mean value theorem", rank=8)
def from_an_anchor(goal: Any, context: Context) -> Proof | None:
    """A function that is zero at a point, and only grows on the way from there, is nonnegative.

    One that stays level is zero.
    """
    if goal.func not in (sp.Ge, sp.Le, sp.Eq) or leaves(goal):
        return None
    if not goal.has(*ELEMENTARY) and all(power.exp.is_number for power in goal.atoms(sp.Pow)):
        return None
    difference, signs = (goal.lhs - goal.rhs, ("=", "=")) if goal.is_Equality else (gap(goal), (">=", "<="))
    if context.depth > 2 * _MOST_DERIVATIVES + 1 or len(symbols := ordered(free(goal))) > 2:
        return None
    for symbol in symbols:
        u = sp.Dummy(symbol.name, real=True)
        curve = substitute(difference, {symbol: u})
        for anchor in (*_ANCHORS, *(other for other in symbols if other != symbol)):
            start = substitute(curve, {u: anchor})
            if kinds_of(symbol) or start.has(sp.nan, sp.zoo, sp.I) or not context.vanishes(start):
                continue
            slope = D(curve, u)
            sides = (
                ForAll(relation(slope, signs[0], 0), u, anchor, symbol),
                ForAll(relation(slope, signs[1], 0), u, symbol, anchor),
            )
            if (proof := context.establish(sp.And(*sides))) is not None:
                return proof
    return None
