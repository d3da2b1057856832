"""Cauchy-Schwarz, Jensen for the square, and the triangle inequality, for any nesting of means, sums and integrals."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import sympy as sp

from ....derivations.language import relation, substitute
from ..averages import Average, average_of, is_nonnegative
from ..context import Context
from ..expressions import factors, free, implies, leaves, size, without
from ..registry import lemmas

_SHORT = 60


@dataclass(frozen=True)
class Nest:
    """Averages, outermost first, around a body."""

    layers: tuple[Average, ...]
    body: Any

    def over(self, body: Any) -> Any:
        for layer in reversed(self.layers):
            body = layer.over(body)
        return body

    def holds(self, statement: Any) -> Any:
        return implies([layer.upright for layer in self.layers], statement)

    def translated(self, other: "Nest") -> Any:
        """The other's body in this one's variables, if both are the same operation."""
        if [layer.kind for layer in self.layers] != [layer.kind for layer in other.layers]:
            return None
        pairs = zip(other.layers, self.layers, strict=True)
        names = {theirs.variable: mine.variable for theirs, mine in pairs if mine.variable is not None}
        renamed = {symbol for pair in names.items() if pair[0] != pair[1] for symbol in pair}
        if any(free(end) & renamed for layer in self.layers for end in layer.ends):
            return None  # ranges that read alike are then not the same
        return None if (free(other.body) - names.keys()) & set(names.values()) else substitute(other.body, names)


def nests(node: Any) -> Iterator[Nest]:
    """The node as one average of something, as two, and so on."""
    layers: tuple[Average, ...] = ()
    weight = sp.S.One
    while (average := average_of(node)) and not average.varies(weight):
        outer = {layer.variable for layer in layers} - {None}
        if average.variable in outer or free(average.upright) & outer:
            return
        layers = (*layers, average)
        body = weight * average.body
        yield Nest(layers, body)
        node = next((factor for factor in factors(body) if average_of(factor)), sp.S.One)
        weight = without(body, node)


def _root(body: Any) -> Any:
    """Something whose square is `body`, if its form shows one."""
    roots = []
    for factor in factors(body):
        if factor.is_Pow and factor.exp.is_Integer and factor.exp % 2 == 0:
            roots.append(factor.base ** (factor.exp // 2))
        elif is_nonnegative(factor):
            roots.append(sp.sqrt(factor))
        else:
            return None
    return sp.Mul(*roots)


def _squared(body: Any) -> Any:
    return sp.Mul(*((f.args[0] if isinstance(f, sp.Abs) else f) ** 2 for f in factors(body)))


@lemmas("Cauchy-Schwarz")
def cauchy_schwarz(goal: Any, context: Context) -> Iterator[Any]:
    if not _multiplies(goal):
        return
    squares = [(nest, root) for leaf in leaves(goal) for nest in nests(leaf) if (root := _root(nest.body)) is not None]
    for (first, f), (second, g) in combinations(squares, 2):
        if (g := first.translated(Nest(second.layers, g))) is not None:
            product = first.over(first.body) * second.over(second.body)
            for cross in (f * g, sp.Abs(f * g)) if goal.has(sp.Abs) else (f * g,):
                if _bears_on(first.over(cross), goal, context):
                    yield first.holds(relation(first.over(cross) ** 2, "<=", product))


@lemmas("Jensen")
def jensen(goal: Any, context: Context) -> Iterator[Any]:
    # The normal form of a short goal is worth a look: E(X − ⟨x⟩)² holds E⟨x⟩², which is at least (E X)².
    is_short = goal.is_Relational and size(goal) < _SHORT
    normal = leaves(context.normal(goal.lhs - goal.rhs)) if is_short else ()
    for nest in (nest for leaf in dict.fromkeys((*leaves(goal), *normal)) for nest in nests(leaf)):
        mass, square = nest.over(sp.S.One), _squared(nest.body)
        if (isinstance(nest.body, sp.Abs) or _may_occur(square, goal)) and _bears_on(nest.over(square), goal, context):
            yield nest.holds(relation(nest.over(nest.body) ** 2, "<=", mass * nest.over(square)))
        root = _root(nest.body) if is_short or _multiplies(goal) else None
        if root is not None and _bears_on(nest.over(root), goal, context):
            yield nest.holds(relation(nest.over(root) ** 2, "<=", mass * nest.over(nest.body)))


@lemmas("the triangle inequality")
def triangle(goal: Any, context: Context) -> Iterator[Any]:
    for nest in (nest for leaf in leaves(goal) for nest in nests(leaf)):
        if sizes := {f: f.args[0] for f in factors(nest.body) if f.func is sp.Abs}:
            signed = sp.Mul(*(sizes.get(factor, factor) for factor in factors(nest.body)))
            if is_nonnegative(nest.body) and _bears_on(nest.over(signed), goal, context):
                yield nest.holds(relation(sp.Abs(nest.over(signed), evaluate=False), "<=", nest.over(nest.body)))


def _multiplies(part: Any) -> bool:
    """Whether two averages are multiplied, or one is raised to a power. If not, comparing their insides will do."""
    if (part.is_Pow and leaves(part)) or (part.is_Mul and sum(bool(leaves(factor)) for factor in part.args) > 1):
        return True
    return part not in leaves(part) and any(map(_multiplies, part.args))


def _may_occur(square: Any, goal: Any) -> bool:
    """Squaring a long body is dear, and of no use unless it undoes a root or a size, or the body is short."""
    return any(goal.has(factor) for factor in factors(square) if factor.args) or size(square) < 25


def _bears_on(term: Any, goal: Any, context: Context) -> bool:
    """Whether the term has no atom that the goal and the facts lack. A lemma that brings in a new one is idle."""
    atoms = {atom for leaf in context.subjects(goal) for atom in leaves(context.normal(leaf))}
    return set(leaves(context.normal(term))) <= atoms
