"""Every piece of a model's fixed points, and the survey of those that the scalar snr r labels."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from ..model import Model
from .channels import channel_of
from .pieces import Constant, End, Piece, cut
from .precision import Number, mp, number
from .survey import SURVEY_BITS, step, walk, with_dips
from .track import DirectTrack, Point, State, Track

SERIES = 0.0203
"""Below this snr, in units of the prior's largest length, the first terms of a power series describe the curve.

It is no round number, so that no node falls on a rational fold.
"""
DEEPEST = -240
"""A fold at a lower log r is the onset itself, to a hundred digits."""


class Landscape(NamedTuple):
    pieces: list[Piece]
    """By rising overlap."""
    origin: Callable[[int], State]
    """The state at snr 0."""
    symmetric: bool
    """X and −X have one law, given all that is known in advance."""


def independent_track(model: Model) -> DirectTrack:
    channel = channel_of(model.prior)

    def respond(r: Number, bits: int) -> tuple[State, Number]:
        information, mmse, overlap, rate = channel(r, bits)
        return State(information, mmse, overlap), rate

    return DirectTrack(model.order, respond)


def independent(model: Model) -> Landscape:
    """The landscape of a signal with i.i.d. entries."""
    track, channel = independent_track(model), channel_of(model.prior)
    origin = cache(lambda bits: track.respond(mp.zero, bits)[0])
    if not model.prior.variance:
        return Landscape([Constant(None, None, True, origin)], origin, model.prior.symmetric)
    pieces, onset = uninformed(origin, model.order, lambda _: number(model.prior.variance) ** 2)
    nodes = survey(track, number(channel.spread), not origin(SURVEY_BITS).overlap)
    return Landscape(pieces + cut(track, nodes, onset), origin, model.prior.symmetric)


def uninformed(
    origin: Callable[[int], State], order: int, rate: Callable[[int], Number]
) -> tuple[list[Piece], End | None]:
    """The branch q = 0, if there is one, and its onset. Near it, q is `rate` times r."""
    if origin(SURVEY_BITS).overlap:
        return [], None
    if order > 2:
        return [Constant(None, None, True, origin)], None
    onset = End(lambda bits: Point((), (), -mp.log(rate(bits)), mp.zero, origin(bits), bits))
    return [Constant(None, onset, True, origin), Constant(onset, None, False, origin)], onset


def survey(track: DirectTrack, spread: Number, centred: bool) -> list[Point]:
    start = track.at(mp.log(SERIES / spread), SURVEY_BITS + 8)
    above = walk(track, start, 1, lambda node, _: track.past_folds(node))
    if centred and track.order == 2:
        below = towards_onset(track, start)
    else:
        below = walk(track, start, -1, lambda node, _: at_rest(node, track.order, centred))
    return with_dips(track, [*reversed(below), start, *above])


def at_rest(node: Point, order: int, centred: bool) -> bool:
    """The slope has reached its limit at r = 0, where q is constant or, if `centred`, proportional to r."""
    limit = 2 - order if centred else 1
    return abs(node.slope - limit * node.tangent[-1]) < 0.02 * abs(limit * node.tangent[-1])


def towards_onset(track: Track, start: Point) -> list[Point]:
    """Nodes until the slope is the first term of its series. Where that term is faint, a fold can hide very low."""
    nodes, length = [start], 1
    while nodes[-1].place[0] > start.place[0] + DEEPEST:
        last = nodes[-1]
        nodes.append(node := step(track, last, -length))
        ratio, descent = node.slope / last.slope, node.place[0] - last.place[0]
        if ratio > 0 and abs(mp.log(ratio) - descent) < 0.1 and descent < -0.5:
            break
        length = 1.5 * abs(last.distance(node))
    return nodes[1:]
