"""Section 1.3: the branches of stationary points, and the thresholds"""

from typing import Any

import sympy as sp

from ..claims import Cited, Claim, Definition
from ..language import (
    And,
    D,
    Equivalent,
    ForAll,
    Implies,
    Lambda,
    Limit,
    arbitrary,
    constant,
    equal,
    function,
    n,
    proposition,
    relation,
)
from .fixed_points import (
    Delta_AMP,
    E_inf,
    E_star,
    attained,
    ends,
    has_one_fixed_point,
    is_biased,
    largest,
    one_fixed_point,
    stationary,
    stationary_minimum,
)
from .model import I, discrete, slope
from .potential import at_fixed_point, error, i_RS, noise, snr, v
from .transitions import one_transition

a, b = sp.symbols("a b", positive=True)
_d = sp.Symbol("d", positive=True)

Delta_RS, Delta_Opt = constant("Delta_RS", positive=True), constant("Delta_Opt", positive=True)
E_good, E_bad = (function(name, [noise], smooth=False) for name in ("E_good", "E_bad"))

least = function("i_min", [noise], smooth=False)
"""min i_RS."""
limit = function("i_oo", [noise], smooth=False)
"""lim I(S; W)/n."""

scenario = [*discrete, is_biased, proposition("there are at most three stationary points, and one transition")()]
"""What the proofs assume of P₀. The thresholds are then finite."""


def analytic(curve: Any, end: Any) -> Any:
    """For a function of the noise."""
    return proposition("{} is analytic on ]0, {}[")(Lambda(_d, curve(_d)), end)


def analytic_up_to(curve: Any, threshold: Any) -> Any:
    """The threshold is the supremum of the b for which the curve is analytic on ]0, b[."""
    return ForAll(Equivalent(analytic(curve, b), b <= threshold), b)


def agree(first: Any, second: Any, end: Any) -> Any:
    return ForAll(Implies(noise < end, equal(first(noise), second(noise))), noise)


def good_potential(at: Any) -> Any:
    return i_RS(E_good(at), at)


information_threshold = Definition(
    "matrix/definition-2",
    "Δ_Opt is the first noise at which the limit of I(S; W)/n is not analytic.",
    analytic_up_to(limit, Delta_Opt),
)

limit_exists = Cited(
    "cited/subadditivity",
    "The information per variable has a limit, which is written i_∞.",
    equal(Limit(I(n, noise) / n), limit(noise)),
    source="Guerra (2005): an interpolation shows subadditivity, as the proof of Lemma 6 recalls",
    given=discrete,
)

least_value = Cited(
    "cited/least-value",
    "The least value of the potential, written i_min, is that at its minimiser.",
    equal(least(noise), i_RS(E_star(noise), noise)),
    source="the extreme value theorem",
    uses=[attained],
)

_SECTION = "Section 1.3, which describes the branches without proof"

branches = Cited(
    "cited/branches",
    "Below Δ_AMP only E_good is stationary. From there on E_bad is the largest stationary point; it lies above E_good, "
    "which is the global minimum until Δ_RS, and is itself the global minimum after.",
    And(
        Delta_AMP <= Delta_RS,
        Implies(And(noise < Delta_AMP, stationary(error)), equal(error, E_good(noise))),
        Implies(noise >= Delta_AMP, stationary(E_bad(noise))),
        Implies(And(noise >= Delta_AMP, stationary(error)), error <= E_bad(noise)),
        Implies(noise < Delta_RS, equal(E_star(noise), E_good(noise))),
        Implies(And(noise >= Delta_AMP, noise < Delta_RS), E_good(noise) < E_bad(noise)),
        Implies(noise > Delta_RS, equal(E_star(noise), E_bad(noise))),
    ),
    source=_SECTION,
    given=scenario,
    uses=[one_transition.corrected, one_fixed_point.corrected],
)

one_singularity = Cited(
    "cited/one-singularity",
    "The least potential is analytic up to Δ_RS, and not across it.",
    And(Delta_AMP <= Delta_RS, analytic_up_to(least, Delta_RS)),
    source=_SECTION,
    given=scenario,
    uses=[one_transition.corrected],
)

amp_is_optimal = Claim(
    "matrix/end-of-state-evolution",
    "State evolution ends at E_good below Δ_AMP, and at E_bad from there on: at the minimum, but in the hard phase.",
    And(
        Implies(noise < Delta_AMP, equal(E_inf(noise), E_good(noise))),
        Implies(noise >= Delta_AMP, equal(E_inf(noise), E_bad(noise))),
        Implies(
            relation(noise, "!=", Delta_RS),
            Equivalent(equal(E_inf(noise), E_star(noise)), (noise < Delta_AMP) | (noise > Delta_RS)),
        ),
    ),
    given=scenario,
    uses=[branches.at({error: E_inf(noise)}), largest.at({error: E_bad(noise)}), ends],
    held=[noise],
    note="It assumes one transition and E S ≠ 0. Section 1.3 leaves Δ = Δ_AMP open; there the inflexion traps it.",
)

envelope_theorem = Cited(
    "cited/danskin",
    "Where the minimiser is unique, the least potential has a derivative: the partial one at the minimiser.",
    equal(slope(least(noise)), D(i_RS(E_star(noise), 1 / snr), snr, at=1 / noise)),
    source="Danskin's envelope theorem",
    given=[*discrete, And(*scenario, relation(noise, "!=", Delta_RS)) | has_one_fixed_point],
    note="That the minimiser is unique away from Δ_RS is items 1 to 3 of Section 1.3.",
)


def matrix_error(vector_error: Any) -> Any:
    return v**2 - (v - vector_error) ** 2


least_slope = Claim(
    "matrix/envelope/least",
    "The slope of the least potential in 1/Δ is a quarter of the matrix error at the minimiser.",
    equal(slope(least(noise)), matrix_error(E_star(noise)) / 4),
    given=envelope_theorem.given,
    uses=[envelope_theorem, stationary_minimum, at_fixed_point.at({error: E_star(noise), snr: 1 / noise})],
    held=[noise],
)

f, g = (arbitrary(name, [noise], smooth=False) for name in "fg")

locality = Cited(
    "cited/analytic-is-local",
    "Two functions that agree on an interval are both analytic there, or neither is.",
    Equivalent(analytic(f, b), analytic(g, b)),
    source="the definition of an analytic function",
    given=[agree(f, g, b)],
)
