"""Appendix B: the free entropy and the information (Lemma 4)."""

from typing import Any

import sympy as sp

from ..claims import Cited, Claim, Definition, Erratum, Parts
from ..language import (
    Abs,
    And,
    D,
    E,
    Equivalent,
    Lambda,
    Law,
    Limit,
    Lipschitz,
    Named,
    O,
    Rational,
    X,
    Z,
    arbitrary,
    chain,
    equal,
    log,
    n,
    o,
    oo,
    relation,
    site_sum,
    sorted_sum,
    sqrt,
    x,
)
from .interpolation import Zt, along, epsilon, f_n, i_n, interpolating, observations, on_the_path, path, slope, t
from .model import X3, Q, S, bounded, exchangeable, h_n, i1, i2, i3, j, phi_max, rho_x, snr, x3

steepest = sp.Symbol("Rprime_max", nonnegative=True)
"""The uniform bound on R′(t, ε)."""
slope_is_bounded = relation(Abs(slope), "<=", steepest)
large_system = [bounded, exchangeable, n >= 3]
THREE_SITES = "It is stated for n ≥ 3, which the paper's E X₁²X₂²X₃² takes for granted."

square, three_squares = E(X[1] ** 2), E(X[1] ** 2 * X[2] ** 2 * X[3] ** 2)
strength = snr * path(t, epsilon)
repeats = phi_max**6 / (2 * n)

moments_converge = Cited(
    "cited/moments-of-the-spike",
    "The moments of the spike converge, by the central limit theorem for W·S/√p.",
    And(equal(Limit(square), rho_x), equal(Limit(three_squares), rho_x**3)),
    source="the tensor paper's reference [13], Lemma 3 of its supplementary material",
    note="X is the spike (2), under (H1) and (H2), and p grows with n. That lemma gives the first limit. For the "
    "second, the paper only says that the proof is similar.",
)


def _squared_norm(tensor: Any, vector: Any) -> Any:
    return sorted_sum(tensor**2, i1, i2, i3) + site_sum(vector**2, j)


_log_evidence = along.log_partition - _squared_norm(*observations(along)) / 2
_log_likelihood = -_squared_norm(Z[i1, i2, i3], Zt[j]) / 2
_normalisation = _squared_norm(1, 1) * log(2 * sp.pi) / 2
_vector_part = -f_n(along) + strength / 4 * square
_counted = sp.binomial(n, 3) * three_squares + n * (n - 1) * E(X[1] ** 2 * X[2] ** 4) + n * E(X[1] ** 6)

information_by_moments = Claim(
    "tensor/eq-56",
    "The information is minus the free entropy, plus moments of the spike.",
    chain(
        i_n(along),
        "=",
        Named(sp.Function("H")(t, epsilon), _normalisation - E(_log_evidence)) / n
        - Named(sp.Function("H_S")(t, epsilon), _normalisation - E(_log_likelihood)) / n,
        "=",
        -E(_log_evidence) / n + E(_log_likelihood) / n,
        "=",
        -f_n(along)
        + strength / (4 * n) * site_sum(E(X[j] ** 2), j)
        + snr * (1 - t) / (2 * n**3) * sorted_sum(E(X3**2), i1, i2, i3),
        "=",
        _vector_part + snr * (1 - t) / (2 * n**3) * _counted,
        "=",
        _vector_part + snr * (1 - t) / 12 * three_squares + snr * (1 - t) * O(1 / n, repeats),
    ),
    given=[*on_the_path, *large_system],
    note="H and H_S are the entropies of the observations given W, and given S and W. The constant of the O(1/n) is "
    f"the paper's. {THREE_SITES}",
)


def _slope_by_moments(weight: Any) -> Any:
    moments = snr * slope / 4 * square - weight * three_squares
    return equal(D(i_n(along), t), -D(f_n(along), t) + moments - snr * O(1 / n, repeats))


_linear_path = Lambda((t, epsilon), epsilon + t)

slope_by_moments = Erratum(
    "tensor/eq-57",
    "A stray n³ in the derivative of (56).",
    _slope_by_moments(snr / (12 * n**3)),
    counterexample={n: 3, X: Law({1: 1}), phi_max: 1, snr: 1, t: Rational(1, 2), epsilon: 1, path: _linear_path},
    corrected=Claim(
        "tensor/eq-57/corrected",
        "The derivative of (56) in t.",
        _slope_by_moments(snr / 12),
        given=[*on_the_path, *large_system],
        note=THREE_SITES,
    ),
    given=[*on_the_path, *large_system],
    note="(57) has λ/(12n³) for the λ/12 that the derivative of (56) gives. (54), which the paper draws from it, has "
    "the right factor. The counterexample is φ = 1.",
)

tensor_error = snr / 12 * Abs(three_squares - rho_x**3) + snr * repeats
slope_error = tensor_error + snr * steepest / 4 * Abs(square - rho_x)
"""Bounds on the o(1) of (53) and of (54). Neither depends on t or ε."""

errors_vanish = Claim(
    "tensor/lemma-4-remainders",
    "After (57): the remainders of (53) and (54) vanish, as the moments converge.",
    And(equal(Limit(tensor_error), 0), equal(Limit(slope_error), 0)),
    uses=[moments_converge],
)


def _information(second_moment: Any) -> Any:
    return -f_n(along) + strength / 4 * second_moment + snr * (1 - t) / 12 * rho_x**3


at_the_end = Claim(
    "tensor/eq-53/at-the-end",
    "At t = 1, where its remainder is gone, (53) as printed says exactly that E X₁² = ρₓ.",
    Equivalent(equal(i_n(along), _information(rho_x)), equal(square, rho_x)),
    given=[equal(t, 1), path(t, epsilon) > 0, exchangeable],
)

_z = sp.Symbol("z", real=True)
_phi = arbitrary("varphi", [_z])

information = Erratum(
    "tensor/eq-53",
    "The remainder of (53) does not vanish at t = 1: E X₁² is ρₓ only in the limit.",
    # No finite law has Gaussian weights, so the two moments are written out for p = 1, with Z as the weight.
    equal(E(_phi(Z * S) ** 2), E(_phi(sqrt(E(S**2)) * Z) ** 2)),
    counterexample={S: Law({0: 1, 1: 1}), _phi: Lambda(_z, sp.sin(_z))},
    corrected=Claim(
        "tensor/eq-53/corrected",
        "The information and the free entropy differ by known terms, with E X₁² in the place of the first ρₓ.",
        equal(i_n(along), _information(square) + (1 - t) * o(tensor_error)),
        given=[*on_the_path, *large_system],
        uses=[information_by_moments, errors_vanish],
        note=THREE_SITES,
    ),
    uses=[at_the_end],
    note="The remainder of (53) has a factor 1 − t, so at t = 1 the equation says that E X₁² = ρₓ at every size. "
    "That is the statement refuted here, for p = 1, φ = sin and S a fair coin in {0, 1}. The term λR·ρₓ/4 should be "
    "λR·E X₁²/4. The sum rule needs only (54), which holds as printed.",
)

information_slope = Claim(
    "tensor/eq-54",
    "The derivatives in t of the information and of the free entropy differ by known terms.",
    equal(D(i_n(along), t), -D(f_n(along), t) + snr * slope / 4 * rho_x - snr / 12 * rho_x**3 + o(slope_error)),
    given=[*on_the_path, *large_system, slope_is_bounded],
    uses=[slope_by_moments.corrected, errors_vanish],
    note=THREE_SITES,
)

start, unperturbed = interpolating(0, epsilon), interpolating(0, 0)

triangle = Claim(
    "tensor/eq-58",
    "At t = 0, where R = ε, the information moves with ε no more than the free entropy and the moment do.",
    relation(Abs(i_n(start) - i_n(unperturbed)), "<=", Abs(f_n(start) - f_n(unperturbed)) + snr * epsilon / 4 * square),
    given=[exchangeable],
)

_tensor_energy = snr / (2 * n**2) * x3**2 - snr / n**2 * X3 * x3 - sqrt(snr) / n * Z[i1, i2, i3] * x3
_vector_energy = (
    snr * epsilon / 4 * x[j] ** 2 - snr * epsilon / 2 * X[j] * x[j] - sqrt(snr * epsilon / 2) * Zt[j] * x[j]
)

free_entropy_at_start = Parts(
    "tensor/eq-59",
    "The free entropy at t = 0.",
    [
        Definition("tensor/eq-59/definition", "The average free entropy (14), at t = 0.", f_n(start).definition),
        Claim(
            "tensor/eq-59/hamiltonian",
            "The Hamiltonian at t = 0, with the observations written out.",
            equal(start.hamiltonian, sorted_sum(_tensor_energy, i1, i2, i3) + site_sum(_vector_energy, j)),
        ),
        Claim(
            "tensor/eq-59/unperturbed",
            "At t = ε = 0 the information is that of the model (1).",
            equal(i_n(unperturbed), h_n),
        ),
    ],
)


def observable(strength: Any) -> Named:
    """The 𝓛 of (67)."""
    summand = snr / 4 * x[j] ** 2 - snr / 2 * x[j] * X[j] - sqrt(snr / (2 * strength)) / 2 * x[j] * Zt[j]
    return Named("Lcal", site_sum(summand, j) / n)


def _perturbation_slope(weight: Any) -> Any:
    middle = -weight * E(start.gibbs(D(start.hamiltonian, epsilon)))
    return chain(D(f_n(start), epsilon), "=", middle, "=", -E(start.gibbs(observable(epsilon))))


perturbation_slope = Erratum(
    "tensor/perturbation-slope",
    "The derivative of (59) in ε lacks its factor 1/n.",
    _perturbation_slope(1),
    counterexample={n: 2, X: Law({1: 1}), snr: 1, epsilon: 1},
    corrected=Claim(
        "tensor/perturbation-slope/corrected",
        "The derivative of (59) in ε.",
        _perturbation_slope(1 / n),
        given=[epsilon > 0],
    ),
    given=[epsilon > 0],
    note="After (59), ∂fₙ/∂ε = −E⟨∂H/∂ε⟩ lacks a factor 1/n on the right. The next member, −E⟨𝓛⟩, is right, and so "
    "is (55). The counterexample is φ = 1.",
)

perturbation_slope_bound = Claim(
    "tensor/perturbation-bound",
    "After (59): the derivative of the free entropy in ε is λ/4 times the mean overlap, and so is bounded.",
    And(
        equal(D(f_n(start), epsilon), snr / 4 * E(start.gibbs(Q))),
        relation(Abs(D(f_n(start), epsilon)), "<=", snr * phi_max**2 / 4),
    ),
    given=[bounded],
)

mean_value = Claim(
    "tensor/perturbed-free-entropy",
    "After (59): the mean value theorem for the free entropy.",
    relation(Abs(f_n(start) - f_n(unperturbed)), "<=", snr * phi_max**2 / 4 * epsilon),
    given=[bounded],
    steps=[Lipschitz(f_n(start), epsilon, 0, oo, snr * phi_max**2 / 4)],
)

perturbation = Claim(
    "tensor/eq-55",
    "The side channel changes the information at t = 0 by O(ε).",
    relation(Abs(i_n(start) - h_n), "<=", snr * phi_max**2 / 2 * epsilon),
    given=[bounded, exchangeable],
    uses=[triangle, mean_value],
    steps=[relation(square, "<=", phi_max**2)],
)

lemma_4 = Parts(
    "tensor/lemma-4",
    "The link between the average free entropy and the normalised mutual information.",
    [information, information_slope, perturbation],
)
