"""From a problem to a verdict: a proof that survives a spot check, a confirmed counterexample, or neither."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import sympy as sp

from ...derivations.language import relation
from ...derivations.language.binders import AtInfinity, Extremum
from ...derivations.language.statements import Chain
from ..outcome import Outcome, Step, Verdict
from .cases import Cases, Survey
from .context import ALGEBRA, ARITHMETIC, HYPOTHESES, Context, Exhausted, Proof
from .display import shown, text
from .expressions import gap, is_flat, leaves
from .facts import is_nested
from .preparation import Preparation
from .problem import Problem
from .solver import THOROUGH, Query
from .squares import factorisation, sum_of_squares
from .theory import Case, Unsupported

SPOT_CHECKS = 4
CONTRADICTORY = "the hypotheses contradict each other, or can never hold"
UNSOUND = "a proof was found, but so was a counterexample: the prover is at fault"


class Contradiction(Exception):
    """No values meet the hypotheses and the facts, so anything would follow."""


@dataclass
class Attempt:
    steps: list[Step] = field(default_factory=list)
    conditions: list[str] = field(default_factory=list)
    proof: Proof = frozenset()
    obstacle: str | None = None
    """Why there is no proof."""
    stuck: Any = None
    """The step or the link at which it stopped."""
    guesses: list[Case] = field(default_factory=list)
    """Points that z3 offered against the statement, and one that meets the hypotheses."""


def judge(problem: Problem) -> Outcome:
    """Raises `Contradiction` if the hypotheses cannot hold."""
    cases = Cases(problem)
    for theory in cases.theories:
        if outcome := theory.decide(problem.statement, problem.given):
            return outcome
    if cases.is_closed and (found := cases.decided(problem.statement, {})) is not None and cases.meets_hypotheses({}):
        if not found:
            return refutation(cases, {})
        if cases.nodes or (attempt := _attempt(problem)).obstacle or "ball arithmetic" in attempt.proof:
            return Outcome(Verdict.CERTIFIED, "by ball arithmetic", _values(problem.statement, cases, {}))
    is_cheap = problem.needs_witness and not cases.nodes
    if (problem.doubtful or is_cheap) and (case := cases.survey(3, wild=is_cheap).counterexample) is not None:
        if not problem.doubtful or _attempt(problem).obstacle is not None:
            return refutation(cases, case)
        return replace(refutation(cases, case), method=UNSOUND)
    attempt = _attempt(problem)
    if attempt.obstacle is not None:
        return _without_proof(problem, attempt, cases)
    if problem.needs_witness and problem.premises and cases.witness(attempt.guesses) is None:
        _rule_out_contradiction(problem)
        return Outcome(Verdict.UNDECIDED, "it follows from the hypotheses, but no values were found that meet them")
    survey = cases.survey(1 if cases.nodes else SPOT_CHECKS, attempt.guesses[:1])
    if survey.counterexample is not None or survey.suspect is not None:
        return _against_proof(survey, cases)
    steps = (*attempt.steps, *(() if problem.doubtful else _certificates(problem.statement)))
    theories = [theory.name for theory in cases.theories if ALGEBRA in attempt.proof or ARITHMETIC in attempt.proof]
    method = "by " + _listed(attempt.proof | set(theories))
    return Outcome(Verdict.PROVED, method, steps, tuple(attempt.conditions), samples=survey.samples or None)


def _attempt(problem: Problem) -> Attempt:
    attempt = Attempt()
    try:
        context = _start(problem, attempt)
        try:
            _derive(problem, context, attempt)
        finally:
            attempt.guesses += context.search.guesses[-3:] if attempt.obstacle else []
        if attempt.obstacle and context.search.contradiction is not None:
            raise Contradiction(_clash(context.search.contradiction, context))
    except Exhausted:
        attempt.obstacle = "the search for a proof reached its limit"
    except Unsupported as reason:
        attempt.obstacle = str(reason)
    return attempt


def _start(problem: Problem, attempt: Attempt) -> Context:
    """The context in which the statement is to be proved, after making sure that it is not empty."""
    hypotheses = problem.context().assuming(*problem.given)
    prepare = hypotheses.search.prepare
    own = [found for found in problem.premises if found not in problem.given]
    open_conditions = [found for found in own if not hypotheses.follows(prepare(found))]
    attempt.conditions += map(text, _fewest(open_conditions, hypotheses))
    context = hypotheses.assuming(*open_conditions)
    for place, trouble in ((hypotheses, CONTRADICTORY), (context, "the statement is nowhere defined")):
        if place.premises or place.facts:
            query = Query(place.search.encoder, place.known(prepare(problem.statement)))
            answer = query.ask(min(problem.effort, 10 * THOROUGH))
            if answer.possible is False:
                facts = answer.needed & {fact.label for fact in place.facts}
                raise Contradiction(_clash(answer.needed, place) if facts else trouble)
            attempt.guesses[:] = [query.point(answer)] if answer.possible else []
        if not open_conditions:
            break
    if prepare(sp.Tuple(problem.whole, *problem.steps)).has(Extremum, AtInfinity):
        attempt.conditions.append("every infimum, supremum and limit in it is finite")
    return context


def _fewest(conditions: list[Any], context: Context) -> list[Any]:
    """Without those that follow from the others."""
    kept = list(conditions)
    for condition in reversed(conditions) if 1 < len(conditions) < 10 else ():
        others = [other for other in kept if other is not condition]
        if context.assuming(*others).follows(context.search.prepare(condition)):
            kept = others
    return kept


def _rule_out_contradiction(problem: Problem) -> None:
    """Look harder than z3 alone can: try to disprove each hypothesis from the others."""
    for hypothesis in problem.given:
        others = [other for other in problem.premises if other is not hypothesis]
        with suppress(Exhausted, Unsupported):
            context = problem.context().assuming(*others)
            if context.prove(sp.Not(context.search.prepare(hypothesis))) is not None:
                raise Contradiction(CONTRADICTORY)


def _clash(needed: Proof, context: Context) -> str:
    culprits = sorted(needed & {HYPOTHESES, *(fact.label for fact in context.facts)})
    return f"there is a contradiction in {' and '.join(culprits) or HYPOTHESES}"


def _derive(problem: Problem, context: Context, attempt: Attempt) -> None:
    prepare = context.search.prepare
    nested = [condition for condition in problem.conditions if is_nested(condition)]
    for index, (name, goal) in enumerate(goals := list(_goals(problem)), start=1):
        # The conditions inside the statement may rest on the steps, but each step must be defined on its own.
        proof = context.establish(goal) if name.startswith("step") else context.prove(prepare(goal))
        if proof is None:
            attempt.obstacle, attempt.stuck = f"found no proof of {name}", goal
            attempt.steps.append(shown(f"{name}: not proved", goal))
            return
        attempt.proof |= proof
        attempt.steps.append(shown(f"{name}: by {_listed(proof)}" if len(goals) > 1 else f"by {_listed(proof)}", goal))
        if name.startswith("step") or index < len(goals):
            if not name.startswith("step") and (missing := _unproved(nested, context)):
                break
            context = context.knowing(goal, name)
    if missing := _unproved(nested, context):
        attempt.obstacle = f"could not show that it is defined: {text(missing)}"
    attempt.proof -= {name for name, _ in goals}


def _unproved(conditions: list[Any], context: Context) -> Any:
    while conditions:
        if context.prove(context.search.prepare(conditions[0])) is None:
            return conditions[0]
        conditions.pop(0)
    return None


def _goals(problem: Problem) -> Iterator[tuple[str, Any]]:
    for number, step in enumerate(problem.steps, start=1):
        links = step.links if isinstance(step, Chain) else [step]
        yield from (
            (f"step {number}" + f", link {k}" * (len(links) > 1), link) for k, link in enumerate(links, start=1)
        )
    if isinstance(problem.statement, Chain):
        yield from ((f"link {number}", link) for number, link in enumerate(problem.statement.links, start=1))
    else:
        yield "the statement", problem.statement


def _without_proof(problem: Problem, attempt: Attempt, cases: Cases) -> Outcome:
    wanted = 1 if cases.is_closed else 8 if cases.nodes else 40
    survey = cases.survey(wanted, attempt.guesses, wild=True)
    if survey.counterexample is None and not cases.nodes:
        closer = cases.survey(min(wanted, 4), digits=1_200 if is_flat(problem.statement) else 30)
        survey = survey._replace(counterexample=closer.counterexample)
    if survey.counterexample is not None:
        return refutation(cases, survey.counterexample)
    if problem.needs_witness and not survey.samples:
        _rule_out_contradiction(problem)
    method = attempt.obstacle or ""
    if attempt.stuck is not None and attempt.stuck is not problem.statement:
        if (case := Cases(replace(problem, statement=attempt.stuck)).survey(wanted).counterexample) is not None:
            method += ", which is false at " + ", ".join(
                f"{name} = {value}" for name, value in cases.described(case).items()
            )
    held = f"; it held in {survey.samples} sampled cases" if survey.samples > 1 and not survey.suspect else ""
    return Outcome(Verdict.UNDECIDED, method + held, tuple(attempt.steps))


def _against_proof(survey: Survey, cases: Cases) -> Outcome:
    if survey.counterexample is not None:
        return replace(refutation(cases, survey.counterexample), method=UNSOUND)
    return Outcome(
        Verdict.UNDECIDED, "a spot check disagrees with the proof", counterexample=cases.described(survey.suspect or {})
    )


def refutation(cases: Cases, case: Case) -> Outcome:
    """The verdict for a counterexample that has been confirmed."""
    statement, where = cases.problem.statement, "it"
    if isinstance(statement, Chain | sp.And):
        parts = statement.links if isinstance(statement, Chain) else statement.args
        for number, part in enumerate(parts, start=1):
            if cases.decided(part, case) is False:
                statement, where = part, f"link {number}" if isinstance(statement, Chain) else text(part)
                break
    method = f"{where} is false" + " in this case" * bool(case)
    return Outcome(Verdict.FAILED, method, _values(statement, cases, case), counterexample=cases.described(case))


def _values(statement: Any, cases: Cases, case: Case) -> tuple[Step, ...]:
    """The two sides of a relation, as exact numbers or as balls."""
    if not statement.is_Relational:
        return ()
    try:
        return tuple(Step(name, value) for name, value in cases.sides(statement, case).items())
    except Unsupported:
        return ()


def _certificates(statement: Any) -> Iterator[Step]:
    for part in statement.links if isinstance(statement, Chain) else sp.And.make_args(statement):
        if gap(part) is None or leaves(part) or not (difference := gap(Preparation()(part))).is_rational_function():
            continue
        if difference.is_number or sp.count_ops(difference) > 200:
            continue
        for words, find in (("factorisation", factorisation), ("sum of squares", sum_of_squares)):
            if (found := find(difference)) not in (None, difference) and (find is factorisation or found.is_Add):
                yield shown(words, relation(difference, "=", found))


def _listed(names: Proof) -> str:
    """Facts first, then rules, then the means of calculation."""
    plain = {ALGEBRA, ARITHMETIC, HYPOTHESES}
    told = sorted(names - plain, key=lambda name: ("/" not in name, name)) + sorted(names & plain - {HYPOTHESES})
    told = told or [HYPOTHESES if HYPOTHESES in names else ALGEBRA]
    return told[0] if len(told) == 1 else f"{', '.join(told[:-1])} and {told[-1]}"
