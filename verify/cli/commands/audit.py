from typing import Annotated

import typer
from typer import Argument, Option

from .. import options
from ..output import Status, print_json, progress


def audit(
    solver: Annotated[
        str, Argument(metavar="FILE.py:FUNCTION | TABLE.csv", help="A function of the snr, or a table of results.")
    ],
    prior: options.Prior,
    quantity: Annotated[
        str,
        Option(
            metavar="NAME",
            help="mutual_information, mmse or overlap; with --order also vector_mmse, amp_overlap or amp_mmse.",
        ),
    ],
    order: Annotated[
        int | None, Option(metavar="K", help="Order of the tensor. Without it, the quantity is the scalar channel's.")
    ] = None,
    activation: options.Activation = None,
    alpha: options.Alpha = None,
    snr: Annotated[
        str | None,
        Option(metavar="LOW:HIGH", help="Range of snr. By default a wide one that suits the prior, or a whole table."),
    ] = None,
    rtol: Annotated[str, Option(metavar="T", help="Relative error to allow.")] = "1e-6",
    atol: Annotated[str, Option(metavar="T", help="Absolute error to allow on top.")] = "0",
    noise: Annotated[bool, Option("--noise", help="The function's or table's input is the noise 1/snr.")] = False,
    columns: Annotated[
        str | None, Option(metavar="SNR,VALUES", help="The table's two columns, by name or by number from 1.")
    ] = None,
    timeout: Annotated[str, Option(metavar="SECONDS", help="A call that takes longer has hung.")] = "10",
    budget: Annotated[str, Option(metavar="SECONDS", help="Time for all calls together.")] = "60",
    seed: options.Seed = 0,
    json: options.Json = False,
) -> None:
    """Test your own solver against the references and the laws."""
    from ....numeric import InputError, Model
    from ...audit import audit as run_audit

    if order is None and (activation is not None or alpha is not None):
        raise InputError("--activation and --alpha describe a model, so they need --order")
    with progress("Auditing"):
        report = run_audit(
            solver,
            prior if order is None else Model(prior, order, activation, alpha),
            quantity,
            snr=None if snr is None else snr.split(":"),
            rtol=rtol,
            atol=atol,
            noise=noise,
            columns=None if columns is None else columns.split(","),
            timeout=timeout,
            budget=budget,
            seed=seed,
        )
    if json:
        print_json(report.as_dict())
    else:
        print(report)
    raise typer.Exit(Status.FINE if report.passed else Status.FALSE)
