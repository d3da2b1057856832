"""Proof of Lemma 6: the interpolation between two coupling matrices.

The sites of all blocks are numbered through, so that qᵀΛq is Σ Λᵢⱼ·sᵢxᵢ·sⱼxⱼ/n² over all pairs of sites.
"""

from typing import Any

import sympy as sp

from ..claims import Claim, Definition, Erratum, Parts
from ..language import (
    Channel,
    Coupling,
    D,
    E,
    ForAll,
    Law,
    Limit,
    Named,
    Noise,
    O,
    Posterior,
    Rational,
    X,
    Z,
    between,
    constant,
    equal,
    n,
    site_sum,
    sorted_sum,
    sqrt,
    x,
)
from .coupling import L, Lambda
from .model import M, bounded, i, j
from .potential import noise

t = sp.Symbol("t", nonnegative=True)
size = n * (L + 1)
Other = Coupling("Lambda'")


def noise_of(matrix: Any) -> Noise:
    """Z for Λ, Z′ for Λ′, and so on."""
    return Noise(matrix.name.replace("Lambda", "Z"))


def channel(strength: Any, z: Noise, feature: Any = x[i] * x[j], block: Any = n) -> Channel:
    """(5), for a `strength` Λᵢⱼ."""
    return Channel(strength / (block * noise), feature, z[i, j], block * (L + 1))


def ring(matrix: Any) -> Posterior:
    return Posterior([channel(matrix[i, j], noise_of(matrix))], label=[sp.Symbol(matrix.name)])


def between_rings(first: Any, second: Any, feature: Any = x[i] * x[j], block: Any = n) -> Posterior:
    """The posterior of H(x, z, tΛ) + H(x, z′, (1 − t)Λ′), for two strengths."""
    parts = [channel(t * first, Z, feature, block), channel((1 - t) * second, noise_of(Other), feature, block)]
    return Posterior(parts, label=[t])


def form(matrix: Any) -> Named:
    return Named(f"q^T {matrix.name} q", site_sum(matrix[i, j] * X[i] * x[i] * X[j] * x[j], i, j, size=size) / n**2)


def diagonal_at_most_one(matrix: Any) -> Any:
    return ForAll(matrix[i, i] <= 1, i, 1, size)


_pair = x[i] ** 2 * x[j] ** 2 / (2 * n) - X[i] * X[j] * x[i] * x[j] / n
H = sorted_sum(
    Lambda[i, j] * _pair / noise - sqrt(Lambda[i, j]) * x[i] * x[j] * Z[i, j] / sqrt(n * noise), i, j, size=size
)

hamiltonian = Definition(
    "matrix/eq-9",
    "The Hamiltonian of the ring.",
    Named("H", H).definition,
    note="The two printed sums, within a block and between blocks, are this one sum over the pairs of sites. The "
    "factor Λ is multiplied into the last term, so that an entry may vanish.",
)

likelihood = Claim(
    "matrix/eq-9/likelihood",
    "The Hamiltonian (9) is minus the log-likelihood of (5), up to terms without x.",
    equal(H, ring(Lambda).hamiltonian),
)

square, fourth = constant("v", nonnegative=True), constant("m_4", nonnegative=True)
_excess = ring(Lambda).information + ring(Lambda).free_entropy
rows = ForAll(equal(site_sum(Lambda[i, j], j, size=size), n), i, 1, size)
_squares = E(X[i] ** 2 * X[j] ** 2)
moments = ForAll(
    ForAll(equal(_squares, square**2 + (fourth - square**2) * sp.KroneckerDelta(i, j)), j, 1, size), i, 1, size
)
trace = site_sum(Lambda[i, i], i, size=size)
_triangle = sp.Tuple(*(tuple(Rational(1 + (a == b), 4) for a in range(3)) for b in range(3)))

free_energy = Erratum(
    "matrix/free-energy",
    "The term between the information and the free energy lacks a factor 1/Δ.",
    printed=equal(_excess, size * square**2 / 4),
    given=[rows, moments],
    counterexample={X: Law({1: 1}), Lambda: _triangle, n: 1, L: 2, noise: 10, square: 1, fourth: 1},
    corrected=Claim(
        "matrix/free-energy/corrected",
        "The information is the free energy, plus n(L + 1)v²/(4Δ), plus a diagonal part that does not grow with n.",
        equal(_excess, size * square**2 / (4 * noise) + (2 * fourth - square**2) * trace / (4 * n * noise)),
        given=[rows, moments],
        steps=[
            equal(site_sum(Lambda[i, j], j, i, size=size), n * size),
            equal(site_sum(Lambda[i, i] * E(X[i] ** 4), i, size=size), fourth * trace),
            equal(
                site_sum(Lambda[i, j] * _squares, j, i, size=size),
                site_sum(Lambda[i, j] * (square**2 + (fourth - square**2) * sp.KroneckerDelta(i, j)), j, i, size=size),
            ),
        ],
    ),
    note="The proof of Lemma 6 says that the information is the free energy plus n(L + 1)v²/4. The term is "
    "n(L + 1)v²/(4Δ), with a part of order L from the diagonal. Its leading part is the same for every ring, so the "
    "lemma stands.",
)


path = between_rings(Lambda[i, j], Other[i, j])
rate = -D(path.free_entropy, t) / size
forms = E(path.gibbs(form(Lambda) - form(Other))) / (4 * noise * (L + 1))
"""The main term of (10), with the printed sign."""
_on_diagonal = E(path.gibbs(X[i] ** 2 * x[i] ** 2))
diagonal = site_sum((Other[i, i] - Lambda[i, i]) * _on_diagonal, i, size=size) / (4 * noise * n * size)
slack = M**4 / (4 * noise * n)
_half = Rational(1, 2)

sign = Erratum(
    "matrix/eq-10/sign",
    "The main term of (10) has the wrong sign.",
    printed=equal(rate, forms + diagonal),
    given=[t <= 1],
    counterexample={
        X: Law({(1, 1): 1, (1, -1): 1}),
        Lambda: _half,
        Other: sp.Tuple((1, 0), (0, 1)),
        n: 1,
        L: 1,
        noise: 1,
        t: _half,
    },
    corrected=Claim(
        "matrix/eq-10/sign/corrected",
        "(10) holds with a minus sign, and a remainder that is all from the diagonal i = j.",
        equal(rate, -forms + diagonal),
        given=[t <= 1],
    ),
    note="(10) prints its main term as +E⟨qᵀΛq − qᵀΛ′q⟩/(4Δ(L + 1)). It needs a minus sign, and the sentences around "
    "it change to match; the remainder is written out here. The order of the informations that the paper draws from it "
    "is the right one, so Lemma 6 stands. The counterexample is the ±1 prior, up to the sign of the whole signal, on "
    "two blocks: the paper's rings have an odd number, but only two keep the integral in one dimension, where it can "
    "be enclosed. The corrected form is proved for every L, so the printed sign holds only where the main term is 0.",
)

_constant = between_rings(1 / (L + 1), sp.KroneckerDelta(i, j), feature=1, block=1)

remainder = Erratum(
    "matrix/eq-10/remainder",
    "The remainder of (10) is not O(1/(nL)).",
    printed=equal(Limit(-D(_constant.free_entropy, t) / (L + 1), L), 0),
    given=[t <= 1],
    counterexample={noise: 1, t: _half},
    corrected=Claim(
        "matrix/eq-10/remainder/corrected",
        "With the right sign, (10) holds with a remainder O(1/n), uniformly in L.",
        equal(rate, -forms + O(1 / n, slack)),
        given=[t <= 1, bounded, diagonal_at_most_one(Lambda), diagonal_at_most_one(Other)],
        steps=[
            between(0, _on_diagonal, M**4),
            between(-slack, diagonal, slack),
        ],
        held=[t, noise, n, L],
        uses=[sign],
    ),
    note="(10) prints the remainder O(1/(nL)), which would vanish as L grows; it is O(1/n). The counterexample takes "
    "S = 1, for which the main term is 0 with either sign, and n = 1, and joins w = 0 to w = L/2. Lemma 6 lets n grow "
    "first, and stands.",
)

derivative = Parts("matrix/eq-10", "The derivative of the free energy along the interpolation.", [sign, remainder])
