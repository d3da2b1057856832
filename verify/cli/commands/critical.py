from typing import Annotated

from typer import Option

from .. import options
from ..answers import answer, patience

FAMILY_HELP = (
    "A named prior without its parameter, such as bernoulli; or any prior, "
    "with {} for the parameter in it, in --activation or in --alpha."
)
BETWEEN_HELP = "A range with a jump at one end and none at the other. A named prior has a default."


def critical(
    prior: Annotated[str, Option("--prior", metavar="FAMILY", help=FAMILY_HELP)],
    order: options.Order = 2,
    activation: options.Activation = None,
    alpha: options.Alpha = None,
    between: Annotated[str | None, Option("--between", metavar="LOW:HIGH", help=BETWEEN_HELP)] = None,
    digits: options.Digits = None,
    certify: options.Certify = False,
    json: options.Json = False,
) -> None:
    """Find the parameter at which a family of models starts to have a jump."""
    from ....numeric import critical_point

    ends = None if between is None else between.split(":")
    with patience(activation, digits):
        point = critical_point(prior, order, activation, alpha, between=ends, digits=digits, certify=certify)
    generative = "" if activation is None else f", activation {activation}, alpha {alpha}"
    answer(point, f"{prior}, order {order}{generative}: where a jump is born", digits, json)
