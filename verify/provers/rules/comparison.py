"""Comparing integrals, sums, expectations and brackets by comparing what is inside them."""

from collections.abc import Iterator
from typing import Any

import sympy as sp

from ....derivations.language import relation, substitute
from ..averages import Average, average_of, is_nonnegative
from ..context import Context, Proof
from ..expressions import gap, like, summands, without
from ..registry import about_atoms, lemmas, tactic


@about_atoms("a mean of nonnegative terms")
def sign(atom: Any) -> Iterator[Any]:
    if average_of(atom) and is_nonnegative(atom):
        yield relation(atom, ">=", 0)


@lemmas("a mean of nonnegative terms")
def sign_as_written(goal: Any, context: Context) -> Iterator[Any]:
    """The normal form multiplies squares out, and so hides them."""
    for leaf in context.subjects(goal):
        if average_of(leaf) and is_nonnegative(leaf):
            yield relation(leaf, ">=", 0)


@tactic("comparison term by term", rank=6)
def compare_insides(goal: Any, context: Context) -> Proof | None:
    if (difference := gap(goal)) is None:
        return None
    terms = list(summands(difference))
    averages = [average for term in terms for f in sp.Mul.make_args(term) if (average := average_of(f))]
    for average in {average.kind: average for average in reversed(averages)}.values():
        if (opened := pointwise(goal, terms, average, context)) and (proof := opened[1].prove(opened[0])) is not None:
            return proof
    return None


def pointwise(goal: Any, terms: list[Any], average: Average, context: Context) -> tuple[Any, Context] | None:
    """A goal about the insides of this kind of average that implies the goal, and its context."""
    inner, point = context.inside(average, goal)
    body, rest = sp.S.Zero, sp.S.Zero
    for term in terms:
        factor = next((f for f in sp.Mul.make_args(term) if (a := average_of(f)) and a.kind == average.kind), sp.S.One)
        weight, mine = without(term, factor), average_of(factor)
        if point is None and average.varies(weight):
            return None
        if mine is None:
            rest += term
        else:
            body += weight * (mine.body if point is None else substitute(mine.body, {mine.variable: point}))
    is_strict = isinstance(goal, sp.Gt | sp.Lt)
    mass = average.mass
    if not is_strict and (share := _share(rest, mass)) is not None:
        return (like(goal, body + share), inner) if context.follows(average.upright) else None
    return (like(goal, mass * body + rest), inner) if context.follows(relation(mass, ">", 0)) else None


def _share(rest: Any, mass: Any) -> Any:
    """`rest`/`mass` if that needs no division, so that the range may be empty."""
    if rest == 0 or mass.is_positive:
        return rest / mass if rest != 0 else rest
    above: Any = sp.factor(rest)
    share = above / sp.factor(mass)
    return share if sp.denom(share).is_positive else None
