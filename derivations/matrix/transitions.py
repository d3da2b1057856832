"""After Definition 2: how many transitions three stationary points allow."""

import sympy as sp

from .. import facts
from ..claims import Claim, Erratum
from ..language import And, D, ForAll, Minimised, Nondecreasing, Rational, X, arbitrary, chain, equal, substitute
from ..language.laws import Law
from ..language.quantities import Spiked
from .potential import error, i_RS, is_fixed, noise, potential, snr, v

good, bad = (arbitrary(name, [snr])(snr) for name in ("E_good", "E_bad"))

early, late = sp.symbols("lambda_1 lambda_2", positive=True)
_gap = i_RS(bad, 1 / snr) - i_RS(good, 1 / snr)
_ordered = [good < bad, bad <= v, *(substitute(is_fixed, {error: E, noise: 1 / snr}) for E in (good, bad))]
_two_branches = ForAll(And(*_ordered), snr, early, late)

widening = Claim(
    "matrix/one-transition/gap",
    "The gap in potential between two branches of fixed points rises strictly with 1/Δ.",
    ForAll(D(_gap, snr) > 0, snr, early, late),
    given=[_two_branches],
    held=[early, late],
    uses=[potential, facts.free_entropy_slope],
)

_curve = arbitrary("g", [snr])

one_zero = Claim(
    "fact/rolle",
    "A function with a positive slope takes no value twice.",
    equal(early, late),
    given=[early <= late, ForAll(D(_curve(snr), snr) > 0, snr, early, late), equal(_curve(early), _curve(late))],
    steps=[Nondecreasing(_curve(snr), snr, early, late), Minimised(_curve(snr), snr, early, late, late)],
)

any_prior = Spiked()
two_scales = Spiked("discrete:0=0.98999995,1=0.01,100=5e-8")
two_scales_law = Law({0: Rational("0.98999995"), 1: Rational("0.01"), 100: Rational("5e-8")})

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
    counterexample={X: two_scales_law},
    corrected=Claim(
        "matrix/one-transition/corrected",
        "Two smooth branches of fixed points, one below the other, have equal potentials at one noise at most.",
        equal(early, late),
        given=[early <= late, _two_branches, *(equal(substitute(_gap, {snr: end}), 0) for end in (early, late))],
        uses=[widening, one_zero.at({_curve: sp.Lambda(snr, _gap)})],
        held=[early, late],
    ),
    kind="hypothesis",
    note="Section 1.2 takes at most three stationary points to mean at most one transition, and Section 1.3 draws its "
    "three scenarios from that. A prior with two scales has two transitions, so having one is a hypothesis of its own. "
    "The paper means to assume it, and says that several transitions need more work. Corollary 5 fails without it and "
    "the proof of Theorem 1 needs it, but formula (3) stands.",
)
