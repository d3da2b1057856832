"""Laws of the scalar channel."""

import math
from itertools import permutations

import numpy as np

from ...numeric import Mixture, Prior
from .errors import excess, mismatch, slope_mismatch
from .law import law
from .strategies import decimals, discrete_priors, priors, snrs

ACCURACY = 1e-12
"""The relative error that the float64 channel promises."""

QUANTITIES = ("mutual_information", "mmse", "overlap")

steps = decimals(1e-6, 0.5)


@law(priors(), snrs(), tolerance=ACCURACY, cases=20)
def channel_equals_the_reference(prior: Prior, snr: float) -> float:
    """The float64 channel equals the mpmath one.

    Information, mmse and overlap each agree with a reference that shares no integration code with them.
    """
    ours, reference = prior.channel(snr), prior.channel(snr, digits=16)
    return max(mismatch(getattr(ours, name), float(getattr(reference, name))) for name in QUANTITIES)


@law(priors(), snrs(), steps, tolerance=ACCURACY, quantities=("mutual_information", "mmse"))
def i_mmse(prior: Prior, snr: float, step: float) -> float:
    """The slope of the information is half the mmse.

    I(b) − I(a) is half the integral of the mmse from a = snr to b = snr·(1 + step).
    """
    return slope_mismatch(prior.mutual_information, lambda r: prior.mmse(r) / 2, [snr, snr * (1 + step)])


@law(priors(), snrs(), steps, tolerance=ACCURACY, quantities=QUANTITIES)
def channel_is_monotone(prior: Prior, snr: float, step: float) -> float:
    """Information and overlap rise with the snr, and the mmse falls."""
    better = snr * (1 + step)
    return max(
        excess(prior.mutual_information(snr), prior.mutual_information(better)),
        excess(prior.overlap(snr), prior.overlap(better)),
        excess(prior.mmse(better), prior.mmse(snr)),
    )


@law(priors(), snrs(), steps, tolerance=ACCURACY, quantities=("mutual_information",))
def information_is_concave(prior: Prior, snr: float, step: float) -> float:
    """The information is concave in the snr."""
    below, middle, above = prior.mutual_information(snr * np.array([1 - step, 1, 1 + step]))
    return excess((below + above) / 2, middle)


@law(priors(), snrs(), tolerance=ACCURACY, quantities=("mutual_information", "mmse"))
def mmse_is_below_the_linear_estimate(prior: Prior, snr: float) -> float:
    """No prior is harder to estimate than the Gaussian of its variance.

    0 ≤ mmse ≤ v/(1 + v·snr), the error of the best linear estimate, and so 0 ≤ I ≤ ½·ln(1 + v·snr).
    """
    v, mmse, information = float(prior.variance), prior.mmse(snr), prior.mutual_information(snr)
    return max(
        excess(0, [mmse, information]), excess([mmse, information], [v / (1 + v * snr), math.log1p(v * snr) / 2])
    )


@law(priors(), snrs(), tolerance=ACCURACY, quantities=("mmse", "overlap"))
def mmse_and_overlap_add_up(prior: Prior, snr: float) -> float:
    """The mmse and the overlap add up to E X²."""
    return mismatch(prior.mmse(snr) + prior.overlap(snr), float(prior.second_moment))


@law(
    priors(),
    snrs(),
    decimals(1e-3, 1e3, signed=True),
    decimals(1e-3, 1e6, signed=True),
    tolerance=2 * ACCURACY,  # each side may be off by the promise
    quantities=("mutual_information", "mmse"),
)
def shift_and_scale(prior: Prior, snr: float, scale: float, shift: float) -> float:
    """The channel is invariant under shift and scale.

    At snr/c², cX + b has the information of X at snr, and c² times its mmse.
    """
    moved, moved_snr = prior.affine(scale, shift), snr / scale**2
    return max(
        mismatch(moved.mutual_information(moved_snr), prior.mutual_information(snr)),
        mismatch(moved.mmse(moved_snr), scale**2 * prior.mmse(snr)),
    )


@law(discrete_priors(), snrs(1), tolerance=ACCURACY, quantities=("mutual_information",))
def information_tends_to_the_entropy(prior: Mixture, snr: float) -> float:
    """The information of a discrete prior tends to its entropy.

    0 ≤ H − I ≤ Σ √(p(x)p(y))·exp(−snr·(x − y)²/8) over pairs of distinct atoms, which follows from ln(1 + t) ≤ √t.
    """
    bound = sum(
        math.sqrt(a.weight * b.weight) * math.exp(-snr * float(prior.scale * (a.value - b.value) ** 2) / 8)
        for a, b in permutations(prior.components, 2)
    )
    information = prior.mutual_information(snr)
    return max(excess(information, prior.entropy), excess(prior.entropy, information + bound))
