"""What an audit returns, for a program and for a person."""

import math
import textwrap
from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong, with the simplest input that shows it."""

    kind: str
    """"error", "law", "exception", "not-a-number", "timeout" or "crash"."""
    message: str
    snr: float
    value: float | None
    """The solver's."""
    expected: float
    """The mpmath reference's."""
    error: float | None = None
    """Relative, beyond what the input and the printed precision explain."""
    cause: str | None = None
    explanation: str | None = None
    law: str | None = None
    noise: float | None = None
    """The input as the solver had it, if that was a noise."""
    line: int | None = None

    def __str__(self) -> str:
        place = f"snr {self.snr!r}" if self.noise is None else f"noise {self.noise!r}"
        place += "" if self.line is None else f" (line {self.line})"
        yours = "" if self.value is None else f"yours {self.value!r}, "
        error = "" if self.error is None else f", relative error {self.error:.2g}"
        lines = [self.message, f"At {place}: {yours}reference {self.expected!r}{error}."]
        return "\n".join(lines + ([f"Likely cause: {self.explanation}."] if self.explanation else []))


@dataclass(frozen=True)
class GoodRange:
    """A stretch of snr in which every value tried was within the tolerance."""

    low: float
    high: float
    digits: int
    """Right at every point tried."""
    typical_digits: int
    """Right at half of them."""

    def __str__(self) -> str:
        typical = f" (typically {self.typical_digits})" if self.typical_digits > self.digits else ""
        return f"{span(self.low, self.high)}, to {self.digits} digit{'s' * (self.digits != 1)}{typical}"


@dataclass(frozen=True)
class Report:
    """It is true if the audit passed. A pass speaks only for the points that were tried."""

    solver: str
    subject: str
    quantity: str
    snr: tuple[float, float]
    rtol: float
    atol: float
    points: int
    worst_error: float | None
    worst_snr: float | None
    good: tuple[GoodRange, ...]
    findings: tuple[Finding, ...]
    notes: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        return not self.findings

    def __bool__(self) -> bool:
        return self.passed

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {"passed": self.passed, **asdict(self)}

    def __str__(self) -> str:
        absolute = f", atol {self.atol:g}" if self.atol else ""
        points = f"{self.points:,} point{'s' * (self.points != 1)}"
        lines = [
            f"{self.solver} as {self.quantity} of {self.subject}",
            f"Tried {points}, {span(*self.snr)}, with rtol {self.rtol:g}{absolute}.",
            *self.notes,
            "",
            *([f"Good for {good}." for good in self.good] or ["Good over no range."]),
        ]
        if self.worst_error:
            lines.append(f"Worst relative error {self.worst_error:.2g}, at snr {self.worst_snr:.12g}.")
        for number, finding in enumerate(self.findings, 1):
            paragraphs = [textwrap.fill(line, 110, break_on_hyphens=False) for line in str(finding).splitlines()]
            lines += ["", f"{number}. " + "\n".join(paragraphs).replace("\n", "\n   ")]
        count = len(self.findings)
        return "\n".join([*lines, "", f"Failed: {count} finding{'s' * (count > 1)}." if count else "Passed."])


def span(low: float, high: float) -> str:
    """With as many digits as it takes to tell the two ends apart, and one more."""
    if low == high:
        return f"snr {low:.12g}"
    digits = max(6, 3 - math.floor(math.log10((high - low) / high)))
    return f"snr from {low:.{digits}g} to {high:.{digits}g}"
