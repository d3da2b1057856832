"""Derivatives in an entry of an array, and Gaussian integration by parts in the weights of a layer."""

from collections.abc import Iterator
from typing import Any

import sympy as sp

from ....derivations.language import E, equal, n
from ....derivations.language.layers import Generated, Layer, Partial
from ....derivations.language.variables import Noise, Side
from ..brackets.errors import NotDifferentiable
from ..brackets.partials import without_partials
from ..context import Context, Proof
from ..expressions import leaves, without
from ..registry import consequences, tactic


@consequences("")
def proportions(statement: Any) -> Iterator[Any]:
    if isinstance(statement, Generated):
        yield equal(n, statement.aspect * statement.layer.size)


@tactic("the chain rule", rank=1)
def work_out_partials(goal: Any, context: Context) -> Proof | None:
    """A squared derivative is left as it is: it is better bounded than multiplied out."""
    if not (goal.is_Relational and goal.has(Partial)) or any(power.base.has(Partial) for power in goal.atoms(sp.Pow)):
        return None
    try:
        return context.prove(without_partials(goal))
    except NotDifferentiable:
        return None


@tactic("integration by parts in the weights", rank=2)
def by_parts_in_the_weights(goal: Any, context: Context) -> Proof | None:
    """E[W·f] = E[∂f/∂W], also given what is independent of the weights."""
    layers = [premise.layer for premise in context.premises if isinstance(premise, Generated)]
    if not (layers and goal.is_Relational):
        return None
    sides = [side.xreplace({leaf: _by_parts(leaf, layers[0]) for leaf in leaves(side)}) for side in goal.args]
    return None if tuple(sides) == goal.args else context.prove(goal.func(*sides, evaluate=False))


def _by_parts(mean: Any, layer: Layer) -> Any:
    if not isinstance(mean, E) or not all(array == layer.latent or isinstance(array, Noise) for array in mean.fixed):
        return mean
    for factor in sp.Mul.make_args(mean.body):
        if isinstance(factor, Side) and factor.array == layer.weights and len(factor.indices) == 2:
            return E(layer.partial(without(mean.body, factor), factor), *mean.fixed)
    return mean
