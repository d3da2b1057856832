"""What an audit holds a solver to: one quantity of one prior or model, within a tolerance."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ...numeric import AccuracyError, InputError, Model, Prior
from ...numeric.arguments import LARGEST, Array
from ..laws import channel, model
from ..laws.errors import UNDERFLOW
from ..laws.strategies import natural_snr, transitions

DEFAULT_RTOL = 1e-6
MIN_RTOL = 1e-14
ULPS = 4
"""An error that moving the snr by so many units in the last place explains is no error."""

_AT_A_JUMP = 1e-12
"""No float64 program knows a threshold much better, so this near to one either branch is right."""

_DEEPEST_TAIL = 1e-30
"""The default range ends where the error of estimation has fallen by this factor."""


class Truth(NamedTuple):
    """Our values, and the least and greatest that the uncertainty of the input allows."""

    value: Array
    least: Array
    greatest: Array


@dataclass(frozen=True)
class Question:
    subject: Prior | Model
    quantity: str
    rtol: float = DEFAULT_RTOL
    atol: float = 0.0

    def __post_init__(self) -> None:
        if self.quantity not in self.quantities:
            whose = "a model" if self.model else "the scalar channel"
            advice = ", or give an order" if self.quantity in model.QUANTITIES else ""
            raise InputError(
                f"{whose} has no quantity {self.quantity[:40]!r}: choose among {', '.join(self.quantities)}{advice}"
            )
        if not MIN_RTOL <= self.rtol < 1:
            raise InputError(f"rtol must be at least {MIN_RTOL:g} and below 1, not {self.rtol:g}")
        if not 0 <= self.atol < math.inf:
            raise InputError(f"atol must be finite and not negative, not {self.atol:g}")

    @property
    def model(self) -> Model | None:
        return self.subject if isinstance(self.subject, Model) else None

    @property
    def quantities(self) -> tuple[str, ...]:
        return model.QUANTITIES if self.model else channel.QUANTITIES

    @property
    def accuracy(self) -> float:
        """What our float64 values promise."""
        return model.ACCURACY if self.model else channel.ACCURACY

    @property
    def description(self) -> str:
        if self.model is None:
            return f"the scalar channel of {self.subject}"
        text = f"{self.model.prior} at order {self.model.order}"
        if self.model.activation is None:
            return text
        return f"{text}, with activation {self.model.activation} and alpha {self.model.alpha}"

    @cached_property
    def transitions(self) -> list[float]:
        return transitions(self.model) if self.model else []

    @cached_property
    def scale(self) -> float:
        """The size of the terms from which the quantity is usually computed."""
        if self.quantity == "mutual_information":
            return 1.0
        power = self.model.order if self.model and self.quantity in ("mmse", "amp_mmse") else 1
        return float(self.subject.second_moment) ** power

    @cached_property
    def default_range(self) -> tuple[float, float]:
        """Round ends, well to either side of everything that happens."""
        if isinstance(self.subject, Model):
            marks = self.transitions or [natural_snr(self.subject)]
            low, least, most, error = marks[0] / 100, 2 * marks[-1], 100 * marks[-1], "vector_mmse"
        else:
            unit = 1 / float(self.subject.variance or 1)
            low, least, most, error = 1e-4 * unit, 10 * unit, 1e4 * unit, "mmse"
        ends = round_numbers(least, most)
        shallow = self.values(ends, error) >= _DEEPEST_TAIL * self.values(np.zeros(1), error)
        return 10.0 ** math.floor(math.log10(low) + 1e-9), float(ends[shallow].max(initial=ends[0]))

    def solved(self, snr: Any, digits: int | None = None) -> Any:
        if isinstance(self.subject, Model):
            return self.subject.solve(snr, digits=digits)
        return self.subject.channel(snr, digits)

    def values(self, snr: Array, quantity: str | None = None) -> Array:
        snr, quantity = np.minimum(snr, LARGEST), quantity or self.quantity
        return getattr(self.solved(snr), quantity) if self.model else getattr(self.subject, quantity)(snr)

    def truth(self, snr: Array, theirs: Array, spread: Array | float = 0.0) -> Truth:
        """Our values at `snr`, which is uncertain by `spread` and a few ulps.

        Every quantity is monotone, so the two ends bound it. They are computed only where `theirs` is off without them.
        """
        value = self.values(snr)
        truth = Truth(value, value.copy(), value.copy())
        if (off := self.wrong(theirs, truth)).any():
            reach = (spread + ULPS * np.spacing(snr))[off]
            for mark in self.transitions:
                reach += np.where(np.abs(snr[off] - mark) <= _AT_A_JUMP * mark, 2 * _AT_A_JUMP * mark, 0)
            ends = [value[off], self.values(np.maximum(snr[off] - reach, 0)), self.values(snr[off] + reach)]
            truth.least[off], truth.greatest[off] = np.min(ends, axis=0), np.max(ends, axis=0)
        return truth

    def error(self, theirs: Array, truth: Truth, slack: Array | float = 0.0) -> Array:
        """The relative error that neither the input, `atol` nor `slack` explains. It is infinite for NaN."""
        # Beside an exact 0, such as the overlap below a threshold, no iteration has a small relative error.
        vanishes = (truth.least == 0) & ("mmse" not in self.quantity)
        size = np.where(vanishes, self.scale, np.maximum(truth.value, UNDERFLOW))
        with np.errstate(all="ignore"):
            distance = np.maximum(truth.least - theirs, theirs - truth.greatest) - slack - self.atol
            return np.where(np.isfinite(theirs), np.minimum(np.maximum(distance, 0) / size, LARGEST), np.inf)

    def wrong(self, theirs: Array, truth: Truth, slack: Array | float = 0.0) -> Any:
        return self.error(theirs, truth, slack) > self.rtol

    def reference(self, snr: float) -> float:
        """The mpmath value, with digits to spare."""
        digits = max(12, math.ceil(-math.log10(self.rtol)) + 3) if self.model else 18
        try:
            return float(getattr(self.solved(snr, digits), self.quantity))
        except InputError as error:
            raise AccuracyError(str(error)) from None


def round_numbers(low: float, high: float) -> Array:
    """Those of 1, 2, 5, 10, 20, ... that lie between two positive numbers."""
    powers = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)
    numbers = np.array([float(f"{lead}e{power}") for power in powers for lead in (1, 2, 5)])
    return numbers[(low <= numbers) & (numbers <= high)]
