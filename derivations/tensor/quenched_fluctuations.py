"""Appendix C: the quenched fluctuations of 𝓛 vanish on average over R (Proposition 7)."""

from typing import Any

import sympy as sp

from ..claims import Cited, Claim, Definition, Erratum, Parts
from ..language import (
    Abs,
    D,
    E,
    Lambda,
    Law,
    Lipschitz,
    Named,
    Rational,
    X,
    chain,
    constant,
    function,
    log,
    n,
    relation,
    sqrt,
)
from . import convex_functions as convex
from .convex_functions import delta, u
from .convexity import C_delta, f, f_is_convex, gap_term, noise_norm, norm_term, norm_variance, quenched, quenched_bound
from .fluctuations import L, gibbs
from .free_entropy_concentration import C_F, concentration, polynomial_grows, variance
from .hypotheses import regular
from .interpolation import R, t
from .model import bounded, phi_max, snr
from .thermal_fluctuations import a, b, over_the_interval, slope_bound

M = sp.Symbol("M", positive=True)
C_norm = constant("C_1", nonnegative=True)
parameters = [snr, t, n, a, b, delta, M]
_interval = [t <= 1, delta < a, a < b]

norm_concentrates = Cited(
    "cited/norm-of-a-gaussian-vector",
    "The variance of the length of a standard Gaussian vector is bounded, whatever its dimension.",
    relation(norm_variance, "<=", C_norm),
    source="Vershynin, High-Dimensional Probability, Theorem 3.1.1",
)

_norm_weight, _norm_growth = 5 * phi_max**2 * snr / 2 * C_norm, log(b / a) / 4 + 3 * b + 9 * b**2 / 2

first_summand = Claim(
    "tensor/eq-105",
    "The integral of the first summand of (104).",
    relation(over_the_interval(norm_term), "<=", _norm_weight * _norm_growth / n),
    given=[a < b],
    uses=[norm_concentrates],
    steps=[
        relation(over_the_interval(norm_term), "<=", over_the_interval(_norm_weight * (1 / (4 * R) + 3 + 9 * R) / n))
    ],
    held=parameters,
)

_root = sqrt(snr / 2)


def _steepest(point: Any) -> Any:
    return phi_max / 2 * _root * (_root * phi_max + 1 / sqrt(point))


mean_slope_bound = Claim(
    "tensor/eq-106",
    "The size of the slope of the convex function f of (100).",
    chain(
        Abs(D(f(R), R)),
        "<=",
        Abs(E(gibbs(L))) + phi_max / 2 * sqrt(snr / (2 * R)) * E(noise_norm) / sqrt(n),
        "<=",
        _steepest(R),
    ),
    given=[t <= 1, bounded],
    uses=[slope_bound],
    steps=[relation(E(noise_norm), "<=", sqrt(n))],
    held=[*parameters, R],
)

f_is_lipschitz = Claim(
    "tensor/lipschitz-mean-free-entropy",
    "By (106), f is Lipschitz to the right of any a > 0.",
    Lipschitz(f(u), u, a, b, _steepest(a)),
    given=[t <= 1, bounded],
    uses=[mean_slope_bound],
    held=parameters,
)

_K = 2 * _steepest(a - delta)
_squared_increments, _wider = over_the_interval(C_delta**2), {"a": a - delta, "b": b + delta}


def _bend(constant_part: Any) -> Any:
    return delta * (constant_part + 1 / sqrt(a - delta)) ** 2


def _second_summand(sign: str) -> Any:
    return chain(
        *(_squared_increments, "<=", _K * over_the_interval(C_delta)),
        *("=", _K * ((f(b + delta) - f(b - delta)) - (f(a + delta) - f(a - delta)))),
        *(sign, snr * phi_max**2 * _bend(_root * phi_max)),
    )


second_summand = Erratum(
    "tensor/eq-107",
    "The last line of (107) is an inequality, as the text after it says.",
    _second_summand("="),
    counterexample={n: 1, X: Law({1: 1}), phi_max: 1, snr: 2, t: 1, a: Rational(1, 2), b: 1, delta: Rational(1, 10)},
    corrected=Claim(
        "tensor/eq-107/corrected",
        "The integral of the second summand of (104).",
        _second_summand("<="),
        given=[*_interval, bounded],
        uses=[
            f_is_convex.at(**_wider),
            f_is_lipschitz.at(**_wider),
            *(step.at(g=Lambda(R, f(R)), K=_K) for step in convex.increments),
        ],
        held=parameters,
    ),
    given=[*_interval, bounded],
    note="The last line of (107) has = for ≤. The sentence after it calls it an inequality, and it is used as one.",
)

C_2 = Named("C_2", C_F(snr, a + b))

uniform_concentration = Claim(
    "tensor/eq-108",
    "Proposition 8, with one constant for all R below a + b.",
    relation(variance, "<=", C_2 / n),
    given=[t <= 1, a + b > R, *regular],
    uses=[concentration, polynomial_grows.at({"R'": a + b - R})],
    held=[*parameters, R],
    note="The constant also depends on α, as that of (113) does.",
)

third_summand = Claim(
    "tensor/eq-109",
    "The integral of the third summand of (104).",
    relation(over_the_interval(gap_term), "<=", 15 * C_2 / (delta**2 * n) * b),
    given=[*_interval, *regular],
    uses=[*(uniform_concentration.at(R=R + shift) for shift in (-delta, 0, delta)), polynomial_grows.at(R=a + b)],
    steps=[relation(over_the_interval(gap_term), "<=", over_the_interval(15 * C_2 / (delta**2 * n)))],
    held=parameters,
)

_summands = (over_the_interval(norm_term), _squared_increments, over_the_interval(gap_term))

integrated = Claim(
    "tensor/quenched-integral",
    "After (109): the integral of (104).",
    relation(over_the_interval(quenched), "<=", _summands[0] + 5 * _summands[1] + _summands[2]),
    given=[*_interval, bounded],
    uses=[quenched_bound],
    held=parameters,
)

rate = 1 / (delta**2 * n) - log(a) / n + delta / (a - delta)
within_M = [delta < a, a < 1, a < b, b < M]
_v, _c, _k = sp.Symbol("v", real=True), *sp.symbols("c k", nonnegative=True)


def absorption(name: str, term: Any, factor: Any) -> Claim:
    logarithms = [log(b / a) <= M - log(a), log(a) <= 0] if term.has(log) else []
    return Claim(
        f"tensor/rate-absorbs-{name}",
        f"Where the parameters are as in (93), its rate absorbs a bound of the form that tensor/{name} has.",
        relation(_v, "<=", _c * factor * rate),
        given=[*within_M, _v <= _c * term],
        steps=[*logarithms, term <= factor * rate, _c * term <= _c * factor * rate],
        held=[*parameters, _v, _c, _k],
    )


def _at_the_rate(number: int, summand: Any, weight: Any, term: Any, factor: Any, *uses: Any) -> Claim:
    """From `uses`, the summand is at most weight·term; and the term is at most factor·rate."""
    values = {_v: summand, _c: weight} | ({_k: _root * phi_max} if term.has(_k) else {})
    return Claim(
        f"tensor/eq-{number}-at-the-rate",
        f"The bound ({number}) is at most a constant times the rate of (93).",
        relation(summand, "<=", weight * factor.xreplace(values) * rate),
        given=[*regular, t <= 1, *within_M],
        uses=[absorption(f"eq-{number}", term, factor).at(values), *uses],
        held=parameters,
    )


_widest = polynomial_grows.at({"R": a + b, "R'": 2 * M - a - b})
at_the_rate = [
    _at_the_rate(105, _summands[0], _norm_weight, _norm_growth / n, (1 + 13 * M + 18 * M**2) / 4, first_summand),
    _at_the_rate(107, _summands[1], snr * phi_max**2, _bend(_k), 2 * (_k**2 + 1), second_summand),
    _at_the_rate(109, _summands[2], 15 * C_F(snr, 2 * M), b / (delta**2 * n), M, third_summand, _widest),
]
_first, _second, _third = (claim.statement.rhs / rate for claim in at_the_rate)

C_L = function("C_L", [snr, M], _first + 5 * _second + _third)
quenched_constant = Definition("tensor/quenched-constant", "The constant of (93).", C_L.definition)

quenched_concentration = Claim(
    "tensor/eq-93",
    "The mean of 𝓛 in one instance is near its expectation, on average over R.",
    relation(over_the_interval(quenched), "<=", C_L(snr, M) * rate),
    given=[*regular, t <= 1, *within_M],
    uses=[quenched_constant, integrated, *at_the_rate],
    held=parameters,
    note="It holds for every n. The constant also depends on α, as that of (113) does.",
)

proposition_7 = Parts("tensor/proposition-7", "The quenched fluctuations of 𝓛.", [quenched_concentration])
