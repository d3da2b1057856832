"""Our laws, pointed at a user's function."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis.strategies import just

from ...numeric import Model, Prior
from ..laws import Law, channel, model
from .findings import error_at
from .probing import delicate
from .report import Finding
from .trial import Trial


class _NoValue(Exception):
    """The law asked for an snr that is out of range, or at which the function gives no number."""


class _StandIn:
    """A prior or a model whose audited quantity comes from the user's function, and all else from us."""

    def __init__(self, trial: Trial, calls: list[tuple[Trial, float]]) -> None:
        self._trial, self._question, self.calls = trial, trial.question, calls

    def __getattr__(self, name: str) -> Any:
        return self._theirs if name == self._question.quantity else getattr(self._question.subject, name)

    def solve(self, snr: Any) -> Any:
        return replace(self._question.solved(snr), **{self._question.quantity: self._theirs(snr)})

    def affine(self, scale: float, shift: float) -> "_StandIn":
        trial, subject = self._trial, self._question.subject
        assert isinstance(subject, Prior)
        question = replace(self._question, subject=subject.affine(scale, shift))
        return _StandIn(Trial(trial.function, question, (0, math.inf), trial.budget), self.calls)

    def _theirs(self, snr: Any) -> Any:
        inputs, points = np.ravel(snr).tolist(), self._trial.points
        self._trial.probe(inputs)
        if any(value not in points or points[value].answer.trouble for value in inputs):
            raise _NoValue
        self.calls += [(self._trial, value) for value in inputs]
        return np.reshape([points[value].answer.value for value in inputs], np.shape(snr))[()]


def broken_laws(trial: Trial, cases: int, seed: int) -> Iterator[Finding]:
    """A law counts as broken only in a case where the reference finds one of the function's values wrong."""
    for law in vars(model if trial.question.model else channel).values():
        if isinstance(law, Law) and _applies(law, trial) and (finding := _breach(law, trial, cases, seed)):
            yield finding


def _applies(law: Law, trial: Trial) -> bool:
    subject = trial.question.subject
    if trial.question.quantity not in law.quantities:
        return False
    if isinstance(subject, Model):
        return subject.activation is None or law is not model.solution_is_optimal
    if law is channel.information_tends_to_the_entropy:
        return subject.entropy < math.inf
    return trial.function.takes_subject or law is not channel.shift_and_scale


def _breach(law: Law, trial: Trial, cases: int, seed: int) -> Finding | None:
    culprits: dict[tuple[Any, ...], tuple[Trial, float]] = {}

    def error(_: None, *others: Any) -> float:
        stand_in = _StandIn(trial, [])
        try:
            size = law(stand_in, *others)
        except _NoValue:
            return 0.0
        where, snr = culprits[others] = max(stand_in.calls, key=lambda call: call[0].error(call[1]))
        return size if where.fails(snr) else 0.0

    first, *names = law.sources
    sources = {**law.sources, first: just(None), "snr": delicate(trial)}
    misses = replace(law, error=error, sources=sources, tolerance=trial.question.rtol).survey(cases, seed).misses
    if not misses or misses[0].raised:  # our own solvers failed the law, which says nothing of the function
        return None
    case, size, _ = misses[0]
    where, snr = culprits[tuple(case[name] for name in names)]
    place = ", ".join(f"{name} {case[name]!r}" for name in names)
    message = f"Breaks {law.id} by {size:.2g}, at {place}. {law.title}"
    if where is not trial:
        message += f" The value below is for {where.question.subject}."
    finding = error_at(where.evidence([snr]), [0], "law", message)
    return finding and replace(finding, law=law.id)
