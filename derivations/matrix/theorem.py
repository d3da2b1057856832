"""Proof of Theorem 1: the one-letter formula"""

from typing import Any

from ..claims import Cited, Claim, Definition, Parts
from ..language import (
    And,
    ForAll,
    Implies,
    Inf,
    Lambda,
    Limit,
    Limsup,
    chain,
    constant,
    equal,
    function,
    n,
)
from .branches import (
    Delta_Opt,
    Delta_RS,
    a,
    agree,
    analytic,
    analytic_up_to,
    b,
    f,
    g,
    information_threshold,
    least,
    least_slope,
    least_value,
    limit,
    limit_exists,
    locality,
    one_singularity,
    scenario,
)
from .coupling import L, is_admissible
from .equal_informations import I_seeded, is_ring, lemma_6, per_variable
from .fixed_points import Delta_AMP, E_inf, E_star, attained, has_one_fixed_point, stationary_minimum
from .information_bounds import below_amp, eq_8, slopes_ordered
from .interpolation import size
from .model import I, discrete, slope
from .potential import i_RS, noise, other, v
from .saturation import Delta_coupled, coupled_threshold, lemma_7
from .upper_bound import below


def shortfall(at: Any) -> Any:
    return least(at) - limit(at)


integration = Cited(
    "cited/reverse-fatou",
    "(8) may be integrated over a range of noise: the slopes of I/n are bounded.",
    shortfall(b) <= shortfall(a),
    source="Fatou's lemma",
    given=[*discrete, a <= b, ForAll(Implies(And(a < noise, noise < b), slopes_ordered), noise)],
)

from_zero = Cited(
    "cited/zero-noise",
    "(8) may be integrated from Δ = 0, where both sides of (3) are the entropy of P₀.",
    shortfall(b) <= 0,
    source="the proof sketch of Theorem 1, which exchanges the limits of small Δ and large n",
    given=[*discrete, ForAll(Implies(noise < b, slopes_ordered), noise)],
)

low_noise = Claim(
    "matrix/eq-3/low-noise",
    "With one transition and E S ≠ 0, (3) holds up to Δ_AMP.",
    equal(limit(b), least(b)),
    given=[*scenario, b <= Delta_AMP],
    uses=[from_zero, eq_8, below],
    held=[b],
)

high_noise = Claim(
    "matrix/eq-3/high-noise",
    "With one transition and E S ≠ 0, if (3) holds at Δ_RS, it holds beyond.",
    equal(limit(b), least(b)),
    given=[*scenario, equal(limit(Delta_RS), least(Delta_RS)), b >= Delta_RS],
    uses=[integration.at(a=Delta_RS), eq_8, below],
    held=[b],
)

continuation = Cited(
    "cited/identity-theorem",
    "If both sides of (3) agree near 0, they agree as far as both are analytic, and by continuity at the end.",
    equal(limit(noise), least(noise)),
    source="the identity theorem for analytic functions; both sides are concave in 1/Δ, and so continuous",
    given=[agree(limit, least, a), analytic(limit, b), analytic(least, b), noise <= b],
)

_opt = [*scenario, information_threshold.statement]
_same_kind = locality.at({f: Lambda(noise, limit(noise)), g: Lambda(noise, least(noise))})

analytic_range = Claim(
    "matrix/eq-3/analytic-range",
    "With one transition and E S ≠ 0, (3) holds up to the smaller of Δ_Opt and Δ_RS.",
    equal(limit(noise), least(noise)),
    given=[*_opt, noise <= Delta_Opt, noise <= Delta_RS],
    steps=[And(analytic(limit, noise), analytic(least, noise))],
    uses=[continuation.at(a=Delta_AMP, b=noise), low_noise, one_singularity],
)

amp_before_opt = Claim(
    "matrix/thresholds/amp",
    "AMP fails no later than the information is singular.",
    Delta_AMP <= Delta_Opt,
    given=_opt,
    steps=[agree(limit, least, Delta_AMP), analytic(limit, Delta_AMP)],
    uses=[low_noise, one_singularity, _same_kind],
)

opt_before_rs = Claim(
    "matrix/thresholds/opt",
    "Δ_Opt is not above Δ_RS, or else (3) would hold across Δ_RS, and make the least potential analytic there.",
    equal(Delta_Opt, Delta_RS),
    given=[*_opt, Delta_RS <= Delta_Opt],
    steps=[agree(limit, least, Delta_Opt), analytic(limit, Delta_Opt), analytic(least, Delta_Opt)],
    uses=[analytic_range, analytic_range.at({noise: Delta_RS}), high_noise, one_singularity, _same_kind],
)

coupled_limit = function("i_coup", [noise], Limsup(Limsup(per_variable), L))
good = function("i_good", [noise], smooth=False)
"""i_RS(E_good(Δ); Δ)."""
Delta_Opt_coupled = constant("Delta_Opt,coup", positive=True)
_opt_coupled = analytic_up_to(coupled_limit, Delta_Opt_coupled)
hypotheses = [*_opt, is_admissible, *coupled_threshold, _opt_coupled]
"""The hypotheses on P₀ and Λ, and what the four thresholds are defined to be."""

coupled_limit_defined = Definition(
    "matrix/coupled-limit", "The information per variable of a long ring.", coupled_limit.definition
)

same_limit = Claim(
    "matrix/thresholds/same-limit",
    "A long ring has the same information per variable as the original model.",
    equal(coupled_limit(noise), limit(noise)),
    given=is_ring,
    uses=[coupled_limit_defined, lemma_6, limit_exists],
    held=[noise],
)

good_branch = Cited(
    "cited/good-branch",
    "The potential i_good of the good branch is analytic as far as that branch goes, and is never below the least.",
    And(analytic(good, Delta_coupled), Implies(noise < Delta_coupled, least(noise) <= good(noise))),
    source="item 4 of Section 1.3. Δ_AMP,coup is defined through E_good, and so lies within its range",
    given=scenario,
)

_ring_slopes_ordered = slope(good(noise)) >= Limsup(Limsup(slope(I_seeded(n, L, noise)) / size), L)

coupled_amp = Cited(
    "cited/coupled-amp",
    "(8) holds on the ring, with the good branch on its left, wherever AMP reaches E_good there.",
    _ring_slopes_ordered,
    source="the proof sketch of Theorem 1, 'as shown before'; state evolution is from Javanmard and Montanari (2013)",
    given=[*scenario, is_admissible, *coupled_threshold, noise < Delta_coupled],
    note="The paper gives this step half a sentence. AMP needs a wide window; the right side is the same for every "
    "window, by Lemma 6 and concavity.",
    uses=[lemma_6],
)

ring_from_zero = Cited(
    "cited/zero-noise-on-the-ring",
    "On the ring too, (8) may be integrated from Δ = 0, where both sides are the entropy of P₀.",
    good(b) <= coupled_limit(b),
    source=from_zero.source,
    given=[*is_ring, ForAll(Implies(noise < b, _ring_slopes_ordered), noise)],
)

ring_lower_bound = Claim(
    "matrix/thresholds/coupled-bound",
    "Below Δ_AMP,coup the information of the ring is at least the potential of the good branch.",
    good(b) <= coupled_limit(b),
    given=[*scenario, is_admissible, *coupled_threshold, b < Delta_coupled],
    uses=[ring_from_zero, coupled_amp],
    held=[b],
)


def _like_the_ring(curve: Any) -> Any:
    return locality.at({f: Lambda(noise, coupled_limit(noise)), g: Lambda(noise, curve(noise))})


ring_amp_before_opt = Claim(
    "matrix/thresholds/coupled-amp",
    "On the ring too, AMP fails no later than the information is singular.",
    Delta_coupled <= Delta_Opt_coupled,
    given=[*scenario, is_admissible, *coupled_threshold, _opt_coupled],
    steps=[agree(coupled_limit, good, Delta_coupled), analytic(coupled_limit, Delta_coupled)],
    uses=[same_limit, below, good_branch, ring_lower_bound, _like_the_ring(good)],
)

same_threshold = Claim(
    "matrix/thresholds/coupled-opt",
    "The ring's information is singular where the original one is.",
    equal(Delta_Opt_coupled, Delta_Opt),
    given=[*is_ring, information_threshold.statement, _opt_coupled],
    steps=[analytic(coupled_limit, Delta_Opt), analytic(limit, Delta_Opt_coupled)],
    uses=[same_limit, _like_the_ring(limit)],
)

thresholds = Claim(
    "matrix/thresholds",
    "With one transition and E S ≠ 0, the chain of thresholds closes, so that Δ_Opt = Δ_RS.",
    chain(Delta_RS, "<=", Delta_coupled, "<=", Delta_Opt_coupled, "=", Delta_Opt, "<=", Delta_RS),
    given=hypotheses,
    note="All four thresholds are taken to be finite.",
    uses=[lemma_7, ring_amp_before_opt, same_threshold, opt_before_rs],
)

everywhere = Claim(
    "matrix/eq-3/everywhere",
    "With one transition and E S ≠ 0, the limit of I(S; W)/n equals the least potential at every noise.",
    equal(limit(noise), least(noise)),
    given=hypotheses,
    uses=[thresholds, analytic_range, analytic_range.at({noise: Delta_RS}), high_noise],
)

formula = Claim(
    "matrix/eq-3",
    "With one transition and E S ≠ 0, the information per variable tends to the least value of the potential.",
    equal(Limit(I(n, noise) / n), Inf(i_RS(other, noise), other, 0, v)),
    given=hypotheses,
    uses=[everywhere, limit_exists, least_value, attained],
    held=[noise],
)

always_steeper = Claim(
    "matrix/eq-8/no-transition",
    "(8) holds wherever E^∞ is the only fixed point.",
    slopes_ordered,
    given=[*discrete, has_one_fixed_point],
    steps=[equal(E_inf(noise), E_star(noise))],
    uses=[below_amp, least_slope, stationary_minimum],
    held=[noise],
)

no_transition = Claim(
    "matrix/eq-3/no-transition",
    "If the fixed point is unique at every noise, the limit of I(S; W)/n is the least potential.",
    equal(limit(b), least(b)),
    given=[*discrete, ForAll(has_one_fixed_point, noise)],
    steps=[has_one_fixed_point, slopes_ordered],
    uses=[from_zero, always_steeper, below],
    held=[b],
)

theorem_1 = Parts(
    "matrix/theorem-1",
    "The one-letter formula for the mutual information, for priors with E S ≠ 0 and at most one transition.",
    [formula, thresholds, no_transition],
    note="The theorem prints neither hypothesis. The paper takes three stationary points to mean one transition, which "
    "they do not (matrix/one-transition), and gets E S ≠ 0 from a bias that it removes at the end, a limit that is not "
    "checked here. Its proof is a sketch: what is checked is the deduction from the cited steps, among them the "
    "account of the branches in Section 1.3. The formula itself holds for every prior with a second moment, by "
    "Lelarge and Miolane (2019).",
)
