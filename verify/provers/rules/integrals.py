"""The fundamental theorem of calculus, and how an integral depends on its range."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import permutations
from typing import Any

import sympy as sp

from ....derivations.language import D, ForAll, between, equal, relation, substitute
from ....derivations.language.functions import Unknown, partial
from ..averages import Average, average_of, is_nonnegative
from ..context import Context
from ..derivatives import differentiate
from ..domain import conditions
from ..expressions import free, implies, leaves, ordered, signs_of, split, summands
from ..matching import bindings
from ..normal import normaliser
from ..registry import lemmas
from ..theory import Unsupported


def _integrals(goal: Any, context: Context) -> list[Any]:
    return [average_of(leaf) for leaf in context.subjects(goal) if isinstance(leaf, sp.Integral)]


def _hold_on_range(statements: Sequence[Any], integral: Average, context: Context) -> bool:
    ranges = [integral.ends] if context.follows(integral.upright) else [integral.ends, integral.ends[::-1]]
    goals = (ForAll(statement, integral.variable, *ends) for statement in statements for ends in ranges)
    return all(context.aside(context.search.prepare(goal)) is not None for goal in goals)


@lemmas("the fundamental theorem of calculus")
def fundamental_theorem(goal: Any, context: Context) -> Iterator[Any]:
    for integral in _integrals(goal, context):
        x, (low, high) = integral.variable, integral.ends
        for primitive in dict.fromkeys(_primitives(integral.body, x, context)):
            try:
                slope, needed = differentiate(primitive, x), conditions(D(primitive, x))
            except Unsupported:
                continue
            if _hold_on_range(needed, integral, context):
                yield equal(integral.over(slope), substitute(primitive, {x: high}) - substitute(primitive, {x: low}))


def _primitives(body: Any, x: Any, context: Context) -> Iterator[Any]:
    """Guesses. Each gives a true lemma, since its derivative is worked out afresh."""
    for derivative, (function, variable) in context.search.prepare.primitives.items():
        if variable == x and x in free(derivative) and set(leaves(derivative)) <= set(leaves(body)):
            yield function
    for term in summands(body):
        for factor in sp.Mul.make_args(term):
            if isinstance(factor, Unknown):
                for slot, argument in enumerate(factor.args):
                    if factor.orders[slot] and x in free(argument):
                        orders = tuple(order - (place == slot) for place, order in enumerate(factor.orders))
                        yield partial(factor.origin, orders)(*factor.args)
        if (guess := _elementary_primitive(split(term, x)[1], x)) is not None:
            yield guess


@lru_cache(maxsize=1_000)
def _elementary_primitive(term: Any, x: Any) -> Any:
    if x not in free(term) or any(x in free(leaf) for leaf in leaves(term)):
        return None
    if not leaves(normaliser()(sp.Integral(term, (x, 1, 2)))):
        return None  # the normal form integrates powers by itself
    numbers = {part: sp.Dummy(positive=True) for part in (*leaves(term), *ordered(free(term) - {x}))}
    guess = sp.integrate(term.xreplace(numbers), x, manual=True)
    return None if guess.has(sp.Integral, sp.Piecewise) else guess.xreplace({b: a for a, b in numbers.items()})


@lemmas("a wider range of integration")
def wider_range(goal: Any, context: Context) -> Iterator[Any]:
    integrals = [integral for integral in _integrals(goal, context) if is_nonnegative(integral.body)]
    for integral in integrals:
        if integral.upright != sp.true:
            yield implies([integral.upright], relation(integral.over(integral.body), ">=", 0))
    for narrow, wide in permutations(integrals, 2):
        (a, b), (c, d) = wide.ends, narrow.ends
        if (a, b) != (c, d):
            nested = sp.And(between(a, c, d), between(c, d, b))
            smaller = sp.Integral(wide.body, (wide.variable, *narrow.ends))
            yield implies([nested], relation(smaller, "<=", wide.over(wide.body)))


@lemmas("a change of variable")
def change_of_variable(goal: Any, context: Context) -> Iterator[Any]:
    """∫ f(u) du from g(a) to g(b) is ∫ f(g(x)) g′(x) dx from a to b; and that is at least ∫ f(g(x)) dx if f ≥ 0
    and g′ ≥ 1."""
    for old, new in permutations(_integrals(goal, context), 2):
        x, u = old.variable, new.variable
        if x in free(new.body) - {u} or old.ends == new.ends:
            continue
        for g in (found[u] for found in bindings(new.body, frozenset([u]), [old.body])):
            if x not in free(g) or g == x or not _is_made_of(substitute(new.body, {u: g}), old.body, context):
                continue
            try:
                slope, needed = differentiate(g, x), conditions(D(g, x))
            except Unsupported:
                continue
            composed = substitute(new.body, {u: g})
            changed = sp.Integral(new.body, (u, *(substitute(g, {x: end}) for end in old.ends)))
            defined = [*needed, *(substitute(condition, {u: g}) for condition in conditions(new.body)), *signs_of(u, g)]
            if not _hold_on_range(defined, old, context):
                continue
            yield equal(changed, old.over(composed * slope))
            if (
                slope != 1
                and is_nonnegative(new.body)
                and context.aside(ForAll(relation(slope, ">=", 1), x, *old.ends))
            ):
                yield implies([old.upright], relation(old.over(composed), "<=", changed))


def _is_made_of(part: Any, whole: Any, context: Context) -> bool:
    return set(leaves(context.normal(part))) <= set(leaves(context.normal(whole)))
