"""The audit of a table of results."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...numeric import InputError
from ...numeric.arguments import LARGEST, Array
from ...numeric.spreadsheet import Sheet, column_name
from ..laws.model import QUANTITIES
from .evidence import Evidence
from .findings import report_on
from .host import Answer
from .printed import input_slack, value_slack
from .question import Question
from .report import Report

SNR_NAMES = ("snr", "lambda", "λ", "lam")
NOISE_NAMES = ("noise", "delta", "Δ", "noise variance", "sigma2")
OTHER_NAMES = {
    "mutual_information": ("mutualinformation", "information", "mutual info", "mi", "i"),
    "overlap": ("q",),
    "mmse": ("mse",),
}

_NO_VALUE = {"", "na", "n/a", "missing", "null", "none", "indeterminate"}


def audit_table(
    path: str | Path, question: Question, span: tuple[float, float] | None, noise: bool, columns: Sequence[str] | None
) -> Report:
    sheet = Sheet(path, columns or (*SNR_NAMES, *NOISE_NAMES, *QUANTITIES))
    first, second = (_chosen(sheet, name) for name in columns) if columns else _columns(sheet, question, noise)
    labels = [sheet.names[index] if sheet.names else "" for index in (first, second)]
    noise = noise or labels[0] in map(column_name, NOISE_NAMES)
    role = "noise" if noise else "snr"
    all_lines, (input_cells, value_cells) = sheet.columns(first, second)
    lines = np.array(all_lines)
    inputs, theirs = _floats(input_cells, path, lines, role), _floats(value_cells, path, lines, question.quantity)
    with np.errstate(all="ignore"):
        snr = 1 / inputs if noise else inputs
    if len(bad := np.flatnonzero(~((snr >= 0) & (snr <= LARGEST) & np.isfinite(inputs)))):
        need = "positive" if noise else "not negative"
        hint = "; convert decibels or logarithms first" if inputs[bad[0]] < 0 else ""
        raise InputError(
            f"{path}, line {lines[bad[0]]}: the {role} must be finite and {need}, "
            f"not {input_cells[bad[0]][:40]!r}{hint}"
        )

    low, high = span or (0, math.inf)
    rows = np.flatnonzero((snr >= low) & (snr <= high))
    if not len(rows):
        raise InputError(f"no row of {path} has an snr from {low:g} to {high:g}")
    rows = rows[np.argsort(snr[rows], kind="stable")]
    snr, theirs = snr[rows], theirs[rows]
    truth, slack = question.truth(snr, theirs), np.zeros(len(rows))
    names = [label or f"number {index + 1}" for label, index in zip(labels, (first, second), strict=True)]
    notes = [f"Column {names[0]} is read as the {role}, and column {names[1]} as the values."]

    # Most tables that are right need no allowance for printing, and are spared the work of finding it.
    if (question.wrong(theirs, truth) & (finite := np.isfinite(theirs))).any():
        if finite.any():
            slack[finite] = value_slack([value_cells[row] for row in rows[finite].tolist()])
        notes.append("Each value is allowed half a unit in its last printed place.")
        spread = input_slack(input_cells, inputs)[rows]
        if (spread > np.spacing(inputs[rows])).any() and question.wrong(theirs, truth, slack).any():
            share = np.minimum(spread / np.maximum(inputs[rows], 1e-300), 0.5)
            truth = question.truth(snr, theirs, snr * share / (1 - share) if noise else spread)
            notes[-1] = f"Each value and each {role} is allowed half a unit in its last printed place."

    troubles = {
        index: Answer(math.nan, "not-a-number", f"the cell holds {value_cells[rows[index]][:40]!r}")
        for index in np.flatnonzero(~np.isfinite(theirs)).tolist()
    }
    evidence = Evidence(question, snr, theirs, truth, slack, troubles, lines[rows], inputs[rows] if noise else None)
    if not sheet.names and (input_cells[0], value_cells[0]) == ("0", "1") and evidence.wrong[rows == 0].any():
        raise InputError(f"{path}, line {lines[0]}: 0 and 1 may be the column labels of pandas; name the columns")
    report = report_on(evidence, str(path), notes)
    return replace(report, notes=(*report.notes, *_untried_phases(question, snr)))


def _columns(sheet: Sheet, question: Question, noise: bool) -> tuple[int, int]:
    """By their names, or else by their order in a table that leaves no choice."""
    quantity = question.quantity
    first = sheet.find(*NOISE_NAMES, *SNR_NAMES) if noise else sheet.find(*SNR_NAMES, *NOISE_NAMES)
    second = sheet.find(quantity, *OTHER_NAMES.get(quantity, ()), "value")
    if first is not None and second is not None:
        return first, second
    present = [index for index, name in enumerate(sheet.names) if name] or list(range(sheet.width))
    rest = [index for index in present if index not in (first, second)]
    taken = any(sheet.names[index] in QUANTITIES for index in rest) if sheet.names else False
    if len(present) == 2 and not taken:
        return rest.pop(0) if first is None else first, rest.pop(0) if second is None else second
    if sheet.names:
        wanted = "snr or noise" if first is None else quantity
        problem = f"has no column named {wanted}; its columns are {', '.join(filter(None, sheet.names))[:200]}"
    else:
        problem = f"has {sheet.width:,} columns and no header"
        problem += "; if each variable is a row, it needs transposing" if sheet.width > 4 else ""
    raise InputError(f"{sheet.path} {problem}; choose two columns with --columns SNR,VALUES, by name or number")


def _chosen(sheet: Sheet, name: str) -> int:
    if name.strip().isdecimal() and len(name) < 10 and 1 <= int(name) <= sheet.width:
        return int(name) - 1
    if column_name(name) and (index := sheet.find(name)) is not None:
        return index
    has = ", ".join(filter(None, sheet.names))[:200] or f"numbered 1 to {sheet.width}"
    raise InputError(f"{sheet.path} has no column {name[:40]!r}; its columns are {has}")


def _floats(cells: list[str], path: str | Path, lines: NDArray[np.int_], name: str) -> Array:
    """NaN where a program wrote that it has no value."""
    try:
        if "_" not in "".join(cells):  # which float() would skip
            return np.fromiter(map(float, cells), float, len(cells))
    except ValueError:
        pass
    numbers = np.full(len(cells), math.nan)
    for row, cell in enumerate(cells):
        try:
            if cell.lower() not in _NO_VALUE and not cell.startswith("#"):
                numbers[row] = float(cell.replace("_", "?"))
        except ValueError:
            raise InputError(f"{path}, line {lines[row]}: {name} must be a real decimal, not {cell[:40]!r}") from None
    return numbers


def _untried_phases(question: Question, snr: Array) -> list[str]:
    """A table can be right in every row, and still miss the stretch where solvers go wrong."""
    marks = [mark for mark in question.transitions if snr[0] < mark < snr[-1]]
    places = np.searchsorted(snr, marks)
    return [
        f"No row lies between the thresholds at snr {marks[index]:.9g} and {marks[index + 1]:.9g}."
        for index in np.flatnonzero(np.diff(places) == 0)
    ]
