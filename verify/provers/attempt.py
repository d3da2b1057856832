"""One try at proving a problem, step by step, with a record of what each step drew on."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import sympy as sp

from ...derivations.language.binders import AtInfinity, Extremum
from ...derivations.language.statements import Chain
from ..outcome import Step
from .context import Context
from .display import shown, text
from .expressions import size
from .facts import is_nested
from .problem import Problem
from .reasons import HYPOTHESES, Proof, listed, names
from .search import Exhausted
from .solver import QUICK, THOROUGH, Point
from .theory import Case, Unsupported

CONTRADICTORY = "the hypotheses contradict each other, or can never hold"
UNDEFINED = "it is nowhere defined"
NOWHERE_MET = "the hypotheses can never hold where they and the statement are defined"
FINITE = "every infimum, supremum and limit in it is finite"
_LONGEST_SHOWN = 250
"""In nodes. A longer formula is slow to print, and nobody would read it."""


class Contradiction(Exception):
    """No values meet the hypotheses and the facts, so anything would follow."""


@dataclass
class Attempt:
    problem: Problem
    obstacle: str | None = None
    """Why there is no proof."""
    stuck: Any = None
    """The step or the link at which it stopped."""
    used: set[str] = field(default_factory=set)
    """The names of the facts and the rules."""
    steps: list[Step] = field(default_factory=list)
    conditions: list[str] = field(default_factory=list)
    _points: list[Point] = field(default_factory=list)

    def __post_init__(self) -> None:
        context = None
        try:
            context = self._start()
            self._derive(context)
        except Exhausted:
            self.obstacle = "the search for a proof reached its limit"
        except Unsupported as reason:
            self.obstacle = str(reason)
        if context is not None and self.obstacle is not None:
            if context.search.contradiction is not None:
                raise Contradiction(_clash(context.search.contradiction, context))
            self._points += context.search.guesses[-3:]

    @property
    def guesses(self) -> list[Case]:
        """A point that z3 offers as meeting the hypotheses, and then any that it offers against the statement."""
        return [point.values() for point in self._points]

    def _start(self) -> Context:
        """The context in which the statement is to be proved, after making sure that it is not empty."""
        problem = self.problem
        prepare = problem.preparation
        if any(found.is_Relational and _is_false(prepare(found)) for found in problem.conditions):
            raise Contradiction(UNDEFINED)
        context = problem.context().assuming(*problem.given)
        self._require_possible(context, CONTRADICTORY)
        own = [found for found in problem.premises if found not in problem.given]
        if missing := [found for found in own if not context.follows(prepare(found))]:
            self.conditions += map(text, _fewest(missing, context))
            context = context.assuming(*missing)
            self._require_possible(context, NOWHERE_MET if problem.given else UNDEFINED)
        if prepare(sp.Tuple(problem.whole, *problem.steps)).has(Extremum, AtInfinity):
            self.conditions.append(FINITE)
        return context

    def _require_possible(self, context: Context, trouble: str) -> None:
        search = context.search
        if context.premises or context.facts:
            effort = 10 * THOROUGH if self.problem.needs_witness else QUICK
            known = context.known(search.prepare(self.problem.statement))
            # On a long fact z3 spends seconds and decides nothing; any proof that it completes is checked for a clash.
            short = [found for found in known if found[0].name == HYPOTHESES or size(found[1]) < _LONGEST_SHOWN]
            answer = search.solver.ask(short, effort)
            if answer.possible is False:
                has_facts = names(answer.needed) & {fact.label for fact in context.facts}
                raise Contradiction(_clash(answer.needed, context) if has_facts else trouble)
            self._points = [answer.point] if answer.point else []

    def _derive(self, context: Context) -> None:
        nested = [condition for condition in self.problem.conditions if is_nested(condition)]
        own_names = []
        for name, goal in _links("step", self.problem.steps):
            if not self._record(name, goal, context.establish(goal), context):
                return
            context = context.knowing(goal, name)
            own_names.append(name)
        # That the statement is defined may rest on the steps, but not on the statement.
        for condition in nested:
            if context.prove(context.search.prepare(condition)) is None:
                self.obstacle = f"could not show that it is defined: {text(condition)}"
                return
        statement = self.problem.statement
        links = statement.links if isinstance(statement, Chain) else []
        for number, goal in enumerate(links or [statement], start=1):
            name = f"link {number}" if links else "the statement"
            if not self._record(name, goal, context.prove(context.search.prepare(goal)), context):
                return
            context = context.knowing(goal, name) if number < len(links) else context
            own_names.append(name)
        self.used -= set(own_names)

    def _record(self, name: str, goal: Any, proof: Proof | None, context: Context) -> bool:
        if proof is None:
            self.obstacle, self.stuck = f"found no proof of {name}", goal
        else:
            proof = proof.union(*(context.search.vouching.get(used, ()) for used in names(proof)))
            self.used |= names(proof)
        if not self.problem.doubtful and not self.problem.needs_witness:
            self.steps += _working(name, goal, proof, context)
        return proof is not None


def _working(name: str, goal: Any, proof: Proof | None, context: Context) -> Iterator[Step]:
    """The goal, what it comes to, and each fact and lemma in the form in which it was used."""
    words = f"{name}, " + ("not proved" if proof is None else f"by {listed(names(proof))}")
    yield shown(words, goal) if name != "the statement" else Step(words)
    worked = context.search.prepare(goal)
    if worked != goal and size(worked) < _LONGEST_SHOWN:
        yield shown("written out", worked)
    left, right = map(context.normal, worked.args) if isinstance(worked, sp.Eq) else (sp.S.Zero, sp.S.One)
    if left == right and size(left) < _LONGEST_SHOWN and left not in worked.args:
        yield shown("each side is", left)
    drawn = (r for r in proof or () if r.statement is not None and size(r.statement) < _LONGEST_SHOWN)
    own = ("step ", "link ")
    yield from sorted(shown(f"from {r.name}", r.statement) for r in drawn if not r.name.startswith(own))


def _is_false(condition: Any) -> bool:
    return all(side.is_Rational for side in condition.args) and condition.func(*condition.args) == sp.false


def _links(word: str, statements: Sequence[Any]) -> Iterator[tuple[str, Any]]:
    for number, statement in enumerate(statements, start=1):
        if isinstance(statement, Chain):
            yield from ((f"{word} {number}, link {k}", link) for k, link in enumerate(statement.links, start=1))
        else:
            yield f"{word} {number}", statement


def _fewest(conditions: list[Any], context: Context) -> list[Any]:
    """Without those that follow from the others."""
    kept = list(conditions)
    for condition in reversed(conditions) if 1 < len(conditions) < 10 else ():
        others = [other for other in kept if other is not condition]
        if context.assuming(*others).follows(context.search.prepare(condition)):
            kept = others
    return kept


def _clash(needed: Proof, context: Context) -> str:
    culprits = sorted(names(needed) & {HYPOTHESES, *(fact.label for fact in context.facts)})
    return f"there is a contradiction in {' and '.join(culprits) or HYPOTHESES}"


def rule_out_contradiction(problem: Problem) -> None:
    """Look harder than z3 alone can: try to disprove each hypothesis from the others."""
    for hypothesis in problem.given:
        others = [other for other in problem.premises if other is not hypothesis]
        with suppress(Exhausted, Unsupported):
            context = problem.context().assuming(*others)
            if context.prove(sp.Not(context.search.prepare(hypothesis))) is not None:
                raise Contradiction(CONTRADICTORY)
