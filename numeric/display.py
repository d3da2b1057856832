"""Results as text and as JSON, in whichever arithmetic they come."""

import math
from dataclasses import fields, is_dataclass
from html import escape
from typing import Any

import numpy as np

FLOAT_DIGITS = 10
SHOWN_ROWS = 12


class Shown:
    """A result that prints as a table, in a terminal and in a notebook."""

    def __str__(self) -> str:
        return as_text(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"


def as_json(value: Any, digits: int | None = None) -> Any:
    """Floats stay numbers, an mpmath number becomes a decimal string, and a ball becomes {"mid", "rad"}.

    JSON has no infinity, so an infinite float becomes null.
    """
    if is_dataclass(value):
        return {name: as_json(entry, digits) for name, entry in _entries(value)}
    if isinstance(value, list | tuple):
        return [as_json(entry, digits) for entry in value]
    if hasattr(value, "mid_rad_10exp"):
        return _ball(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return number_text(value, digits or 15) if hasattr(value, "_mpf_") else value


def number_text(value: Any, digits: int = FLOAT_DIGITS) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.{digits}g}"
    if hasattr(value, "mid_rad_10exp"):
        return " ± ".join(_ball(value).values())
    if hasattr(value, "_mpf_"):
        from mpmath import nstr

        return (
            str(nstr(value, digits, strip_zeros=False, min_fixed=-5)).replace(".e", "e").rstrip(".") if value else "0"
        )
    return str(value)


def as_text(result: Any, digits: int = FLOAT_DIGITS) -> str:
    """A line for each number and a table of any fixed points; for arrays, a table with a row for each snr."""
    entries = dict(_entries(result))
    if arrays := {name: entry.ravel() for name, entry in entries.items() if isinstance(entry, np.ndarray)}:
        return array_table(arrays)
    points = entries.pop("fixed_points", ())
    lines = []
    for name, entry in entries.items():
        values = entry if isinstance(entry, list) else [entry]
        lines.append([name, ", ".join(number_text(value, digits) for value in values) or "none"])
    if not points:
        return _table(lines)
    rows = [[number_text(entry, digits) for _, entry in _entries(point)] for point in points]
    return f"{_table(lines)}\n\nfixed points\n{_table([[name for name, _ in _entries(points[0])], *rows])}"


def _entries(result: Any) -> list[tuple[str, Any]]:
    return [(field.name, entry) for field in fields(result) if (entry := getattr(result, field.name)) is not None]


def array_table(columns: dict[str, Any], most: int = SHOWN_ROWS) -> str:
    size, half = len(next(iter(columns.values()))), most // 2
    shown = range(size) if size <= most else [*range(half), *range(size - half, size)]
    rows = [[number_text(column[index].item(), 6) for column in columns.values()] for index in shown]
    if size > most:
        rows.insert(half, ["..."] * len(columns))
    return _table([list(columns), *rows])


def _table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _ball(ball: Any) -> dict[str, str]:
    from .certified import decimal_ball

    return decimal_ball(ball)
