"""From the evidence to a report. No value is called wrong until the reference has confirmed it."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...numeric import AccuracyError
from .causes import diagnose
from .evidence import MAX_CLEARED, Evidence, runs
from .report import Finding, GoodRange, Report, span

MAX_RANGES = 4
_CANDIDATES = 5_000


def report_on(evidence: Evidence, solver: str, notes: Sequence[str] = (), more: Sequence[Finding] = ()) -> Report:
    question, snr = evidence.question, evidence.snr
    findings = (*_troubles(evidence), *_errors(evidence), *more)
    answered = np.flatnonzero(np.isfinite(evidence.theirs))
    worst = answered[np.argmax(evidence.error[answered])] if len(answered) else None
    if question.rtol < question.accuracy:
        notes = [*notes, f"Values that agree with our float64 ones are vouched for to {question.accuracy:g} only."]
    return Report(
        solver,
        question.description,
        question.quantity,
        (float(snr[0]), float(snr[-1])),
        question.rtol,
        question.atol,
        len(snr),
        None if worst is None else float(evidence.error[worst]),
        None if worst is None else float(snr[worst]),
        tuple(_good_ranges(evidence)),
        findings,
        tuple(notes),
    )


def error_at(evidence: Evidence, suspects: Any, kind: str, message: str) -> Finding | None:
    """A finding at the first of the suspects that the reference confirms."""
    if (confirmed := evidence.confirmed(suspects)) is None:
        return None
    index, expected = confirmed
    finding = _finding(evidence, index, kind, message, expected)
    return replace(finding, value=float(evidence.theirs[index]), error=float(evidence.error[index]))


def _finding(evidence: Evidence, index: int, kind: str, message: str, expected: float) -> Finding:
    noise = None if evidence.noise is None else float(evidence.noise[index])
    line = None if evidence.lines is None else int(evidence.lines[index])
    return Finding(kind, message, float(evidence.snr[index]), None, expected, noise=noise, line=line)


def _where(evidence: Evidence, indices: Any) -> str:
    if len(evidence.snr) == 1:
        return "at the one point tried."
    return f"at {len(indices):,} of {len(evidence.snr):,} points, {span(*evidence.snr[[indices[0], indices[-1]]])}."


def _troubles(evidence: Evidence) -> Iterator[Finding]:
    groups: dict[str, list[int]] = defaultdict(list)
    for index, answer in sorted(evidence.troubles.items()):
        groups[answer.trouble].append(index)
    for kind, indices in groups.items():
        index = _simplest_first(evidence, np.array(indices))[0]
        detail = evidence.troubles[index].detail
        message = f"{detail[0].upper()}{detail[1:]}. No value {_where(evidence, indices)}"
        yield _finding(evidence, index, kind, message, _expected(evidence, index))


def _expected(evidence: Evidence, index: int) -> float:
    """A missing value needs no confirming, so our float64 one will do where there is no reference."""
    try:
        return evidence.question.reference(float(evidence.snr[index]))
    except AccuracyError:
        return float(evidence.truth.value[index])


def _errors(evidence: Evidence) -> Iterator[Finding]:
    for cause, indices in list(diagnose(evidence)):
        # The worst comes second: should the simplest be cleared, it settles the matter if any can.
        simplest, worst = _simplest_first(evidence, indices), int(indices[np.argmax(evidence.error[indices])])
        suspects = list(dict.fromkeys([simplest[0], worst, *simplest[1 : MAX_CLEARED + 1]]))
        if finding := error_at(evidence, suspects, "error", f"Wrong {_where(evidence, indices)}"):
            yield replace(finding, cause=cause.name, explanation=cause.text or None)


def _simplest_first(evidence: Evidence, indices: Any) -> list[int]:
    """By the digits that it takes to type the input, then by its distance from 1. A threshold itself comes last."""
    inputs = evidence.snr if evidence.noise is None else evidence.noise

    def complexity(index: int) -> tuple[bool, int, float]:
        typed = np.format_float_scientific(inputs[index], trim="-").partition("e")[0]
        return evidence.snr[index] in evidence.question.transitions, len(typed), abs(math.log(inputs[index] or 1e-300))

    return sorted(indices[:: len(indices) // _CANDIDATES + 1].tolist(), key=complexity)


def _good_ranges(evidence: Evidence) -> Iterator[GoodRange]:
    """The longest few stretches without a wrong value. Short ones amid errors are luck."""
    question, right = evidence.question, ~evidence.wrong
    stretches = runs(right)
    least = 1 if right.all() else max(2, len(right) // 100)
    longest = sorted((run for run in stretches if run.stop - run.start >= least), key=lambda run: run.start - run.stop)
    # Digits are counted without the allowance for printing, which excuses a value but does not make it precise.
    error = np.maximum(question.error(evidence.theirs, evidence.truth), question.accuracy)
    for run in sorted(longest[:MAX_RANGES], key=lambda run: run.start):
        digits = [max(0, math.floor(1e-9 - math.log10(measure(error[run])))) for measure in (np.max, np.median)]
        yield GoodRange(float(evidence.snr[run.start]), float(evidence.snr[run.stop - 1]), *digits)
