"""After Definition 2: how many transitions three stationary points allow."""

import sympy as sp

from ..claims import Claim, Erratum
from ..language import And, Rational, X, chain, equal
from ..language.laws import Law
from ..language.quantities import Spiked

v, good, bad = sp.symbols("v E_good E_bad", nonnegative=True)

any_prior = Spiked()
two_scales = Spiked("discrete:0=0.98999995,1=0.01,100=5e-8")

example = Claim(
    "matrix/one-transition/example",
    "A prior with two scales has two jumps, and state evolution is optimal between its two hard phases.",
    And(
        equal(two_scales.most_fixed_points, 3),
        equal(two_scales.transitions, 2),
        chain(0.00058, "<", two_scales.noise_threshold("information", 1), "<", 0.000582),
        chain(0.0998, "<", two_scales.noise_threshold("information", 2), "<", 0.0999),
        two_scales.at(noise=0.00055).amp_gap > 0,
        equal(two_scales.at(noise=0.01).amp_gap, 0),
        two_scales.at(noise=0.08).amp_gap > 0,
    ),
    note="So Corollary 5 fails for this prior, whichever jump is taken for Δ_RS. Formula (3) is not contradicted.",
)

one_transition = Erratum(
    "matrix/one-transition",
    "At most three stationary points at each noise do not imply at most one transition.",
    printed=any_prior.transitions <= 1,
    given=[any_prior.most_fixed_points <= 3],
    counterexample={X: Law({0: Rational("0.98999995"), 1: Rational("0.01"), 100: Rational("5e-8")})},
    corrected=Claim(
        "matrix/one-transition/corrected",
        "Along a branch of smaller E the potential rises more slowly with 1/Δ, so two branches cross at most once.",
        (v**2 - (v - good) ** 2) / 4 < (v**2 - (v - bad) ** 2) / 4,
        given=[good < bad, bad <= v],
        note="The two sides are the slopes of matrix/envelope. There is at most one transition if the minima form "
        "just two branches over all Δ. That is a hypothesis of its own, which the proof of Theorem 1 needs.",
    ),
    kind="hypothesis",
)
