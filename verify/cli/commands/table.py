import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ....numeric.errors import InputError
from .. import options
from ..output import Status, print_json, progress

SHOWN_FAULTS = 20


def table(
    kind: Annotated[str, Argument(metavar="KIND", help="channel, solve, thresholds or critical; or check.")],
    files: Annotated[
        list[Path] | None, Argument(metavar="[FILE]...", help="Tables to check, instead of the shipped ones.")
    ] = None,
    prior: Annotated[
        list[str] | None, Option("--prior", metavar="PRIOR", help=f"{options.PRIOR_HELP} May be repeated.")
    ] = None,
    order: Annotated[str | None, Option("--order", metavar="GRID", help="Orders of the tensor, such as 2,3.")] = None,
    activation: options.Activation = None,
    alpha: Annotated[str | None, Option("--alpha", metavar="GRID", help="Values of n/p, with --activation.")] = None,
    snr: Annotated[str | None, Option("--snr", metavar="GRID", help="Values of the snr.")] = None,
    digits: Annotated[
        int | None, Option("--digits", metavar="N", help="By default 30, and 20 for an activation other than linear.")
    ] = None,
    stored: Annotated[bool, Option("--stored", help="Give the shipped standard table, without computing.")] = False,
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Write a .csv or .json.")] = None,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Write a table of reference values with error bounds, or check one.

    A GRID is a number, a list A,B,C, or a range LOW:HIGH[:COUNT][:log]. Without --prior the standard priors are
    taken, and without --snr a grid of the hard spots. Without --output, the CSV goes to standard output.

    \b
      rankone table channel --stored -o channel.csv
      rankone table solve --prior bernoulli:0.02 --snr 500:1500:21 -o curve.json
      rankone table check
    """
    from ....numeric import tables
    from ....numeric.files import is_json, replacing
    from ....numeric.grids import grid
    from ....numeric.tables.storage import MAX_ROWS

    asked = any(value is not None for value in (prior, order, activation, alpha, snr, digits))
    if kind == "check":
        if asked or stored or output:
            raise InputError("table check takes its questions from the tables, and writes nothing")
        return _check(files or [], jobs, scheduler, json)
    if files:
        raise InputError("only table check reads files: name the output with --output")
    if stored and asked:
        raise InputError("--stored gives a shipped table as it is, so it takes no model, grid or digits")

    typed = {"the order": order, "alpha": alpha, "snr": snr}
    orders, alphas, snrs = (None if text is None else grid(text, name, MAX_ROWS) for name, text in typed.items())
    whole = orders and [int(value) if value == int(value) else value for value in orders]
    if output:
        is_json(output)
    with replacing(output) if output else nullcontext() as scratch:
        with progress("Computing") as bar:
            how = {"digits": digits, "jobs": jobs, "scheduler": scheduler, "progress": bar.reach}
            made = tables.stored(kind) if stored else tables.table(kind, prior, whole, activation, alphas, snrs, **how)
        if scratch:
            made.save(scratch)
    if json:
        print_json(made.as_json())
    elif output:
        proved = sum(row["bound"] == "proved" for row in made.rows)
        print(f"wrote {len(made.rows):,} rows to {output}: {proved:,} proved, {len(made.rows) - proved:,} estimated")
    else:
        sys.stdout.write(made.as_csv())
    return None


def _check(files: list[Path], jobs: int | None, scheduler: str | None, json: bool) -> None:
    from ....numeric import tables

    named = {str(path): tables.read(path) for path in files} or {kind: tables.stored(kind) for kind in tables.KINDS}
    reports = []
    for name, found in named.items():
        with progress(f"Checking {name}") as bar:
            faults = tables.check(found, jobs=jobs, scheduler=scheduler, progress=bar.reach)
        reports.append({"table": name, "rows": len(found.rows), "faults": faults})
        if not json:
            verdict = f"{len(faults):,} wrong" if faults else "all agree"
            print(f"{name}: {len(found.rows):,} rows, {verdict}", *faults[:SHOWN_FAULTS], sep="\n  ", flush=True)
    passed = not any(report["faults"] for report in reports)
    if json:
        print_json({"passed": passed, "tables": reports})
    if not passed:
        raise Exit(Status.FALSE)
