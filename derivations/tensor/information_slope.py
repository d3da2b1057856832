"""Appendix B: the derivative of the information along the path (Lemma 5)."""

from typing import Any

from ..claims import Claim, Erratum, Parts
from ..language import (
    Abs,
    And,
    D,
    E,
    Lambda,
    Law,
    Limit,
    Noise,
    O,
    Rational,
    X,
    Z,
    at_signal,
    chain,
    equal,
    n,
    o,
    relation,
    site_sum,
    sorted_sum,
    sqrt,
    x,
)
from .free_entropy import THREE_SITES, information_slope, large_system, moments_converge, slope_error, slope_is_bounded
from .interpolation import Zt, along, epsilon, f_n, hamiltonian, i_n, observations, on_the_path, path, slope, t
from .model import X3, Q, bounded, i, i1, i2, i3, j, phi_max, rho_x, snr, x3

gibbs, R = along.gibbs, path(t, epsilon)
inside = [t < 1, R > 0]
_BEFORE_THE_END = "For t < 1, since H′ has √(1 − t) in a denominator."

# The variables of integration in (61), where they carry standard Gaussian weights.
y, y_tilde = Noise("y")[i1, i2, i3], Noise("ytilde")[j]
_point = {snr: 1, t: Rational(3, 4), epsilon: Rational(5, 4), path: Lambda((t, epsilon), epsilon + t)}
_point |= {n: 2, X: Law({(1, 2): 1}), y.array: 0, y_tilde.array: 0}
"""(61) and (63) are refuted at one outcome, where the spike and the sample are (1, 2). No mean is taken."""


def _sum(tensor: Any, vector: Any) -> Any:
    return sorted_sum(tensor, i1, i2, i3) + site_sum(vector, j)


def _density(energy: Any) -> Any:
    """The logarithm of the density of the observations given S and W, less its constant."""
    tensor, vector = y - sqrt(snr * (1 - t)) / n * X3, y_tilde - sqrt(snr * R / 2) * X[j]
    return equal(-_sum(tensor**2, vector**2) / 2, -_sum(y**2, y_tilde**2) / 2 - energy)


change_of_measure = Erratum(
    "tensor/eq-61",
    "The weight of ln 𝒵(y, ỹ) must hold H at (S; y, ỹ), and not at (s; Y, Ỹ).",
    _density(hamiltonian(R, *observations(along))),
    counterexample=_point | {Z: 0, Zt: 0},
    corrected=Claim(
        "tensor/eq-61/corrected",
        "With H at (S; y, ỹ), the weight of ln 𝒵(y, ỹ) in (61) is the density of the observations given S and W.",
        _density(at_signal(hamiltonian(R, y, y_tilde))),
        given=on_the_path,
        note="Both sides are logarithms, less the same constant. The integral (61) is then the mean (14) written out.",
    ),
    given=on_the_path,
    note="(61) writes the mean (14) as an integral over (y, ỹ), so its weight must be the density of the observations. "
    "It has H at (s; Y, Ỹ), where s is not even bound, for H at (S; y, ỹ). What is checked is the weight, at s = S; "
    "(62) differentiates the right one.",
)


def _rate(y: Any, y_tilde: Any, site: Any = j) -> Any:
    """H′ of (63)."""
    tensor = -snr / (2 * n**2) * x3**2 + sqrt(snr / (1 - t)) / (2 * n) * y * x3
    return _sum(tensor, snr * slope / 4 * x[site] ** 2 - slope / 2 * sqrt(snr / (2 * R)) * y_tilde * x[j])


rate = _rate(*observations(along))

product_rule = Claim(
    "tensor/eq-62",
    "The derivative of (61): t moves the density of the observations, and the partition function.",
    equal(D(f_n(along), t), -E(at_signal(rate) * along.log_partition) / n - E(gibbs(rate)) / n),
    given=inside,
    note=f"The paper gives 𝒵 a third argument Ȳ, which is defined nowhere and stands for W. {_BEFORE_THE_END}",
)

hamiltonian_rate = Erratum(
    "tensor/eq-63",
    "In (63) the sum over j has xᵢ² for xⱼ².",
    equal(D(hamiltonian(R, y, y_tilde), t), _rate(y, y_tilde, site=i)),
    counterexample=_point | {i: 1},
    corrected=Claim(
        "tensor/eq-63/corrected",
        "The derivative of (12) in t, at fixed observations.",
        equal(D(hamiltonian(R, y, y_tilde), t), _rate(y, y_tilde)),
        given=inside,
        note=_BEFORE_THE_END,
    ),
    given=inside,
    note="In (63) the sum over j has xᵢ² for xⱼ². (64) is what the right index gives.",
)

_tensor_weight, _vector_weight = sqrt(snr / (1 - t)) / (2 * n), slope / 2 * sqrt(snr / (2 * R))

rate_at_signal = Claim(
    "tensor/eq-64",
    "At the signal, only the terms in the noise are left of the derivative H′.",
    equal(at_signal(rate), _sum(_tensor_weight * Z[i1, i2, i3] * X3, -_vector_weight * Zt[j] * X[j])),
    given=inside,
    note=_BEFORE_THE_END,
)

rate_has_mean_zero = Claim(
    "tensor/rate-has-mean-zero",
    "After (64): the second term of (62) vanishes, by Nishimori's identity.",
    chain(E(gibbs(rate)), "=", E(at_signal(rate)), "=", 0),
    given=inside,
)

_tensor_term, _vector_term = E(Z[i1, i2, i3] * X3 * along.log_partition), E(Zt[j] * X[j] * along.log_partition)

free_entropy_rate = Claim(
    "tensor/eq-65",
    "The derivative of the free entropy, before integrating by parts.",
    equal(
        D(f_n(along), t),
        -_tensor_weight / n * sorted_sum(_tensor_term, i1, i2, i3) + _vector_weight / n * site_sum(_vector_term, j),
    ),
    given=inside,
    note=_BEFORE_THE_END,
)

_triple = E(gibbs(x3 * X3))

by_parts = Claim(
    "tensor/stein-with-the-partition-function",
    "After (65): Stein's lemma for the two noises.",
    And(
        equal(_tensor_term, sqrt(snr * (1 - t)) / n * _triple),
        equal(_vector_term, sqrt(snr * R / 2) * E(gibbs(x[j] * X[j]))),
    ),
    given=on_the_path,
)

repeated_sites = Claim(
    "tensor/sorted-triples",
    "The end of Appendix B: sorted triples are a sixth of all triples, but for those with a repeated site.",
    relation(Abs(sorted_sum(_triple, i1, i2, i3) - site_sum(_triple, i1, i2, i3) / 6) / n**3, "<=", phi_max**6 / n),
    given=[*on_the_path, bounded],
    steps=[
        equal(
            sorted_sum(_triple, i1, i2, i3) - site_sum(_triple, i1, i2, i3) / 6,
            site_sum(E(gibbs(x[i] ** 2 * X[i] ** 2 * x[j] * X[j])), i, j) / 2
            + site_sum(E(gibbs(x[i] ** 3 * X[i] ** 3)), i) / 3,
        )
    ],
)

free_entropy_by_overlap = Claim(
    "tensor/free-entropy-slope",
    "The end of Appendix B: the derivative of the free entropy, through the overlap.",
    chain(
        D(f_n(along), t),
        "=",
        -snr / (2 * n**3) * sorted_sum(_triple, i1, i2, i3)
        + snr * slope / (4 * n) * site_sum(E(gibbs(x[j] * X[j])), j),
        "=",
        -snr / 12 * E(gibbs(Q**3)) + snr * slope / 4 * E(gibbs(Q)) + snr / 2 * O(1 / n, phi_max**6 / n),
    ),
    given=[*on_the_path, bounded],
    uses=[repeated_sites],
)

path_error = slope_error + snr * phi_max**6 / (2 * n)
"""A bound on the o(1) of (60). It depends on neither t nor ε."""

error_vanishes = Claim(
    "tensor/lemma-5-remainder",
    "The remainder of (60) vanishes, as the moments converge.",
    equal(Limit(path_error), 0),
    uses=[moments_converge],
)

information_rate = Claim(
    "tensor/eq-60",
    "The derivative of the information along the path.",
    equal(
        D(i_n(along), t),
        snr / 12 * (E(gibbs(Q**3)) - rho_x**3) + snr * slope / 4 * (rho_x - E(gibbs(Q))) + o(path_error),
    ),
    given=[*on_the_path, *large_system, slope_is_bounded],
    uses=[information_slope, free_entropy_by_overlap, error_vanishes],
    note=THREE_SITES,
)

lemma_5 = Parts(
    "tensor/lemma-5",
    "The derivative of the normalised mutual information.",
    [information_rate],
    note="The paper lets (t, ε) range over [0, 1] × (0, ∞)², for [0, 1] × (0, ∞).",
)
