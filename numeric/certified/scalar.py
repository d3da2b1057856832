"""The scalar channel Y = √snr·X + Z, enclosed."""

from fractions import Fraction
from itertools import pairwise
from typing import Any

from flint import arb, arb_poly

from ..priors import Prior
from ..results import Channel
from .balls import magnitude, precision, rational, to_digits
from .integrands import CONFUSION, OVERLAP
from .law import Law, Part
from .origin import TERMS, overlap_polynomial
from .quadrature import Disc, integrate

MAX_EXPONENT_BITS = 4_000


def channel(prior: Prior, snr: Fraction, digits: int) -> Channel[arb]:
    """The information, the mmse and the overlap, each to `digits` digits of its own size."""
    law = Law.of(prior)
    return to_digits(lambda bits: values(law, rational(snr), bits), digits)


def values(law: Law, snr: Any, bits: int, tiny_mmse: bool = True) -> Channel[arb]:
    """To about `bits` bits. Without `tiny_mmse`, an mmse far below 1/snr is only shown to be negligible."""
    if snr == 0 or law.variance == 0:
        return Channel(arb(0), arb(law.variance), arb(law.squared_mean))
    if near_zero := _from_expansion(law, arb(snr), bits):
        return near_zero
    parts = law.parts()
    overlap, entropy = law.least_overlap(arb(snr)), _entropy(parts)
    information = entropy.min(arb(snr * law.variance))
    cancelled = magnitude(law.second_moment / overlap) + (magnitude(entropy / information) if len(parts) > 1 else 0)
    with precision(bits + cancelled + exponent_bits(law, arb(snr)) + 20):
        snr, parts = arb(snr), law.parts()
        mmse = sum(weight * variance / (1 + snr * variance) for _, weight, variance in parts)
        known = sum(weight * (snr * variance).log1p() for _, weight, variance in parts) / 2
        if len(parts) > 1:
            floor = mmse + _neighbours(parts, snr) if tiny_mmse else 1 / (snr + 1 / law.variance)
            tolerances = [size.lower() / 2**bits for size in (floor.lower().min(overlap), information)]
            between, equivocation = integrate(CONFUSION, law, snr, tolerances)
            mmse, known = mmse + between, known + _entropy(parts) - equivocation
        return Channel(arb(known), arb(mmse), law.second_moment - mmse)


def slopes(law: Law, snr: arb, bits: int, disc: Disc | None = None) -> list[Any]:
    """q, q′ and q″, to about `bits` bits of q, q/snr and q/snr². With a disc they are polynomials; see `integrate`."""
    overlap = law.least_overlap(snr).lower()
    with precision(bits + magnitude(law.second_moment / overlap) + exponent_bits(law, snr) + 30):
        return integrate(OVERLAP, law, snr, [(overlap / snr**n).lower() / 2**bits for n in range(3)], disc)


def exponent_bits(law: Law, snr: arb) -> int:
    """The bits that are lost in an exponent such as snr·(x − a)²/2."""
    farthest = max(arb(value).abs_upper() for value, _, _ in law.rows)
    return min(magnitude(snr * law.scale * farthest**2), MAX_EXPONENT_BITS)


def _from_expansion(law: Law, snr: arb, bits: int) -> Channel[arb] | None:
    """At an snr so small that a few Taylor terms do, where the integrals would cancel to almost nothing."""
    if not (law.exact and snr * law.variance < arb(2) ** -(20 + bits // TERMS)):
        return None
    overlap = overlap_polynomial(law)
    mmse = arb_poly([arb(law.variance), *(-coefficient for coefficient in overlap.coeffs()[1:])])
    found = Channel(mmse.integral()(snr) / 2, mmse(snr), overlap(snr))
    return found if overlap[TERMS].rad() * snr**TERMS * 2**bits < found.overlap.min(found.mmse) else None


def _entropy(parts: list[Part]) -> arb:
    """Of the component. A weight next to 1 is the rest's complement, lest its logarithm lose every bit."""
    *rest, _ = sorted((part.weight for part in parts), key=arb.mid)
    others = sum(rest) + arb(0)
    return -sum(weight * weight.log() for weight in rest) - (1 - others) * (-others).log1p()


def _neighbours(parts: list[Part], snr: arb) -> arb:
    """A low estimate of the mmse from mistaking a component for the next one."""
    errors = arb(0)
    for left, right in pairwise(parts):
        square = (right.mean - left.mean) * (right.mean - left.mean)
        exponent = (snr * square / 8).upper()
        errors += left.weight.min(right.weight) * square * (-exponent).exp() / (4 + 8 * exponent.sqrt())
    return errors
