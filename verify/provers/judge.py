"""From a problem to a verdict: a proof that survives a spot check, a confirmed counterexample, or neither."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import sympy as sp

from ...derivations.language import relation
from ...derivations.language.statements import Chain
from ..outcome import Outcome, Step, Verdict
from .attempt import Attempt, rule_out_contradiction
from .averages import is_nonnegative
from .cases import Cases
from .display import shown, text
from .expressions import conjuncts, gap, is_flat, leaves, size
from .matching import triggers
from .normal import normaliser
from .preparation import Preparation
from .problem import Problem
from .reasons import listed
from .squares import factorisation, sum_of_squares
from .theory import Case, Unsupported, owner

SPOT_CHECKS = 4
UNSOUND = "a proof was found, but so was a counterexample: the prover is at fault"
FALSE_FACT = "it follows from what it uses, yet it is false: one of those is false too, or the prover is at fault"
BALLS = "ball arithmetic"


def judge(problem: Problem) -> Outcome:
    """Raises `Contradiction` if the hypotheses cannot hold."""
    cases = Cases(problem)
    for theory in cases.theories:
        if outcome := theory.decide(problem.statement, problem.given):
            return outcome
    if cases.is_closed and (outcome := _by_numbers(problem, cases)):
        return outcome
    is_cheap = problem.needs_witness and not cases.nodes
    if (problem.doubtful or is_cheap) and (case := cases.survey(3, wild=True).counterexample) is not None:
        is_unsound = problem.doubtful and Attempt(problem).obstacle is None
        return replace(refutation(cases, case), method=UNSOUND) if is_unsound else refutation(cases, case)
    attempt = Attempt(problem)
    return _with_proof(attempt, cases) if attempt.obstacle is None else _without_proof(attempt, cases)


def _by_numbers(problem: Problem, cases: Cases) -> Outcome | None:
    """For a statement with nothing to choose. None if balls do not tell, or if it has an exact proof."""
    if (found := cases.decided(problem.statement, {})) is None or not cases.meets_hypotheses({}):
        return None
    if not found:
        return refutation(cases, {})
    if cases.nodes or (attempt := Attempt(problem)).obstacle or BALLS in attempt.used:
        return Outcome(Verdict.CERTIFIED, f"by {BALLS}", _values(problem.statement, cases, {}))
    return None


def _with_proof(attempt: Attempt, cases: Cases) -> Outcome:
    problem = attempt.problem
    if problem.needs_witness and problem.premises and cases.witness(attempt.guesses) is None:
        rule_out_contradiction(problem)
        return Outcome(Verdict.UNDECIDED, "it follows from the hypotheses, but no values were found that meet them")
    survey = cases.survey(1 if cases.nodes else SPOT_CHECKS, spare=attempt.guesses)
    if survey.counterexample is not None:
        blame = FALSE_FACT if problem.facts and not problem.doubtful else UNSOUND
        return replace(refutation(cases, survey.counterexample), method=blame)
    if survey.suspect is not None:
        suspect = cases.described(survey.suspect)
        return Outcome(Verdict.UNDECIDED, "a spot check disagrees with the proof", counterexample=suspect)
    seen = triggers(problem.preparation(sp.Tuple(problem.statement, *problem.steps)))
    theories = {theory.name for node in triggers(problem.statement) + seen if (theory := owner(node))}
    steps = (*attempt.steps, *(() if problem.doubtful else _certificates(problem.statement)))
    method = f"by {listed(attempt.used | theories)}"
    return Outcome(Verdict.PROVED, method, steps, tuple(attempt.conditions), samples=survey.samples or None)


def _without_proof(attempt: Attempt, cases: Cases) -> Outcome:
    problem, method = attempt.problem, attempt.obstacle or ""
    wanted = 1 if cases.is_closed else 40 if not cases.nodes else 0 if problem.doubtful else 8
    survey = cases.survey(wanted, attempt.guesses, wild=True)
    case = survey.counterexample
    if case is None and not cases.nodes and is_flat(problem.statement):
        case = cases.survey(min(wanted, 4), digits=1_200).counterexample  # the gap may be tiny
    if case is not None:
        return refutation(cases, case)
    if cases.nodes and wanted and (outcome := _by_normal_difference(problem, wanted)):
        return outcome
    if problem.needs_witness and not survey.samples:
        rule_out_contradiction(problem)
    if attempt.stuck not in (None, problem.statement) and not problem.doubtful:
        step = Cases(replace(problem, statement=attempt.stuck))
        if (case := step.survey(wanted, attempt.guesses, wild=True).counterexample) is not None:
            values = ", ".join(f"{name} = {value}" for name, value in step.described(case).items())
            method += ", which is false" + f" at {values}" * bool(values)
    held = (
        f"; the statement held in {survey.samples} sampled cases" if survey.samples > 1 and not survey.suspect else ""
    )
    return Outcome(Verdict.UNDECIDED, method + held, tuple(attempt.steps))


def _by_normal_difference(problem: Problem, wanted: int) -> Outcome | None:
    """Quadrature cannot see a tiny gap between two large sides, but it can once what they share has cancelled."""
    with suppress(Unsupported):
        if (statement := problem.preparation(problem.statement)).is_Relational:
            left, right = map(normaliser(), statement.args)
            reduced = statement.func(left - right, 0, evaluate=False)
            cases = Cases(replace(problem, statement=reduced, given=(*problem.given, *problem.conditions)))
            if (case := cases.survey(wanted, wild=True).counterexample) is not None:
                outcome = refutation(cases, case)
                return replace(outcome, steps=(shown("in normal form", reduced), *outcome.steps))
    return None


def refutation(cases: Cases, case: Case) -> Outcome:
    """The verdict for a counterexample that has been confirmed."""
    statement, where = cases.problem.statement, "it"
    if isinstance(statement, Chain | sp.And):
        is_chain = isinstance(statement, Chain)
        for number, part in enumerate(statement.links if is_chain else statement.args, start=1):
            if cases.decided(part, case) is False:
                statement, where = part, f"link {number}" if is_chain else text(part)
                break
    method = f"{where} is false" + " in this case" * bool(case)
    return Outcome(Verdict.FAILED, method, _values(statement, cases, case), counterexample=cases.described(case))


def _values(statement: Any, cases: Cases, case: Case) -> tuple[Step, ...]:
    """The two sides of a relation, as exact numbers or from their balls."""
    with suppress(Unsupported):
        if statement.is_Relational and not cases.problem.doubtful:
            return tuple(Step(name, value) for name, value in cases.sides(statement, case).items())
    return ()


def _certificates(statement: Any) -> Iterator[Step]:
    for part in statement.links if isinstance(statement, Chain) else conjuncts(statement):
        if gap(part) is None or leaves(part) or size(part) > 400:
            continue
        difference = gap(Preparation()(part))
        if difference.is_number or is_nonnegative(difference) or not difference.is_rational_function():
            continue
        if (product := factorisation(difference)) not in (None, difference):
            yield shown("factorisation", relation(difference, "=", product))
        if (squares := sum_of_squares(difference)) not in (None, difference) and squares.is_Add:
            yield shown("sum of squares", relation(difference, "=", squares))
