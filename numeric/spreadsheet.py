"""The one reader of users' tables. Cells stay text: a decimal is exact, and its printed precision matters."""

import csv
import io
import re
from array import array
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from .errors import InputError
from .exact import exact

MAX_BYTES = 500_000_000
MAX_ROWS = 5_000_000
HEAD_ROWS = 300
"""The header, or else the first numbers, must come within this many rows that are not empty."""

_SEPARATORS = "\t;|, "  # rarest first, since commas and spaces also stand inside cells
_NUMBER = re.compile(r"[-+−]?(?:[.,]?\d(?:[\d.,]*\d)?\.?(?:(?:[edf]|\*\^|/)[-+−]?\d+)? ?%?|nan|inf|infinity)", re.I)
_COMMENT = re.compile(r"\s*(?:#(?!N/A|[A-Z/0]+[!?])|%)")  # #N/A and #DIV/0! are cells
_GROUPED = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:\{mark}\d{{3}})+") for mark in ",."}


class Columns(NamedTuple):
    lines: Sequence[int]
    """The line of the file on which each row stands."""
    cells: list[list[str]]
    """One list a column. Numbers are spelled as Python reads them, with the digits that were printed."""


def column_name(cell: str) -> str:
    """The form in which names are compared: "# Mutual information (nats)" is mutual_information."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "", cell).casefold()))


class Sheet:
    """A text table with any usual separator. A row that has one of the `known` column names is its header."""

    def __init__(self, path: str | Path, known: Collection[str] = ()) -> None:
        self.path = path
        self._content = _content(path)
        self._separator = self._find_separator()
        self.names: list[str] = []
        """The header, by `column_name`; empty if there is none."""
        self._start, self.width = self._find_start({column_name(name) for name in known})

    def find(self, *names: str) -> int | None:
        """The index of the column with the first of these names that the header has."""
        for name in map(column_name, names):
            if self.names.count(name) > 1:
                raise InputError(f"{self.path} has more than one column named {name}")
            if name in self.names:
                return self.names.index(name)
        return None

    def columns(self, *indices: int, max_rows: int = MAX_ROWS) -> Columns:
        lines, width = array("l"), self.width
        columns: list[tuple[int, list[str]]] = [(index, []) for index in indices]
        for line, row in self._rows(self._separator):
            if line < self._start or _COMMENT.match(row[0]):
                continue
            if len(row) != width:
                if "".join(row[width:]).strip():
                    raise InputError(
                        f"{self.path}, line {line}: {len(row)} cells in a table of {width} columns; "
                        "is a name missing, or a separator used inside a cell?"
                    )
                row += [""] * (width - len(row))
            if len(lines) == max_rows:
                raise InputError(f"{self.path} has more than {max_rows:,} rows")
            lines.append(line)
            for index, cells in columns:
                cells.append(row[index].strip())
        if not lines:
            raise InputError(f"{self.path} has no rows below its header")
        return Columns(lines, self._with_decimal_points([_respelled(cells) for _, cells in columns], lines))

    def _rows(self, separator: str) -> Iterator[tuple[int, list[str]]]:
        # Only digits and column names are read, so a stray byte in a title or a remark does no harm.
        text = io.TextIOWrapper(io.BytesIO(self._content), encoding="utf-8-sig", errors="replace")
        spaced = separator == " "
        source = (line.strip().replace("\t", " ") + "\n" for line in text) if spaced else text
        reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
        ended = 0
        try:
            for row in reader:
                if reader.line_num > ended + 1 and _swallows_rows(row, separator):
                    raise InputError(f"{self.path}, line {ended + 1}: a quotation mark is not closed")
                if "".join(row).strip():
                    yield ended + 1, row
                ended = reader.line_num
        except csv.Error as error:
            raise InputError(f"{self.path}, line {ended + 1}: {error}") from None

    def _find_separator(self) -> str:
        """The first that splits rows into numbers about as often as any does."""
        counts: dict[str, int] = {}
        refusal = InputError(f"{self.path} has no row with two numbers, parted by commas, semicolons, tabs or spaces")
        for separator in _SEPARATORS:
            try:
                counts[separator] = sum(_numbers(row) > 1 for _, row in islice(self._rows(separator), HEAD_ROWS))
            except InputError as error:
                refusal = error
        if not any(counts.values()):
            raise refusal
        return next(separator for separator, count in counts.items() if 2 * count > max(counts.values()))

    def _find_start(self, known: set[str]) -> tuple[int, int]:
        """The first line of the body and its number of columns. Sets the names."""
        head = list(islice(self._rows(self._separator), HEAD_ROWS))
        body = [(line, row) for line, row in head if _numbers(row) and len(row) > 1 and not _COMMENT.match(row[0])]
        if not body:
            raise InputError(f"{self.path} has numbers only in comments")
        width = max(index + 1 for _, row in body[len(body) // 2 :] for index, cell in enumerate(row) if cell.strip())
        headers = [
            (line, self._names(row, width, known)) for line, row in head if not _numbers(row) and line < body[-1][0]
        ]
        ranked = [
            (len(known.intersection(names)), len(names) >= width, -abs(line - body[0][0]), line, names)
            for line, names in headers
            if sum(map(bool, names)) > 1 and (known.intersection(names) or line < body[0][0])
        ]
        if ranked and (best := max(ranked))[:2] > (0, False):
            self.names = best[-1]
            return best[-2] + 1, len(self.names)
        return body[0][0], width

    def _names(self, row: list[str], width: int, known: set[str]) -> list[str]:
        """The column names that this row would give as a header; none if it is prose."""
        if comment := _COMMENT.match(row[0]):
            first = row[0][comment.end() :]
            row = [first, *row[1:]] if first or self._separator != " " else row[1:]
            # numpy.savetxt writes its header as typed, whatever separator the rows have.
            if len(row) == 1 and len(parts := re.split(r"[\s,;]+", row[0].strip())) == width:
                row = parts
        names = [column_name(cell) for cell in row]
        prose = (comment or self._separator == " ") and len(names) != width and not known.issuperset(names)
        return [] if prose else names

    def _with_decimal_points(self, columns: list[list[str]], lines: Sequence[int]) -> list[list[str]]:
        """Decimal commas made points, and thousands ungrouped, where the table shows which is which."""
        if not any("," in "".join(cells) for cells in columns):
            return columns
        marks = {_decimal_mark(cell) for cells in columns for cell in cells} - {None}
        decimal = "," if marks == {","} else "."
        grouping = "." if decimal == "," else ","
        for cells in columns:
            for row, cell in enumerate(cells):
                if not _NUMBER.fullmatch(cell):
                    continue
                whole, mark, rest = cell.partition(decimal)
                if grouping in cell and (not marks or grouping in rest or not _GROUPED[grouping].fullmatch(whole)):
                    raise InputError(
                        f"{self.path}, line {lines[row]}: cannot tell the decimal mark of {cell[:40]}; "
                        "write decimal points throughout, and do not group thousands"
                    )
                cells[row] = whole.replace(grouping, "") + ("." if mark else "") + rest
        return columns


def read_exact(
    path: str | Path, required: Mapping[str, Sequence[str]], optional: Mapping[str, Sequence[str]], max_rows: int
) -> list[dict[str, Fraction]]:
    """The rows of a table with a header, as fractions by column. An empty optional cell is left out.

    `required` and `optional` give each column's name with the other names that it may go by.
    """
    wanted = {name: (name, *others) for name, others in {**required, **optional}.items()}
    sheet = Sheet(path, [name for names in wanted.values() for name in names])
    found = {name: index for name, names in wanted.items() if (index := sheet.find(*names)) is not None}
    if missing := [name for name in required if name not in found]:
        has = f"its columns are {', '.join(filter(None, sheet.names))[:200]}" if sheet.names else "it has no header"
        raise InputError(f"{path} needs a column named {' and one named '.join(missing)}; {has}")
    lines, columns = sheet.columns(*found.values(), max_rows=max_rows)
    return [
        {
            name: exact(cell, f"{path}, line {line}: {name}")
            for name, cell in zip(found, cells, strict=True)
            if cell or name in required
        }
        for line, *cells in zip(lines, *columns, strict=True)
    ]


def _content(path: str | Path) -> bytes:
    too_large = InputError(f"{path} is larger than {MAX_BYTES // 10**6} MB")
    try:
        if Path(path).stat().st_size > MAX_BYTES:
            raise too_large
        with open(path, "rb") as file:
            content = file.read(MAX_BYTES + 1)  # a pipe has no size
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if b"\0" in content:
        raise InputError(f"{path} is a workbook, a binary file or UTF-16 text; save it as CSV in UTF-8")
    if len(content) > MAX_BYTES:
        raise too_large
    return content


def _numbers(row: list[str]) -> int:
    if row[1:] == [str(label) for label in range(len(row) - 1)] and not _NUMBER.fullmatch(row[0].strip()):
        return 0  # the header that pandas gives to columns without names
    return sum(_NUMBER.fullmatch(cell.strip()) is not None for cell in row)


def _swallows_rows(row: list[str], separator: str) -> bool:
    """Whether a cell of several lines holds rows of the table, rather than a remark."""
    return any(_numbers(line.split(separator)) > 1 for cell in row for line in cell.splitlines()[1:])


def _respelled(cells: list[str]) -> list[str]:
    """Fortran's 1D-3, Julia's 1f-3, Mathematica's 1*^-3, a typeset minus and 0.1% in Python's spelling."""
    text = "\0".join(cells)
    if not any(sign in text for sign in "dDf^−%"):
        return cells
    text = re.sub(r"(?<=[\d.])(?:[dDf]|\*\^)(?=[-+]?\d)", "e", text.replace("−", "-"))
    return re.sub(r"(?<=\d)\s?%", "e-2", text).split("\0")


def _decimal_mark(cell: str) -> str | None:
    """The decimal mark that this cell shows beyond doubt: none for 1,000 or 1.000."""
    last = max(",.", key=cell.rfind)
    return last if last in cell and _NUMBER.fullmatch(cell) and not _GROUPED[last].fullmatch(cell) else None
