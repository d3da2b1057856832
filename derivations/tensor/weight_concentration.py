"""Appendix D: the free entropy concentrates in the weights W, given S."""

from typing import Any

import sympy as sp

from ..claims import Cited, Claim, Erratum
from ..language import Abs, And, D, E, Lambda, Limit, Named, O, X, Z, equal, n, relation, site_sum, sqrt, x
from ..language.layers import SameSite
from .hypotheses import Xp, latent_max, regular, slope_max, xp
from .interpolation import R, Zt, t
from .model import S, W, i, j, k, l, p, phi, phi_max, s, snr
from .noise_concentration import F_n, gibbs, given_inputs, gradient_label, partial


def over_other_sites(summand: Any, site: Any, first: Any, second: Any) -> Any:
    """The sum over `first` and `second`, where they differ from `site` and from each other."""
    apart = (1 - SameSite(first, site)) * (1 - SameSite(second, site)) * (1 - SameSite(first, second))
    return site_sum(apart * summand, first, second)


_w, _s, _S, _u, _U, _z = sp.symbols("w s S u U z", real=True)


def _chain_rule(field: Any) -> Any:
    return equal(D(phi((_w * _s + _u) / sqrt(p)), _w), _s / sqrt(p) * D(phi(_z), _z, at=field / sqrt(p)))


sample_slope = Erratum(
    "tensor/sample-slope",
    "x′ is defined with the signal S in the place of the sample s.",
    _chain_rule(_w * _S + _U),
    counterexample={phi: Lambda(_z, sp.sin(_z)), p: 1, _w: 1, _s: 1, _S: 2, _u: 0, _U: 0},
    corrected=Claim(
        "tensor/sample-slope/corrected", "The derivative of xᵢ in Wᵢⱼ is sⱼx′ᵢ/√p.", _chain_rule(_w * _s + _u)
    ),
    note="Before (115), x′ is defined as φ′(WS/√p), and should be φ′(Ws/√p), with the sample s. The later formulas "
    "are right with that. Here w is one weight, s and S are the entries that it multiplies, and u and U are the "
    "rest of Ws and of WS.",
)

g = Named("g(W)", given_inputs(F_n))
slope = partial(g, W[i, j])
tensor_snr, amplitude = snr * (1 - t) / n**2, sqrt(snr * R / 2)
size = latent_max * phi_max**5 * slope_max
repeats = O(1 / (n**2 * sqrt(p)), 9 * snr * size / (n**2 * sqrt(p)))
"""Wᵢⱼ enters 3n times through triples with a repeated site, each time with three terms of this size."""
_PRINTED_ORDER = "The remainder is written with the factor 1/√p that it has; at n = αp that is the printed order."

_moved, _triple = s[j] * xp[i], x[i] * x[k] * x[l]
_moved_triple = _moved * x[k] * x[l]


def _mean(body: Any) -> Any:
    return given_inputs(gibbs(body))


_through_signal = S[j] * Xp[i] * X[k] * X[l] * _mean(_triple) + X[i] * X[k] * X[l] * _mean(_moved_triple)
_through_site = S[j] * Xp[i] * _mean(x[i]) + X[i] * _mean(_moved)
_tensor_noise, _vector_noise = given_inputs(Z[i, k, l] * gibbs(_moved_triple)), given_inputs(Zt[i] * gibbs(_moved))
_tensor_product = given_inputs(gibbs(_moved_triple) * gibbs(_triple))
_vector_product = given_inputs(gibbs(_moved) * gibbs(x[i]))

derivative = Claim(
    "tensor/weight-derivative",
    "Before (115): the derivative of the mean free entropy in one weight.",
    equal(
        slope,
        repeats
        + over_other_sites(
            tensor_snr / sqrt(p) * (_through_signal - _mean(_moved_triple * _triple))
            + sqrt(snr * (1 - t)) / (n * sqrt(p)) * _tensor_noise,
            *(i, k, l),
        )
        / (2 * n)
        + sqrt(snr * R / (2 * p)) / n * (amplitude * (_through_site - _mean(_moved * x[i])) + _vector_noise),
    ),
    given=[t <= 1, *regular],
    note=_PRINTED_ORDER,
)

by_parts = Claim(
    "tensor/weight-derivative-by-parts",
    "Before (115): integration by parts in the tensor's noise and in the vector's.",
    And(
        equal(_tensor_noise, sqrt(snr * (1 - t)) / n * (_mean(_moved_triple * _triple) - _tensor_product)),
        equal(_vector_noise, amplitude * (_mean(_moved * x[i]) - _vector_product)),
    ),
    given=[t <= 1],
)

derivative_without_noise = Claim(
    "tensor/weight-derivative-without-noise",
    "Before (115): the derivative in one weight, after integration by parts.",
    equal(
        slope,
        repeats
        + snr * R / (2 * n * sqrt(p)) * (_through_site - _vector_product)
        + tensor_snr / (2 * n * sqrt(p)) * over_other_sites(_through_signal - _tensor_product, i, k, l),
    ),
    given=[t <= 1, *regular],
    note=_PRINTED_ORDER,
)

steepness = 3 * snr / 2 * latent_max * phi_max * slope_max * (phi_max**4 + R)

derivative_bound = Claim(
    "tensor/weight-derivative-bound",
    "Before (115): the size of the derivative in one weight.",
    relation(Abs(slope), "<=", repeats + steepness / (n * sqrt(p))),
    given=[t <= 1, *regular],
    note=_PRINTED_ORDER,
)

squared_gradient = Named(gradient_label("W", "g"), site_sum(site_sum(slope**2, j, size=p), i))
weight_variance = E((g - E(F_n, S)) ** 2)

poincare = Cited(
    "cited/poincare-in-the-weights",
    "The Gaussian Poincaré inequality, for the mean free entropy as a function of the weights.",
    relation(weight_variance, "<=", E(squared_gradient)),
    source="Boucheron, Lugosi and Massart, Concentration Inequalities, Theorem 3.20",
    given=[t <= 1, *regular],
)

_largest = repeats.bound + steepness / (n * sqrt(p))
cross_terms = O(n**-2, 9 * snr * size * (2 * steepness + 9 * snr * size) / n**2)

gradient_bound = Erratum(
    "tensor/weight-gradient",
    "Before (115): squaring the bound on the derivatives leaves O(n⁻²), not O(n⁻³).",
    equal(Limit(n**2 * (n * p * _largest**2 - steepness**2 / n)), 0),
    counterexample={snr: 1, R: 1, p: 1, latent_max: 1, phi_max: 1, slope_max: 1},
    corrected=Claim(
        "tensor/weight-gradient/corrected",
        "The squared gradient in the weights.",
        relation(squared_gradient, "<=", steepness**2 / n + cross_terms),
        given=[t <= 1, *regular],
        uses=[derivative_bound],
    ),
    kind="gap",
    note="Before (115), the squared gradient is given a remainder O(n⁻³), but squaring the bound on its entries "
    "leaves a cross term of order n⁻². What is refuted is that step, in which p cancels: a remainder O(n⁻³) "
    "would make this limit zero. No counterexample to the printed bound itself is known, and the paper neglects "
    "the remainder anyway.",
)

variance_bound = Claim(
    "tensor/eq-115",
    "The variance of the free entropy that the weights cause.",
    relation(weight_variance, "<=", steepness**2 / n + cross_terms),
    given=[t <= 1, *regular],
    uses=[poincare, gradient_bound],
    steps=[relation(E(squared_gradient), "<=", steepness**2 / n + cross_terms.bound)],
    note="The paper says that it neglects the remainder. Here it is kept, with its bound.",
)
