"""The posterior of X given x = X + Z/√r, on one panel of x, as values and as bounds in the complex plane.

The snr is r = r₀(1 + z). Component j has the density exp(h_j) with h_j = c_j − b_j (x − a_j)²/2 and
b_j = r/(1 + r v_j), and under it X is Gaussian with mean a_j + v_j b_j (x − a_j) and variance v_j/(1 + r v_j).
Everything is taken relative to the component that leads on the panel, so that small quantities stay small.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from flint import arb

from .law import Part


class Bell(NamedTuple):
    """One component at one snr. For a series in z, the last four fields may be series."""

    mean: arb
    variance: arb
    level: Any
    """c_j."""
    sharpness: Any
    """b_j."""
    gain: Any
    spread: Any
    """The posterior variance."""


def bell(part: Part, snr: Any) -> Bell:
    mean, weight, variance = part
    if variance.is_zero():
        sharpness, gain, spread = snr, variance, variance
    else:
        shrink = 1 / (1 + snr * variance)
        sharpness, spread = snr * shrink, shrink * variance
        gain = sharpness * variance
    level = (sharpness / (2 * arb.pi())).log() / 2 + weight.log()
    return Bell(mean, variance, level, sharpness, gain, spread)


class Local(NamedTuple):
    """A component at x = centre + ξ: log-density h0 + h1·ξ + h2·ξ², and posterior mean m0 + m1·ξ."""

    h0: Any
    h1: Any
    h2: Any
    m0: Any
    m1: Any
    spread: Any


def localise(bells: Sequence[Bell], centre: arb) -> list[Local]:
    locals_ = []
    for mean, _, level, sharpness, gain, spread in bells:
        y = centre - mean
        h1 = sharpness * -y
        locals_.append(Local(level + h1 * (y / 2), h1, sharpness / -2, gain * y + mean, gain, spread))
    return locals_


def relative(locals_: Sequence[Local]) -> list[Local]:
    """The first as it is, and the others less the first. Posterior variances stay as they are."""
    a = locals_[0]
    return [a, *(Local(b.h0 - a.h0, b.h1 - a.h1, b.h2 - a.h2, b.m0 - a.m0, b.m1 - a.m1, b.spread) for b in locals_[1:])]


class Size(NamedTuple):
    """Upper bounds on moduli, for one of the entries of `relative`."""

    density: arb
    log_density: arb
    mean: arb
    spread: arb


class Sizes(NamedTuple):
    lead: Size
    others: list[Size]
    floor: arb
    """A positive lower bound on the real part of Σ exp(h_j − h_lead)."""


def sizes(
    bells: Sequence[Bell], relatives: Sequence[Local], centre: arb, radius: arb, snr: arb, reach: arb
) -> Sizes | None:
    """Bounds over all complex |ξ| ≤ radius and |z| ≤ reach, or None if the density might vanish there."""
    drifts = _drifts(bells, centre, radius, snr, reach) if reach > 0 else [(0, 0, b.spread) for b in bells]
    quarter_turn = arb.pi() / 2
    found, floor = [], arb(1)
    for (h0, h1, h2, m0, m1, _), (log_drift, mean_drift, spread) in zip(relatives, drifts, strict=True):
        swing = (radius * (abs(h1) + radius * abs(h2)) + log_drift).upper()
        size = Size((h0 + swing).exp(), abs(h0) + swing, abs(m0) + radius * abs(m1) + mean_drift, spread)
        if found:
            # The least real part of exp(ζ) over |ζ| ≤ swing. It is negative only where |Im ζ| > π/2.
            if swing < quarter_turn:
                floor += (h0 - swing).exp() * swing.cos()
            elif swing < 3:
                floor += (h0 + (swing * swing - quarter_turn**2).nonnegative_part().sqrt()).exp() * swing.cos()
            else:
                floor -= size.density
        found.append(size)
    return Sizes(found[0], found[1:], floor.lower()) if 8 * floor > 1 else None


def _drifts(bells: Sequence[Bell], centre: arb, radius: arb, snr: arb, reach: arb) -> list[tuple[Any, Any, Any]]:
    """How far z can move each relative log-density and posterior mean, and the largest posterior variance."""
    step = snr * reach

    def limits(one: Bell) -> tuple[arb, arb, arb, arb]:
        """The least |1 + r v| and |1 + r v|(1 + r₀ v), the largest change of b_j, and the largest |x − a_j|."""
        least = 1 + (snr - step) * one.variance
        both = least * (1 + snr * one.variance)
        return least, both, step / both, abs(centre - one.mean) + radius

    lead, *others = bells
    lead_least, lead_both, lead_change, lead_far = limits(lead)
    lead_exponent, lead_mean = lead_change * lead_far * lead_far, lead.variance * lead_change * lead_far
    drifts = [((lead_change / lead.sharpness + lead_exponent) / 2, lead_mean, lead.variance / lead_least)]
    for other in others:
        least, both, change, far = limits(other)
        apart, together = abs(other.variance - lead.variance), other.variance + lead.variance
        # The two exponents drift alike where the variances are alike: `unlike` bounds the change of b_j − b_lead.
        unlike = step * apart * (2 * snr + step + together * snr * (snr + step)) / (both * lead_both)
        squares = abs(other.mean - lead.mean) * (abs(2 * centre - other.mean - lead.mean) + 2 * radius)
        exponent = (lead_change * squares + unlike * far * far).min(change * far * far + lead_exponent)
        level = step * apart / (least * lead_least)
        drifts.append(((exponent + level) / 2, other.variance * change * far + lead_mean, other.variance / least))
    return drifts
