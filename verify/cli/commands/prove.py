"""`rankone prove`."""

from typing import Annotated

import typer

from ..options import Json
from ..output import Status, print_json

_STATUS = {"proved": Status.FINE, "refuted": Status.FALSE, "undecided": Status.UNDECIDED}


def prove(
    statement: Annotated[
        str, typer.Argument(metavar="STATEMENT", help='An equation or an inequality, such as "a^2 + b^2 >= 2ab".')
    ],
    given: Annotated[
        list[str] | None, typer.Option("--given", metavar="CONDITION", help="A hypothesis; may be repeated.")
    ] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="After this long it is undecided.")] = 10.0,
    json: Json = False,
) -> None:
    """Prove or refute a statement for all real values.

    diff(f, x) and diff(f, x, n) are derivatives. E(...) is the expectation in the channel Y = √r·X + Z, for any
    prior: inside it X is the signal, Z the noise, and gibbs(f) the posterior mean of f over the sample x.
    """
    from dataclasses import asdict

    from ...provers.deciding import prove as decide

    decision = decide(statement, given or (), timeout=timeout)
    if json:
        print_json({key: value for key, value in asdict(decision).items() if value is not None})
    else:
        print(decision)
    raise typer.Exit(_STATUS[decision.verdict])


# So that a statement may begin with a minus sign.
prove.context_settings = {"ignore_unknown_options": True, "help_option_names": ["--help"]}  # pyright: ignore[reportFunctionMemberAccess]
