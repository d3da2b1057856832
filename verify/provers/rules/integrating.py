"""An inequality between integrals is often just known inequalities, added up under the integral sign."""

from typing import Any

import sympy as sp

from ....derivations.language import relation
from ..averages import average_of
from ..context import Context
from ..expressions import gap, summands
from ..reasons import Proof
from ..registry import shortcut
from .combination import add_up
from .comparison import pointwise


@shortcut("integrating an inequality", rank=1)
def integrate(goal: Any, context: Context) -> Proof | None:
    if isinstance(goal, sp.Eq) and (below := integrate(relation(goal.lhs, "<=", goal.rhs), context)) is not None:
        return None if (above := integrate(relation(goal.lhs, ">=", goal.rhs), context)) is None else below | above
    if not isinstance(goal, sp.Ge | sp.Le) or not context.facts:
        return None
    terms = list(summands(gap(goal)))
    integral = next((f for term in terms for f in sp.Mul.make_args(term) if isinstance(f, sp.Integral)), None)
    average = average_of(integral) if integral else None
    if not (average and (opened := pointwise(goal, terms, average, context))):
        return None
    return proof if (proof := add_up(*opened)) is not None else integrate(*opened)
