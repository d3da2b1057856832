"""Options that several commands share. Numbers stay text, so that a typed decimal is exact."""

from typing import Annotated

from typer import Option

PRIOR_HELP = (
    "gaussian[:MEAN,VARIANCE], uniform:A,B, rademacher[:P], bernoulli:RHO, sparse-rademacher:RHO, "
    "gauss-bernoulli:RHO, community:RHO, discrete:VALUE=WEIGHT,... or a CSV file (value, weight, variance)."
)

Prior = Annotated[str, Option("--prior", metavar="PRIOR", help=PRIOR_HELP)]
Order = Annotated[int, Option("--order", metavar="K", help="Order of the tensor: 2 for a matrix.")]
Activation = Annotated[
    str | None,
    Option(
        "--activation",
        metavar="PHI",
        help="Make the signal φ(WS/√p), with S from the prior: linear, sign, relu, tanh, erf, abs, "
        "deadzone:EPS, or a formula in x. Needs --alpha.",
    ),
]
Alpha = Annotated[
    str | None, Option("--alpha", metavar="X", help="n/p: signal entries per latent entry; 0 is the limit.")
]
Digits = Annotated[
    int | None, Option("--digits", metavar="N", help="Give N correct significant digits instead of float64.")
]
Certify = Annotated[bool, Option("--certify", help="Prove each value by ball arithmetic, as midpoint and radius.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object instead.")]
Seed = Annotated[int, Option("--seed", min=0, metavar="N", help="Seed of every random draw.")]
Jobs = Annotated[int | None, Option("--jobs", min=1, metavar="N", help="Worker processes.")]
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address.")
]
