"""The landscape of a generative prior.

An even activation with a centred latent law has the line q_s = 0 beside the arcs of `arcs.py`. A jump with a
discrete latent law has exact recovery, which is a fixed point at every snr.
"""

from fractions import Fraction
from functools import cache

from ..activations import Activation, PiecewiseLinear
from ..errors import AccuracyError, InputError
from ..model import Model
from .arcs import Arcs
from .channels import channel_of
from .landscape import Landscape, survey, uninformed
from .latent import LatentTrack
from .output import AffineOutput, Output
from .pieces import Constant, End, Piece, crossing, cut
from .precision import Number, mp, number
from .survey import SURVEY_BITS, walk, with_dips
from .track import DirectTrack, Point, State, Track


def has_closed_form(activation: Activation) -> bool:
    return isinstance(activation, PiecewiseLinear) and not activation.breakpoints


def generative(model: Model, snr: Fraction | None) -> Landscape:
    """With an `snr`, only what can matter at that snr is surveyed."""
    signal = _Signal(model)
    return Landscape(signal.pieces(snr), signal.origin, model.prior.symmetric and signal.output.odd)


def generative_track(model: Model) -> Track:
    """The track along which the latent vector is learnt; at α = 0, the only one."""
    signal = _Signal(model)
    return signal.latent_track() if model.alpha else signal.line


def _output(model: Model) -> Output:
    if has_closed_form(model.activation):
        return AffineOutput(*model.activation.lines[0])
    from .activation import ActivationOutput

    return ActivationOutput(model.activation, model.prior.second_moment)


class _Signal:
    def __init__(self, model: Model) -> None:
        assert model.alpha is not None
        self.prior, self.order, self.alpha = model.prior, model.order, model.alpha
        self.channel, self.output = channel_of(model.prior), _output(model)
        self.centred = self.output.centred and self.prior.centred
        self.line = DirectTrack(self.order, self._from_the_mean)
        self.origin = cache(lambda bits: self._from_the_mean(mp.zero, bits)[0])

    def latent_track(self) -> LatentTrack:
        return LatentTrack(self.order, self.channel, self.output, self.alpha)

    def pieces(self, snr: Fraction | None) -> list[Piece]:
        if self.output.constant and self.output.centred:
            raise InputError("the activation is 0 wherever its argument lies, so there is no signal")
        if self.output.constant or snr == 0:
            return [Constant(None, None, True, self.origin)]
        if not (rho := self.origin(SURVEY_BITS).rho):
            raise AccuracyError("the activation varies too far out in the tail of its argument for the references")
        pieces, onset = uninformed(self.origin, self.order, self._rate_at_origin)
        if not self.alpha or not self.prior.variance:
            return pieces + cut(self.line, survey(self.line, 4 * rho, self.centred), onset)

        # A fixed point has q ≤ ρ, and so r ≤ snr·ρ^(k−1)/(k−1)!.
        most = number(snr) * rho ** (self.order - 1) / mp.factorial(self.order - 1) if snr else mp.inf
        search = Arcs(self.latent_track(), rho, self.centred, top=mp.log(max(most, 1 / rho)) + 2)
        arcs = list(search)
        if search.blind:
            nodes = survey(self.line, 4 * rho, self.centred)
            joint = self._joint(nodes) if search.begins_low else None
            pieces += cut(self.line, nodes, onset, joint)
            onset = joint
        for index, nodes in enumerate(arcs):
            pieces += cut(search.track, with_dips(search.track, nodes), None if index else onset)
        return [*pieces, Constant(None, None, True, self._recovered)] if search.recovers else pieces

    def _from_the_mean(self, r: Number, bits: int) -> tuple[State, Number]:
        """The state where all that is known of the latent vector is its mean."""
        known, unknown, alpha = map(number, (self.prior.squared_mean, self.prior.variance, self.alpha))
        response = self.output(r, known, unknown, bits)
        overlap = mp.zero if self.centred and not r else response.overlap
        latent_snr = alpha * response.evidence if alpha and not unknown else mp.zero
        gain = alpha * unknown**2 * response.latent_rate
        return State(response.information, response.error, overlap, known, latent_snr, gain), response.rate

    def _rate_at_origin(self, bits: int) -> Number:
        variance = number(self.prior.variance)
        response = self.output(mp.zero, mp.zero, variance, bits)
        return response.rate + number(self.alpha) * (variance * response.cross) ** 2

    def _recovered(self, bits: int) -> State:
        latent = self.channel.limit()
        return State(latent.information / number(self.alpha), mp.zero, self.origin(bits).rho, latent.overlap, mp.inf)

    def _joint(self, nodes: list[Point]) -> End:
        """Where the line q_s = 0 sheds the first arc. Its `nodes` are extended that far."""
        if nodes[-1].state.latent_gain < 1:
            nodes += walk(self.line, nodes[-1], 1, lambda node, _: node.state.latent_gain >= 1)
        if nodes[0].state.latent_gain >= 1:
            nodes[:0] = reversed(walk(self.line, nodes[0], -1, lambda node, _: node.state.latent_gain < 1))
        index = next(i for i, node in enumerate(nodes) if node.state.latent_gain >= 1)
        before, after = nodes[index - 1 : index + 1]
        return crossing(self.line, before, after, lambda point: point.state.latent_gain - 1, fold=False)
