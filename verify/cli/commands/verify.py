from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ....numeric.errors import InputError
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
    mutate: Annotated[
        bool, Option("--mutate", help="Also change each proved statement a little, and count the mutants rejected.")
    ] = False,
    sample: Annotated[
        int | None, Option(min=1, metavar="N", help="With --mutate, change only N of the claims.")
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
    from ...ledger import mutants, runner
    from ..ledger_text import print_ledger, print_mutation, status_of

    if sample and not mutate:
        raise InputError("--sample goes with --mutate")
    with replacing(html) if html else nullcontext() as page, progress("Checking") as bar:
        ledger = runner.verify(*targets or (), jobs=jobs, large=large, seed=seed, timeout=timeout, progress=bar.reach)
        if page:
            page.write_text(ledger.html(), encoding="utf-8")
    mutation = None
    if mutate:
        with progress("Mutating") as bar:
            mutation = mutants.mutate(ledger, sample, seed, jobs, timeout, bar.reach)

    status = status_of(ledger, mutation)
    if json:
        answer = {"passed": not status, "counts": ledger.counts, "claims": [ledger.record(r.id) for r in ledger]}
        print_json(answer | ({"mutation": mutation.record()} if mutation else {}))
    else:
        print_ledger(ledger)
        if mutation:
            print_mutation(mutation)
    raise Exit(status)
