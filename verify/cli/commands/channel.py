from typing import Annotated

from typer import Option

from .. import options
from ..answers import answer, shortened


def channel(
    prior: options.Prior,
    snr: Annotated[str, Option("--snr", metavar="R", help="The channel is Y = √R·X + Z.")],
    digits: options.Digits = None,
    certify: options.Certify = False,
    json: options.Json = False,
) -> None:
    """Give the information and mmse of the scalar channel."""
    from .... import numeric

    law = numeric.prior(prior)
    answer(law.channel(snr, digits, certify), f"{shortened(str(law))}, snr {snr}", digits, json, shown=12)
