"""The public calls: an audit, and two assertions for a test suite."""

import os
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from hypothesis.strategies import SearchStrategy

from ...numeric import InputError, Model, prior
from ...numeric.arguments import snr_exact
from ...numeric.exact import Real, exact
from .evidence import Evidence
from .findings import report_on
from .function import UserFunction
from .host import Answer
from .question import DEFAULT_RTOL, Question
from .report import Report
from .stages import audit_drawn, audit_one
from .table import audit_table
from .trial import Trial

MAX_SECONDS = 86_400


def audit(
    solver: Callable[..., Any] | str | os.PathLike[str],
    subject: Any,
    quantity: str,
    *,
    snr: Sequence[Real] | None = None,
    rtol: Real = DEFAULT_RTOL,
    atol: Real = 0,
    noise: bool = False,
    columns: Sequence[str | int] | None = None,
    timeout: Real = 10,
    budget: Real = 60,
    cases: int = 20,
    seed: int = 0,
) -> Report:
    """Hold a function, "FILE.py:FUNCTION" or a table to `quantity` of `subject`.

    `subject` is a prior, for the scalar channel, or a `Model`. It may also be a Hypothesis strategy for either: then
    `cases` of them are drawn, and the function takes (prior, snr). `snr` is the range (low, high). With `noise`, the
    input is Δ = 1/snr. `columns` names or numbers a table's input and values. One call of the function may take
    `timeout` seconds, and all together `budget`.
    """
    span = None if snr is None else _span(snr)
    drawn = isinstance(subject, SearchStrategy)
    if not callable(solver) and not isinstance(solver, str | os.PathLike):
        raise InputError(f"the solver must be a function or a path, not {type(solver).__name__}")
    source = solver if callable(solver) else os.fspath(solver)

    if isinstance(source, str) and not re.search(r"\.py:[^/\\]*$", source, re.I):
        if source.lower().endswith(".py"):
            raise InputError(f"name the function too, as in {source}:{quantity}")
        if drawn:
            raise InputError("a table holds the values of one prior, so priors cannot be drawn for it")
        if columns is not None and (isinstance(columns, str) or len(columns) != 2):
            raise InputError("columns takes two names or numbers: the snr or noise, then the values")
        names = None if columns is None else [str(column) for column in columns]
        return audit_table(source, _question(subject, quantity, rtol, atol), span, noise, names)

    if columns is not None:
        raise InputError("columns belong to a table, not to a function")
    function = UserFunction(source, _seconds(timeout, "timeout"), noise, drawn)
    seconds = _seconds(budget, "budget")

    def trial_of(one: Any) -> Trial:
        question = _question(one, quantity, rtol, atol)
        return Trial(function, question, span or question.default_range, seconds)

    if drawn:
        with function:
            return audit_drawn(subject, trial_of, cases, seed)
    trial = trial_of(subject)
    with function:
        return audit_one(trial, seed)


def assert_accurate(
    solver: Callable[..., Any] | str | os.PathLike[str], subject: Any, quantity: str, **options: Any
) -> None:
    """Run `audit`, and raise AssertionError with its report unless it passes."""
    __tracebackhide__ = True
    report = audit(solver, subject, quantity, **options)
    if not report.passed:
        raise AssertionError(str(report))


def assert_close(
    value: Any, subject: Any, quantity: str, snr: Any, *, rtol: Real = DEFAULT_RTOL, atol: Real = 0
) -> None:
    """Raise AssertionError unless `value` is `quantity` of `subject` at `snr`. The two may be arrays."""
    __tracebackhide__ = True
    question = _question(subject, quantity, rtol, atol)
    inputs, theirs = np.ravel(snr).astype(float), np.ravel(value).astype(float)
    if len(inputs) != len(theirs) or not len(inputs):
        raise InputError(f"there are {len(theirs)} values for {len(inputs)} snrs")
    order = np.argsort(inputs)
    inputs, theirs = inputs[order], theirs[order]
    troubles = {
        index: Answer(np.nan, "not-a-number", f"the value is {theirs[index]}")
        for index in np.flatnonzero(~np.isfinite(theirs)).tolist()
    }
    evidence = Evidence(question, inputs, theirs, question.truth(inputs, theirs), np.zeros(len(inputs)), troubles)
    if evidence.wrong.any() and (findings := report_on(evidence, "").findings):
        heading = f"Not {question.quantity} of {question.description}, within rtol {question.rtol:g}."
        raise AssertionError("\n".join([heading, *map(str, findings)]))


def _question(subject: Any, quantity: str, rtol: Real, atol: Real) -> Question:
    return Question(
        subject if isinstance(subject, Model) else prior(subject),
        re.sub(r"[-\s]", "_", str(quantity).strip().lower()),
        float(exact(rtol, "rtol")),
        float(exact(atol, "atol")),
    )


def _span(snr: Any) -> tuple[float, float]:
    if np.ndim(snr) != 1 or len(snr) != 2:
        raise InputError("the range of snr takes two numbers: LOW:HIGH on the command line, (low, high) in Python")
    low, high = (float(snr_exact(end)) for end in snr)
    if low > high or not high:
        raise InputError(f"the range of snr must rise to a positive end, not run from {low:g} to {high:g}")
    return low, high


def _seconds(value: Real, name: str) -> float:
    if not 0 < (seconds := float(exact(value, name))) <= MAX_SECONDS:
        raise InputError(f"the {name} must be positive and at most {MAX_SECONDS:,} seconds, not {seconds:g}")
    return seconds
