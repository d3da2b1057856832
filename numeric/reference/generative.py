"""The landscape of a generative prior.

Its curve can fall into several arcs, which meet only at r = ∞: when α is small, some latent snrs are out of reach.
An even activation with a centred latent law adds the line q_s = 0. A jump with a discrete latent law adds exact
recovery, which is a fixed point at every snr.
"""

from collections.abc import Iterator
from functools import cache

from ..activations import Activation, PiecewiseLinear
from ..errors import AccuracyError
from ..model import Model
from ..priors import Mixture
from .channels import channel_of
from .landscape import SERIES, Landscape, at_rest, survey, towards_onset, uninformed
from .latent import LatentTrack, Probe
from .output import AffineOutput, Output
from .pieces import Constant, End, Piece, crossing, cut
from .precision import Number, mp, number
from .roots import Root
from .survey import SURVEY_BITS, walk, with_dips
from .track import DirectTrack, Point, State, Track

UNDECIDED = "the latent problem is within reach of a transition at an snr too high for the references"


def has_closed_form(activation: Activation) -> bool:
    return isinstance(activation, PiecewiseLinear) and not activation.breakpoints


def generative(model: Model) -> Landscape:
    builder = _Builder(model)
    return Landscape(builder.pieces(), builder.origin, model.prior.symmetric and builder.output.odd)


def generative_track(model: Model) -> Track:
    """The track along which the latent vector is learnt; at α = 0, the only one."""
    builder = _Builder(model)
    return builder.latent_track() if model.alpha else DirectTrack(model.order, builder.side)


def _output(model: Model) -> Output:
    if has_closed_form(model.activation):
        return AffineOutput(*model.activation.lines[0])
    from .activation import ActivationOutput

    return ActivationOutput(model.activation, model.prior.second_moment)


class _Builder:
    def __init__(self, model: Model) -> None:
        assert model.alpha is not None
        self.prior, self.order, self.alpha = model.prior, model.order, model.alpha
        self.channel, self.output = channel_of(model.prior), _output(model)
        self.centred = self.output.centred and self.prior.centred
        self.blind = self.output.even and self.prior.centred
        """Without a first hint, nothing is ever learnt of the latent vector."""
        self.origin = cache(lambda bits: self.side(mp.zero, bits)[0])
        rows = self.prior.components if isinstance(self.prior, Mixture) else ()
        self.weights = [weight for _, weight, _ in rows]
        atoms = [not variance for _, _, variance in rows]
        self.mixed = any(atoms) and not all(atoms)
        self.recovers = self.output.jumps and bool(atoms) and all(atoms)

    def pieces(self) -> list[Piece]:
        if self.output.constant or not self.prior.variance:
            return [Constant(None, None, True, self.origin)]
        pieces, onset = uninformed(self.origin, self.order, self._rate_at_origin)
        side = DirectTrack(self.order, self.side)
        origin = self.origin(SURVEY_BITS)
        self.rho = origin.overlap + origin.error
        line = survey(side, 4 * self.rho, self.centred) if self.blind or not self.alpha else []
        if not self.alpha:
            return pieces + cut(side, line, onset)

        track = self.latent_track()
        arcs = list(self._arcs(track))
        if self.blind:
            joint = self._joint(side, line, arcs[0][0]) if arcs and not self._saturated(track, arcs[0][0]) else None
            pieces += cut(side, line, onset, joint)
            onset = joint
        for index, nodes in enumerate(arcs):
            pieces += cut(track, with_dips(track, nodes), None if index else onset)
        return pieces + self._recovery()

    def side(self, r: Number, bits: int) -> tuple[State, Number]:
        """The state where all that is known of the latent vector is its mean."""
        known, unknown = number(self.prior.squared_mean), number(self.prior.variance)
        response = self.output(r, known, unknown, bits)
        overlap = mp.zero if self.centred and not r else response.overlap
        gain = number(self.alpha) * unknown**2 * response.latent_rate
        return State(response.information, response.error, overlap, known, mp.zero, gain), response.rate

    def _rate_at_origin(self, bits: int) -> Number:
        variance = number(self.prior.variance)
        response = self.output(mp.zero, mp.zero, variance, bits)
        return response.rate + number(self.alpha) * (variance * response.cross) ** 2

    def _recovery(self) -> list[Piece]:
        def state(bits: int) -> State:
            origin, latent = self.origin(bits), self.channel.limit()
            rho = origin.overlap + origin.error
            return State(latent.information / number(self.alpha), mp.zero, rho, latent.overlap, mp.inf)

        return [Constant(None, None, True, state)] if self.recovers else []

    def latent_track(self) -> LatentTrack:
        # There, even the closest and rarest components are told apart far better than α could notice.
        rarest = number(min(self.weights, default=1) * min(self.alpha, 1))
        resolved = mp.log((100 - 16 * mp.log(rarest)) / number(self.channel.detail))
        return LatentTrack(self.order, self.channel, self.output, self.alpha, resolved)

    def _arcs(self, track: LatentTrack) -> Iterator[list[Point]]:
        """Walk each arc from a seed. Past its end, look for the next seed."""
        variance = number(self.prior.variance)
        lowest = min(1 / number(self.channel.spread), number(self.alpha) / (4 * variance))
        t = start = mp.log(SERIES * lowest)
        last = track.resolved + 60 * self.mixed  # beside an atom, r_s·mmse nears its limit only as a power of r_s
        apart, hopeful = True, False
        while t < last:
            for place in self._places(t, last):
                seed, hopeful = self._lift(track, place)
                if seed:
                    break
                if place == start and not self.blind:
                    t = start = start - 5
                    break
                if place == start and hopeful:
                    raise AccuracyError(UNDECIDED)
                apart = apart or not hopeful
            else:
                break
            if seed:
                if not apart:
                    raise AccuracyError(UNDECIDED)
                nodes = [*reversed(self._backward(track, seed, first=place == start)), seed]
                nodes += walk(track, seed, 1, lambda node, _: self._ends(track, node, last))
                yield nodes
                t, apart, hopeful = nodes[-1].place[0] + 1e-6, False, False
                if not self.weights[1:]:
                    return  # r_s·mmse only rises, so no other arc follows
        if hopeful and self.mixed:
            raise AccuracyError(UNDECIDED)

    def _places(self, t: Number, last: Number) -> Iterator[Number]:
        """A grid of t, with the extrema of r_s·mmse(r_s): the narrowest gaps and the shortest arcs lie there."""

        def trend(t: Number) -> Number:
            latent = self.channel(mp.exp(t), 2 * SURVEY_BITS)
            return 1 - mp.exp(t) * latent.rate / latent.mmse

        yield t
        before = trend(t)
        while t < last:
            ahead = t + (0.4 if t < last - 60 * self.mixed else 4)
            after = trend(ahead)
            if before * after < 0:
                sign = mp.sign(after)
                yield Root(t).find(lambda x, sign=sign: (sign * trend(x), None, x), t, ahead, SURVEY_BITS)
            t, before = ahead, after
            yield t

    def _lift(self, track: LatentTrack, t: Number) -> tuple[Point | None, bool]:
        """The point of the curve above t, if any; else whether there may be one where r counts as infinite."""
        latent = self.channel(mp.exp(t), 2 * SURVEY_BITS)
        if mp.exp(t) * latent.mmse >= number(self.alpha):  # the evidence is below 1/σ², since E ⟨U⟩² < 1
            return None, False
        u = t + mp.log(number(self.prior.second_moment / self.alpha) / self.rho) - 2
        u = min(u, -mp.log(self.rho)) if self.output.steps else u
        for _ in range(200):
            probe = track.probe(t, u, SURVEY_BITS)
            saturated = self._is_saturated(u, probe)
            if saturated and probe.excess < 0.01:
                return None, probe.excess + 3 * probe.by_u > 0
            if abs(probe.excess) < 0.1 * probe.by_u and not saturated:
                return track.land(t, u, (mp.zero, mp.one), SURVEY_BITS + 8, reach=1), False
            u += min(max(-probe.excess / max(probe.by_u, 1e-40), -3), 1.5)
        raise AccuracyError(UNDECIDED)

    def _is_saturated(self, u: Number, probe: Probe) -> bool:
        """A larger r would add next to nothing to the evidence. Beside a jump, slopes begin to tell only at high r."""
        sharp = mp.exp(u) * self.rho * probe.latent.mmse > number(self.prior.second_moment)
        return probe.by_u < self.output.saturation and (sharp or self.output.steps)

    def _saturated(self, track: LatentTrack, node: Point) -> bool:
        return self._is_saturated(node.place[1], track.probe(*node.place, SURVEY_BITS))

    def _ends(self, track: LatentTrack, node: Point, last: Number) -> bool:
        if node.place[0] > last and self.recovers:
            return node.slope < 0
        if not track.past_folds(node) or node.slope < 0:
            return False
        return node.place[0] > last or self._saturated(track, node)

    def _backward(self, track: LatentTrack, seed: Point, first: bool) -> list[Point]:
        if first and (self.blind or (self.centred and self.order == 2)):
            return towards_onset(track, seed)

        def done(node: Point, _: Point) -> bool:
            if first:
                return mp.exp(node.place[1]) * self.rho < SERIES and at_rest(node, self.order, self.centred)
            return node.slope < 0 and track.past_folds(node) and self._saturated(track, node)

        return walk(track, seed, -1, done)

    def _joint(self, side: DirectTrack, line: list[Point], first: Point) -> End:
        """Where the line q_s = 0 sheds the arc that begins with `first`. The line is walked on that far."""
        if line[-1].state.latent_gain < 1:
            line += walk(side, line[-1], 1, lambda node, _: node.state.latent_gain >= 1)
        if line[0].state.latent_gain >= 1:
            line[:0] = reversed(walk(side, line[0], -1, lambda node, _: node.state.latent_gain < 1))
        index = next(i for i, node in enumerate(line) if node.state.latent_gain >= 1)
        return crossing(side, line[index - 1], line[index], lambda point: point.state.latent_gain - 1, fold=False)
