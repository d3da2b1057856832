"""`prove`: a verdict on a typed statement, within hard limits of time and memory."""

import os
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import Literal

import sympy as sp

from ...numeric.errors import InputError
from ...numeric.formula import written
from ..isolation import Isolated, Stopped
from ..outcome import Outcome, Verdict
from .attempt import Contradiction
from .building import Builder
from .hints import extreme_laws, landmarks, usual_laws
from .judge import judge
from .problem import Problem
from .registry import TACTICS
from .solver import UTMOST
from .theory import Unsupported, theories
from .typed import Typed, read_all

SECONDS = 10.0
MEMORY = 2**30
_CALLS_PER_CHILD = 50


@dataclass(frozen=True)
class Decision:
    """What `prove` found. It is true in an `if` only when the statement is proved."""

    statement: str
    """As it was understood."""
    given: tuple[str, ...]
    notes: tuple[str, ...]
    """Places where another reading was possible."""
    verdict: Literal["proved", "refuted", "undecided"] = "undecided"
    method: str = ""
    conditions: tuple[str, ...] = ()
    """What the proof needed beyond the hypotheses, for the statement to be defined."""
    counterexample: Mapping[str, str] | None = None
    evidence: Mapping[str, str] = field(default_factory=dict)
    """A factorisation or a sum of squares, or the values of the two sides in the counterexample."""
    spot_checks: int = 0

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    def __str__(self) -> str:
        rows = [("statement", self.statement), *(("given", hypothesis) for hypothesis in self.given)]
        rows += [*(("note", note) for note in self.notes), (self.verdict, self.method)]
        rows += [("provided", condition) for condition in self.conditions]
        rows += [("counterexample", f"{name} = {value}") for name, value in (self.counterexample or {}).items()]
        rows += self.evidence.items()
        if self:
            rows.append(
                ("spot checks", f"{self.spot_checks} agreed" if self.spot_checks else "none could be evaluated")
            )
        width = max(len(label) for label, _ in rows)
        return "\n".join(f"{label:<{width}}  {text}" for label, text in rows)


class _Worker(threading.local):
    """Calls share a child process, whose caches stay warm. It is replaced before they grow large."""

    _child: Isolated[Outcome] | None = None
    _owner = _calls = 0

    def child(self) -> Isolated[Outcome]:
        if self._child is None or self._owner != os.getpid() or self._calls >= _CALLS_PER_CHILD:
            # Imported here once, and not again in every child.
            theories()
            list(TACTICS)
            import_module("z3")
            self._child, self._owner, self._calls = Isolated(_decide, MEMORY), os.getpid(), 0
        self._calls += 1
        return self._child


_worker = _Worker()


def prove(statement: str, given: str | Sequence[str] = (), *, timeout: float = SECONDS) -> Decision:
    """Prove or refute a statement for all real values that meet the hypotheses in `given`.

    After `timeout` seconds it is undecided. Hypotheses that contradict each other raise `InputError`.
    """
    texts = [statement, *([given] if isinstance(given, str) else given)]
    if not all(isinstance(text, str) for text in texts):
        raise InputError("a statement and its hypotheses are given as text; for SymPy objects, verify a Claim")
    if not 0 < timeout <= 86_400:
        raise InputError(f"the time limit must be between 0 and 86,400 seconds, not {timeout:g}")
    typed = read_all(texts)
    understood, *hypotheses = map(written, typed.trees)
    decision = Decision(understood, tuple(hypotheses), typed.notes)
    try:
        outcome = _worker.child()(typed, timeout, seconds=timeout)
    except Stopped as reason:
        return replace(decision, method=str(reason))
    evidence = {step.words: step.text for step in outcome.steps}
    decision = replace(decision, method=outcome.method, evidence=evidence)
    if outcome.verdict is Verdict.FAILED:
        return replace(decision, verdict="refuted", counterexample=dict(outcome.counterexample))
    if outcome.verdict is Verdict.UNDECIDED:
        return decision
    spot_checks = outcome.samples or int(outcome.verdict is Verdict.CERTIFIED)
    return replace(decision, verdict="proved", conditions=outcome.conditions, spot_checks=spot_checks)


def _judged(problem: Problem, has_means: bool) -> Outcome:
    """If that decides nothing and there is time, once more with cases that are dearer to find or to evaluate."""
    start = time.process_time()
    outcome = judge(replace(problem, hints=usual_laws() if has_means else ()))
    if outcome.verdict is Verdict.UNDECIDED and time.process_time() - start < problem.seconds / 2:
        hints = extreme_laws() if has_means else list(landmarks(problem.whole))
        if hints and (second := judge(replace(problem, hints=hints))).verdict is not Verdict.UNDECIDED:
            return second
    return outcome


def _decide(typed: Typed, seconds: float) -> Outcome:
    try:
        builder = Builder(typed.trees)
        statement = builder.statement(typed.trees[0])
        given = tuple(part for part in map(builder.hypothesis, typed.trees[1:]) if part != sp.true)
        problem = Problem(statement, given, effort=UTMOST, seconds=seconds / 2, needs_witness=True)
        outcome = _judged(problem, builder.has_means)
    except Contradiction as reason:
        raise InputError(str(reason)) from None
    except (Unsupported, RecursionError, OverflowError) as reason:
        return Outcome(Verdict.UNDECIDED, str(reason)[:200])
    implicit = ["r >= 0"] * builder.has_channel + ["the expectations exist"] * builder.has_means
    return replace(outcome, conditions=(*outcome.conditions, *implicit))
