"""Appendix D: the free entropy concentrates in the noise, given S and W."""

from typing import Any

import sympy as sp

from ..claims import Cited, Claim, Definition, Erratum
from ..language import (
    Abs,
    And,
    E,
    Law,
    Named,
    O,
    Rational,
    X,
    Z,
    equal,
    exp,
    log,
    n,
    relation,
    site_sum,
    sorted_sum,
    sqrt,
    x,
)
from .hypotheses import generated, layer
from .interpolation import R, Zt, fixed, t
from .model import X3, S, W, bounded, i1, i2, i3, j, phi_max, s, snr, x3

gibbs, partial = fixed.gibbs, layer.partial
H = Named(sp.Function("H")(t, R), fixed.hamiltonian)
F_n = Named(sp.Function("F_n")(t, R), fixed.log_partition / n)


def given_inputs(body: Any) -> Any:
    """The paper's Ẽ: the mean given S and W, and so given the layer's outputs."""
    return E(body, S, W, *layer.outputs)


def gradient_label(array: str, function: str) -> Any:
    return Abs(sp.Function(f"grad_{array}")(sp.Symbol(function))) ** 2


_vector_energy = snr * R / 4 * x[j] ** 2 - snr * R / 2 * X[j] * x[j] - sqrt(snr * R / 2) * Zt[j] * x[j]
_tensor_energy = (
    snr * (1 - t) / (2 * n**2) * x3**2 - snr * (1 - t) / n**2 * X3 * x3 - sqrt(snr * (1 - t)) / n * Z[i1, i2, i3] * x3
)

hamiltonian = Claim(
    "tensor/eq-111",
    "The Hamiltonian (32), with the observations written out.",
    equal(H, site_sum(_vector_energy, j) + sorted_sum(_tensor_energy, i1, i2, i3)),
    given=[t <= 1],
)

random_free_entropy = Definition(
    "tensor/eq-112",
    "The free entropy of one instance.",
    equal(F_n, log(sp.Function("E_prior")(exp(-sp.Function("H")(s)))) / n),
)

_in_tensor, _in_vector = partial(F_n, Z[i1, i2, i3]), partial(F_n, Zt[j])
squared_gradient = Named(gradient_label("Z", "F_n"), sorted_sum(_in_tensor**2, i1, i2, i3) + site_sum(_in_vector**2, j))
noise_variance = E((F_n - given_inputs(F_n)) ** 2)

poincare = Cited(
    "cited/poincare-in-the-noise",
    "The Gaussian Poincaré inequality, for the free entropy as a function of the noise.",
    relation(noise_variance, "<=", E(squared_gradient)),
    source="Boucheron, Lugosi and Massart, Concentration Inequalities, Theorem 3.20",
    given=[generated, t <= 1],
)

derivatives = Claim(
    "tensor/noise-derivatives",
    "Before (114): the derivatives of the free entropy in the noise.",
    And(
        equal(_in_tensor, sqrt(snr * (1 - t)) / n**2 * gibbs(x3)),
        equal(_in_vector, sqrt(snr * R / 2) / n * gibbs(x[j])),
    ),
    given=[t <= 1],
)

derivative_bounds = Claim(
    "tensor/noise-derivative-bounds",
    "Before (114): the sizes of the derivatives in the noise.",
    And(
        relation(Abs(_in_tensor), "<=", sqrt(snr) / n**2 * phi_max**3),
        relation(Abs(_in_vector), "<=", sqrt(snr * R / 2) / n * phi_max),
    ),
    given=[t <= 1, bounded],
)

repeats = O(n**-2, 5 * snr * phi_max**6 / (6 * n**2))
"""There are n(n + 1)(n + 2)/6 sorted triples, which is n³/6 + 5n²/6 at most."""


def _gradient_bound(power: Any) -> Any:
    main = snr**power / (6 * n) * phi_max**6 + snr * R / (2 * n) * phi_max**2
    return relation(squared_gradient, "<=", main + repeats)


gradient_bound = Erratum(
    "tensor/noise-gradient",
    "Before (114): the square of √λ is written as λ^(3/2).",
    _gradient_bound(Rational(3, 2)),
    counterexample={n: 4, X: Law({1: 1}), phi_max: 1, snr: Rational(1, 100), R: 1, t: 0, Z: 0, Zt: 0},
    corrected=Claim(
        "tensor/noise-gradient/corrected",
        "The squared gradient in the noise.",
        _gradient_bound(1),
        given=[t <= 1, bounded],
        uses=[derivative_bounds],
    ),
    given=[t <= 1, bounded],
    note="In the bound on the squared gradient before (114), the tensor's term has λ^(3/2) where it should have λ. "
    "For φ = 1 and t = 0 the corrected term is attained, so for λ < 1 the printed one fails at order 1/n. Only "
    "that order is used later.",
)

variance_bound = Erratum(
    "tensor/eq-114",
    "‖φ‖∞⁴ is taken out of a term that has only ‖φ‖∞², and √λ is left over from the line before.",
    relation(noise_variance, "<=", snr * phi_max**4 / (6 * n) * (sqrt(snr) * phi_max**2 + 3 * R)),
    counterexample={n: 1, X: Law({Rational(1, 2): 1}), phi_max: Rational(1, 2), snr: 1, R: 1, t: 1},
    corrected=Claim(
        "tensor/eq-114/corrected",
        "The variance of the free entropy that the noise causes.",
        relation(noise_variance, "<=", snr * phi_max**2 / (6 * n) * (phi_max**4 + 3 * R) + repeats),
        given=[generated, t <= 1, bounded],
        uses=[poincare, gradient_bound],
        steps=[relation(E(squared_gradient), "<=", snr * phi_max**2 / (6 * n) * (phi_max**4 + 3 * R) + repeats.bound)],
    ),
    given=[t <= 1, bounded],
    note="The bound is printed as λ‖φ‖∞⁴(√λ‖φ‖∞² + 3R)/(6n), and should be λ‖φ‖∞²(‖φ‖∞⁴ + 3R)/(6n). The "
    "counterexample is φ = 1/2 at t = 1, where the O(n⁻²) that the paper neglects is absent; the corrected form "
    "keeps that term. Only the order 1/n is used later.",
)
