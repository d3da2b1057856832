"""Recompute a table and compare."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import mpmath

from ..certified import decimal_ball
from ..errors import AccuracyError, InputError
from ..parallel import each
from .answers import describe, results
from .layout import LAYOUTS, PROVED, Row, error_of
from .storage import Table


def check(
    table: Table,
    *,
    jobs: int | None = 1,
    scheduler: str | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> list[str]:
    """One line for each fault of `table`; none if it is right.

    Every value is found again by mpmath, and must lie within its stated error. A proved one is also proved again.
    """
    inputs = LAYOUTS[table.kind].inputs
    groups: dict[tuple[str, ...], list[Row]] = defaultdict(list)
    for row in table.rows:
        groups[tuple(row[name] for name in (*inputs, "digits"))].append(row)
    faults: list[str] = []
    for done, found in enumerate(each(partial(_faults, table.kind), groups.values(), jobs, scheduler), 1):
        faults += found
        if progress:
            progress(done, len(groups))
    return faults


def _faults(kind: str, rows: list[Row]) -> list[str]:
    question, digits = {name: rows[0][name] for name in LAYOUTS[kind].inputs}, int(rows[0]["digits"])
    for certify in (False, True) if any(row["bound"] == PROVED for row in rows) else (False,):
        try:
            fresh = results(kind, question, digits, certify)
        except (InputError, AccuracyError) as error:
            raise type(error)(f"{describe(question)}: {error}") from None
        if found := list(_differences(kind, rows, fresh, digits, certify)):
            return [f"{describe(question)}: {fault}" for fault in found]
    return []


def _differences(kind: str, rows: list[Row], fresh: list[dict[str, Any]], digits: int, certify: bool) -> Iterator[str]:
    layout = LAYOUTS[kind]
    if kind == "thresholds":  # a model's rows may have been sorted, but none may be missing
        rows = sorted(rows, key=lambda row: (row["threshold"], mpmath.mpf(row["snr"] or 0)))
        fresh = sorted(fresh, key=lambda result: result["threshold"])
        if len(rows) != len(fresh):
            yield f"the table has {len(rows)} thresholds, but there are {len(fresh)}"
            return
    for row, result in zip(rows, fresh if kind == "thresholds" else fresh * len(rows), strict=True):
        if wrong := [label for label in layout.labels if row[label] != result[label]]:
            yield f"{wrong[0]} is {result[wrong[0]]}, not {row[wrong[0]][:40]}"
            continue
        for name in filter(result.__contains__, layout.values):
            if fault := _difference(row[name], row[error_of(name)], result[name], digits, certify):
                yield f"{row.get('threshold', name)} {fault}"


def _difference(text: str, error_text: str, fresh: Any, digits: int, certify: bool) -> str | None:
    with mpmath.workdps(digits + 20 + len(text)):
        value, error, ten = mpmath.mpf(text), mpmath.mpf(error_text), mpmath.mpf(10)
        if certify:
            middle, radius = map(mpmath.mpf, decimal_ball(fresh).values())
        else:
            middle, radius = fresh, abs(fresh) * ten ** (-digits - 2)
        if abs(value - middle) > error + radius:
            return f"is {mpmath.nstr(middle, digits + 2)}, not {text} ± {error_text}"
        if error > abs(value) * ten ** (1 - digits) * 1.01:
            return f"has an error of {error_text}, which is too large for {digits} digits"
    return None
