"""The record of one function's answers to one question."""

import math
from bisect import bisect, insort
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from .evidence import Evidence
from .function import UserFunction
from .host import Answer
from .question import Question, Truth

MAX_STOPS = 6
"""After so many hangs and crashes the function is called no more."""


@dataclass(frozen=True)
class _Point:
    answer: Answer
    truth: tuple[float, float, float]
    error: float


class Trial:
    """Calls the function at most once for each snr, until it has used `budget` seconds."""

    def __init__(self, function: UserFunction, question: Question, span: tuple[float, float], budget: float) -> None:
        self.function, self.question, self.budget = function, question, budget
        self.low, self.high = span
        self.points: dict[float, _Point] = {}
        self._answers: dict[float, Answer] = {}
        self._asked: list[float] = []

    @property
    def exhausted(self) -> bool:
        return self.function.seconds > self.budget or self.function.stops >= MAX_STOPS

    def probe(self, snrs: Iterable[float]) -> None:
        """Judge the function at those of `snrs` that are new, in range, and worth the wait."""
        new = []
        for snr in map(float, snrs):
            if snr in self._answers or not self.low <= snr <= self.high or (self.function.noise and not snr):
                continue
            if not self.exhausted and not self._likely_to_stop(snr):
                self._answers[snr] = self.function(self.question.subject, snr)
                insort(self._asked, snr)
                new.append(snr)
        if new:
            theirs = np.array([self._answers[snr].value for snr in new])
            truth = self.question.truth(np.array(new), theirs)
            errors = self.question.error(theirs, truth).tolist()
            for snr, error, *ours in zip(new, errors, *truth, strict=True):
                self.points[snr] = _Point(self._answers[snr], tuple(ours), error)

    def error(self, snr: float) -> float:
        """0 where the function was not called."""
        self.probe([snr])
        return self.points[snr].error if snr in self.points else 0.0

    def fails(self, snr: float) -> bool:
        return self.error(snr) > self.question.rtol

    def stopped(self, snr: float) -> bool:
        return self._answers[snr].trouble in ("timeout", "crash")

    def _likely_to_stop(self, snr: float) -> bool:
        """A hang costs seconds, so keep out of the stretches where the function has hung or crashed.

        The two ends are always tried, to learn whether such a stretch reaches them.
        """
        if not self.function.stops or snr in (self.low, self.high) or all(map(self.stopped, self._asked)):
            return False
        place = bisect(self._asked, snr)
        neighbours = self._asked[max(place - 1, 0) : place + 1]
        return self.stopped(min(neighbours, key=lambda other: abs(math.log((other or 1e-300) / (snr or 1e-300)))))

    def evidence(self, snrs: Iterable[float] | None = None) -> Evidence:
        snr = np.array(sorted(self.points if snrs is None else snrs))
        points = [self.points[value] for value in snr]
        return Evidence(
            self.question,
            snr,
            np.array([point.answer.value for point in points]),
            Truth(*np.array([point.truth for point in points]).T),
            np.zeros(len(snr)),
            {index: point.answer for index, point in enumerate(points) if point.answer.trouble},
            noise=1 / snr if self.function.noise else None,
        )
