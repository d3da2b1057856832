"""What a study finds: measurements beside theory, as text and as JSON."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arguments import Array
from ..display import Shown, array_table, number_text

DIGITS = 5
SHOWN_ROWS = 16


class Measured(NamedTuple):
    """A mean over trials, its standard error, and what theory says: numbers, or arrays along a curve."""

    mean: Any
    """None where only theory was asked for."""
    error: Any
    """None after a single trial."""
    theory: Any = None

    @classmethod
    def of(cls, samples: Sequence[Any] | Array | float, theory: Any = None) -> "Measured":
        values = np.asarray(samples, float)
        error = values.std(axis=0, ddof=1) / np.sqrt(len(values)) if len(values) > 1 else None
        return cls(values.mean(axis=0), error, theory)._plain()

    def at(self, index: Any) -> "Measured":
        return Measured(*(None if part is None else part[index] for part in self))._plain()

    def as_json(self) -> dict[str, Any]:
        return dict(zip(("measured", "error", "theory"), (np.asarray(part).tolist() for part in self), strict=True))

    def texts(self) -> tuple[str, str]:
        """The measurement and the theory of one number."""
        mean, theory = ("" if part is None else number_text(float(part), DIGITS) for part in (self.mean, self.theory))
        return mean if self.error is None else f"{mean} ± {self.error:.2g}", theory

    def _plain(self) -> "Measured":
        return Measured(*(part.item() if isinstance(part, np.generic) else part for part in self))


@dataclass(frozen=True, eq=False)
class Study(Shown):
    """Measurements beside theory. Printing it gives the command line's tables."""

    samples: int
    """The number of independent samples behind each standard error."""
    values: dict[str, Measured]
    facts: dict[str, Any] = field(default_factory=dict)
    axis: str = ""
    points: NDArray = field(default_factory=lambda: np.empty(0), repr=False)
    curves: dict[str, Measured] = field(default_factory=dict, repr=False)
    """Each has one value at each of the `points` on the `axis`."""
    estimate: Array | None = field(default=None, repr=False)
    """Of the signal, in the first trial or on the instance given."""
    printed: tuple[str, ...] | None = field(default=None, repr=False)
    """The curves that go in the text, if not all do."""

    def as_json(self) -> dict[str, Any]:
        values, curves = ({name: one.as_json() for name, one in part.items()} for part in (self.values, self.curves))
        along = {"axis": self.axis, "points": self.points.tolist(), "curves": curves} if curves else {}
        return {"samples": self.samples, **self.facts, **values, **along}

    def __str__(self) -> str:
        width = max(map(len, self.facts), default=0)
        parts = ["\n".join(f"{name:{width}}  {_fact(value)}" for name, value in self.facts.items())]
        if self.values:
            parts.append(_table("", list(self.values), {"measured": list(self.values.values())}))
        names = [name for name in self.curves if self.printed is None or name in self.printed]
        if names and len(self.points) > 1:
            shown = np.unique(np.linspace(0, len(self.points) - 1, SHOWN_ROWS).round().astype(int))
            columns = {name: [self.curves[name].at(index) for index in shown] for name in names}
            parts.append(_table(self.axis, [f"{point:g}" for point in self.points[shown]], columns))
        return "\n\n".join(filter(None, parts))


def _fact(value: Any) -> str:
    return "none" if value is None else number_text(value, DIGITS + 1)


def _table(heading: str, labels: list[str], columns: dict[str, list[Measured]]) -> str:
    table = {heading: np.array(labels)}
    for place, (name, column) in enumerate(columns.items()):
        measured, theory = np.array([one.texts() for one in column]).T
        if any(measured):
            table[name] = measured
        if any(theory):
            table["theory" + " " * place if any(measured) or name == "measured" else name] = theory
    return array_table(table, len(labels))
