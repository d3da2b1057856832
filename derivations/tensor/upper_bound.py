"""Section III-B: the upper bound, along a straight path (Proposition 2)."""

from typing import Any

import sympy as sp

from ..claims import Claim, Definition, Parts
from ..language import (
    Abs,
    And,
    E,
    ForAll,
    Integral,
    Lambda,
    Limit,
    Limsup,
    Named,
    O,
    Rational,
    chain,
    equal,
    function,
    n,
    o,
    relation,
    sqrt,
    substitute,
)
from .free_entropy import steepest
from .interpolation import R, epsilon, interpolating, path, self_overlap, t
from .model import Q, bounded, h_n, phi_max, rho_x, snr
from .output_channel import glm, glm_defined, glm_shape, power_bound, power_is_bounded
from .potential import alpha, h, inf_sup, psi, q, q_s, r_s
from .sum_rule import drift, error, error_is_small, hypotheses, large_model, over_time, reach, sum_rule
from .thermal_fluctuations import overlap_concentrates, spread

eta = sp.Symbol("eta", positive=True)
s_n = Named("s_n", n**-eta)
fixed_symbols = [n, snr, q, eta]


def over_perturbations(integrand: Any) -> Any:
    """The mean over ε in [sₙ, 2sₙ]."""
    return Integral(integrand / s_n, (epsilon, s_n, 2 * s_n))


_limits = {steepest: phi_max**4, reach: 2 + phi_max**4}
"""Both paths have R′ ≤ ‖φ‖∞⁴, and start from an ε ≤ 2."""
remainder = error(n, snr, *_limits.values())
averaged_remainder = remainder + 3 * snr * phi_max**2 / 2 * s_n


def sum_rule_along(curve: Any) -> Any:
    return sum_rule.at({path: Lambda((t, epsilon), curve), **_limits})


remainder_vanishes = Claim(
    "tensor/averaged-remainder",
    "The remainders of the sum rule vanish, the O(ε) too once ε is at most 2sₙ.",
    And(equal(Limit(remainder), 0), equal(Limit(averaged_remainder), 0)),
    given=hypotheses,
    uses=[error_is_small.at(_limits)],
    held=fixed_symbols,
)

reduced = function("psi^*", [q, snr], inf_sup(psi(q, q_s, r_s, snr)))

reduced_defined = Definition(
    "tensor/reduced-potential", "A name for inf sup ψ, as a function of q.", reduced.definition
)


def polynomial(overlap: Any) -> Any:
    """The three last terms of (25)."""
    return snr / 12 * rho_x**3 - snr / 4 * overlap**2 * rho_x + snr / 6 * overlap**3


reduced_from_glm = Claim(
    "tensor/reduced-potential-split",
    "(25), under the infimum and the supremum.",
    equal(reduced(q, snr), glm(snr * q**2 / 2) / alpha + polynomial(q)),
    uses=[reduced_defined, glm_defined],
)

_straight = interpolating(t, epsilon + t * q**2)
_gibbs, _self = _straight.gibbs, self_overlap(_straight)
_added = E(_self**2 * _gibbs(Q))
_excess = E(_gibbs(Q**3)) - _added
_cubic = _added - 3 * q**2 * E(_gibbs(Q))
_spread = E(_gibbs((Q - _self) ** 2))
_small = O(epsilon, drift) + o(remainder)
_moments = snr / 12 * rho_x**3 - snr / 4 * q**2 * rho_x
_perturbed = glm(snr * epsilon / 2 + snr * q**2 / 2)
_potential = reduced(q, snr)
_model = [q <= rho_x, power_is_bounded, *large_model]
_perturbation = [epsilon > 0, epsilon <= 2]

along_the_line = Claim(
    "tensor/eq-20",
    "The sum rule for R = ε + t·q².",
    equal(h_n, _small + _perturbed / alpha + _moments - snr / 12 * over_time(_excess) - snr / 12 * over_time(_cubic)),
    given=[*_perturbation, *_model],
    uses=[sum_rule_along(epsilon + t * q**2), remainder_vanishes],
    held=[*fixed_symbols, epsilon],
    note="Checked for n ≥ 3 and ε ≤ 2, which is all that is used; see tensor/eq-18. Φ(r) is inf sup ψ̃ at the snr r, "
    "and q(t, R) is ‖⟨x⟩‖²/n.",
)

_a, _b = sp.symbols("a b", nonnegative=True)

tangent = Claim(
    "tensor/cubic-tangent", "Before (22): a cube lies above its tangents.", _a**3 - 3 * _b**2 * _a >= -2 * _b**3
)

cubic_bound = Claim(
    "tensor/eq-22",
    "By (21), the last integrand of (20) is the mean of a cubic.",
    chain(_cubic, "=", E(_self**3 - 3 * q**2 * _self), ">=", -2 * q**3),
    given=[t <= 1],
    steps=[relation(E((_self - q) ** 2 * (_self + 2 * q)), ">=", 0)],
    held=[*fixed_symbols, t, epsilon],
)

unperturbed = Claim(
    "tensor/eq-23",
    "The perturbation ε moves inf sup ψ̃ by O(ε).",
    relation(_perturbed, "<=", snr * alpha * phi_max**2 / 4 * epsilon + glm(snr * q**2 / 2)),
    given=[power_is_bounded],
    uses=[glm_shape],
    note="Φ(r) is inf sup ψ̃ at the snr r. The sentence before (23) has q for the first argument r of ψ̃.",
)

_twice = O(epsilon, 3 * drift / 2) + o(remainder)
_left_over = snr / 12 * over_time(_excess)

first_bound = Claim(
    "tensor/eq-24",
    "The upper bound for one perturbation ε.",
    chain(
        h_n,
        "<=",
        _twice + glm(snr * q**2 / 2) / alpha + polynomial(q) - _left_over,
        "=",
        _twice + _potential - _left_over,
    ),
    given=[*_perturbation, *_model],
    steps=[relation(over_time(_cubic), ">=", -2 * q**3)],
    uses=[along_the_line, cubic_bound, unperturbed, reduced_from_glm, remainder_vanishes],
    held=[*fixed_symbols, epsilon],
    note="Checked for n ≥ 3 and ε ≤ 2, which is all that is used; see tensor/eq-18. Φ(r) is inf sup ψ̃ at the snr r, "
    "and ψ*(q, λ) is inf sup ψ at q_x = q.",
)

excess_bound = Claim(
    "tensor/eq-26",
    "The remainder of (24) is small if the overlap is near ‖⟨x⟩‖²/n.",
    chain(
        Abs(_excess),
        "=",
        Abs(E(_gibbs(Q * (Q + _self) * (Q - _self)))),
        "<=",
        2 * phi_max**4 * E(_gibbs(Abs(Q - _self))),
        "<=",
        2 * phi_max**4 * sqrt(_spread),
    ),
    given=[t <= 1, bounded],
    held=[*fixed_symbols, t, epsilon],
)

_deviation = over_perturbations(sqrt(_spread))

averaged_bound = Claim(
    "tensor/eq-27",
    "The mean of (24) over ε.",
    chain(
        h_n,
        "=",
        over_perturbations(h_n),
        "<=",
        o(averaged_remainder) + _potential - snr / 12 * over_time(over_perturbations(_excess)),
        "<=",
        o(averaged_remainder) + _potential + snr * phi_max**4 / 6 * over_time(_deviation),
    ),
    given=_model,
    steps=[
        ForAll(relation(-_excess, "<=", 2 * phi_max**4 * sqrt(_spread)), t, 0, 1),
        relation(h_n, "<=", averaged_remainder + _potential - over_perturbations(_left_over)),
    ],
    uses=[first_bound, excess_bound, remainder_vanishes],
    held=fixed_symbols,
    note="ψ*(q, λ) is inf sup ψ at q_x = q. Checked for n ≥ 3. The text after (29) refers to this display as (III-B).",
)

_in_strength = Integral(spread / s_n, (R, s_n, 2 * s_n + rho_x**2))

change_of_variable = Claim(
    "tensor/eq-28",
    "The remainder of (27), by Cauchy-Schwarz and the change from ε to R.",
    chain(
        _deviation,
        "<=",
        sqrt(over_perturbations(_spread)),
        "=",
        sqrt(Integral(spread / s_n, (R, s_n + t * q**2, 2 * s_n + t * q**2))),
        "<=",
        sqrt(_in_strength),
    ),
    given=[t <= 1, q <= rho_x],
    held=[*fixed_symbols, t],
)

_root = sqrt(phi_max**3 / s_n * sqrt(snr * (s_n + rho_x**2) / (2 * n)))
_rate = (snr ** Rational(3, 4) * phi_max ** Rational(11, 2) / 3 * ((s_n + rho_x**2) / 2) ** Rational(1, 4)) / n ** (
    (1 - 2 * eta) / 4
)

deviation_bound = Claim(
    "tensor/eq-29",
    "Proposition 6 bounds the remainder of (27).",
    chain(
        snr * phi_max**4 / 6 * _deviation,
        "<=",
        sqrt(snr) * phi_max**4 / 3 * _root,
        "=",
        _rate,
    ),
    given=[t <= 1, q <= rho_x, bounded],
    steps=[relation(sqrt(_in_strength), "<=", 2 / sqrt(snr) * _root)],
    uses=[change_of_variable, overlap_concentrates.at(a=s_n, b=2 * s_n + rho_x**2)],
    held=[*fixed_symbols, t],
)

_sixth = Rational(1, 6)
_both = substitute(_rate + 3 * snr * phi_max**2 / 2 * s_n, {eta: _sixth})

exponent = Claim(
    "tensor/upper-exponent",
    "After (29): at η = 1/6 the remainder and the O(ε) are both O(n^(−1/6)), and no η makes both smaller.",
    And(equal(_both, O(n**-_sixth, _both)), relation(sp.Min(eta, (1 - 2 * eta) / 4), "<=", _sixth)),
)

finite_size = Claim(
    "tensor/upper-bound-at-finite-size",
    "The upper bound at finite n: (27) and (29) together.",
    relation(h_n, "<=", _potential + averaged_remainder + _rate),
    given=_model,
    steps=[relation(snr * phi_max**4 / 6 * over_time(_deviation), "<=", _rate)],
    uses=[averaged_bound, deviation_bound],
    held=fixed_symbols,
)

each_overlap = Claim(
    "tensor/upper-bound-for-each-q",
    "The display after (29): in the limit, with η = 1/6, each q gives an upper bound.",
    relation(Limsup(h_n), "<=", _potential),
    given=[q <= rho_x, *hypotheses],
    steps=[
        power_is_bounded,
        relation(Limsup(h_n), "<=", _potential + Limsup(substitute(averaged_remainder + _rate, {eta: _sixth}))),
    ],
    uses=[finite_size.at(eta=_sixth), remainder_vanishes.at(eta=_sixth), power_bound],
    held=fixed_symbols,
)

upper_bound = Claim(
    "tensor/eq-19",
    "In the limit, the information is at most the variational formula.",
    relation(Limsup(h_n), "<=", h(snr)),
    given=hypotheses,
    steps=[ForAll(relation(Limsup(h_n), "<=", reduced(q, snr)), q, 0, rho_x)],
    uses=[each_overlap, reduced_defined],
    held=[snr],
)

proposition_2 = Parts("tensor/proposition-2", "The upper bound on the mutual information.", [upper_bound])
