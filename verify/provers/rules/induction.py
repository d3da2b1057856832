"""Induction over the whole numbers."""

from typing import Any

import sympy as sp

from ....derivations.language import ByInduction, n, relation, substitute
from ....derivations.language.binders import scope
from ....derivations.language.brackets import rebuilt
from ..context import Context, Proof
from ..domain import conditions
from ..expressions import free, kinds_of, leaves, signs_of
from ..registry import tactic


@tactic("induction", rank=-1)
def induct(goal: Any, context: Context) -> Proof | None:
    """A statement that holds at the start of a range of integers, and passes from each to the next."""
    if not isinstance(goal, ByInduction) or kinds_of(goal.variable) != (("integer", True),):
        return None
    # The law of the signal changes with n, so a mean at n says nothing of the same formula at n + 1.
    if goal.variable == n or goal.variable.is_nonpositive or not goal.low.is_integer:
        return None
    if not all(map(context.follows, signs_of(goal.variable, goal.low))):
        return None
    if (base := context.establish(goal.body_at(goal.low))) is None:
        return None
    inner, k = context.entering(goal.variable, goal.low, goal.high - 1, goal)
    # Each case is shown to be defined as well: the next one leans on it, and may be defined where it is not.
    inner = inner.assuming(*conditions(goal.body_at(k)), goal.body_at(k))
    step = inner.establish(_with_last_terms(goal.body_at(k + 1), k, inner))
    return None if step is None else base | step


def _with_last_terms(statement: Any, k: Any, context: Context) -> Any:
    """Each sum whose upper end moves with k, as the sum to one less and its last term."""
    split = {}
    for leaf in leaves(statement):
        if isinstance(leaf, sp.Sum) and (binding := scope(leaf)):
            body, index, (low, high), build = binding
            if k in free(high) and context.follows(relation(low, "<=", high)):
                split[leaf] = build(body, index, low, high - 1) + substitute(body, {index: high})
    return _replaced(statement, split)


def _replaced(expression: Any, values: dict[Any, Any]) -> Any:
    if expression in values or leaves(expression) in ((), (expression,)):
        return values.get(expression, expression)
    return rebuilt(expression, [_replaced(part, values) for part in expression.args])
