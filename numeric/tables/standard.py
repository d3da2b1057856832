"""The standard questions, and the standard grids: the places where solvers go wrong."""

import math
from fractions import Fraction

from ..arguments import LARGEST
from ..model import Model

PRIORS = (
    "gaussian",
    "rademacher",
    "bernoulli:0.02",
    "sparse-rademacher:0.05",
    "gauss-bernoulli:0.1",
    "community:0.05",
    "uniform:-1,1",
)
TWO_JUMPS = "discrete:0=0.98999995,1=0.01,100=5e-8"

MODELS: dict[str, list[tuple[str, int, str | None, str | None]]] = {
    "solve": [
        ("rademacher", 2, None, None),
        ("gaussian", 3, None, None),
        ("rademacher", 3, None, None),
        ("bernoulli:0.02", 2, None, None),
        ("community:0.05", 2, None, None),
        ("gauss-bernoulli:0.1", 2, None, None),
        ("gaussian", 3, "linear", "1"),
    ],
    "thresholds": [
        *((name, order, None, None) for name in PRIORS for order in range(2, 7)),
        (TWO_JUMPS, 2, None, None),
        *((name, order, "linear", "1") for name in ("gaussian", "rademacher") for order in (2, 3)),
    ],
    "critical": [
        *((name, 2, None, None) for name in ("sparse-rademacher", "gauss-bernoulli", "community")),
        *(("bernoulli", order, None, None) for order in range(2, 7)),
        ("rademacher", 3, None, None),
        ("rademacher", 3, "linear", "0"),
    ],
}
CHANNEL_PRIORS = (*PRIORS, "bernoulli:1e-9", TWO_JUMPS)
CHANNEL_SNRS = ("0", "1e-12", "1e-6", "0.001", "0.1", "1", "3", "10", "30", "100", "1000", "10000", "1e6", "1e8")
"""From where the information is a rounding error beside 1 to where the mmse underflows."""
NEAR = ("0.99", "0.999999999", "1.000000001", "1.01")
FAR = ("0.1", "3", "100")


def snrs_for(model: Model) -> list[Fraction]:
    """A percent and a hair to each side of every threshold of the fixed points, and well away from all of them."""
    found = model.thresholds(digits=14)
    marks = [Fraction(float(snr)) for snr in found.information + found.amp + found.spinodal if snr < LARGEST]
    points = [mark * Fraction(factor) for mark in marks for factor in NEAR]
    if not marks:
        rho = Fraction(model.second_moment)
        marks = points = [math.factorial(model.order - 1) / rho**model.order]
    below, *above = map(Fraction, FAR)
    points = [*points, min(marks) * below, *(max(marks) * factor for factor in above)]
    return sorted({Fraction(f"{float(point):.12g}") for point in points if 1 / LARGEST < point < LARGEST})
