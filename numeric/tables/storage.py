"""A table, and its two files."""

import csv
import io
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import is_json, replacing
from ..spreadsheet import Sheet
from .layout import ESTIMATED, FORMAT_VERSION, LAYOUTS, PROVED, Row, error_of, layout_of

MAX_ROWS = 100_000
MAX_JSON_BYTES = 200_000_000
_WHOLE = {"digits", "order", "format_version"}
_DECIMAL = re.compile(r"[-+]?(\d{1,1100}\.?\d{0,1100}|\.\d{1,1100})(e[-+]?\d{1,800})?", re.I)


@dataclass(frozen=True, repr=False)
class Table:
    """Rows of text by column name, as `pandas.DataFrame` takes them."""

    kind: str
    rows: tuple[Row, ...]

    def as_csv(self) -> str:
        text = io.StringIO()
        writer = csv.DictWriter(text, LAYOUTS[self.kind].columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(self.rows)
        return text.getvalue()

    def as_json(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, "table": self.kind, "rows": list(self.rows)}

    def save(self, path: str | Path) -> None:
        """As CSV or JSON, by the suffix."""
        text = json.dumps(self.as_json(), indent=1) + "\n" if is_json(path) else self.as_csv()
        with replacing(path) as scratch:
            scratch.write_text(text, encoding="utf-8", newline="")

    def __repr__(self) -> str:
        return f"<{self.kind} table of {len(self.rows):,} rows>"


def stored(kind: str) -> Table:
    """The standard table of that kind, as it ships with the package."""
    layout_of(kind)
    return read(Path(__file__).with_name("data") / f"{kind}.csv")


def read(path: str | Path) -> Table:
    """A table that `Table.save` wrote."""
    rows = _json_rows(path) if Path(path).suffix.lower() == ".json" else _csv_rows(path)
    for place, row in rows:
        row |= {name: row[name].removesuffix(".0") for name in _WHOLE & row.keys()}  # as pandas may write them
        if not (found := row.get("format_version")):
            raise InputError(f"{path}, {place}: this is no row of a rankone table, since it has no format_version")
        if found != str(FORMAT_VERSION):
            raise InputError(f"{path} has format {found[:20]}; this rankone reads format {FORMAT_VERSION}")
    kind = rows[0][1].get("table", "").lower()
    layout_of(kind)
    return Table(kind, tuple(_checked(kind, row, f"{path}, {place}") for place, row in rows))


def _csv_rows(path: str | Path) -> list[tuple[str, Row]]:
    known = {column for layout in LAYOUTS.values() for column in layout.columns}
    sheet = Sheet(path, known)
    found = {name: index for name in known if (index := sheet.find(name)) is not None}
    lines, columns = sheet.columns(*found.values(), max_rows=MAX_ROWS)
    return [
        (f"line {line}", dict(zip(found, cells, strict=True))) for line, *cells in zip(lines, *columns, strict=True)
    ]


def _json_rows(path: str | Path) -> list[tuple[str, Row]]:
    try:
        with open(path, "rb") as file:
            content = file.read(MAX_JSON_BYTES + 1)
        if len(content) > MAX_JSON_BYTES:
            raise InputError(f"it is larger than {MAX_JSON_BYTES // 10**6} MB")
        whole = json.loads(content, parse_float=str, parse_int=str)
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    rows = whole.get("rows") if isinstance(whole, dict) else None
    if not isinstance(rows, list) or not 0 < len(rows) <= MAX_ROWS or not all(isinstance(row, dict) for row in rows):
        raise InputError(f"{path} is no table of rankone's: it needs a list of 1 to {MAX_ROWS:,} rows")
    head = {name: whole[name] for name in ("format_version", "table") if name in whole}
    return [
        (f"row {index}", {name: "" if cell is None else str(cell).strip() for name, cell in (row | head).items()})
        for index, row in enumerate(rows, 1)
    ]


def _checked(kind: str, row: Row, place: str) -> Row:
    layout = LAYOUTS[kind]
    if missing := [column for column in layout.columns if column not in row]:
        raise InputError(f"{place}: the column {missing[0]} is missing")
    row = {column: row[column] for column in layout.columns}
    row |= {column: row[column].lower() for column in (*layout.labels, "bound", "table")}
    if row["table"] != kind:
        raise InputError(f"{place}: rows of different tables are mixed")
    if row["bound"] not in (PROVED, ESTIMATED):
        raise InputError(f"{place}: the bound is {PROVED} or {ESTIMATED}, not {row['bound'][:40]!r}")
    for column in _WHOLE & row.keys():
        if not re.fullmatch(r"[0-9]{1,4}", row[column]):
            raise InputError(f"{place}: {column} must be a whole number, not {row[column][:40]!r}")
    numbers = [column for name in layout.values for column in (name, error_of(name))]
    for column in numbers if row.get("threshold") != "none" else ():
        if not _DECIMAL.fullmatch(row[column]):
            raise InputError(f"{place}: {column} must be a decimal number, not {row[column][:40]!r}")
    return row
