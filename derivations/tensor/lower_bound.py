"""Section III-C: the remainder vanishes, which gives the lower bound (Proposition 3)."""

import sympy as sp

from ..claims import Claim, Erratum, Parts
from ..language import (
    E,
    Inf,
    Integral,
    Lambda,
    Law,
    Liminf,
    Limit,
    Limsup,
    Nondecreasing,
    Rational,
    X,
    Z,
    arbitrary,
    chain,
    equal,
    log,
    n,
    oo,
    relation,
    site_sum,
    sqrt,
    substitute,
    x,
)
from .adaptive_path import (
    ceiling,
    expansion,
    is_large,
    mean_overlap,
    nu,
    path_range,
    solution,
)
from .adaptive_sum_rule import averaged_bound, deviation, fixed_symbols, variance, widened
from .fluctuations import total
from .free_entropy import moments_converge
from .interpolation import R, epsilon, fixed, t
from .model import Q, S, bounded, exchangeable, h_n, j, phi_max, rho_x, snr
from .output_channel import glm_shape, power_bound, power_is_bounded
from .overlap_concentration import C, constant_is_nonnegative, overlap_concentrates
from .potential import h, q
from .sum_rule import hypotheses, over_time
from .upper_bound import (
    averaged_remainder,
    eta,
    over_perturbations,
    reduced,
    reduced_defined,
    reduced_from_glm,
    remainder_vanishes,
    s_n,
)

_top = 2 * s_n + (rho_x + nu) ** 2
_in_strength = Integral(total(Q) / s_n, (R, s_n, _top))

change_of_variable = Claim(
    "tensor/adaptive-change-of-variable/corrected",
    "The remainder of (42), by Cauchy-Schwarz and the change from ε to R, which reaches 2sₙ + (ρₓ + ν)².",
    relation(deviation, "<=", sqrt(_in_strength)),
    given=[t <= 1, is_large, bounded, exchangeable],
    steps=[
        Nondecreasing(solution(), epsilon, 0, oo),
        chain(
            deviation**2,
            "<=",
            over_perturbations(variance),
            "<=",
            Integral(total(Q) / s_n, (R, solution(t, s_n), solution(t, 2 * s_n))),
            "<=",
            _in_strength,
        ),
    ],
    uses=[expansion, path_range.at({ceiling: rho_x + nu})],
    held=[*fixed_symbols, t],
    note="The paper's absolute value is left out, as the integrand is a square root.",
)

_argument = sp.Symbol("z", real=True)
_phi = arbitrary("varphi", [_argument])

overlap_floor = Claim(
    "tensor/mean-overlap-floor",
    "Observations only raise the mean overlap above (E X₁)².",
    relation(mean_overlap(t, R), ">=", E(X[1]) ** 2),
    given=[t <= 1, exchangeable],
    steps=[relation(site_sum(E((fixed.gibbs(x[j]) - E(X[1])) ** 2), j), ">=", 0)],
    held=[n, snr, t, R],
)

upper_limit = Erratum(
    "tensor/adaptive-change-of-variable",
    "The second display after (42) takes G ≤ ρₓ², which can fail at finite size.",
    # No finite law has Gaussian weights, so (E X₁)² and ρₓ are written out for p = 1, with Z as the weight.
    relation(E(_phi(Z * S)) ** 2, "<=", E(_phi(sqrt(E(S**2)) * Z) ** 2)),
    counterexample={S: Law({0: 3, 2: 1}), _phi: Lambda(_argument, sp.cos(_argument))},
    corrected=change_of_variable,
    kind="gap",
    uses=[overlap_floor],
    note="The second display after (42) stops its integral at R = 2sₙ + ρₓ², which takes R′ = G ≤ ρₓ², and so "
    "(E X₁)² ≤ ρₓ. It is this premise that is refuted here, and not the display itself: for p = 1, φ = cos, and S = 2 "
    "with probability 1/4, else 0. Lemma 1 gives only (ρₓ + ν)²; with that in b and M the proof goes on unchanged, "
    "and Proposition 3 stands.",
)

_a, _z = sp.symbols("a z", positive=True)
_ratio = n ** ((2 * eta - 1) / 3)
"""δ / sₙ."""

three_terms = Claim(
    "tensor/choice-of-delta",
    "With δ = a·z and z³ = 1/(n·a²), the three terms of (66) add up to at most 4z.",
    relation(1 / ((_a * _z) ** 2 * n) - log(_a) / n + _a * _z / (_a - _a * _z), "<=", 4 * _z),
    given=[_a <= 1, _z <= Rational(1, 2), equal(n * _a**2 * _z**3, 1)],
)

_largest = 2 + (rho_x + nu) ** 2
_rate = snr * phi_max**4 / 3 * sqrt(C(snr, _largest)) * n ** ((5 * eta - 1) / 6)
_late = [is_large, _ratio <= Rational(1, 2), n >= 3]

deviation_bound = Claim(
    "tensor/lower-remainder",
    "The third display after (42): Proposition 5 bounds the remainder by a constant times n^((5η − 1)/6).",
    relation(snr * phi_max**4 / 6 * deviation, "<=", _rate),
    given=[t <= 1, *_late, *hypotheses],
    steps=[
        relation(_in_strength, "<=", 4 * C(snr, _largest) * _ratio / s_n),
        relation(sqrt(_in_strength), "<=", 2 * sqrt(C(snr, _largest) * _ratio / s_n)),
    ],
    uses=[
        change_of_variable,
        overlap_concentrates.at(a=s_n, b=_top, delta=s_n * _ratio, M=_largest),
        three_terms.at({_a: s_n, _z: _ratio}),
        constant_is_nonnegative.at(M=_largest),
    ],
    held=[*fixed_symbols, t],
    note="n is large enough once E X₁² ≤ ρₓ + ν and δ ≤ sₙ/2. M and b have (ρₓ + ν)² for the paper's ρₓ², and the "
    "absolute value of a nonnegative integral is left out.",
)

exponent = Claim(
    "tensor/lower-exponent",
    "The remainder of (42) vanishes as long as η < 1/5.",
    equal(Limit(_rate), 0),
    given=[eta < Rational(1, 5)],
    uses=[constant_is_nonnegative.at(M=_largest)],
    held=fixed_symbols,
)

finite_size = Claim(
    "tensor/lower-bound-at-finite-size",
    "The lower bound at finite n: (42), with the bound on its remainder.",
    relation(h_n, ">=", widened - averaged_remainder - _rate),
    given=[*_late, power_is_bounded, *hypotheses],
    steps=[
        relation(snr * phi_max**4 / 6 * over_time(deviation), "<=", _rate),
    ],
    uses=[averaged_bound, deviation_bound, constant_is_nonnegative.at(M=_largest)],
    held=fixed_symbols,
)

_sixth = Rational(1, 6)

each_margin = Claim(
    "tensor/lower-bound-for-each-nu",
    "The last display of Section III: in the limit, here with η = 1/6, each ν > 0 gives a lower bound.",
    relation(Liminf(h_n), ">=", widened),
    given=hypotheses,
    steps=[
        power_is_bounded,
        relation(Liminf(h_n), ">=", widened - Limsup(substitute(averaged_remainder + _rate, {eta: _sixth}))),
    ],
    uses=[
        *(claim.at(eta=_sixth) for claim in (finite_size, remainder_vanishes, exponent)),
        constant_is_nonnegative.at(M=_largest),
        moments_converge,
        power_bound,
    ],
    held=fixed_symbols,
)

no_gain_beyond = Claim(
    "tensor/overlap-beyond-the-power",
    "The margin ν changes nothing: beyond q = ρₓ the potential is no lower than at ρₓ.",
    relation(widened, ">=", Inf(reduced(q, snr), q, 0, rho_x)),
    given=[power_is_bounded],
    steps=[
        sp.Implies(q >= rho_x, reduced(q, snr) >= reduced(rho_x, snr)),
        reduced(q, snr) >= Inf(reduced(q, snr), q, 0, rho_x),
    ],
    uses=[reduced_from_glm, glm_shape],
    held=fixed_symbols,
    note="The paper says that Proposition 3 follows directly from all ν > 0. This is one way.",
)

lower_bound = Claim(
    "tensor/proposition-3/liminf",
    "The lower limit of the information is at least the variational formula.",
    relation(Liminf(h_n), ">=", h(snr)),
    given=hypotheses,
    steps=[equal(h(snr), Inf(reduced(q, snr), q, 0, rho_x))],
    uses=[each_margin.at(nu=1), no_gain_beyond.at(nu=1), power_bound, reduced_defined],
    held=[snr],
    note="This is what the paper's proof shows and what Theorem 1 needs, though (38) has the upper limit.",
)

as_printed = Claim(
    "tensor/eq-38",
    "The upper limit of the information is at least the variational formula.",
    relation(Limsup(h_n), ">=", h(snr)),
    given=hypotheses,
    uses=[lower_bound],
    held=[snr],
    note="True as printed, but its limsup is a slip for liminf: with (19) it would not show that the limit exists. "
    "Theorem 1 uses tensor/proposition-3/liminf.",
)

proposition_3 = Parts("tensor/proposition-3", "The lower bound on the mutual information.", [as_printed, lower_bound])
