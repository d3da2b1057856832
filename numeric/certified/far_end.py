"""The far end of the curve: bounds that hold for every label beyond a given one."""

from itertools import pairwise

from flint import arb

from .curve import Curve
from .law import Part


def has_end(curve: Curve) -> bool:
    """Whether `is_settled` comes true in the end. Both u·mmse and u²q′ tend to the weight of the Gaussians."""
    continuous = curve.law.continuous_weight
    return not curve.alpha or curve.alpha != continuous or continuous == 1


def is_settled(curve: Curve, u: arb, overlap: arb) -> bool:
    """Whether it is proved that beyond `u` the snr only rises, or that no label there has a fixed point.

    `overlap` encloses q(u), which only grows.
    """
    parts, load, room = curve.law.parts(), curve.load, u * overlap / (curve.order - 1)
    if sum(w * u * v / (1 + u * v) for _, w, v in parts) * load > 1:
        return True  # u·mmse exceeds α even if the component is told, so the noise is negative
    if 0 < load <= 1 and all(part.variance > 0 for part in parts):
        # The Fisher information of x outweighs E (log p)″²/u, so that u²q′ ≤ u·mmse.
        curvature = sum(4 * weight / (variance * variance) for _, weight, variance in parts)
        if curvature * (curve.law.variance + 1 / u) < u and room > 3 + load:
            return True
    bound = slope_bound(parts, u) if load else arb(3)
    return room * (1 - bound * load) > bound + bound * bound * load


def slope_bound(parts: list[Part], u: arb) -> arb:
    """A bound on u²q′ = E (u·Var(X | x))², and so on u·mmse, at `u` and beyond.

    The posterior variance is at most the squared error of any estimate. The estimate x itself gives 3. A sharper one
    takes an atom where x lies within c deviations of it.
    """
    atoms = [part for part in parts if part.variance.is_zero()]
    bells = [part for part in parts if not part.variance.is_zero()]
    gaps = [((right.mean - left.mean) * u.sqrt() / 2).lower() for left, right in pairwise(atoms)]
    widest = min([arb(40), *gaps])
    best = arb(3)
    for c in [widest, *(arb(c) for c in range(2, 13) if c < widest)] if widest > 0 else []:
        missed = (2 / arb.pi()).sqrt() * (-c * c / 2).exp() * (c**3 + 3 * c) + 3 * (c / arb(2).sqrt()).erfc()
        between = sum(atom.weight for atom in atoms) * missed * (16 if gaps else 1)
        for _, weight, variance in bells:
            captured = len(atoms) * 2 * c**5 / 5 / (2 * arb.pi() * u * variance).sqrt()
            between += weight * ((3 / (1 + u * variance) ** 2).root(4) + captured.root(4)) ** 4
        best = min(best, ((arb(sum(bell.weight for bell in bells)).sqrt() + between.sqrt()) ** 2).upper())
    return best
