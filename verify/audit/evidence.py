"""A solver's values beside ours."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...numeric import AccuracyError
from ...numeric.arguments import Array
from .host import Answer
from .question import Question, Truth

MAX_CLEARED = 12
"""How many suspects in a row the reference may clear before float64 is called too coarse for the tolerance."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """All arrays are in the order of rising snr."""

    question: Question
    snr: Array
    theirs: Array
    truth: Truth
    slack: Array
    """Half a unit in the last printed place of each value."""
    troubles: Mapping[int, Answer] = field(default_factory=dict)
    """By index, what happened where there is no value."""
    lines: NDArray[np.int_] | None = None
    noise: Array | None = None
    """The inputs as the solver had them, if those were noises."""

    @cached_property
    def error(self) -> Array:
        return self.question.error(self.theirs, self.truth, self.slack)

    @property
    def wrong(self) -> Any:
        return self.error > self.question.rtol

    @cached_property
    def _references(self) -> dict[int, float]:
        return {}

    def confirmed(self, suspects: Any) -> tuple[int, float] | None:
        """The first of these indices at which the reference too finds an error, and the reference's value.

        The indices that it clears are no longer wrong.
        """
        for index in map(int, suspects[:MAX_CLEARED]):
            if index not in self._references:
                value = self._references[index] = self._reference(index)
                _, least, greatest = (column[index] for column in self.truth)
                truth = Truth(*np.array([[value], [min(value, least)], [max(value, greatest)]]))
                self.error[index] = self.question.error(self.theirs[[index]], truth, self.slack[index])[0]
            if self.error[index] > self.question.rtol:
                return index, self._references[index]
        if len(suspects) > MAX_CLEARED:
            raise AccuracyError(f"our float64 values cannot settle a tolerance of {self.question.rtol:g} here")
        return None

    def _reference(self, index: int) -> float:
        snr, theirs, ours = (float(column[index]) for column in (self.snr, self.theirs, self.truth.value))
        try:
            return self.question.reference(snr)
        except AccuracyError as error:
            raise AccuracyError(
                f"at snr {snr!r} your value is {theirs!r} and our float64 one is {ours!r}; "
                f"yours looks wrong, but that cannot be confirmed: {error}"
            ) from None

    def any_confirmed(self) -> bool:
        suspects = np.argsort(-self.error)[: self.wrong.sum()]
        return bool(self.troubles) or self.confirmed(suspects) is not None


def runs(mask: Any) -> list[slice]:
    """The stretches on which `mask` holds."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return [slice(start, stop) for start, stop in edges.reshape(-1, 2).tolist()]
