from typing import Annotated

from typer import Option

from .. import options
from ..answers import answer, describe, patience

SIGN_NOTE = "X and −X give the same observations, so the overlap and vector_mmse hold up to a global sign."


def solve(
    prior: options.Prior,
    order: options.Order = 2,
    activation: options.Activation = None,
    alpha: options.Alpha = None,
    snr: Annotated[str | None, Option("--snr", metavar="L", help="The signal-to-noise ratio λ.")] = None,
    noise: Annotated[str | None, Option("--noise", metavar="D", help="The noise variance Δ = 1/λ instead.")] = None,
    digits: options.Digits = None,
    certify: options.Certify = False,
    json: options.Json = False,
) -> None:
    """Give the information, MMSE, phase and every fixed point at one snr."""
    from ....numeric import Model

    model = Model(prior, order, activation, alpha)
    with patience(activation, digits):
        solution = model.solve(snr, noise=noise, digits=digits, certify=certify)
    heading = f"{describe(model)}, " + (f"snr {snr}" if noise is None else f"noise {noise}")
    answer(solution, heading, digits, json, note=SIGN_NOTE if solution.up_to_sign else "")
