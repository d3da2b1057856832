"""Limits as an index grows: the laws of limits, comparison, and the order of a remainder."""

from collections.abc import Iterator
from typing import Any

import sympy as sp

from ....derivations.language import Liminf, Limsup, equal, n, relation
from ....derivations.language.binders import AtInfinity
from ..context import Context, Proof
from ..expressions import ELEMENTARY, free, gap, leaves, like, moves, ordered, summands, without
from ..preparation import is_about_order
from ..registry import lemmas, tactic


def limit_of(term: Any, index: Any, context: Context) -> Any:
    """The limit by the laws of limits, or None if they do not show that there is one."""
    if not moves(term, index):
        return term
    if term == index:
        return None
    if (found := _by_parts(term, index, context)) is not None:
        return found
    if term.is_Mul and (found := _by_growth(term, index, context)) is not None:
        return found
    high, low = Limsup(term, index), Liminf(term, index)
    return high if leaves(term) and context.follows(equal(high, low)) else None


def _by_parts(term: Any, index: Any, context: Context) -> Any:
    if not (term.is_Add or term.is_Mul or term.is_Pow or term.func in (sp.Abs, *ELEMENTARY)):
        return None
    if term.is_Pow and term.base == index and not moves(term.exp, index):
        return sp.S.Zero if context.follows(relation(term.exp, "<", 0)) else None
    if _decays_geometrically(term, index, context):
        return sp.S.Zero
    parts = [limit_of(part, index, context) for part in term.args]
    if None in parts:
        return _by_growth(term, index, context) if term.is_Pow else None
    is_continuous_at_zero = term.is_Pow and term.exp.is_Rational and term.exp > 0
    if (term.is_Pow and not is_continuous_at_zero) or term.func is sp.log:
        sign = "!=" if term.is_Pow and term.exp.is_Integer else ">"
        return term.func(*parts) if context.follows(relation(parts[0], sign, 0)) else None
    return None if isinstance(term, sp.tan) else term.func(*parts)


def _decays_geometrically(term: Any, index: Any, context: Context) -> bool:
    base, exponent = term.as_base_exp()
    if moves(base, index) or (rate := limit_of(context.normal(exponent / index), index, context)) is None:
        return False
    return context.follows(sp.And(relation(base, ">", 0), relation((base - 1) * rate, "<", 0)))


def _by_growth(term: Any, index: Any, context: Context) -> Any:
    """Write a product as index**power · log(index)**logs · (something that converges)."""
    power, logs, rest = sp.S.Zero, sp.S.Zero, sp.S.One
    for factor in sp.Mul.make_args(term):
        base, exponent = factor.as_base_exp()
        if moves(exponent, index):
            return None
        if base == index:
            power += exponent
        elif base == sp.log(index) and exponent.is_Rational:
            logs += exponent
        else:
            lead = _leading_power(base, index, context)
            scaled = limit_of(context.normal(base / index**lead) if lead != 0 else base, index, context)
            if scaled is None or not (exponent.is_positive or context.follows(relation(scaled, ">", 0))):
                return None
            power, rest = power + lead * exponent, rest * scaled**exponent
    if context.normal(power) == 0 and logs <= 0:
        return rest if logs == 0 else sp.S.Zero
    return sp.S.Zero if context.follows(relation(power, "<", 0)) else None


def _leading_power(base: Any, index: Any, context: Context) -> Any:
    if not base.is_Add:
        return sp.S.Zero
    parts = [[f.as_base_exp() for f in sp.Mul.make_args(term)] for term in base.args]
    powers = ordered({sp.Add(*(exponent for base, exponent in part if base == index)) for part in parts})
    largest = (p for p in powers if all(context.follows(relation(p, ">=", other)) for other in powers))
    return next(largest, sp.S.Zero)


@lemmas("the laws of limits")
def laws_of_limits(goal: Any, context: Context) -> Iterator[Any]:
    for leaf in context.subjects(goal):
        if not isinstance(leaf, Limsup | Liminf):
            continue
        index = leaf.variable
        yield relation(Liminf(*leaf.args), "<=", Limsup(*leaf.args))
        for body in dict.fromkeys([leaf.body, context.normal(leaf.body)]):
            if (value := _split_limit(leaf, body, index, context)) != leaf:
                yield equal(leaf, value)


def _split_limit(leaf: Any, body: Any, index: Any, context: Context) -> Any:
    """Terms that converge come out of an upper or a lower limit, and so does a factor of known sign."""
    if (whole := limit_of(body, index, context)) is not None:
        return whole
    limits = {term: limit_of(term, index, context) for term in sp.Add.make_args(sp.Add(*summands(body)))}
    total = sp.Add(*(value for value in limits.values() if value is not None))
    rest = sp.Add(*(term for term, value in limits.items() if value is None))
    moving, fixed = sp.sift(sp.Mul.make_args(rest), lambda factor: moves(factor, index), binary=True)
    if rest == 0 or not (sign := context.sign(sp.Mul(*fixed))):
        return total + (leaf.func(rest, index) if rest != 0 else 0)
    kind = leaf.func if sign > 0 else Liminf if isinstance(leaf, Limsup) else Limsup
    return total + sp.Mul(*fixed) * kind(sp.Mul(*moving), index)


@tactic("comparison of limits", rank=5)
def compare_limits(goal: Any, context: Context) -> Proof | None:
    """An inequality that holds for every large index holds between upper limits, and between lower ones."""
    if not isinstance(goal, sp.Ge | sp.Le):
        return None
    terms = list(summands(gap(goal)))
    limits = [(f, without(t, f)) for t in terms for f in sp.Mul.make_args(t) if isinstance(f, Limsup | Liminf)]
    if not limits or len({limit.variable for limit, _ in limits}) > 1:
        return None
    # From Σ aₙ ≥ 0 comes Σ limsup aₙ ≥ 0, and one of these upper limits, but only one, may be a lower limit.
    signs = [context.sign(weight) * (1 if isinstance(limit, Limsup) else -1) for limit, weight in limits]
    index = limits[0][0].variable
    if 0 in signs or signs.count(-1) > 1 or any(moves(t, index) for t in terms):
        return None
    if any(weight.has(AtInfinity) for _, weight in limits):
        return None
    pointwise = sp.Add(*terms) + sp.Add(*(weight * (limit.body - limit) for limit, weight in limits))
    context = context.varying(index, goal)
    return context.assuming(*_large(index, context)).prove(like(goal, pointwise))


def _large(index: Any, context: Context) -> list[Any]:
    """Those of the facts' hypotheses that hold from some index on."""
    guards = (guard for fact in (*context.facts, *context.assumed) for guard in fact.guards if gap(guard) is not None)
    return [guard for guard in dict.fromkeys(guards) if _holds_eventually(guard, index, context)]


def _holds_eventually(guard: Any, index: Any, context: Context) -> bool:
    """As `index ≥ threshold` does, and an inequality that is strict in the limit."""
    if not moves(guard, index) or guard.has(AtInfinity):
        return False
    if guard.gts == index:
        return not moves(guard.lts, index)
    room = limit_of(gap(guard), index, context)
    return room is not None and context.follows(relation(room, ">", 0))


@tactic("the order of a remainder", rank=1)
def order_of_remainder(goal: Any, context: Context) -> Proof | None:
    """A bound is O(scale) if their ratio converges as n grows, and has none of the scale's other variables."""
    if not is_about_order(goal):
        return None
    bound, scale = goal.args[1:]
    ratio = context.normal(bound / scale)
    orders = {
        symbol for power in scale.atoms(sp.Pow) if free(power.base) for symbol in free(power.exp) - free(power.base)
    }
    if scale == 0 or free(ratio) & free(scale) - {n} - orders:
        return None
    return frozenset() if not moves(ratio, n) or limit_of(ratio, n, context) is not None else None
