"""What a check found."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple


class Verdict(StrEnum):
    PROVED = "proved"
    CERTIFIED = "certified"
    TESTED = "tested"
    ERRATUM = "erratum"
    CITED = "cited"
    DEFINITION = "definition"
    UNDECIDED = "undecided"
    FAILED = "failed"


MEANINGS = {
    Verdict.PROVED: "by exact symbolic work, for all values that meet the hypotheses",
    Verdict.CERTIFIED: "by ball arithmetic, at the stated values",
    Verdict.TESTED: "held on sampled cases, which is evidence and not proof",
    Verdict.ERRATUM: "false as printed, by a counterexample; the corrected form has its own verdict",
    Verdict.CITED: "an outside theorem or a limit argument, taken on trust",
    Verdict.DEFINITION: "has no truth value; other claims use it",
    Verdict.UNDECIDED: "neither proved nor refuted; not a pass",
    Verdict.FAILED: "false, by a counterexample",
}


class Step(NamedTuple):
    """One line of evidence: words, and perhaps a formula as plain text and as LaTeX."""

    words: str
    text: str = ""
    latex: str = ""


class Series(NamedTuple):
    """One curve of a plot: a line, or points with error bars if `errors` is given."""

    label: str
    x: tuple[float, ...]
    y: tuple[float, ...]
    errors: tuple[float, ...] | None = None


class Plot(NamedTuple):
    x_label: str
    y_label: str
    series: tuple[Series, ...]


@dataclass(frozen=True)
class Outcome:
    """A verdict with its evidence. It holds plain data only, since it crosses between processes."""

    verdict: Verdict
    method: str
    """One line: how the verdict was reached, or why none was."""
    steps: tuple[Step, ...] = ()
    conditions: tuple[str, ...] = ()
    """Domain conditions that the proof needed beyond the hypotheses."""
    counterexample: Mapping[str, str] = field(default_factory=dict)
    samples: int | None = None
    worst_error: float | None = None
    plot: Plot | None = None
