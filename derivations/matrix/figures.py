"""Figures 1 and 2: the numbers in their captions."""

import sympy as sp

from ..claims import Claim, Parts
from ..language import Abs, And, Equivalent, Rational, chain, equal, sqrt
from ..language.quantities import Spiked

wigner = Spiked("bernoulli:0.02")
noise_amp, noise_rs = wigner.noise_threshold("amp"), wigner.noise_threshold("information")
low, trapped, deteriorated, high = (wigner.at(noise=noise) for noise in (0.0008, 0.0012, 0.00125, 0.0013))
BAD, GOOD = 1, 3  # among three fixed points, by rising overlap

figure_1 = Parts(
    "matrix/figure-1",
    "The potential of the spiked Wigner model at ρ = 0.02, for four values of the noise.",
    [
        Claim(
            "matrix/figure-1/order",
            "The two thresholds lie between the three noise values of the caption.",
            chain(0.0008, "<", noise_amp, "<", 0.0012, "<", noise_rs, "<", 0.00125),
        ),
        Claim(
            "matrix/figure-1/panel-1",
            "At Δ = 0.0008 there is one minimum, and state evolution reaches it.",
            And(equal(low.fixed_points, 1), equal(low.minima, 1), equal(low.amp_gap, 0)),
        ),
        Claim(
            "matrix/figure-1/panel-2",
            "At Δ = 0.0012 there are two minima. The good one is the lower, and the bad one traps state evolution.",
            And(
                equal(trapped.fixed_points, 3),
                equal(trapped.minima, 2),
                trapped.fixed_point(GOOD).potential < trapped.fixed_point(BAD).potential,
                trapped.amp_gap > 0,
            ),
        ),
        Claim(
            "matrix/figure-1/panel-3",
            "At Δ = 0.00125 the bad minimum is the lower of the two, so state evolution is optimal again.",
            And(
                equal(deteriorated.fixed_points, 3),
                equal(deteriorated.minima, 2),
                deteriorated.fixed_point(BAD).potential < deteriorated.fixed_point(GOOD).potential,
                equal(deteriorated.amp_gap, 0),
            ),
        ),
        Claim(
            "matrix/figure-1/panel-4",
            "The good minimum disappears below Δ = 0.0013, and only the bad one is left.",
            And(
                wigner.noise_threshold("spinodal") > 0.00125,
                wigner.noise_threshold("spinodal") < 0.0013,
                equal(high.fixed_points, 1),
                high.error > deteriorated.fixed_point(BAD).error,
                equal(high.amp_gap, 0),
            ),
            note="The caption gives no fourth value of the noise.",
        ),
    ],
)

two_groups = Spiked("community:0.05")
just_below, just_above = (Spiked("community:0.25").at(noise=noise) for noise in (0.99, 1.01))
rho = sp.Symbol("rho", positive=True)
rho_c = Rational(1, 2) - sqrt(Rational(1, 12))
third_moment = rho * sqrt((1 - rho) / rho) ** 3 - (1 - rho) * sqrt(rho / (1 - rho)) ** 3

figure_2 = Parts(
    "matrix/figure-2",
    "The phase diagrams of the spiked Wigner model and of two communities.",
    [
        Claim(
            "matrix/figure-2/critical-density",
            "For the Bernoulli prior the jump is born at ρ = 0.041(1).",
            And(
                Abs(Spiked("bernoulli").critical_parameter - 0.041) < 0.001,
                equal(Spiked("bernoulli:0.04").transitions, 1),
                equal(Spiked("bernoulli:0.042").most_fixed_points, 1),
            ),
            note="This encloses the density at which the jump is born. It does not range over all larger densities.",
        ),
        Claim(
            "matrix/figure-2/wigner-inset",
            "At ρ = 0.02 there is one transition with a hard phase below it, and spectral methods stop earlier.",
            chain(wigner.noise_threshold("spectral"), "<", noise_amp, "<", noise_rs),
        ),
        Claim(
            "matrix/figure-2/community-inset",
            "At ρ = 0.05 state evolution stops at Δ = 1, though estimation is possible up to Δ = 1.66.",
            And(
                Abs(two_groups.noise_threshold("amp") - 1) < 1e-9,
                two_groups.noise_threshold("information") > 1.66,
                two_groups.noise_threshold("information") < 1.67,
                equal(two_groups.at(noise=1.5).amp_overlap, 0),
                two_groups.at(noise=1.5).overlap > 0,
            ),
            note="The prior is centred, so state evolution is started with an infinitesimal overlap.",
        ),
        Claim(
            "matrix/figure-2/rho-c",
            "For two communities the jump is born at ρ = 1/2 − √(1/12), and at Δ = 1.",
            And(
                Abs(Spiked("community").critical_parameter - rho_c) < 1e-9,
                Abs(Spiked("community").critical_snr - 1) < 1e-9,
            ),
        ),
        Claim(
            "matrix/figure-2/skewness",
            "For two communities, (E S³)² exceeds 2 exactly below ρ = 1/2 − √(1/12).",
            Equivalent(third_moment**2 > 2, rho < rho_c),
            given=[rho <= Rational(1, 2)],
            note="This explains the closed form: for a centred prior of variance 1, the overlap is "
            "r + ((E S³)² − 2)·r²/2 + O(r³). That expansion is not checked here.",
        ),
        Claim(
            "matrix/figure-2/no-gap",
            "At ρ = 0.25, above that value, the overlap is 0 at Δ = 1.01; at Δ = 0.99 it is not, and AMP reaches it.",
            And(equal(just_above.overlap, 0), just_below.overlap > 0, equal(just_below.amp_gap, 0)),
            note="The caption says so of all larger ρ up to 1/2, and of every Δ on either side of 1.",
        ),
    ],
)
