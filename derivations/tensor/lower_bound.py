"""Section III-C: the lower bound, along the adaptive path (Proposition 3)."""

import sympy as sp

from ..claims import Claim, Erratum, Parts
from ..language import (
    Abs,
    And,
    E,
    ForAll,
    Inf,
    Integral,
    Law,
    Liminf,
    Limit,
    Limsup,
    Nondecreasing,
    O,
    Rational,
    X,
    chain,
    equal,
    exp,
    log,
    n,
    o,
    oo,
    relation,
    sqrt,
    substitute,
)
from .adaptive_path import (
    adapted_overlap,
    adapted_speed,
    ceiling,
    existence,
    expansion,
    field,
    is_large,
    nu,
    path_range,
    solution,
    speed,
    speed_limit,
)
from .fluctuations import total
from .free_entropy import moments_converge, square
from .interpolation import R, epsilon, interpolating, t
from .model import Q, bounded, exchangeable, h_n, phi_max, rho_x, snr
from .output_channel import glm, glm_shape, power_bound, power_is_bounded
from .overlap_concentration import C, constant_is_nonnegative, overlap_concentrates
from .potential import alpha, h, q
from .sum_rule import drift, hypotheses, large_model, over_time
from .upper_bound import (
    averaged_remainder,
    eta,
    over_perturbations,
    polynomial,
    reduced,
    reduced_defined,
    reduced_from_glm,
    remainder,
    remainder_vanishes,
    s_n,
    sum_rule_along,
)

_held = [n, snr, nu, eta]
_gibbs, _m = interpolating(t, solution()).gibbs, adapted_overlap
_excess = E(_gibbs(Q**3)) - _m**3
_variance = E(_gibbs((Q - _m) ** 2))
_left_over = snr / 12 * over_time(_excess)
_small = O(epsilon, drift) + o(remainder)
_strength = snr * epsilon / 2 + over_time(snr * speed / 2)
_model = [is_large, power_is_bounded, *large_model]
_perturbation = [epsilon > 0, epsilon <= 2]
_widened = Inf(reduced(q, snr), q, 0, rho_x + nu)

admissible = Claim(
    "tensor/adaptive-path-is-admissible",
    "The adaptive path meets the hypotheses of the sum rule.",
    And(
        equal(solution(0), epsilon),
        ForAll(solution() > 0, t, 0, 1),
        ForAll(relation(Abs(speed), "<=", phi_max**4), t, 0, 1),
        solution(1) <= 2 + phi_max**4,
    ),
    given=[*_perturbation, bounded, exchangeable],
    steps=[square <= phi_max**2],
    uses=[existence.at(t=0), *(claim.at({ceiling: phi_max**2}) for claim in (speed_limit, path_range))],
    held=[*_held, epsilon],
)

end_of_path = Claim(
    "tensor/adaptive-end",
    "The snr that the adaptive path reaches at t = 1.",
    equal(snr * solution(1) / 2, _strength),
    given=[bounded],
    uses=[existence.at(t=0)],
    held=[*_held, epsilon],
)

_two_terms = [speed * (rho_x - _m), _m**2 * (rho_x - _m)]

in_the_sum_rule = Claim(
    "tensor/adaptive-terms",
    "The two terms of the sum rule that hold R, once (34) is put in.",
    And(equal(glm(snr * solution(1) / 2), glm(_strength)), equal(*map(over_time, _two_terms))),
    given=[bounded],
    steps=[ForAll(equal(*_two_terms), t, 0, 1)],
    uses=[end_of_path, adapted_speed],
    held=[*_held, epsilon],
)

along_the_path = Claim(
    "tensor/eq-39",
    "The sum rule for the adaptive path.",
    equal(h_n, _small + glm(_strength) / alpha + over_time(polynomial(_m)) - _left_over),
    given=[*_perturbation, *large_model],
    uses=[sum_rule_along(solution()), admissible, end_of_path, in_the_sum_rule, remainder_vanishes],
    held=[*_held, epsilon],
    note="Checked for n ≥ 3 and ε ≤ 2, which is all that is used; see tensor/eq-18. Φ(r) is inf sup ψ̃ at the snr r.",
)

jensen = Claim(
    "tensor/eq-40",
    "Monotonicity drops the ε, and Jensen's inequality takes the integral outside.",
    relation(glm(_strength), ">=", over_time(glm(snr * speed / 2))),
    given=[power_is_bounded, bounded],
    steps=[
        ForAll(speed >= 0, t, 0, 1),
        relation(over_time(snr * speed / 2), ">=", 0),
        chain(glm(_strength), ">=", glm(over_time(snr * speed / 2)), ">=", over_time(glm(snr * speed / 2))),
    ],
    uses=[glm_shape, adapted_speed, end_of_path],
    held=[*_held, epsilon],
    note="Φ(r) is inf sup ψ̃ at the snr r.",
)

_value = glm(snr * _m**2 / 2) / alpha + polynomial(_m)

first_bound = Claim(
    "tensor/eq-41",
    "The lower bound for one ε: a mean of values of the potential is at least their infimum.",
    chain(h_n, ">=", over_time(_value) - _left_over + _small, ">=", _widened - _left_over + _small),
    given=[*_perturbation, *_model],
    steps=[
        ForAll(equal(glm(snr * speed / 2), glm(snr * _m**2 / 2)), t, 0, 1),
        relation(over_time(glm(snr * speed / 2)), ">=", over_time(glm(snr * _m**2 / 2))),
        ForAll(chain(_value, "=", reduced(_m, snr), ">=", _widened), t, 0, 1),
        relation(over_time(_value), ">=", _widened),
    ],
    uses=[
        along_the_path,
        jensen,
        end_of_path,
        adapted_speed,
        speed_limit.at({ceiling: rho_x + nu}),
        reduced_from_glm.at(q=_m),
        remainder_vanishes,
    ],
    held=[*_held, epsilon],
    note="Checked for n ≥ 3 and ε ≤ 2, which is all that is used; see tensor/eq-18. E X₁² ≤ ρₓ + ν is the paper's 'n "
    "large enough'. Φ(r) is inf sup ψ̃ at the snr r, and ψ*(q, λ) is inf sup ψ at q_x = q.",
)

excess_bound = Claim(
    "tensor/cubic-excess",
    "The display after (42): the remainder of (41) is small if the overlap concentrates.",
    chain(_excess, "=", E(_gibbs(Q * (Q + _m) * (Q - _m))), "<=", 2 * phi_max**4 * sqrt(_variance)),
    given=[t <= 1, bounded],
    steps=[
        relation(E(_gibbs(Q * (Q + _m) * (Q - _m))), "<=", 2 * phi_max**4 * E(_gibbs(Abs(Q - _m)))),
        relation(E(_gibbs(Abs(Q - _m))) ** 2, "<=", _variance),
        relation(E(_gibbs(Abs(Q - _m))), "<=", sqrt(_variance)),
    ],
    held=[*_held, t, epsilon],
)

_deviation = over_perturbations(sqrt(_variance))
_mean_excess = snr / 12 * over_time(over_perturbations(_excess))

averaged_bound = Claim(
    "tensor/eq-42",
    "The mean of (41) over ε.",
    chain(
        h_n,
        "=",
        over_perturbations(h_n),
        ">=",
        o(averaged_remainder) + _widened - _mean_excess,
        ">=",
        o(averaged_remainder) + _widened - snr * phi_max**4 / 6 * over_time(_deviation),
    ),
    given=_model,
    steps=[relation(h_n, ">=", _widened - averaged_remainder - over_perturbations(_left_over))],
    uses=[first_bound, excess_bound, remainder_vanishes],
    held=_held,
    note="ψ*(q, λ) is inf sup ψ at q_x = q. Checked for n ≥ 3; E X₁² ≤ ρₓ + ν is the paper's 'n large enough'.",
)

_top = 2 * s_n + (rho_x + nu) ** 2
_in_strength = Integral(total(Q) / s_n, (R, s_n, _top))

change_of_variable = Claim(
    "tensor/adaptive-change-of-variable/corrected",
    "The remainder of (42), by Cauchy-Schwarz and the change from ε to R, which reaches 2sₙ + (ρₓ + ν)².",
    relation(_deviation, "<=", sqrt(_in_strength)),
    given=[t <= 1, is_large, bounded, exchangeable],
    steps=[
        Nondecreasing(solution(), epsilon, 0, oo),
        chain(
            _deviation**2,
            "<=",
            over_perturbations(_variance),
            "<=",
            Integral(total(Q) / s_n, (R, solution(t, s_n), solution(t, 2 * s_n))),
            "<=",
            _in_strength,
        ),
    ],
    uses=[expansion, path_range.at({ceiling: rho_x + nu})],
    held=[*_held, t],
    note="The paper's absolute value is left out, as the integrand is a square root.",
)

upper_limit = Erratum(
    "tensor/adaptive-change-of-variable",
    "The second display after (42) takes G ≤ ρₓ², which can fail at finite n.",
    relation(field(t, R), "<=", rho_x**2),
    counterexample={n: 1, X: Law({(3 + exp(-2)) / 4: 1}), rho_x: (1 + exp(-2)) / 2, snr: 1, t: 1, R: 1},
    corrected=change_of_variable,
    kind="gap",
    given=[t <= 1],
    note="The second display after (42) stops its integral at R = 2sₙ + ρₓ², which takes R′ = G ≤ ρₓ². Lemma 1 gives "
    "only (ρₓ + ν)²; with that in b and M the proof goes on unchanged, and Proposition 3 stands. What is "
    "refuted is this premise, and not the display itself. The counterexample has the E X₁ and the ρₓ of φ = cos "
    "with p = 1, and S = 2 with probability 1/4, else 0; observations only raise E⟨Q⟩ above (E X₁)².",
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
    relation(snr * phi_max**4 / 6 * _deviation, "<=", _rate),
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
    held=[*_held, t],
    note="n is large enough once E X₁² ≤ ρₓ + ν and δ ≤ sₙ/2. M and b have (ρₓ + ν)² for the paper's ρₓ², and the "
    "absolute value of a nonnegative integral is left out.",
)

exponent = Claim(
    "tensor/lower-exponent",
    "The remainder of (42) vanishes as long as η < 1/5.",
    equal(Limit(_rate), 0),
    given=[eta < Rational(1, 5)],
    uses=[constant_is_nonnegative.at(M=_largest)],
    held=_held,
)

finite_size = Claim(
    "tensor/lower-bound-at-finite-size",
    "The lower bound at finite n: (42), with the bound on its remainder.",
    relation(h_n, ">=", _widened - averaged_remainder - _rate),
    given=[*_late, power_is_bounded, *hypotheses],
    steps=[
        relation(snr * phi_max**4 / 6 * over_time(_deviation), "<=", _rate),
    ],
    uses=[averaged_bound, deviation_bound, constant_is_nonnegative.at(M=_largest)],
    held=_held,
)

_sixth = Rational(1, 6)

each_margin = Claim(
    "tensor/lower-bound-for-each-nu",
    "The last display of Section III: in the limit, here with η = 1/6, each ν > 0 gives a lower bound.",
    relation(Liminf(h_n), ">=", _widened),
    given=hypotheses,
    steps=[
        power_is_bounded,
        relation(Liminf(h_n), ">=", _widened - Limsup(substitute(averaged_remainder + _rate, {eta: _sixth}))),
    ],
    uses=[
        *(claim.at(eta=_sixth) for claim in (finite_size, remainder_vanishes, exponent)),
        constant_is_nonnegative.at(M=_largest),
        moments_converge,
        power_bound,
    ],
    held=_held,
)

no_gain_beyond = Claim(
    "tensor/overlap-beyond-the-power",
    "The margin ν changes nothing: beyond q = ρₓ the potential is no lower than at ρₓ.",
    relation(_widened, ">=", Inf(reduced(q, snr), q, 0, rho_x)),
    given=[power_is_bounded],
    steps=[
        sp.Implies(q >= rho_x, reduced(q, snr) >= reduced(rho_x, snr)),
        reduced(q, snr) >= Inf(reduced(q, snr), q, 0, rho_x),
    ],
    uses=[reduced_from_glm, glm_shape],
    held=_held,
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
