from typing import Annotated

from typer import Argument, Exit

from ..options import Json
from ..output import print_json, progress


def show(
    identifier: Annotated[str, Argument(metavar="ID", help="As `rankone verify` lists it, such as tensor/eq-43.")],
    file: Annotated[
        str | None, Argument(metavar="[CLAIMS.py]", help="The file that has the claim, if it is your own.")
    ] = None,
    json: Json = False,
) -> None:
    """Check one claim, and show its statement, hypotheses and steps, and all that it rests on."""
    from ...ledger.catalogue import one
    from ...ledger.runner import verify
    from ...ledger.statement import statement_of
    from ..ledger_text import print_result, status_of

    entry = one(identifier, file)
    with progress("Checking") as bar:
        ledger = verify(entry, progress=bar.reach)
    if json:
        whole, *parts = (
            ledger.record(result.id)
            | {"statement": [line._asdict() for line in statement_of(result.entry)]}
            | {"steps": [step._asdict() for step in result.outcome.steps]}
            for result in ledger.with_parts(entry.id)
        )
        print_json(whole | {"parts": parts})
    else:
        print_result(ledger, entry.id)
    raise Exit(status_of(ledger))
