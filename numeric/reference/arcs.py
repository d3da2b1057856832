"""The search for every arc of a generative prior's curve.

When α is small, some latent snrs are out of reach at any r, and the curve falls into arcs that meet only at r = ∞.
Each is a graph over an interval of t = log r_s. It is walked from a seed, and past its end the next seed is sought.
"""

from collections.abc import Iterator

from ..errors import AccuracyError
from ..priors import Mixture
from .landscape import SERIES, at_rest, towards_onset
from .latent import LatentTrack, Probe
from .precision import Number, mp, number
from .roots import Root
from .survey import SURVEY_BITS, walk
from .track import Point

UNDECIDED = "the latent problem is within reach of a transition at an snr too high for the references"
LONG_TAIL = 60
"""Beside an atom, r_s·mmse nears its limit only as a power of r_s, so t is searched this much further."""


class Arcs:
    """Iterate for the nodes of each arc, by rising t. Above log r = `top`, nothing is of interest."""

    def __init__(self, track: LatentTrack, rho: Number, centred: bool, top: Number) -> None:
        self.track, self.rho, self.centred, self.top = track, rho, centred, top
        self.channel, self.prior, self.alpha = track.channel, track.channel.prior, number(track.alpha)
        atoms = [not row.variance for row in self.prior.components] if isinstance(self.prior, Mixture) else [False]
        self.mixed = any(atoms) and not all(atoms)
        self.last = track.resolved + LONG_TAIL * self.mixed
        self.recovers = track.output.jumps and all(atoms)
        self.blind = track.output.even and self.prior.centred
        """Without a first hint, nothing is ever learnt of the latent vector."""
        self.begins_low = False
        """An arc was found that reaches down to r_s = 0."""
        self.ceiling = -mp.inf
        """The log r at which the last search for a seed gave up, and at which the next one starts."""

    def __iter__(self) -> Iterator[list[Point]]:
        t = mp.log(SERIES * min(1 / number(self.channel.spread), self.alpha / number(4 * self.prior.variance)))
        seed, doubt = self._lift(t)
        while not seed and not self.blind:
            seed, doubt = self._lift(t := t - 5)
        if doubt:
            raise AccuracyError(UNDECIDED)
        self.begins_low = seed is not None
        nodes = self._arc(seed, self._down_to_zero(seed)) if seed else []
        while True:
            if nodes:
                yield nodes
                t = nodes[-1].place[0]
            if not (seed := self._next_seed(t, apart=not nodes or nodes[-1].place[1] > self.top)):
                return
            nodes = self._arc(seed, walk(self.track, seed, -1, lambda node, _, t=t: self._begins(node, t)))

    def _arc(self, seed: Point, below: list[Point]) -> list[Point]:
        return [*reversed(below), seed, *walk(self.track, seed, 1, lambda node, _: self._ends(node))]

    def _down_to_zero(self, seed: Point) -> list[Point]:
        if self.blind or (self.centred and self.track.order == 2):
            return towards_onset(self.track, seed)

        def done(node: Point, _: Point) -> bool:
            return mp.exp(node.place[1]) * self.rho < SERIES and at_rest(node, self.track.order, self.centred)

        return walk(self.track, seed, -1, done)

    def _begins(self, node: Point, earliest: Number) -> bool:
        return node.place[0] < earliest or (node.slope < 0 and self._is_beyond(node))

    def _ends(self, node: Point) -> bool:
        if node.place[0] > self.last:
            return node.slope < 0 if self.recovers else node.slope > 0 and self.track.past_folds(node)
        return node.slope > 0 and self._is_beyond(node)

    def _is_beyond(self, node: Point) -> bool:
        if node.place[1] > self.top:
            return True
        t, u = node.place
        return self.track.past_folds(node) and self._saturated(u, self.track.probe(t, u, SURVEY_BITS))

    def _saturated(self, u: Number, probe: Probe) -> bool:
        """A larger r would add next to nothing to the evidence. Beside a jump, slopes begin to tell only at high r."""
        output = self.track.output
        sharp = mp.exp(u) * self.rho * probe.latent.mmse > number(self.prior.second_moment)
        return probe.by_u < output.saturation and (sharp or output.steps)

    def _next_seed(self, t: Number, apart: bool) -> Point | None:
        """A point of the next arc. It must be `apart` from the last one: else the two may join in a fold unseen."""
        doubt = False
        for place in self._places(t):
            seed, doubt = self._lift(place)
            if seed and not apart:
                raise AccuracyError(UNDECIDED)
            if seed:
                return seed
            apart = apart or not doubt
        if doubt and self.mixed:
            raise AccuracyError(UNDECIDED)
        return None

    def _places(self, t: Number) -> Iterator[Number]:
        """A grid after t, with the extrema of r_s·mmse(r_s): the narrowest gaps and the shortest arcs lie there."""

        def trend(t: Number) -> Number:
            latent = self.channel(mp.exp(t), 2 * SURVEY_BITS)
            return 1 - mp.exp(t) * latent.rate / latent.mmse

        before = trend(t)
        while t < self.last:
            ahead = t + (0.4 if t < self.track.resolved else 4)
            after = trend(ahead)
            if before * after < 0:
                sign = mp.sign(after)
                yield Root(t).find(lambda x, sign=sign: (sign * trend(x), None, x), t, ahead, SURVEY_BITS)
            t, before = ahead, after
            yield t

    def _lift(self, t: Number) -> tuple[Point | None, bool]:
        """The point of the curve above t, if any; else whether there may be one where r counts as infinite."""
        latent = self.channel(mp.exp(t), 2 * SURVEY_BITS)
        if mp.exp(t) * latent.mmse >= self.alpha:  # the evidence is below 1/σ², since E ⟨U⟩² < 1
            return None, False
        u = t + mp.log(number(self.prior.second_moment) / (self.alpha * self.rho)) - 2
        u = min(max(min(u, -mp.log(self.rho)) if self.track.output.steps else u, self.ceiling), self.top)
        for _ in range(200):
            probe = self.track.probe(t, u, SURVEY_BITS)
            self.ceiling = u if probe.excess < 0 else -mp.inf
            if u >= self.top and probe.excess < 0:
                return None, False
            saturated = self._saturated(u, probe)
            if saturated and probe.excess < 0.01:
                return None, probe.excess + 3 * probe.by_u > 0
            if abs(probe.excess) < 0.1 * probe.by_u and not saturated:
                return self.track.land(t, u, (mp.zero, mp.one), SURVEY_BITS + 8, reach=1), False
            u = min(u + min(max(-probe.excess / max(probe.by_u, 1e-40), -3), 1.5), self.top)
        raise AccuracyError(UNDECIDED)
