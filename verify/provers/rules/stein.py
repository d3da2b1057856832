"""Gaussian integration by parts for smooth functions of the noise. The normal form does it for polynomials alone."""

from collections.abc import Iterator
from typing import Any

import sympy as sp

from ....derivations.language import D, E, equal
from ....derivations.language.variables import Noise, Variable
from ..context import Context
from ..derivatives import differentiate
from ..domain import conditions
from ..expressions import ELEMENTARY, leaves
from ..registry import lemmas


@lemmas("Gaussian integration by parts")
def by_parts(goal: Any, context: Context) -> Iterator[Any]:
    """E[Z·f(Z)] = E[f′(Z)] if f is smooth everywhere, and both means exist, as they do if the goal speaks of them."""
    if not (goal.is_Relational and goal.has(Noise) and goal.has(*ELEMENTARY)):
        return
    means = leaves(context.normal(goal.lhs)) + leaves(context.normal(goal.rhs))
    for mean in (mean for mean in means if isinstance(mean, E) and not mean.fixed):
        if all(isinstance(leaf, Variable) and not leaf.indices for leaf in leaves(mean.body)):
            for slope in _slopes(mean.body):
                if set(leaves(context.normal(E(slope)))) <= set(means):
                    yield equal(mean, E(slope))


def _slopes(body: Any) -> Iterator[Any]:
    u = sp.Dummy("z", real=True)
    for noise in (leaf for leaf in leaves(body) if isinstance(leaf, Noise)):
        f = body.xreplace({noise: u}) / u
        if not any(condition.has(u) for condition in conditions(D(f, u))):
            yield differentiate(f, u).xreplace({u: noise})
