"""Appendix D: the free entropy concentrates around its expectation (Proposition 8)."""

import sympy as sp

from ..claims import Claim, Definition, Erratum, Parts
from ..language import And, E, Limit, equal, function, n, relation, substitute
from . import latent_concentration as latent
from . import noise_concentration as noise
from . import weight_concentration as weights
from .hypotheses import curvature_max, generated, latent_max, regular, slope_max
from .interpolation import R, t
from .model import p, phi_max, snr
from .noise_concentration import F_n
from .potential import alpha

variance = E((F_n - E(F_n)) ** 2)
_parts = (noise.noise_variance, weights.weight_variance, latent.latent_variance)

three_sources = Claim(
    "tensor/three-variances",
    "The deviation of the free entropy is the sum of three, whose variances are (114), (115) and (122).",
    relation(variance, "<=", 3 * sum(_parts)),
    given=[t <= 1],
    note="The three are in fact orthogonal, so the factor 3 could go.",
)

_v, _c, _d = sp.symbols("v c d", real=True)

same_order = Claim(
    "tensor/aspect-ratio",
    "At n = αp, a bound of order 1/p is one of order 1/n.",
    relation(_v, "<=", alpha * _c / n + _d),
    given=[generated, _v <= _c / p + _d],
)

_remainders = latent.cross_terms.bound + latent.squared_terms.bound

_bounds = (
    snr * phi_max**2 / (6 * n) * (phi_max**4 + 3 * R) + noise.repeats.bound,
    weights.steepness**2 / n + weights.cross_terms.bound,
    alpha * latent.C_2**2 / (4 * n) + _remainders,
)

C_F = function("C_F", [snr, R], substitute(3 * sum(_bounds), {n: 1, p: 1}))
polynomial = Definition(
    "tensor/free-entropy-constant", "The polynomial of (113): the three bounds at n = p = 1.", C_F.definition
)

_wider = sp.Symbol("R'", positive=True)

polynomial_grows = Claim(
    "tensor/free-entropy-constant-grows",
    "The polynomial of (113) is nonnegative, and grows with R.",
    And(relation(C_F(snr, R), ">=", 0), relation(C_F(snr, R), "<=", C_F(snr, R + _wider))),
    uses=[polynomial],
)

concentration = Erratum(
    "tensor/eq-113",
    "The polynomial also depends on α = n/p, since (122) is of order 1/p.",
    equal(Limit(_bounds[0] + _bounds[1] + latent.C_2**2 / (4 * p)), 0),
    counterexample={snr: 1, R: 1, p: 1, phi_max: 1, slope_max: 1, curvature_max: 1, latent_max: 1},
    corrected=Claim(
        "tensor/eq-113/corrected",
        "The variance of the free entropy is of order 1/n.",
        relation(variance, "<=", C_F(snr, R) / n),
        given=[t <= 1, *regular],
        uses=[
            same_order.at(v=latent.latent_variance, c=latent.C_2**2 / 4, d=_remainders),
            *(polynomial, three_sources, noise.variance_bound, weights.variance_bound, latent.variance_bound),
        ],
        held=[snr, t, R, n],
    ),
    kind="gap",
    note="The polynomial of (113) is listed without α = n/p, on which it depends through (122); so do the constants "
    "of (66), (93) and (108). What is refuted is the proof's last step: were the three bounds together at most "
    "C/n, with C free of n/p, they would tend to zero at fixed p. The paper keeps α fixed, so no result "
    "suffers.",
)

proposition_8 = Parts("tensor/proposition-8", "Concentration of the free entropy.", [concentration])
