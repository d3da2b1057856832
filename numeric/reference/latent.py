"""The fixed points of a generative prior, as a curve in the plane of t = log r_s and u = log r.

The latent snr r_s gives q_s, and the curve is where log(α·evidence/r_s) is zero. Neither coordinate labels all of
it: it is upright where the evidence saturates, and level where the latent problem folds. So it is followed by arc
length, with Newton steps across it.
"""

from fractions import Fraction
from typing import NamedTuple

from ..priors import Mixture
from .output import Output, Response
from .precision import SPARE_BITS, Number, mp, number, size
from .scalar import Scalar, ScalarChannel
from .survey import Lost
from .track import Point, State, Track


class Probe(NamedTuple):
    """The plane at one place, on the curve or off it."""

    excess: Number
    """log(α·evidence/r_s)."""
    by_t: Number
    by_u: Number
    latent: Scalar
    response: Response


class LatentTrack(Track):
    def __init__(self, order: int, channel: ScalarChannel, output: Output, alpha: Fraction) -> None:
        self.order, self.channel, self.output, self.alpha = order, channel, output, alpha
        rows = channel.prior.components if isinstance(channel.prior, Mixture) else ()
        rarest = number(min((row.weight for row in rows), default=1) * min(alpha, 1))
        self.resolved = mp.log((100 - 16 * mp.log(rarest)) / number(channel.detail))
        """From this t on, even the closest and rarest components are told apart far better than α could notice."""

    def probe(self, t: Number, u: Number, bits: int) -> Probe:
        latent_snr, r = mp.exp(t), mp.exp(u)
        latent = self.channel(latent_snr, bits)
        response = self.output(r, latent.overlap, latent.mmse, bits)
        evidence = response.evidence
        if evidence <= 0:
            raise Lost("the activation tells nothing of the latent vector")
        by_t = latent_snr * latent.rate * response.latent_rate / evidence - 1
        return Probe(mp.log(number(self.alpha) * evidence) - t, by_t, r * response.cross / evidence, latent, response)

    def along(self, base: Point, distance: Number, bits: int, near: Point | None = None) -> Point:
        near = near or base
        with mp.workprec(max(mp.prec, bits + SPARE_BITS)):
            ahead = (distance - base.distance(near)) / base.cosine(near)
            t, u = (x + ahead * dx for x, dx in zip(near.place, near.tangent, strict=True))
            return self.land(t, u, (-base.tangent[1], base.tangent[0]), bits, reach=abs(ahead) + 0.01)

    def land(self, t: Number, u: Number, direction: tuple[Number, Number], bits: int, reach: Number) -> Point:
        """The point of the curve in that direction from (t, u), and within `reach` of it."""
        # Where r outruns r_s, both derivatives of the excess can be as small as r_s/r.
        guard = size(min(mp.exp(t) * number(self.channel.spread), mp.exp(u - t))) if self.output.exact else 0
        previous = mp.inf
        with mp.workprec(max(mp.prec, bits + guard + SPARE_BITS)):
            while True:
                probe = self.probe(t, u, bits + guard + self.order.bit_length())
                shift = -probe.excess / (probe.by_t * direction[0] + probe.by_u * direction[1])
                stalled = abs(shift) > previous / 2
                if abs(shift) > reach or (stalled and abs(shift) > mp.ldexp(1, -bits // 2)):
                    raise Lost("the curve of fixed points was lost")
                place = t + shift * direction[0], u + shift * direction[1]
                if stalled or abs(shift) <= mp.ldexp(1, -bits):
                    return self._point(t, u, place, probe, bits)
                (t, u), previous = place, abs(shift)

    def _point(self, t: Number, u: Number, place: tuple[Number, Number], probe: Probe, bits: int) -> Point:
        _, by_t, by_u, latent, response = probe
        latent_snr, norm = mp.exp(t), mp.hypot(by_t, by_u)
        dt, du = by_u / norm, -by_t / norm
        information = response.information + (latent.information - latent_snr * latent.mmse / 2) / number(self.alpha)
        state = State(information, response.error, response.overlap, latent.overlap, latent_snr, by_t + 1)
        growth = mp.exp(u) * response.rate * du + latent_snr * latent.rate * response.cross * dt
        return self.point(place, (dt, du), state, growth, bits)

    def stride(self, point: Point) -> float:
        """Short steps in each coordinate, as long as its own channel can still bring a fold."""
        (t, u), (dt, du) = point.place, point.tangent
        limits = [self.output.longest_step]
        if t < self.resolved and dt:
            limits.append((0.6 if mp.exp(t) * number(self.channel.spread) > 0.01 else 1) / abs(dt))
        if not self.past_folds(point) and du:
            limits.append((0.6 if mp.exp(u) * point.state.rho > 0.01 else 1 if du > 0 else 8) / abs(du))
        return min(limits)
