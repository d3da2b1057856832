"""Proof of Theorem 1: the bounds on the information and on its slope"""

from sympy import Symbol

from ..claims import Cited, Claim, Erratum
from ..language import (
    And,
    ForAll,
    Law,
    Limit,
    Limsup,
    O,
    Rational,
    X,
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
    limit,
    limit_exists,
    matrix_error,
    one_singularity,
    scenario,
)
from .fixed_points import Delta_AMP, E_inf, E_star, ends
from .model import I, M, Mmmse, discrete, i_mmse, slope
from .potential import error, i_RS, iterate, noise, t, v

upper_bound = Erratum(
    "matrix/upper-bound",
    "At finite n, I(S; W)/n can exceed the least potential.",
    printed=I(n, noise) / n <= i_RS(error, noise),
    given=[error <= v],
    counterexample={X: Law({0: 1, 1: 1}), n: 1, noise: 1, error: Rational(1, 4)},
    corrected=Cited(
        "matrix/upper-bound/corrected",
        "I(S; W)/n is at most the least potential, up to O(1/n).",
        I(n, noise) / n <= least(noise) + O(1 / n, M**4 / (2 * noise * n)),
        source="Krzakala, Xu and Zdeborová (2016), by Guerra's interpolation",
        given=discrete,
        note="The constant is not quoted: it is what that interpolation gives when the diagonal is kept.",
    ),
    note="After Theorem 1, and again in its proof, I(S; W)/n ≤ min i_RS is quoted for all n. It holds only up to "
    "O(1/n), as the observed diagonal adds information; the counterexample exceeds the potential at one E, and so its "
    "minimum. Only the limit is used, and Theorem 1 stands.",
)

below = Claim(
    "matrix/upper-bound/limit",
    "The limit of I(S; W)/n is at most the least potential.",
    limit(noise) <= least(noise),
    given=discrete,
    steps=[Limsup(I(n, noise) / n) <= Limsup(least(noise) + M**4 / (2 * noise * n))],
    uses=[upper_bound, limit_exists],
    held=[noise],
)

amp_error = function("MSE_AMP", [n, t, noise], smooth=False)(n, t, noise)

amp_matrix_error = Cited(
    "cited/amp-matrix-error",
    "At step t, the matrix error of AMP tends to v² − (v − Eᵗ)². Like that of any estimate, it is at least the MMSE.",
    And(equal(Limit(amp_error), matrix_error(iterate(t, noise))), Mmmse(n, noise) <= amp_error),
    source="Deshpande and Montanari (2014)",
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

eq_8 = Claim(
    "matrix/eq-8",
    "Where AMP is optimal, the least potential is at least as steep as the information.",
    slopes_ordered,
    given=[*scenario, (noise < Delta_AMP) | (noise > Delta_RS)],
    steps=[
        Limsup(slope(I(n, noise)) / n) <= Limsup(Mmmse(n, noise) / 4 + M**4 / n),
        And(relation(noise, "!=", Delta_RS), equal(E_inf(noise), E_star(noise))),
    ],
    uses=[eq_7, i_mmse.at(N=n), least_slope, amp_is_optimal, one_singularity],
    held=[noise],
)
