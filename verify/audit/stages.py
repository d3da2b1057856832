"""The course of a function's audit, for one prior or model and for drawn ones."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from hypothesis.strategies import SearchStrategy

from ...numeric import AccuracyError
from ..laws.law import MAX_REFUSED
from ..laws.search import search
from .findings import report_on
from .laws import broken_laws
from .probing import aimed, climb, delicate, explore, outline
from .report import Finding, Report
from .trial import MAX_STOPS, Trial

SEARCH_CASES = 150
LAW_CASES = 10


def audit_one(trial: Trial, seed: int) -> Report:
    trial.probe(aimed(trial))
    explore(trial, SEARCH_CASES, seed)
    climb(trial, seed)
    outline(trial)
    return _concluded(trial, list(broken_laws(trial, LAW_CASES, seed)))


def _concluded(trial: Trial, laws: list[Finding]) -> Report:
    notes = []
    if trial.function.stops >= MAX_STOPS:
        notes.append(f"The search was cut short after {MAX_STOPS} calls had hung or crashed.")
    elif trial.exhausted:
        notes.append(f"The search was cut short when the function had used its budget of {trial.budget:g} s.")
    report = report_on(trial.evidence(), trial.function.name, notes, laws) if trial.points else None
    missed = [snr for snr in aimed(trial) if snr and snr not in trial.points]
    if report is None or (report.passed and missed):
        raise AccuracyError(
            f"{trial.function.name} used its budget of {trial.budget:g} s with {len(missed)} of the main points "
            "still to try; raise the budget or narrow the range"
        )
    return replace(report, snr=(trial.low, trial.high))


def audit_drawn(subjects: SearchStrategy[Any], trial_of: Callable[[Any], Trial], cases: int, seed: int) -> Report:
    """A brief audit of each subject, and a full one of the simplest that fails."""
    trials: dict[Any, Trial] = {}
    reports: dict[Any, Report] = {}
    refusals: list[AccuracyError] = []

    def fails(subject: Any) -> bool:
        try:
            trial = trials[subject] = trial_of(subject)
            trial.probe(aimed(trial))
            search(delicate(trial), trial.fails, LAW_CASES, seed + len(trials))
            if any(map(trial.fails, list(trial.points))) and trial.evidence().any_confirmed():
                return True
            reports[subject] = _concluded(trial, list(broken_laws(trial, 2, seed + len(trials))))
        except AccuracyError as refusal:
            refusals.append(refusal)
            return False
        return not reports[subject].passed

    if (simplest := search(subjects, fails, cases, seed)) is not None:
        report = audit_one(trials[simplest], seed)
        report = reports[simplest] if report.passed else report
        return replace(report, notes=("This is the simplest failing case among those drawn.", *report.notes))
    if not reports or len(refusals) > MAX_REFUSED * (len(reports) + len(refusals)):
        reason = f": {refusals[0]}" if refusals else ""
        raise AccuracyError(
            f"only {len(reports)} of {len(reports) + len(refusals)} drawn cases could be judged{reason}"
        )
    worst = max(reports.values(), key=lambda report: report.worst_error or 0)
    notes = [f"The ranges and errors are those of the worst case, {worst.subject}.", *worst.notes]
    notes += [f"{len(refusals)} more could not be judged: {refusals[0]}."] if refusals else []
    points = sum(report.points for report in reports.values())
    return replace(worst, subject=f"{len(reports)} drawn cases", points=points, notes=tuple(notes))
