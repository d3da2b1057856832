"""Proof of Theorem 1: the bounds on the matrix-MMSE and on the slope of the information"""

from sympy import Symbol

from ..claims import Cited, Claim
from ..language import (
    And,
    ForAll,
    Limit,
    Limsup,
    equal,
    function,
    n,
    relation,
)
from .branches import (
    Delta_RS,
    amp_is_optimal,
    least,
    least_slope,
    matrix_error,
    one_singularity,
    scenario,
)
from .fixed_points import Delta_AMP, E_inf, E_star, ends
from .model import I, M, Mmmse, discrete, i_mmse, slope
from .potential import iterate, noise, t

amp_error = function("MSE_AMP", [n, t, noise], smooth=False)(n, t, noise)

amp_matrix_error = Cited(
    "cited/amp-matrix-error",
    "At step t, the matrix error of AMP tends to v² − (v − Eᵗ)². Like that of any estimate, it is at least the MMSE.",
    And(equal(Limit(amp_error), matrix_error(iterate(t, noise))), Mmmse(n, noise) <= amp_error),
    source="Deshpande and Montanari (2014), as quoted before (7)",
    given=discrete,
)

_worst = Limsup(Mmmse(n, noise))

floor = Symbol("e", real=True)

late_steps = Claim(
    "matrix/eq-7/late-steps",
    "A bound on the matrix error of every step holds in the limit.",
    floor <= matrix_error(E_inf(noise)),
    given=[ForAll(floor <= matrix_error(iterate(t, noise)), t)],
    steps=[floor <= Limsup(matrix_error(iterate(t, noise)), t)],
    uses=[ends],
    held=[noise],
)

eq_7 = Claim(
    "matrix/eq-7",
    "AMP cannot improve on the matrix-MMSE.",
    matrix_error(E_inf(noise)) / 4 >= Limsup(Mmmse(n, noise) / 4),
    given=discrete,
    steps=[_worst <= Limsup(amp_error), _worst <= matrix_error(iterate(t, noise))],
    uses=[amp_matrix_error, late_steps.at(e=_worst)],
    held=[noise],
)

slopes_ordered = slope(least(noise)) >= Limsup(slope(I(n, noise)) / n)

below_amp = Claim(
    "matrix/eq-8/from-7",
    "By (7) and the I-MMSE relation, the slope of I(S; W)/n is in the limit at most a quarter of AMP's matrix error.",
    Limsup(slope(I(n, noise)) / n) <= matrix_error(E_inf(noise)) / 4,
    given=discrete,
    steps=[Limsup(slope(I(n, noise)) / n) <= Limsup(Mmmse(n, noise) / 4 + M**4 / n)],
    uses=[eq_7, i_mmse.at(N=n)],
    held=[noise],
)

eq_8 = Claim(
    "matrix/eq-8",
    "Where AMP is optimal, the least potential is at least as steep as the information.",
    slopes_ordered,
    given=[*scenario, (noise < Delta_AMP) | (noise > Delta_RS)],
    steps=[And(relation(noise, "!=", Delta_RS), equal(E_inf(noise), E_star(noise)))],
    uses=[below_amp, least_slope, amp_is_optimal, one_singularity],
    held=[noise],
    note="It assumes one transition and E S ≠ 0. The paper also writes it at Δ = Δ_AMP, where the inflexion point "
    "traps state evolution; one point does not matter to the integral.",
)
