"""Section 1.2: the stationary points, and where state evolution ends."""

from typing import Any

import sympy as sp

from .. import capacity, facts
from ..capacity import prior_mean
from ..claims import Cited, Claim, Definition, Erratum, Parts
from ..language import (
    And,
    ByInduction,
    D,
    E,
    Equivalent,
    ForAll,
    Implies,
    Law,
    Liminf,
    Limit,
    Minimised,
    Nondecreasing,
    Nonincreasing,
    Rational,
    Spiked,
    X,
    between,
    constant,
    equal,
    exp,
    function,
    log,
    mmse,
    oo,
    relation,
    scalar_channel,
    substitute,
    x,
)
from .model import M, bounded, discrete
from .potential import effective_snr, error, i_RS, is_fixed, iterate, noise, other, potential, state_evolution, t, v

r = facts.r
_gibbs = scalar_channel(r).gibbs
_variance = _gibbs((x - _gibbs(x)) ** 2)

E_star = function("E^*", [noise], smooth=False)
"""argmin i_RS."""
E_inf = function("E^oo", [noise], smooth=False)
is_biased = relation(prior_mean(), "!=", 0)


def stationary(point: Any) -> Any:
    """The point is in [0, v], and solves the fixed point equation of (4) at Δ."""
    return And(between(0, point, v), Implies(point <= v, substitute(is_fixed, {error: point})))


mmse_falls = Claim(
    "matrix/mmse-monotone",
    "The mmse falls as the snr grows.",
    Nonincreasing(mmse(r), r, 0, oo),
    uses=[facts.mmse_defined],
    steps=[equal(D(mmse(r), r), -E(_variance**2))],
)

attained = Cited(
    "cited/least-potential",
    "The potential has a least value on [0, v].",
    Minimised(i_RS(other, noise), other, 0, v, E_star(noise)),
    source="the extreme value theorem",
)

stationary_minimum = Claim(
    "matrix/stationary-minimum",
    "At every Δ the potential has a stationary minimum: its least value is one, even at an end of [0, v].",
    stationary(E_star(noise)),
    uses=[attained, potential, facts.free_entropy_slope, facts.mmse_is_nonnegative, facts.mmse_is_bounded],
)

never_at_zero = Claim(
    "matrix/ends/zero",
    "E = 0 is never stationary, but for a single Dirac mass: the mmse falls no faster than exp(−M²r).",
    mmse(effective_snr(0, noise)) > 0,
    given=[bounded, mmse(0) > 0],
    steps=[
        E(_variance * _gibbs(x**2)) <= M**2 * E(_variance),
        E(_variance * _gibbs(x) ** 2) >= 0,
        D(mmse(r), r) >= -(M**2) * mmse(r),
        Nondecreasing(exp(M**2 * r) * mmse(r), r, 0, oo),
    ],
    uses=[facts.mmse_defined, facts.second_moment_is_nonnegative],
    note="mmse(0) is the variance of the prior.",
)

below_the_variance = Claim(
    "matrix/ends/variance",
    "No fixed point is above the variance. So E = v is stationary only if E S = 0.",
    error <= v - prior_mean() ** 2,
    given=[stationary(error)],
    uses=[capacity.affine_estimate.at(a=0, b=prior_mean())],
)

at_the_ends = Parts("matrix/ends", "The two ends of [0, v] as stationary points.", [never_at_zero, below_the_variance])

tracked = Cited(
    "cited/state-evolution",
    "As n grows, the vector-MSE of AMP at step t tends to a limit Eᵗ, which obeys (4).",
    And(
        equal(iterate(0, noise), v),
        Implies(iterate(t, noise) <= v, equal(iterate(t + 1, noise), mmse(effective_snr(iterate(t, noise), noise)))),
    ),
    source="Bayati and Montanari (2011); Javanmard and Montanari (2013); Deshpande et al. (2015)",
    uses=[state_evolution],
)

in_range = Claim(
    "matrix/state-evolution/range",
    "State evolution stays in [0, v].",
    ByInduction(between(0, iterate(t, noise), v), t, 0),
    held=[noise],
    uses=[tracked, facts.mmse_is_nonnegative, facts.mmse_is_bounded, facts.second_moment_is_nonnegative],
)

falling = ByInduction(iterate(t + 1, noise) <= iterate(t, noise), t, 0)
decreasing = Claim(
    "matrix/state-evolution/decreasing",
    "The errors Eᵗ of state evolution fall.",
    falling,
    uses=[tracked, in_range, mmse_falls],
    held=[noise],
)

converges = Cited(
    "cited/monotone-iteration",
    "A bounded monotone iteration of a continuous map converges to a fixed point.",
    equal(Limit(iterate(t, noise), t), E_inf(noise)) & stationary(E_inf(noise)),
    source="the monotone convergence theorem",
    given=[falling, in_range.statement],
)

ends = Claim(
    "matrix/state-evolution/limit",
    "State evolution has a limit E^∞, which is a fixed point.",
    converges.statement,
    uses=[converges, decreasing, in_range],
)

largest = Claim(
    "matrix/state-evolution/largest",
    "State evolution ends at the largest fixed point.",
    error <= E_inf(noise),
    given=[stationary(error)],
    steps=[ByInduction(error <= iterate(t, noise), t, 0), error <= Liminf(iterate(t, noise), t)],
    held=[error, noise],
    uses=[tracked, in_range, mmse_falls, ends],
)

convergence = Parts(
    "matrix/state-evolution", "State evolution falls to its largest fixed point.", [in_range, decreasing, ends, largest]
)

Delta_AMP = constant("Delta_AMP", positive=True)
has_one_fixed_point = ForAll(Implies(stationary(error), equal(error, E_inf(noise))), error)
_unique = ForAll(ForAll(Implies(stationary(error) & stationary(other), equal(error, other)), error), other)
_bound = sp.Symbol("b", positive=True)

amp_threshold = Definition(
    "matrix/definition-4",
    "Δ_AMP is the supremum of the b below which the fixed point equation of (4) has one solution.",
    Equivalent(_bound <= Delta_AMP, ForAll(Implies(noise < _bound, _unique), noise)),
)

K = constant("K", positive=True)
decay = Cited(
    "cited/mmse-decay",
    "For a finite alphabet, the slope of the mmse falls faster than 1/r².",
    -(r**2) * D(mmse(r), r) <= K,
    source="the exponential decay of the mmse of a finite alphabet; its slope is at most a constant times itself",
    given=discrete,
)

_ceiling = log(1 + r) - r / 2

below_a_line = Claim(
    "fact/logarithm-below-half",
    "From r = 3 on, ln(1 + r) is below r/2.",
    _ceiling < 0,
    given=[r >= 3],
    steps=[Nonincreasing(_ceiling, r, 3, oo), _ceiling <= _ceiling.subs(r, 3)],
)

centred = Claim(
    "matrix/definition-4/centred",
    "For every prior and every Δ ≤ v²/3, the potential is lower at E = 0 than at E = v, so its minimum is not at v.",
    i_RS(0, noise) < i_RS(v, noise),
    given=[3 * noise <= v**2, v > 0],
    uses=[
        below_a_line.at(r=v**2 / noise),
        capacity.capacity.at(P=v, r=v / noise),
        facts.information_from_free_entropy,
        facts.no_information_without_signal,
    ],
    held=[noise],
)

one_fixed_point = Erratum(
    "matrix/definition-4/small-noise",
    "For a centred prior the fixed point is not unique at small Δ.",
    printed=equal(Spiked().at(noise=noise).fixed_points, 1),
    counterexample={X: Law({-1: 1, 1: 1}), noise: Rational(1, 3)},
    corrected=Claim(
        "matrix/definition-4/small-noise/corrected",
        "If E S ≠ 0, the fixed point is unique for small enough Δ.",
        equal(error, other),
        given=[*discrete, is_biased, noise <= prior_mean() ** 4 / (2 * K), stationary(error), stationary(other)],
        steps=[
            Nondecreasing(r / 2 - mmse(effective_snr(r, noise)), r, 0, v - prior_mean() ** 2),
        ],
        uses=[decay, below_the_variance, below_the_variance.at({error: other})],
    ),
    kind="hypothesis",
    uses=[centred],
    note="Definition 4 and item 1 of Section 1.3 say that the fixed point is unique for small enough Δ. That needs "
    "E S ≠ 0: a centred prior, such as that of the two communities, has the fixed point E = v at every Δ, and another "
    "at every Δ ≤ v²/3 (matrix/definition-4/centred). The paper suggests a small bias just before, and with it the "
    "definition stands.",
)

inflexion = Claim(
    "matrix/definition-4/inflexion",
    "The potential has a horizontal inflexion exactly where the map of state evolution touches the diagonal.",
    Equivalent(
        equal(D(i_RS(error, noise), error), 0) & equal(D(i_RS(error, noise), error, 2), 0),
        is_fixed & equal(D(mmse(effective_snr(error, noise)), error), 1),
    ),
    given=[error <= v],
    uses=[potential, facts.free_entropy_defined, facts.mmse_defined, facts.second_moment_defined],
    note="The paper reads Δ_AMP off as the smallest such Δ. That the two agree is part of its account of the branches "
    "(cited/branches), and is not deduced here.",
)
