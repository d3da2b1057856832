"""The rows of a sweep, and their files."""

import csv
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import numpy as np
from numpy.typing import NDArray

from ..display import array_table, as_json
from ..files import is_json, replacing
from ..results import Thresholds

FORMAT_VERSION = 1
QUANTITIES = ("mutual_information", "overlap", "mmse", "vector_mmse", "amp_overlap", "amp_mmse")
KINDS = ("information", "amp", "spinodal", "spectral")

Columns = dict[str, NDArray[Any]]


class Line(NamedTuple):
    """What a sweep found for one model."""

    place: Mapping[str, float]
    """Its `parameter` and `alpha`, where those are swept."""
    thresholds: Thresholds[float] | None
    columns: Columns


@dataclass(frozen=True, repr=False)
class Sweep:
    """One row for each point, or for each threshold if no snr was given. `sweep["mmse"]` is a column.

    A point that failed has the phase (or kind) "failed", NaN for its values, and the cause under `failure`.
    """

    model: str
    axis: str | None
    """"snr", "noise", or None for a sweep of thresholds."""
    lines: Sequence[Line]
    complete: bool = True

    @cached_property
    def columns(self) -> Columns:
        """By name, as `pandas.DataFrame` takes them."""
        blocks = [
            {name: np.full(len(line.columns["failure"]), value) for name, value in line.place.items()} | line.columns
            for line in self.lines
        ]
        return {name: np.concatenate([block[name] for block in blocks]) for name in (blocks[0] if blocks else ())}

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns[name]

    def __len__(self) -> int:
        return sum(len(line.columns["failure"]) for line in self.lines)

    @property
    def failures(self) -> list[str]:
        return [cause for line in self.lines for cause in line.columns["failure"].tolist() if cause]

    def __repr__(self) -> str:
        return f"{self.model}\n{self.text()}"

    def text(self, most: int = 12) -> str:
        shown = {name: column for name, column in self.columns.items() if name != "failure"}
        return array_table(shown, most) if len(self) else "no rows"

    def save(self, path: str | Path) -> None:
        """As CSV or JSON, by the suffix."""
        write = self.write_json if is_json(path) else partial(write_csv, self.columns)
        with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
            write(file)

    def write_json(self, file: TextIO) -> None:
        content = {
            "format_version": FORMAT_VERSION,
            "model": self.model,
            "complete": self.complete,
            "thresholds": [{**line.place, **as_json(line.thresholds)} for line in self.lines if line.thresholds],
            "rows": [dict(zip(self.columns, row, strict=True)) for row in _rows(self.columns)],
        }
        print(json.dumps(content, allow_nan=False), file=file)


def write_csv(columns: Columns, file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(_rows(columns))


def _rows(columns: Columns) -> Iterator[tuple[Any, ...]]:
    """With None for NaN, and a block at a time, since Python's floats take four times the room of an array's."""
    block = 50_000
    for start in range(0, max(map(len, columns.values()), default=0), block):
        parts = (column[start : start + block] for column in columns.values())
        yield from zip(*(np.where(part == part, part, np.array(None)).tolist() for part in parts), strict=True)
