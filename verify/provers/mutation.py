"""Small changes to a proved statement, to show that the checker can tell them from it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random
from typing import Any, Literal, NamedTuple

import sympy as sp
from sympy.core.symbol import Str
from sympy.logic.boolalg import BooleanFunction

from ...derivations import Claim, Entry
from ...derivations.language import Concave, Convex, ForAll, Lipschitz, Nondecreasing, Nonincreasing
from ...derivations.language.binders import Binder, scope
from ...derivations.language.brackets import rebuilt
from ...derivations.language.functions import Unknown
from ...derivations.language.statements import Chain, Shape
from ..outcome import Verdict
from .attempt import Contradiction
from .averages import average_of
from .display import text
from .entries import problem_of
from .expressions import ARITHMETIC, grouped
from .judge import UNSOUND, judge
from .problem import Problem
from .theory import Unsupported

QUERIES, SECONDS = 60, 3.0
"""A mutant that the proof of the original does not cover is not worth a long search."""
_REVERSED = {sp.Le: sp.Ge, sp.Ge: sp.Le, sp.Lt: sp.Gt, sp.Gt: sp.Lt, sp.Eq: sp.Lt, sp.Ne: sp.Eq}
_REVERSED |= {Convex: Concave, Concave: Convex, Nondecreasing: Nonincreasing, Nonincreasing: Nondecreasing}
_REVERSED_SIGNS = {"<=": ">=", ">=": "<=", "<": ">", ">": "<", "=": "<", "!=": "="}

Fate = Literal["refuted", "rejected", "true", "unsound"]


class Mutant(NamedTuple):
    change: str
    text: str
    fate: Fate
    """`refuted` by a counterexample; `rejected` for want of a proof; still `true`; or `unsound`: proved, yet false."""


def mutate(entry: Entry, seed: int = 0, limit: int | None = None) -> list[Mutant]:
    """The mutants of a claim and their fates: one of each kind of change, or a sample of `limit` of those."""
    if not isinstance(entry, Claim):
        return []
    random, problem = Random(f"{seed} {entry.id}"), problem_of(entry)
    kinds = grouped(dict.fromkeys(_changes(problem.statement)), lambda change: change[0])
    mutants = []
    for kind, changes in kinds.items():
        if changed := [statement for _, statement in changes if statement != problem.statement]:
            statement = random.choice(changed)
            mutants.append((kind, text(statement), replace(problem, statement=statement)))
    if problem.given:
        dropped = random.choice(problem.given)
        given = tuple(hypothesis for hypothesis in problem.given if hypothesis != dropped)
        mutants.append(("a dropped hypothesis", f"without {text(dropped)}", replace(problem, given=given)))
    if limit is not None and limit < len(mutants):
        mutants = random.sample(mutants, limit)
    return [Mutant(kind, words, _fate(mutant, problem)) for kind, words, mutant in mutants]


def _fate(mutant: Problem, original: Problem) -> Fate:
    try:
        outcome = judge(replace(mutant, queries=QUERIES + 20 * len(mutant.steps), seconds=SECONDS, doubtful=True))
    except (Unsupported, Contradiction):
        return "rejected"
    if outcome.verdict is Verdict.FAILED:
        return "unsound" if outcome.method == UNSOUND else "refuted"
    if outcome.verdict is Verdict.UNDECIDED:
        return "unsound" if outcome.counterexample else "rejected"
    # A dropped hypothesis that comes back as a condition for being defined was missed.
    if mutant.given != original.given and set(outcome.conditions) - set(judge(original).conditions):
        return "rejected"
    return "true"


def _changes(node: Any) -> Iterator[tuple[str, Any]]:
    """Every version of a statement or a term with one change, and the kind of that change."""
    if node.func in _REVERSED:
        reverse = _REVERSED[node.func]
        yield "a direction", reverse(*node.args, evaluate=False) if node.is_Relational else reverse(*node.args)
    if node.is_Pow and node.exp.is_Rational and not node.base.is_number:
        yield "an exponent", node.base ** (node.exp + (1 if node.exp > 0 else -1))
    for index, part in _open_parts(node):
        put = _putting(node, index)
        if isinstance(part, Str):
            yield "a direction", put(Str(_REVERSED_SIGNS[str(part)]))
            continue
        is_summand = node.is_Add or node.is_Relational or isinstance(node, Chain | Shape)
        if is_summand and isinstance(part, sp.Expr) and not part.is_Add:
            yield "a sign", put(-part)
            yield "a coefficient", put(part * sp.Rational(3, 2) if part != 0 else sp.S.One)
        yield from ((kind, put(changed)) for kind, changed in _changes(part))


def _open_parts(node: Any) -> list[tuple[int, Any]]:
    """The arguments that are part of what is said, not names, models or ranges."""
    parts = list(enumerate(node.args))
    if isinstance(node, Lipschitz):
        return [parts[0], parts[4]]
    if isinstance(node, Binder | ForAll) or scope(node) or average_of(node):
        return parts[:1]
    return parts if node.is_Relational or isinstance(node, (BooleanFunction, Chain, Unknown, *ARITHMETIC)) else []


def _putting(node: Any, index: int) -> Callable[[Any], Any]:
    return lambda part: rebuilt(node, [*node.args[:index], part, *node.args[index + 1 :]])
