"""Appendix C: the quenched variance of 𝓛 at one R, through a convex free entropy."""

from typing import Any

import sympy as sp

from ..claims import Claim, Definition, Erratum
from ..language import (
    Abs,
    Convex,
    D,
    E,
    Lambda,
    Law,
    Named,
    Rational,
    X,
    Z,
    chain,
    defined,
    n,
    relation,
    site_sum,
    sqrt,
    substitute,
)
from . import convex_functions as convex
from .convex_functions import delta
from .fluctuations import L, gibbs, identity, mean
from .interpolation import R, Zt, f_n, fixed, t
from .model import bounded, j, phi_max, snr
from .noise_concentration import F_n
from .thermal_fluctuations import a, b

f_mean = f_n(fixed)
noise_norm = Named(Abs(sp.Symbol("Ztilde")), sqrt(site_sum(Zt[j] ** 2, j)))
mean_norm = sqrt(site_sum(mean**2, j))
_weight, _product = sqrt(snr / (2 * R)) / (4 * R), site_sum(mean * Zt[j], j)
_spread = gibbs((L - gibbs(L)) ** 2)

first_derivative = identity("eq-94", "The derivative in R of the free entropy of one instance.", D(F_n, R), -gibbs(L))

second_derivative = identity(
    "eq-95",
    "The second derivative in R of the free entropy of one instance.",
    D(F_n, R, 2),
    n * _spread - _weight * _product / n,
)

mean_first_derivative = identity("eq-96", "The derivative in R of the mean free entropy.", D(f_mean, R), -E(gibbs(L)))

mean_second_derivative = identity(
    "eq-97",
    "The second derivative in R of the mean free entropy.",
    D(f_mean, R, 2),
    n * E(_spread) - _weight * E(_product) / n,
)

noise_term_bound = Claim(
    "tensor/eq-98",
    "The noise term of (95), by Cauchy-Schwarz and the sup norm.",
    chain(
        *(Abs(_weight * _product / n), "<=", _weight * mean_norm * noise_norm / n),
        *("<=", phi_max * _weight * noise_norm / sqrt(n)),
    ),
    given=[t <= 1, bounded],
    steps=[
        relation(_product**2, "<=", site_sum(mean**2, j) * site_sum(Zt[j] ** 2, j)),
        relation(Abs(_product), "<=", mean_norm * noise_norm),
        relation(mean_norm, "<=", phi_max * sqrt(n)),
    ],
)

bend = phi_max * sqrt(snr / 2) / sqrt(n)
F, f = defined("F", [R], F_n - bend * sqrt(R) * noise_norm), defined("f", [R], f_mean - bend * sqrt(R) * E(noise_norm))

convexified = Definition(
    "tensor/eq-99", "F: the free entropy, less a multiple of √R that makes it convex.", F(R).definition
)
mean_convexified = Definition("tensor/eq-100", "f: the mean of the function F of (99).", f(R).definition)

F_is_convex = Claim(
    "tensor/convex-free-entropy",
    "After (100): F is convex, on any interval within (0, ∞).",
    Convex(F(convex.u), convex.u, a, b),
    given=[t <= 1, bounded],
    uses=[noise_term_bound],
    steps=[relation(D(F(R), R, 2), ">=", n * _spread)],
    held=[snr, t],
)

f_is_convex = Claim(
    "tensor/convex-mean-free-entropy",
    "After (100): f is convex, on any interval within (0, ∞).",
    Convex(f(convex.u), convex.u, a, b),
    given=[t <= 1, bounded],
    uses=[noise_term_bound],
    steps=[
        relation(_weight * E(_product) / n, "<=", phi_max * _weight * E(noise_norm) / sqrt(n)),
        relation(D(f(R), R, 2), ">=", n * E(_spread)),
    ],
    held=[snr, t],
)

deviation, norm_deviation = gibbs(L) - E(gibbs(L)), noise_norm - E(noise_norm)

difference = identity(
    "eq-102",
    "The difference of F and f.",
    F(R) - f(R),
    F_n - f_mean - phi_max * sqrt(snr * R / 2) * norm_deviation / sqrt(n),
)

slope_difference = identity(
    "eq-103",
    "The difference of the slopes of F and f.",
    D(F(R), R) - D(f(R), R),
    -deviation - phi_max / 2 * sqrt(snr / (2 * R)) * norm_deviation / sqrt(n),
)

C_delta = Named(sp.Function("C_delta")(R), D(f(R), R, at=R + delta) - D(f(R), R, at=R - delta))
_shifts = (-delta, 0, delta)
gaps = [substitute(F_n - f_mean, {R: R + shift}) for shift in _shifts]
parameters = [snr, t, R, delta, n]
_near = [t <= 1, bounded, delta < R]
_around = {"a": R - delta, "b": R + delta}
_both_are_convex = [F_is_convex.at(**_around), f_is_convex.at(**_around)]

_by_lemma_7 = bend / (2 * sqrt(R)) * Abs(norm_deviation) + C_delta + convex.distance(F, f, R)

slope_triangle = Claim(
    "tensor/quenched-deviation-by-slopes",
    "The triangle inequality in (103).",
    relation(Abs(deviation), "<=", bend / (2 * sqrt(R)) * Abs(norm_deviation) + Abs(D(F(R), R) - D(f(R), R))),
    given=[t <= 1],
    uses=[slope_difference],
    held=parameters,
)

by_lemma_7 = Claim(
    "tensor/quenched-deviation",
    "Before (104), the first inequality: Lemma 7 for F and f.",
    relation(Abs(deviation), "<=", _by_lemma_7),
    given=_near,
    uses=[
        slope_triangle,
        *_both_are_convex,
        convex.slopes_are_close.at(
            {convex.G: Lambda(R, F(R)), convex.g: Lambda(R, f(R))}, r=R, low=R - delta, high=R + delta
        ),
    ],
    held=parameters,
)


def _by_the_gaps(factor: Any) -> Any:
    return bend * (1 / (2 * sqrt(R)) + factor) * Abs(norm_deviation) + C_delta + sum(map(Abs, gaps)) / delta


_v, _terms = sp.Symbol("v", real=True), sp.symbols("v1:6", real=True)

_differences = sum(Abs(v - convex.c * sqrt(R + shift) * _v) for v, shift in zip(_terms, _shifts, strict=False))

three_triangles = Claim(
    "tensor/three-triangles",
    "The triangle inequality at three points, and the concavity of the square root.",
    relation(_differences, "<=", sum(map(Abs, _terms[:3])) + 3 * sqrt(R) * convex.c * Abs(_v)),
    given=[delta < R],
    steps=[
        *(
            Abs(v - convex.c * sqrt(R + shift) * _v) <= Abs(v) + convex.c * sqrt(R + shift) * Abs(_v)
            for v, shift in zip(_terms, _shifts, strict=False)
        ),
        sum(sqrt(R + shift) for shift in _shifts) <= 3 * sqrt(R),
    ],
    held=[R, delta, convex.c, _v, *_terms],
)

triangle = Erratum(
    "tensor/quenched-deviation-by-gaps",
    "Before (104), the second inequality drops a factor 1/δ.",
    relation(_by_lemma_7, "<=", _by_the_gaps(3 * sqrt(R))),
    counterexample={n: 1, X: Law({1: 1}), phi_max: 1, snr: 2, t: 1, R: 1, delta: Rational(1, 10), Z: 0, Zt: 0},
    corrected=Claim(
        "tensor/quenched-deviation-by-gaps/corrected",
        "The triangle inequality in (102), and the concavity of the root.",
        relation(_by_lemma_7, "<=", _by_the_gaps(3 * sqrt(R) / delta)),
        given=_near,
        uses=[three_triangles.at(dict(zip(_terms, gaps, strict=False)), c=bend, v=norm_deviation)],
        held=parameters,
    ),
    kind="gap",
    given=_near,
    note="In the second inequality of the display before (104), 3√R should be 3√R/δ. The two ends of the display "
    "still compare as printed, by a sharper use of convexity, so (104) and (105) stand as they are.",
)

outer_inequality = Claim(
    "tensor/quenched-deviation-directly",
    "Before (104): the first member is at most the last, as printed.",
    relation(Abs(deviation), "<=", _by_the_gaps(3 * sqrt(R))),
    given=_near,
    uses=[
        *_both_are_convex,
        convex.root_errors.at(r=R, c=bend, N=norm_deviation),
        convex.convex_once_bent.at(
            G=Lambda(R, F_n),
            g=Lambda(R, f_mean),
            H=Lambda(R, bend * sqrt(R) * noise_norm),
            h=Lambda(R, bend * sqrt(R) * E(noise_norm)),
            r=R,
            K=bend * Abs(norm_deviation) / (2 * sqrt(R)),
        ),
    ],
    held=parameters,
)

five_terms = Claim(
    "tensor/square-of-five-terms",
    "Before (104): the square of a sum of five terms.",
    relation(_v**2, "<=", 5 * sum(term**2 for term in _terms)),
    given=[Abs(_v) <= sum(_terms)],
    steps=[sum(_terms) ** 2 <= 5 * sum(term**2 for term in _terms), _v**2 <= sum(_terms) ** 2],
)

_summands = (bend * (1 / (2 * sqrt(R)) + 3 * sqrt(R)) * Abs(norm_deviation), C_delta, *(Abs(g) / delta for g in gaps))
quenched, norm_variance = E(deviation**2), E(norm_deviation**2)
norm_term = 5 * phi_max**2 * snr / 2 * (1 / (4 * R) + 3 + 9 * R) * norm_variance / n
gap_term = 5 / delta**2 * sum(E(gap**2) for gap in gaps)

quenched_bound = Claim(
    "tensor/eq-104",
    "The quenched variance of 𝓛, through that of the free entropy.",
    relation(quenched, "<=", norm_term + 5 * C_delta**2 + gap_term),
    given=_near,
    uses=[outer_inequality, five_terms.at({_v: deviation, **dict(zip(_terms, _summands, strict=True))})],
    held=parameters,
)
