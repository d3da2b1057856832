"""Write constants.md from the shipped tables: `python docs/constants.py`."""

from decimal import Context, Decimal
from itertools import groupby
from pathlib import Path

from rankone.numeric import tables

HEAD = """\
# Constants

<!-- Written by docs/constants.py from the shipped tables. -->

Thresholds and critical points to 30 significant digits, each within one unit of its last digit. Trailing zeros are
left off. A value that is `proved` lies in a ball of a [certificate](certificates.md); one that is `estimated`
comes from the [references](references.md). `rankone table check` computes them all again, and
`rankone table thresholds --stored` and `rankone table critical --stored` give them as CSV with their error bounds.

## Thresholds

Each value is an snr λ; the noise is Δ = 1/λ. [Models](models.md) defines the priors and the four kinds of threshold.
A kind that is not listed does not occur.
"""
CRITICAL = """
## Critical points

The parameter of the prior at which a jump is born, with the snr and the overlap there.
"""


def number(text):
    return f"{Decimal(text).normalize(Context(prec=30)):f}"


def name(row):
    return f"`{row['prior']}`" + (f", {row['activation']} activation, α = {row['alpha']}" if row["activation"] else "")


def grid(columns, rows):
    return "\n" + "".join(f"| {' | '.join(cells)} |\n" for cells in [columns, ["---"] * len(columns), *rows])


def page():
    parts = [HEAD]
    for model, rows in groupby(tables.stored("thresholds").rows, name):
        cells = [[row["order"], row["threshold"], row["snr"] and number(row["snr"]), row["bound"]] for row in rows]
        parts += [f"\n### {model}\n", grid(["order", "threshold", "snr", "bound"], cells)]
    values = "parameter", "snr", "overlap"
    cells = [
        [name(row), row["order"], *(number(row[value]) for value in values), row["bound"]]
        for row in tables.stored("critical").rows
    ]
    return "".join([*parts, CRITICAL, grid(["family", "order", *values, "bound"], cells)])


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), encoding="utf-8")
