"""Quantifiers, connectives, and equal things put for equal things."""

from collections.abc import Iterator
from typing import Any

import sympy as sp

from ....derivations.language import Always, equal, relation
from ....derivations.language.binders import scope
from ..context import Context, Proof
from ..expressions import ARITHMETIC, free, implies, is_flat, is_random, leaves, moves
from ..preparation import is_about_order
from ..registry import about_atoms, about_pairs, tactic
from ..theory import owner


@tactic("", rank=0)
def introduce(goal: Any, context: Context) -> Proof | None:
    if isinstance(goal, Always):
        return context.forgetting(is_random).prove(goal.body)
    if isinstance(goal, sp.Implies):
        return context.assuming(goal.args[0]).prove(goal.args[1])
    if isinstance(goal, sp.Equivalent):
        around = zip(goal.args, (*goal.args[1:], goal.args[0]), strict=True)
        return context.prove_all(sp.Implies(a, b, evaluate=False) for a, b in around)
    if isinstance(goal, sp.Or) and (leaves(goal) or not is_flat(goal)):
        return next((proof for case in goal.args if (proof := context.prove(case)) is not None), None)
    return None


@tactic("", rank=9)
def from_both_sides(goal: Any, context: Context) -> Proof | None:
    if isinstance(goal, sp.Eq) and leaves(goal):
        return context.prove_all(relation(goal.lhs, sign, goal.rhs) for sign in ("<=", ">="))
    return None


@about_pairs("")
def congruence(first: Any, second: Any) -> Iterator[Any]:
    if isinstance(first, sp.Abs | sp.sign) or is_about_order(first):
        return
    if (pairs := _differences(first, second, frozenset())) is None:
        return
    same = equal(first, second) if isinstance(first, sp.Expr) else sp.Equivalent(first, second, evaluate=False)
    yield implies([equal(*pair) for pair in dict.fromkeys(pairs)], same)


def _differences(first: Any, second: Any, bound: frozenset[Any]) -> list[tuple[Any, Any]] | None:
    """Pairs of plain numbers that are all that the two differ in, if there are such."""
    if first.func != second.func or len(first.args) != len(second.args) or not first.args:
        return None
    if isinstance(first, sp.Sum | sp.Integral):
        if first.variables != second.variables:
            return None
        bound |= set(first.variables)
    elif binding := scope(first):
        bound |= {binding.variable}
    else:
        bound |= (first.atoms(sp.Symbol) - free(first)) | (second.atoms(sp.Symbol) - free(second))
    pairs = []
    for a, b in zip(first.args, second.args, strict=True):
        if a == b:
            continue
        if all(_is_plain_number(part, bound) for part in (a, b)):
            if a.is_infinite or b.is_infinite or (a - b).is_nonzero or isinstance(a, sp.Lambda):
                return None
            pairs.append((a, b))
        elif (inner := _differences(a, b, bound)) is not None:
            pairs += inner
        else:
            return None
    return pairs


def _is_plain_number(part: Any, bound: frozenset[Any]) -> bool:
    return isinstance(part, sp.Expr) and not is_random(part) and not any(moves(part, symbol) for symbol in bound)


@about_atoms("")
def from_theories(atom: Any) -> Iterator[Any]:
    if not isinstance(atom, ARITHMETIC) and (theory := owner(atom)):
        yield from theory.facts(atom)
