"""After Definition 2: how many transitions three stationary points allow."""

from .. import facts
from ..claims import Claim, Erratum
from ..language import And, D, Rational, X, arbitrary, chain, equal, substitute
from ..language.laws import Law
from ..language.quantities import Spiked
from .potential import error, i_RS, is_fixed, noise, potential, snr, v

good, bad = (arbitrary(name, [snr])(snr) for name in ("E_good", "E_bad"))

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
        "The gap between two branches of fixed points is strictly monotone in 1/Δ, so they cross at most once.",
        D(i_RS(bad, 1 / snr) - i_RS(good, 1 / snr), snr) > 0,
        given=[good < bad, bad <= v, *(substitute(is_fixed, {error: E, noise: 1 / snr}) for E in (good, bad))],
        uses=[potential, facts.free_entropy_slope],
        note="So there is at most one transition if the minima form just two branches over all Δ. That is a "
        "hypothesis of its own, and the proof of Theorem 1 needs it.",
    ),
    kind="hypothesis",
)
