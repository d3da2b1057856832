"""Appendix D: the mean free entropy given S has bounded differences."""

from typing import Any

import sympy as sp

from ..claims import Cited, Claim, Definition, Erratum
from ..language import (
    Abs,
    Always,
    E,
    ForAll,
    Law,
    Named,
    O,
    Rational,
    X,
    Z,
    chain,
    equal,
    n,
    relation,
    site_sum,
    sorted_sum,
    sqrt,
    x,
)
from .hypotheses import Xp, Xpp, curvature_max, latent_max, norms, regular, slope_max, xp
from .interpolation import R, Zt, t
from .model import S, W, i, i1, i2, i3, j, k, l, p, phi_max, s, snr, x3
from .noise_concentration import F_n, H, gibbs, given_inputs, partial
from .weight_concentration import amplitude, over_other_sites, size, steepness, tensor_snr


def given_latent(body: Any) -> Any:
    return E(body, S)


g = Named("g(S)", given_latent(F_n))
slope = partial(g, S[l])
distinct = [relation(j, "!=", i), relation(k, "!=", i), relation(k, "!=", j)]
small = 1 / (n * sqrt(p))

_triple, _others, _moved = x[i] * x[j] * x[k], X[j] * X[k], s[l] * xp[i]
tensor_term = given_latent(W[i, l] * Xp[i] * _others * gibbs(_triple))
vector_term = given_latent(W[i, l] * Xp[i] * gibbs(x[i]))

_each_factor = sum(W[a, l] * Xp[a] * X[b] * X[c] for a, b, c in ((i1, i2, i3), (i2, i1, i3), (i3, i1, i2)))
_distinct_triples, _sites = site_sum(over_other_sites(tensor_term, i, j, k), i), site_sum(vector_term, i)
_vector_part = snr * R / (2 * n * sqrt(p)) * _sites
_repeats = 3 * snr * slope_max * phi_max**5

derivative = Claim(
    "tensor/eq-116",
    "The derivative of the mean free entropy in one entry of the latent signal.",
    chain(
        slope,
        "=",
        tensor_snr * small * given_latent(sorted_sum(_each_factor * gibbs(x3), i1, i2, i3)) + _vector_part,
        "=",
        O(small, _repeats * small) + tensor_snr * small / 2 * _distinct_triples + _vector_part,
    ),
    given=[t <= 1, *regular],
    note="The first sum is written inside its mean. The remainder is written with the factor 1/√p from which it "
    "comes; at n = αp it has the printed order.",
)

force = partial(H, W[i, l])


def _by_parts(signal: Any, sample: Any) -> Any:
    """The right side of (117) and of (118). The other sites give the factors `signal` and `sample`."""
    return (
        given_latent(S[l] * Xpp[i] * signal * gibbs(x[i] * sample)) / sqrt(p)
        + given_latent(Xp[i] * signal * gibbs(_moved * sample)) / sqrt(p)
        - given_latent(Xp[i] * signal * gibbs(x[i] * sample * force))
        + given_latent(Xp[i] * signal * gibbs(x[i] * sample) * gibbs(force))
    )


tensor_by_parts = Claim(
    "tensor/eq-117",
    "Integration by parts in a weight, for a triple of sites.",
    equal(tensor_term, _by_parts(_others, x[j] * x[k])),
    given=[t <= 1, *regular, *distinct],
)

vector_by_parts = Claim(
    "tensor/eq-118",
    "Integration by parts in a weight, for one site.",
    equal(vector_term, _by_parts(1, 1)),
    given=[t <= 1, *regular],
)

_moved_triple = _moved * x[j] * x[k]
_tensor_terms = -_moved_triple * _triple + S[l] * Xp[i] * _others * _triple + X[i] * _others * _moved_triple
_vector_terms = -_moved * x[i] + S[l] * Xp[i] * x[i] + X[i] * _moved
_noise_weight = sqrt(snr * (1 - t)) * small

A = Named(
    sp.Function("Acal")(i, l),
    tensor_snr / (2 * sqrt(p)) * over_other_sites(_tensor_terms, i, j, k) + snr * R / (2 * sqrt(p)) * _vector_terms,
)

noise_free_part = Definition(
    "tensor/eq-119", "𝒜: the terms without noise in the derivative of the Hamiltonian in a weight.", A.definition
)

_main = (
    A
    + _noise_weight / 2 * over_other_sites(Z[i, j, k] * _moved_triple, i, j, k)
    + sqrt(snr * R / (2 * p)) * Zt[i] * _moved
)
_repeated_noise = _noise_weight * _moved * site_sum(2 * Z[i, i, k] * x[i] * x[k] + Z[i, k, k] * x[k] ** 2, k)
_remainder = O(small, 9 * snr * size * small)

regrouping = Claim(
    "tensor/hamiltonian-in-a-weight",
    "The display before (119) has the right side of (120), and so shares its two slips.",
    equal(
        over_other_sites(tensor_snr / sqrt(p) * _tensor_terms + _noise_weight * Z[i, j, k] * _moved_triple, i, j, k) / 2
        + sqrt(snr * R / (2 * p)) * (amplitude * _vector_terms + Zt[i] * _moved),
        _main,
    ),
    given=[t <= 1],
)

_sine_at_one_site = {
    n: 1,
    p: 1,
    i: 1,
    l: 1,
    snr: 1,
    phi_max: 1,
    slope_max: 1,
    curvature_max: 1,
    latent_max: 2,
    Zt: 1,
    sp.Tuple(S, X, Xp, Xpp): Law({(z, sp.sin(z), sp.cos(z), -sp.sin(z)): 1 for z in (2, 1)}),
}
"""φ = sin and W = 1, where the signal is S = 2 and the sample s = 1."""

hamiltonian_derivative = Erratum(
    "tensor/eq-120",
    "The derivative of the Hamiltonian in a weight has the wrong sign.",
    equal(force, _remainder + _main),
    counterexample=_sine_at_one_site | {t: 1, R: 200, Z: 0},
    corrected=Claim(
        "tensor/eq-120/corrected",
        "The derivative of the Hamiltonian in a weight, with the noise of the triples that repeat a site.",
        equal(-force, _remainder + _main + _repeated_noise),
        given=[t <= 1, *norms],
    ),
    given=[t <= 1, *norms],
    note="The right side of (120), like that of the display before (119), is −∂H/∂W and not ∂H/∂W. Only its size is "
    "used later. The counterexample is at t = 1, where the true remainder is zero. The remainder is written "
    "with the factor 1/√p from which it comes; at n = αp it has the printed order.",
)

unbounded_remainder = Erratum(
    "tensor/eq-120-remainder",
    "With its sign put right, the remainder of (120) still holds noise, and is that small only on average.",
    equal(-force, _remainder + _main),
    counterexample=_sine_at_one_site | {t: 0, R: 2, Z: 100},
    corrected=Claim(
        "tensor/eq-120-remainder/corrected",
        "The noise of the triples that repeat a site, averaged.",
        equal(given_inputs(gibbs(_repeated_noise)), O(small, 6 * snr * size * small)),
        given=[t <= 1, *regular],
    ),
    kind="gap",
    given=[t <= 1, *norms],
    note="The O(n^(-3/2)) of (120) holds the noise of the triples that repeat a site, which is unbounded: a larger Z "
    "beats any other constant. It has that order once the noise is averaged over. The later bounds are on "
    "averages, and stand.",
)

noise_free_bound = Claim(
    "tensor/eq-121",
    "The size of the term 𝒜 of (119).",
    relation(Abs(A), "<=", steepness / sqrt(p)),
    given=[t <= 1, *regular],
)


def _second_term(power: int) -> Any:
    bound = latent_max * phi_max**power * slope_max**2
    return relation(Abs(Xp[i] * _others * gibbs(_moved_triple)), "<=", bound)


_tenth, _root = Rational(1, 10), sqrt(2) / 20

second_term_bound = Erratum(
    "tensor/second-term-of-117",
    "After (121): the bound on the second term of (117) has one ‖φ‖∞ too many.",
    _second_term(5),
    counterexample={
        n: 3,
        i: 1,
        j: 2,
        k: 3,
        l: 1,
        snr: 1,
        R: 1,
        t: 1,
        Z: 0,
        Zt: 0,
        latent_max: 1,
        phi_max: _tenth,
        slope_max: _tenth,
        curvature_max: _tenth,
        sp.Tuple(S, X, Xp, Xpp): Law({(1, _root, _root, -_root): 1}),
    },
    corrected=Claim(
        "tensor/second-term-of-117/corrected",
        "The size of the integrand in the second term of (117).",
        _second_term(4),
        given=[t <= 1, *norms],
    ),
    kind="gap",
    given=[t <= 1, *norms],
    note="In the first display after (121), the term ‖φ‖∞‖φ′‖∞² should be ‖φ′‖∞², as it is in C₁. The case φ = "
    "sin/10 at WS = π/4 refutes the bound on the integrand from which that term comes; no counterexample to the "
    "whole display is known. Nothing later changes.",
)

_coupling = snr * phi_max**2 * slope_max**2
C_1 = Named("C_1", phi_max * curvature_max + slope_max**2 + 6 * _coupling * (phi_max**4 + R))
_excess = 20 * latent_max * _coupling * phi_max**4
_vector_bound, _vector_excess = latent_max * C_1 / sqrt(p), O(small, _excess * small)
_NEGLECTED = "The paper neglects the remainder. Here it is kept, with its bound."

tensor_term_bound = Claim(
    "tensor/bound-on-117",
    "Before (122): the size of (117), after integration by parts in the noise.",
    relation(Abs(tensor_term), "<=", phi_max**4 * _vector_bound + phi_max**4 * _vector_excess),
    given=[t <= 1, *regular, *distinct],
    note="The paper neglects the remainder; here it is kept, with its bound. The two long displays after (121) are "
    "passed over, as this bound and that on (118) are proved directly. Their inner sums print k ≠ i′, j′ for k′ "
    "≠ i, j′.",
)

vector_term_bound = Claim(
    "tensor/bound-on-118",
    "Before (122): the size of (118).",
    relation(Abs(vector_term), "<=", _vector_bound + _vector_excess),
    given=[t <= 1, *regular],
    note=_NEGLECTED,
)

C_2 = Named("C_2", snr * latent_max**2 * (phi_max**4 + R) * C_1)
_leading = snr * latent_max / 2 * (phi_max**4 + R) * C_1
_trailing = _repeats + snr * _excess * (phi_max**4 + R) / 2
_each = _vector_bound + _vector_excess.bound
_triples_part = tensor_snr * small / 2 * _distinct_triples

derivative_bound = Claim(
    "tensor/latent-derivative-bound",
    "Before (122): the size of (116).",
    relation(Abs(slope), "<=", _leading / p + O(small, _trailing * small)),
    given=[t <= 1, *regular],
    uses=[derivative, tensor_term_bound, vector_term_bound],
    steps=[
        relation(Abs(_sites), "<=", n * _each),
        relation(Abs(_distinct_triples), "<=", n**3 * phi_max**4 * _each),
    ],
    held=[snr, t, R, l, n],
    note=_NEGLECTED,
)

latent_variance = E((g - E(F_n)) ** 2)
_c = sp.Symbol("c", nonnegative=True)

bounded_differences = Cited(
    "cited/bounded-differences",
    "The bounded-differences inequality, for a function of S whose slopes are at most c on the cube [−M_S, M_S]ᵖ.",
    relation(latent_variance, "<=", p * (2 * latent_max * _c) ** 2 / 4),
    source="Boucheron, Lugosi and Massart, Concentration Inequalities, Corollary 3.2",
    given=[t <= 1, *regular, Always.surely(ForAll(relation(Abs(slope), "<=", _c), l, 1, p))],
    note="By the mean value theorem, a change of one entry moves such a function by 2·M_S·c at most. The bound on "
    "the slope is proved for every point of the cube, since no rule under a conditional mean uses the law of S.",
)

cross_terms = O(small, 2 * latent_max**2 * _leading * _trailing * small)
squared_terms = O(n**-2, (latent_max * _trailing / n) ** 2)

variance_bound = Claim(
    "tensor/eq-122",
    "The variance of the free entropy that the latent signal causes.",
    relation(latent_variance, "<=", C_2**2 / (4 * p) + cross_terms + squared_terms),
    given=[t <= 1, *regular],
    uses=[derivative_bound, bounded_differences.at(c=_leading / p + _trailing * small)],
    held=[snr, t, R, n],
    note=_NEGLECTED,
)
