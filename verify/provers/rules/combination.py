"""Adding up facts with nonnegative weights, which may be formulas. It is exact, however many parameters they have."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import sympy as sp

from ....derivations.language import relation
from ....derivations.language.statements import Shape
from ..averages import average_of, is_nonnegative
from ..coefficients import by_atom, ceilings, has_no_negative_coefficient
from ..context import Context
from ..expressions import free, gap, leaves
from ..normal import Normaliser
from ..reasons import Proof, Reason
from ..registry import shortcut

FEW_PARAMETERS = 3
"""With no more than these, z3 does better."""
MAX_STEPS = 60
_as_written = Normaliser((), settled=True)


class Row(NamedTuple):
    """A term that is nonnegative if the guards hold, with its weight for each atom."""

    term: Any
    weights: dict[Any, Any]
    reason: Reason
    guards: Sequence[Any]


def _is_large(goal: Any) -> bool:
    return isinstance(goal, sp.Ge | sp.Le) and len(free(goal)) > FEW_PARAMETERS


@shortcut("the signs of the coefficients", rank=0)
def by_coefficients(goal: Any, context: Context) -> Proof | None:
    if _is_large(goal) and not leaves(goal):
        return Elimination(context, context.normal).settle(context.normal(gap(goal)), [])
    return None


@shortcut("", rank=0)
def known_shape(goal: Any, context: Context) -> Proof | None:
    """The goal is a fact already, so nothing that follows from that fact need be worked out."""
    for fact in context.facts if isinstance(goal, Shape) else ():
        is_it = type(fact.body) is type(goal) and context.normal(fact.body) == context.normal(goal)
        if is_it and not fact.variables and (proof := guard_proofs(fact.guards, context)) is not None:
            return proof | {Reason(fact.label, fact.body)}
    return None


@shortcut("adding up inequalities", rank=1)
def add_up(goal: Any, context: Context) -> Proof | None:
    """First with each mean as it is written, since the normal form breaks one variance into many atoms."""
    if isinstance(goal, sp.Eq) and goal.has(sp.Integral):
        first = add_up(relation(goal.lhs, "<=", goal.rhs), context)
        second = None if first is None else add_up(relation(goal.lhs, ">=", goal.rhs), context)
        return None if first is None or second is None else first | second
    if not (_is_large(goal) and leaves(goal) and context.instances(goal)):
        return None
    proofs = (Elimination(context, normal).prove(goal) for normal in (_as_written, context.normal))
    return next((proof for proof in proofs if proof is not None), None)


@dataclass
class Elimination:
    context: Context
    normal: Callable[[Any], Any]
    steps: int = MAX_STEPS
    has_asked: bool = False

    def prove(self, goal: Any) -> Proof | None:
        term, rows = self.normal(gap(goal)), list(self._facts(goal))
        rows += self._evident_rows(goal, [by_atom(term), *(row.weights for row in rows)])
        if (proof := self.settle(term, rows)) is not None:
            return proof
        for atom, weight in by_atom(term).items():
            if isinstance(atom, sp.Abs) and is_nonnegative(-weight):
                # c·|u| ≤ v is c·u ≤ v and −c·u ≤ v, for c ≥ 0.
                above, below = (self.normal(term - weight * (atom - sign * atom.args[0])) for sign in (1, -1))
                first = self.settle(above, rows)
                return None if first is None or (second := self.settle(below, rows)) is None else first | second
        return None

    def settle(self, term: Any, rows: list[Row]) -> Proof | None:
        """A proof that the term is nonnegative: each atom that stands in the way is cancelled by a row."""
        weights = by_atom(term)
        open_atoms = [atom for atom, weight in weights.items() if not (is_nonnegative(atom) and self._is_safe(weight))]
        if not open_atoms:
            return frozenset()
        if open_atoms == [1] and self.steps < MAX_STEPS and not self.has_asked:
            self.has_asked = True  # what is left may rest on the range of a parameter; z3 is asked once
            return frozenset() if self.context.follows(sp.Ge(weights[sp.S.One], 0, evaluate=False)) else None
        options = [list(self._cancelling(atom, weights[atom], rows)) for atom in open_atoms if atom != 1]
        if all(any(atom in row.weights for row in rows) for atom in open_atoms if atom != 1):
            options = list(filter(None, options))  # an atom whose weight has no evident sign may go with the others
        for row, multiple in min(options, key=len, default=[]):
            if self.steps == 0:
                break
            self.steps -= 1
            proof = self.settle(self.normal(term - multiple * row.term), [other for other in rows if other is not row])
            if proof is not None and (guarded := guard_proofs(row.guards, self.context)) is not None:
                return proof | guarded | {row.reason}
        return None

    def _row(self, term: Any, reason: Reason, guards: Sequence[Any] = ()) -> Row:
        return Row(self.normal(term), by_atom(self.normal(term)), reason, guards)

    def _facts(self, goal: Any) -> Iterator[Row]:
        for fact, guards in self.context.instances(goal):
            body = fact.body
            if (body.is_Equality or gap(body) is not None) and leaves(body):
                for term in (body.lhs - body.rhs, body.rhs - body.lhs) if body.is_Equality else (gap(body),):
                    yield self._row(term, Reason(fact.label, body), guards)

    def _evident_rows(self, goal: Any, tables: list[dict[Any, Any]]) -> Iterator[Row]:
        """|u| ± u, and the means of squares that the normal form hides."""
        for size in dict.fromkeys(atom for table in tables for atom in table if isinstance(atom, sp.Abs)):
            for sign in (1, -1):
                yield self._row(size + sign * size.args[0], Reason("cases of an absolute value"))
        for leaf in self.context.subjects(goal):
            if average_of(leaf) and is_nonnegative(leaf) and self.normal(leaf).is_Add:
                yield self._row(leaf, Reason("a mean of nonnegative terms"), self.context.unassumed_conditions(leaf))

    def _cancelling(self, atom: Any, weight: Any, rows: list[Row]) -> Iterator[tuple[Row, Any]]:
        for row in rows:
            if (theirs := row.weights.get(atom)) is None or (theirs.is_Add and theirs != weight):
                continue
            multiple = self.normal(weight / theirs)
            if all(sp.denom(term).is_positive for term in sp.Add.make_args(multiple)) and self._is_safe(multiple):
                yield row, multiple

    def _is_safe(self, weight: Any) -> bool:
        return has_no_negative_coefficient(weight, ceilings(self.context.premises))


def guard_proofs(guards: Sequence[Any], context: Context) -> Proof | None:
    """The side conditions of a fact. Those on the parameters alone are not worth a mention."""
    if not all(context.follows(guard) for guard in guards if not leaves(guard)):
        return None
    return context.aside(sp.And(*others)) if (others := list(filter(leaves, guards))) else frozenset()
