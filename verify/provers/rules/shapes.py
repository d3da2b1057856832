"""Monotone, convex, concave and Lipschitz functions, and minimisers: how each is shown, and what follows from it."""

from collections.abc import Iterator
from typing import Any

import sympy as sp

from ....derivations.language import (
    Always,
    Concave,
    Convex,
    D,
    ForAll,
    Inf,
    Lipschitz,
    Minimised,
    Sup,
    between,
    equal,
    relation,
)
from ....derivations.language.binders import Extremum, fresh
from ....derivations.language.statements import Curved, Monotone, Shape
from ..brackets.dependence import dependence
from ..context import Context, Proof
from ..derivatives import differentiate
from ..expressions import free, implies, kinds_of, leaves, signs_of, split, summands
from ..matching import bindings
from ..registry import consequences, lemmas, tactic
from ..theory import Unsupported
from .cauchy_schwarz import nests

_u = sp.Dummy("u", real=True)
_KNOWN_CURVES = (Convex(sp.exp(_u), _u), Concave(sp.log(_u), _u, 0))


def _is_smooth(shape: Any) -> bool:
    try:
        slope = differentiate(shape.body, shape.variable)
    except Unsupported:
        return False
    return not kinds_of(shape.variable) and not slope.has(sp.sign)


def _criterion(shape: Any) -> Any:
    """The same property, in terms of derivatives on the range."""
    f, x = shape.body, shape.variable
    if isinstance(shape, Lipschitz):
        x = fresh(x) if x in free(shape.constant) else x
        f = shape.body_at(x)
        return ForAll(between(-shape.constant, D(f, x), shape.constant), x, shape.low, shape.high)
    order = 1 if isinstance(shape, Monotone) else 2
    return ForAll(relation(shape.sign * D(f, x, order), ">=", 0), x, shape.low, shape.high)


@tactic("the mean value theorem", rank=1)
def by_derivative(goal: Any, context: Context) -> Proof | None:
    if isinstance(goal, Monotone | Curved | Lipschitz) and _is_smooth(goal):
        return context.establish(_criterion(goal))
    return None


@tactic("an extremum keeps the shape", rank=2)
def through_extremum(goal: Any, context: Context) -> Proof | None:
    """Infima of concave functions are concave, suprema of convex ones convex; both keep slopes within bounds."""
    if not isinstance(goal, Monotone | Curved | Lipschitz):
        return None
    moving = [term for term in summands(goal.body) if goal.variable in free(term)]
    weight, extremum = split(moving[0], goal.variable) if len(moving) == 1 else (1, None)
    if not isinstance(extremum, Extremum) or goal.variable in free(sp.Tuple(extremum.low, extremum.high)):
        return None
    if isinstance(goal, Curved) and context.sign(weight) * goal.sign != (1 if isinstance(extremum, Sup) else -1):
        return None
    inner, point = context.entering(extremum.variable, extremum.low, extremum.high, sp.Tuple(goal, goal.variable))
    return inner.prove(goal.func(weight * extremum.body_at(point), *goal.args[1:]))


@tactic("", rank=3)
def by_definition(goal: Any, context: Context) -> Proof | None:
    return context.prove(goal.meaning) if isinstance(goal, Shape) else None


@consequences("")
def unpack(shape: Any) -> Iterator[Any]:
    if not isinstance(shape, Shape):
        return
    if not isinstance(shape, Curved):
        yield shape.meaning
    if kinds_of(shape.variable):
        return
    f, x, low, high = shape.args[:4]
    if isinstance(shape, Minimised):
        yield equal(Inf(f, x, low, high), shape.body_at(shape.point))
    if not _is_smooth(shape):
        return
    if isinstance(shape, Minimised):
        # Fermat's rule: the slope cannot point downhill on a side where there is room.
        slope = D(f, x, at=shape.point)
        yield implies(_before(low, shape.point), relation(slope, "<=", 0))
        yield implies(_before(shape.point, high), relation(slope, ">=", 0))
        return
    yield implies(_before(low, high), _criterion(shape))
    if isinstance(shape, Curved):
        at, sign = shape.body_at, ">=" if shape.sign > 0 else "<="
        yield shape.for_any_two(lambda a, b: relation(at(b), sign, at(a) + D(f, x, at=a) * (b - a)))


def _before(a: Any, b: Any) -> list[Any]:
    return [] if a == -sp.oo or b == sp.oo else [relation(a, "<", b)]


@lemmas("Jensen")
def jensen(goal: Any, context: Context) -> Iterator[Any]:
    """The mean of a convex function of something is at least that function of its mean."""
    curves = [(c.body, guards) for c, guards in context.instances(goal) if isinstance(c.body, Curved)]
    curves += [(shape, []) for shape in _KNOWN_CURVES if any(leaf.has(shape.body.func) for leaf in leaves(goal))]
    for nest in (nest for leaf in leaves(goal) for nest in nests(leaf)) if curves else ():
        for shape, guards in curves:
            x = shape.variable
            if kinds_of(x) or any(layer.varies(shape) for layer in nest.layers):
                continue
            for g in (found[x] for found in bindings(shape.body, frozenset([x]), [nest.body])):
                if dependence(g).sample and not dependence(nest.body).sample:
                    continue  # it lies in a bracket further in
                within = sp.And(between(shape.low, g, shape.high), *signs_of(x, g))
                if any(layer.varies(g) for layer in nest.layers) and _throughout(within, nest, context):
                    mass = nest.over(sp.S.One)
                    excess = nest.over(shape.body_at(g)) / mass - shape.body_at(nest.over(g) / mass)
                    yield nest.holds(implies([*guards, relation(mass, ">", 0)], relation(shape.sign * excess, ">=", 0)))


def _throughout(statement: Any, nest: Any, context: Context) -> bool:
    for layer in reversed(nest.layers):
        statement = (
            Always(statement, sp.Dummy()) if layer.variable is None else ForAll(statement, layer.variable, *layer.ends)
        )
    return context.aside(statement) is not None
