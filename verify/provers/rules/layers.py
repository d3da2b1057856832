"""Derivatives in an entry of an array, and Gaussian integration by parts in the weights of a layer."""

from collections.abc import Iterator
from typing import Any

import sympy as sp

from ....derivations.language import E, equal, n, relation
from ....derivations.language.layers import Generated, Layer, Partial
from ....derivations.language.variables import Noise, Side
from ..brackets.errors import NotDifferentiable
from ..brackets.partials import without_partials
from ..context import Context
from ..expressions import ARITHMETIC, leaves, without
from ..reasons import Proof
from ..registry import about_atoms, consequences, shortcut, tactic


@consequences("")
def proportions(statement: Any) -> Iterator[Any]:
    if isinstance(statement, Generated):
        yield equal(n, statement.aspect * statement.layer.size)


@shortcut("integration by parts in the weights", rank=3)
def by_parts_in_the_weights(goal: Any, context: Context) -> Proof | None:
    """E[W·f] = E[∂f/∂W], also given what is independent of the weights."""
    layers = [premise.layer for premise in context.premises if isinstance(premise, Generated)]
    if not (layers and goal.is_Relational):
        return None
    sides = [side.xreplace({leaf: _by_parts(leaf, layers[0]) for leaf in leaves(side)}) for side in goal.args]
    return None if tuple(sides) == goal.args else chain_rule(goal.func(*sides, evaluate=False), context)


@shortcut("the chain rule", rank=4)
def chain_rule(goal: Any, context: Context) -> Proof | None:
    return None if (worked_out := _worked_out(goal, context)) is None else context.shortcut(worked_out)


@tactic("the chain rule", rank=7)
def chain_rule_and_search(goal: Any, context: Context) -> Proof | None:
    return None if (worked_out := _worked_out(goal, context)) is None else context.prove(worked_out)


def _worked_out(goal: Any, context: Context) -> Any:
    """None if there is nothing to work out. A squared derivative is better bounded than multiplied out."""
    if not (goal.is_Relational and goal.has(Partial)) or any(power.base.has(Partial) for power in goal.atoms(sp.Pow)):
        return None
    try:
        sides = without_partials(goal).args
    except NotDifferentiable:
        return None
    if apart := {frozenset(premise.args) for premise in context.premises if isinstance(premise, sp.Ne)}:
        sides = [_without_ties(context.normal(side), apart) for side in sides]
    return goal.func(*sides, evaluate=False)


def _without_ties(term: Any, apart: set[Any]) -> Any:
    """With zero for each δ of two sites that are known to differ, outside every sum."""
    if isinstance(term, sp.KroneckerDelta):
        return sp.S.Zero if frozenset(term.args[:2]) in apart else term
    return term.func(*(_without_ties(part, apart) for part in term.args)) if isinstance(term, ARITHMETIC) else term


@about_atoms("")
def kronecker_delta(atom: Any) -> Iterator[Any]:
    if isinstance(atom, sp.KroneckerDelta):
        a, b = atom.args[:2]
        yield sp.Or(equal(atom, 1) & equal(a, b), equal(atom, 0) & relation(a, "!=", b))


def _by_parts(mean: Any, layer: Layer) -> Any:
    if not isinstance(mean, E) or not all(array == layer.latent or isinstance(array, Noise) for array in mean.fixed):
        return mean
    for factor in sp.Mul.make_args(mean.body):
        if isinstance(factor, Side) and factor.array == layer.weights and len(factor.indices) == 2:
            return E(layer.partial(without(mean.body, factor), factor), *mean.fixed)
    return mean
