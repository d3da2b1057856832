from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ....numeric.files import replacing
from ..options import Jobs, Json, Seed
from ..output import print_json, progress


def verify(
    targets: Annotated[
        list[str] | None,
        Argument(
            metavar="[ID-PATTERN | CLAIMS.py]...",
            help="An id with its parts (tensor/eq-43), a paper (matrix), a pattern ('tensor/eq-4*'), "
            "or your own file of claims. All of rankone's claims by default.",
            show_default=False,
        ),
    ] = None,
    html: Annotated[
        Path | None, Option("--html", metavar="FILE", help="Also write a report: one page that works offline.")
    ] = None,
    large: Annotated[bool, Option("--large", help="Run laws and simulations at large sizes; takes minutes.")] = False,
    timeout: Annotated[
        float | None, Option(metavar="SECONDS", help="Time limit for each claim.  [default: 120; 3600 with --large]")
    ] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    json: Json = False,
) -> None:
    """Check the papers' claims, or your own, and print a verdict for each."""
    from ...ledger import runner
    from ..ledger_text import print_ledger, status_of

    with replacing(html) if html else nullcontext() as page, progress("Checking") as bar:
        ledger = runner.verify(*targets or (), jobs=jobs, large=large, seed=seed, timeout=timeout, progress=bar.reach)
        if page:
            page.write_text(ledger.html(), encoding="utf-8")
    if json:
        claims = [ledger.record(result.id) for result in ledger]
        print_json({"passed": ledger.passed, "counts": ledger.counts, "claims": claims})
    else:
        print_ledger(ledger)
    raise Exit(status_of(ledger))
