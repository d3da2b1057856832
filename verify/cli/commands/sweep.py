import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from .. import options
from ..output import Status, progress

SHOWN_ROWS = 40


def sweep(
    prior: options.Prior,
    order: options.Order = 2,
    activation: options.Activation = None,
    snr: Annotated[str | None, Option("--snr", metavar="GRID", help="Values of the snr λ.")] = None,
    noise: Annotated[str | None, Option("--noise", metavar="GRID", help="Values of the noise 1/λ instead.")] = None,
    alpha: Annotated[str | None, Option("--alpha", metavar="GRID", help="Values of n/p, with --activation.")] = None,
    parameter: Annotated[
        str | None,
        Option(
            "--parameter",
            metavar="GRID",
            help="Values of the prior's parameter. Leave it out of the prior (--prior bernoulli), "
            "or mark its place in the prior or the activation with {}.",
        ),
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Write a .csv or .json.")] = None,
    plot: Annotated[Path | None, Option("--plot", metavar="FILE", help="Draw a .png, .pdf or .svg.")] = None,
    quantity: Annotated[
        str, Option("--quantity", metavar="NAME", help="The column to draw: mmse, overlap, phase, ...")
    ] = "mmse",
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    json: options.Json = False,
) -> None:
    """Compute a curve or a phase diagram over a grid.

    A GRID is a number, a list A,B,C, or a range LOW:HIGH[:COUNT][:log]. Without --snr or --noise, the rows are the
    thresholds of each model. Ctrl-C keeps the rows that are finished.

    \b
      rankone sweep --prior bernoulli:0.02 --snr 500:1500:201 -o curve.csv --plot curve.png
      rankone sweep --prior community --parameter 0.01:0.5:50 --plot thresholds.png
    """
    from ....numeric import sweeps
    from ....numeric.files import is_json, replacing
    from ....numeric.grids import grid
    from ...plots.canvas import picture
    from ...plots.sweeps import check_drawable, plot_sweep

    typed = {"snr": snr, "noise": noise, "alpha": alpha, "parameter": parameter}
    grids: dict[str, Any] = {name: grid(text, name) for name, text in typed.items() if text is not None}
    with ExitStack() as files:
        if output:
            is_json(output)
            output = files.enter_context(replacing(output))
        if plot:
            check_drawable(quantity, [name for name, points in grids.items() if len(points) > 1], bool(snr or noise))
        figure = files.enter_context(picture(plot)) if plot else None
        try:
            with progress("Solving") as bar:
                result = sweeps.sweep(
                    prior, order, activation, **grids, jobs=jobs, scheduler=scheduler, progress=bar.reach
                )
        except sweeps.Interrupted as stop:
            if not len(result := stop.finished):
                raise
        if output:
            result.save(output)
        if figure and (result.complete or len(result.lines) > 1):
            plot_sweep(result, quantity, figure.add_subplot())

    if json:
        result.write_json(sys.stdout)
    else:
        print(f"{result.model}: {len(result):,} rows\n{result.text(12 if output or plot else SHOWN_ROWS)}")
    if not result.complete:
        print(f"rankone: interrupted; kept the {len(result):,} finished rows", file=sys.stderr)
        raise Exit(Status.INTERRUPTED)
    if failures := result.failures:
        print(f"rankone: {len(failures):,} of the rows are marked failed; the first: {failures[0]}", file=sys.stderr)
        raise Exit(Status.UNDECIDED)
