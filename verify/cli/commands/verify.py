from typing import Annotated

from typer import Argument, Exit, Option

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

    with progress("Checking") as bar:
        ledger = runner.verify(*targets or (), jobs=jobs, large=large, seed=seed, timeout=timeout, progress=bar.reach)
    if json:
        claims = [ledger.record(result.id) for result in ledger]
        print_json({"passed": ledger.passed, "counts": ledger.counts, "claims": claims})
    else:
        print_ledger(ledger)
    raise Exit(status_of(ledger))
