"""The size of a polynomial in bounded quantities is at most the sum of the sizes of its terms."""

from dataclasses import dataclass, field
from typing import Any

import sympy as sp

from ....derivations.language import E, relation, substitute
from ....derivations.language.layers import Generated
from ....derivations.language.variables import Sample, Side, Signal
from ..averages import Average, average_of
from ..brackets.normal import normal_form
from ..coefficients import by_atom, ceilings, has_no_negative_coefficient
from ..context import Context
from ..expressions import gap, leaves, summands, without
from ..reasons import Proof, Reason
from ..registry import shortcut
from ..theory import Unsupported
from .combination import guard_proofs
from .sup_norm import known_norms


@shortcut("the sup norm", rank=2)
def by_sizes(goal: Any, context: Context) -> Proof | None:
    """As it is written, a term shows what the facts speak of; in normal form, much of it may have cancelled."""
    if not (isinstance(goal, sp.Ge | sp.Le) and goal.has(Signal, Sample) and known_norms(context)):
        return None
    normal = by_atom(context.normal(gap(goal)))
    for terms in (list(summands(gap(goal))), [sp.Mul(*pair, evaluate=False) for pair in normal.items()]):
        bounded, room = sp.sift(terms, lambda term: bool(leaves(term)), binary=True)
        sizes = Sizes()
        try:
            rest = sp.Add(*room) - sum(sizes.of(term, context) for term in bounded) if room else sp.S.NegativeOne
        except Unsupported:
            continue
        if _is_nonnegative(normal_form(rest), context):
            return frozenset(sizes.reasons)
    return None


@dataclass
class Sizes:
    reasons: set[Reason] = field(default_factory=set)

    def of(self, term: Any, context: Context) -> Any:
        """A formula in the parameters that |term| never exceeds."""
        if not leaves(term):
            signed = (sign * term for sign in (1, -1) if _is_nonnegative(sign * term, context))
            size = next(signed, None)
        elif isinstance(term, Signal | Sample):
            size = known_norms(context).get(term.name)
        elif term.is_Mul:
            size = self._of_product(term, context)
        elif term.is_Add:
            size = sp.Add(*(self.of(part, context) for part in term.args))
        elif term.is_Pow and term.exp.is_Integer and term.exp > 0:
            size = self.of(term.base, context) ** term.exp
        elif isinstance(term, sp.Abs):
            size = self._of_sum_in_normal_form(term.args[0], context)
        elif (size := self._from_a_fact(term, context)) is None and (average := average_of(term)):
            size = self._of_average(term, average, context)
        if size is None:
            raise Unsupported("there is no bound on this term")
        return size

    def _of_sum_in_normal_form(self, term: Any, context: Context) -> Any:
        if context.normal(term) != term:
            return self.of(term, context)
        return sum(self.of(weight, context) * self.of(atom, context) for atom, weight in by_atom(term).items())

    def _of_product(self, product: Any, context: Context) -> Any:
        """A factor 1 − δ is at most 1, and where it is not zero its two sites differ."""
        apart, others = sp.sift(product.args, lambda f: f.is_Add and isinstance(1 - f, sp.KroneckerDelta), binary=True)
        inner = context.assuming(*(relation((1 - factor).args[0], "!=", (1 - factor).args[1]) for factor in apart))
        size = sp.Mul(*(self.of(factor, inner) for factor in others))
        return size if not apart or _is_nonnegative(normal_form(size), context) else None

    def _of_average(self, term: Any, average: Average, context: Context) -> Any:
        inner, point = context.inside(average, term)
        if point is None:
            return self.of(_without_weight(term, context), inner)
        size = self.of(substitute(average.body, {average.variable: point}), inner)
        return type(term)(size, (point, *average.ends)) if average.upright == sp.true else None

    def _from_a_fact(self, term: Any, context: Context) -> Any:
        size = sp.Abs(term, evaluate=False)
        for fact, guards in context.instances(size) if context.facts else ():
            room = gap(fact.body)
            bounds_it = room is not None and room.has(size) and not leaves(room + size)
            if bounds_it and (proof := guard_proofs(guards, context)) is not None:
                self.reasons |= proof | {Reason(fact.label, fact.body)}
                return room + size
        return None


def _is_nonnegative(term: Any, context: Context) -> bool:
    return has_no_negative_coefficient(context.normal(term), ceilings(context.premises))


def _without_weight(mean: Any, context: Context) -> Any:
    """The body of a mean, less one standard Gaussian weight that it averages over: E|W| ≤ 1."""
    for layer in (premise.layer for premise in context.premises if isinstance(premise, Generated)):
        if isinstance(mean, E) and set(mean.fixed) <= {layer.latent}:
            for factor in sp.Mul.make_args(mean.body):
                if isinstance(factor, Side) and factor.array == layer.weights:
                    return without(mean.body, factor)
    return mean.body
