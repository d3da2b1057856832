"""Section III-C: the sum rule along the adaptive path."""

from ..claims import Claim
from ..language import (
    Abs,
    And,
    E,
    ForAll,
    Inf,
    O,
    chain,
    equal,
    n,
    o,
    relation,
    sqrt,
)
from .adaptive_path import (
    adapted_overlap,
    adapted_speed,
    ceiling,
    existence,
    is_large,
    nu,
    path_range,
    solution,
    speed,
    speed_limit,
)
from .free_entropy import square
from .interpolation import epsilon, interpolating, t
from .model import Q, bounded, exchangeable, h_n, phi_max, rho_x, snr
from .output_channel import glm, glm_shape, power_is_bounded
from .potential import alpha, q
from .sum_rule import drift, large_model, over_time
from .upper_bound import (
    averaged_remainder,
    eta,
    over_perturbations,
    polynomial,
    reduced,
    reduced_from_glm,
    remainder,
    remainder_vanishes,
    sum_rule_along,
)

fixed_symbols = [n, snr, nu, eta]
_gibbs, _m = interpolating(t, solution()).gibbs, adapted_overlap
_excess = E(_gibbs(Q**3)) - _m**3
variance = E(_gibbs((Q - _m) ** 2))
_left_over = snr / 12 * over_time(_excess)
_small = O(epsilon, drift) + o(remainder)
_strength = snr * epsilon / 2 + over_time(snr * speed / 2)
_model = [is_large, power_is_bounded, *large_model]
_perturbation = [epsilon > 0, epsilon <= 2]
widened = Inf(reduced(q, snr), q, 0, rho_x + nu)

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
    held=[*fixed_symbols, epsilon],
)

end_of_path = Claim(
    "tensor/adaptive-end",
    "The snr that the adaptive path reaches at t = 1.",
    equal(snr * solution(1) / 2, _strength),
    given=[bounded],
    uses=[existence.at(t=0)],
    held=[*fixed_symbols, epsilon],
)

_two_terms = [speed * (rho_x - _m), _m**2 * (rho_x - _m)]

in_the_sum_rule = Claim(
    "tensor/adaptive-terms",
    "The two terms of the sum rule that hold R, once (34) is put in.",
    And(equal(glm(snr * solution(1) / 2), glm(_strength)), equal(*map(over_time, _two_terms))),
    given=[bounded],
    steps=[ForAll(equal(*_two_terms), t, 0, 1)],
    uses=[end_of_path, adapted_speed],
    held=[*fixed_symbols, epsilon],
)

along_the_path = Claim(
    "tensor/eq-39",
    "The sum rule for the adaptive path.",
    equal(h_n, _small + glm(_strength) / alpha + over_time(polynomial(_m)) - _left_over),
    given=[*_perturbation, *large_model],
    uses=[sum_rule_along(solution()), admissible, end_of_path, in_the_sum_rule, remainder_vanishes],
    held=[*fixed_symbols, epsilon],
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
    held=[*fixed_symbols, epsilon],
    note="Φ(r) is inf sup ψ̃ at the snr r.",
)

_value = glm(snr * _m**2 / 2) / alpha + polynomial(_m)

each_time = Claim(
    "tensor/adaptive-value",
    "After (41): by (25), its integrand is the potential at an overlap in [0, ρₓ + ν].",
    chain(glm(snr * speed / 2) / alpha + polynomial(_m), "=", _value, "=", reduced(_m, snr), ">=", widened),
    given=[t <= 1, is_large, bounded, exchangeable],
    uses=[adapted_speed, speed_limit.at({ceiling: rho_x + nu}), reduced_from_glm.at(q=_m)],
    held=[*fixed_symbols, t, epsilon],
)

first_bound = Claim(
    "tensor/eq-41",
    "The lower bound for one ε: a mean of values of the potential is at least their infimum.",
    chain(h_n, ">=", over_time(_value) - _left_over + _small, ">=", widened - _left_over + _small),
    given=[*_perturbation, *_model],
    steps=[
        relation(over_time(glm(snr * speed / 2)), ">=", over_time(glm(snr * _m**2 / 2))),
        relation(over_time(_value), ">=", widened),
    ],
    uses=[along_the_path, jensen, end_of_path, adapted_speed, each_time, remainder_vanishes],
    held=[*fixed_symbols, epsilon],
    note="Checked for n ≥ 3 and ε ≤ 2, which is all that is used; see tensor/eq-18. E X₁² ≤ ρₓ + ν is the paper's 'n "
    "large enough'. Φ(r) is inf sup ψ̃ at the snr r, and ψ*(q, λ) is inf sup ψ at q_x = q.",
)

excess_bound = Claim(
    "tensor/cubic-excess",
    "The display after (42): the remainder of (41) is small if the overlap concentrates.",
    chain(_excess, "=", E(_gibbs(Q * (Q + _m) * (Q - _m))), "<=", 2 * phi_max**4 * sqrt(variance)),
    given=[t <= 1, bounded],
    steps=[
        relation(E(_gibbs(Q * (Q + _m) * (Q - _m))), "<=", 2 * phi_max**4 * E(_gibbs(Abs(Q - _m)))),
        relation(E(_gibbs(Abs(Q - _m))) ** 2, "<=", variance),
        relation(E(_gibbs(Abs(Q - _m))), "<=", sqrt(variance)),
    ],
    held=[*fixed_symbols, t, epsilon],
)

deviation = over_perturbations(sqrt(variance))
_mean_excess = snr / 12 * over_time(over_perturbations(_excess))

averaged_bound = Claim(
    "tensor/eq-42",
    "The mean of (41) over ε.",
    chain(
        h_n,
        "=",
        over_perturbations(h_n),
        ">=",
        o(averaged_remainder) + widened - _mean_excess,
        ">=",
        o(averaged_remainder) + widened - snr * phi_max**4 / 6 * over_time(deviation),
    ),
    given=_model,
    steps=[relation(h_n, ">=", widened - averaged_remainder - over_perturbations(_left_over))],
    uses=[first_bound, excess_bound, remainder_vanishes],
    held=fixed_symbols,
    note="ψ*(q, λ) is inf sup ψ at q_x = q. Checked for n ≥ 3; E X₁² ≤ ρₓ + ν is the paper's 'n large enough'.",
)
