"""Sections II to IV: the identities for Gibbs brackets in the main text."""

from typing import Any

from ..claims import Claim, Erratum
from ..language import And, D, E, Law, O, X, Z, between, chain, equal, n, site_sum, sorted_sum, sqrt, x
from .interpolation import G, R, along, fixed, on_the_path, self_overlap, t
from .model import X3, Q, bounded, h_n, i, i1, i2, i3, j, j1, j2, j3, observed, phi_max, snr, tensor_mmse, x3

repeated_sites = O(1 / n, 2 * phi_max**6 / n)


def _error(a: Any, b: Any, c: Any) -> Any:
    return E((X[a] * X[b] * X[c] - observed.gibbs(x[a] * x[b] * x[c])) ** 2)


_ties = (site_sum(_error(i, i, j), i, j) / 4 + site_sum(_error(i, i, i), i) / 6) / n**3

i_mmse = Claim(
    "tensor/eq-6",
    "I-MMSE for the tensor. The remainder comes from the triples with a repeated site.",
    equal(D(h_n, snr), tensor_mmse / 12 + repeated_sites),
    given=[bounded],
    steps=[equal(D(h_n, snr), tensor_mmse / 12 + _ties), between(0, _ties, repeated_sites.bound)],
    note="The paper writes I(X, Y | W) for I(X; Y | W), here and in Section IV.",
)

overlap_moments = Claim(
    "tensor/eq-21",
    "In the means of the overlap, the signal may be replaced by a replica.",
    And(
        equal(E(self_overlap(along) ** 2 * along.gibbs(Q)), E(self_overlap(along) ** 3)),
        equal(E(along.gibbs(Q)), E(self_overlap(along))),
    ),
    given=on_the_path,
)

covariance = fixed.gibbs(x[i] * x[j]) - fixed.gibbs(x[i]) * fixed.gibbs(x[j])
_field_slope = snr * E(fixed.gibbs(Q)) / n * site_sum(E(covariance**2), i, j)

field_slope = Claim(
    "tensor/eq-36",
    "The vector field G does not decrease with R, and its slope is bounded.",
    And(equal(D(G, R), _field_slope), between(0, _field_slope, 4 * snr * phi_max**6 * n)),
    given=[t <= 1, bounded],
    note="For R > 0. The end R = 0 is in tensor/lipschitz-field.",
)

_gibbs = observed.gibbs
_exponent = sorted_sum(x3 * (-snr / (2 * n**2) * x3 + snr / n**2 * X3 + sqrt(snr) / n * Z[i1, i2, i3]), i1, i2, i3)

information_and_free_entropy = Claim(
    "tensor/information-and-free-entropy",
    "The display before (44): the information through the partition function, whose exponent is −H.",
    And(
        equal(h_n, snr / (2 * n**3) * sorted_sum(E(X3**2), i1, i2, i3) - observed.free_entropy / n),
        equal(_exponent, -observed.hamiltonian),
    ),
)


def _first_derivative(signal: Any) -> Any:
    middle = sorted_sum(E((signal - _gibbs(x3)) ** 2), i1, i2, i3) / (2 * n**3)
    return chain(D(h_n, snr), "=", middle, "=", tensor_mmse / 12 + repeated_sites)


first_derivative = Erratum(
    "tensor/eq-44",
    "Two squares too many in the derivative of the information.",
    _first_derivative(X[i1] ** 2 * X[i2] ** 2 * X[i3]),
    counterexample={n: 1, X: Law({2: 1}), snr: 1, phi_max: 2},
    corrected=Claim(
        "tensor/eq-44/corrected",
        "The derivative of the information is the error on the observed entries.",
        _first_derivative(X3),
        given=[bounded],
        uses=[i_mmse],
    ),
    given=[bounded],
    note="The middle member of (44) has X₁²X₂²X₃ for X₁X₂X₃. Its two ends, which are all that Theorem 2 uses, are "
    "equal as printed. The counterexample is φ = 2.",
)

_other = x[j1] * x[j2] * x[j3]
_squares = E((_gibbs(x3 * _other) - _gibbs(x3) * _gibbs(_other)) ** 2)

second_derivative = Claim(
    "tensor/eq-45",
    "The second derivative of the information in λ is minus a sum of squares.",
    chain(D(h_n, snr, 2), "=", -sorted_sum(sorted_sum(_squares, i1, i2, i3), j1, j2, j3) / (2 * n**5), "<=", 0),
)
