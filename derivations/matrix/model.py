"""Section 1.1: the spiked matrix, its information and its errors."""

from typing import Any

import sympy as sp

from ..claims import Cited, Claim, Definition
from ..language import (
    Bounded,
    D,
    E,
    O,
    Posterior,
    Side,
    X,
    Z,
    constant,
    equal,
    function,
    proposition,
    site_sum,
    sites,
    sqrt,
    tensor_channel,
    x,
)
from .potential import noise, snr, v

N = sp.Symbol("N", integer=True, positive=True)
"""The size of a matrix. The signal is the first N entries of one sequence, so that sizes can be compared."""
i, j = sites("i j")
M = constant("M", positive=True)

bounded = Bounded(X, M)
discrete = [proposition("the entries of the signal are i.i.d. on a finite alphabet")(), bounded]
"""The hypothesis on P₀ of Section 1.2."""

observed = Posterior([tensor_channel(1 / (N * noise), 2, size=N)], label=[N, noise])
_gibbs = observed.gibbs

I = function("I_plain", [N, noise], observed.information.body)
"""I(S; W)."""
Mmmse = function("Mmmse", [N, noise], E(site_sum((X[i] * X[j] - _gibbs(x[i] * x[j])) ** 2, i, j, size=N)) / N**2)
Vmmse = function("Vmmse", [N, noise], E(site_sum((X[i] - _gibbs(x[i])) ** 2, i, size=N)) / N)


def slope(quantity: Any) -> Any:
    """d/dΔ⁻¹ of an expression in Δ."""
    return D(quantity.subs(noise, 1 / snr), snr, at=1 / noise)


observations = Definition(
    "matrix/eq-1",
    "The observed matrix, for i ≤ j.",
    equal(Side("W")[i, j], X[i] * X[j] / sqrt(N) + Z[i, j] * sqrt(noise)),
    note="The signal S is written X, and a sample from the posterior x.",
)
information_defined = Definition("matrix/information", "The mutual information I(S; W).", I.definition)
errors_defined = Definition(
    "matrix/errors", "The matrix-MMSE and the vector-MMSE.", Mmmse.definition & Vmmse.definition
)

gaussian_noise = Claim(
    "matrix/eq-1/channel",
    "Divided by √Δ, (1) is the channel whose posterior defines the information and the errors.",
    equal(observations.statement.rhs / sqrt(noise), observed.channels[0].observation(i, j)),
)

power = E(site_sum(X[i] ** 2, i, size=N)) / N
squared_power = E(site_sum(X[i] ** 2 * X[j] ** 2, i, j, size=N)) / N**2

moments = Cited(
    "cited/moments-of-a-mean",
    "The mean of N independent squares has the expectation v, and a variance of at most M⁴/N.",
    equal(power, v) & (squared_power <= v**2 + M**4 / N),
    source="Bienaymé's identity",
    given=discrete,
)

_diagonal = site_sum(E((X[i] ** 2 - _gibbs(x[i] ** 2)) ** 2), i, size=N)

i_mmse = Claim(
    "matrix/i-mmse",
    "The matrix form of the I-MMSE relation. The remainder is the error on the diagonal.",
    equal(slope(I(N, noise)) / N, Mmmse(N, noise) / 4 + O(1 / N, M**4 / N)),
    given=[bounded],
    steps=[equal(slope(I(N, noise)) / N, Mmmse(N, noise) / 4 + _diagonal / (4 * N**2)), _diagonal <= 4 * N * M**4],
    uses=[information_defined, errors_defined],
)
