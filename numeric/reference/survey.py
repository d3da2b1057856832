"""A walk along a curve of fixed points, at low precision, that leaves a node between any two folds."""

from collections.abc import Callable
from itertools import pairwise

from ..errors import AccuracyError
from .precision import SPARE_BITS, Number, mp, size
from .roots import vertex
from .track import Point, Track

SURVEY_BITS = 24
MAX_BITS = 4_000
MAX_NODES = 2_000
FINEST_STEP = 1 / 32
FLAT = 2.0**-120
"""Two folds closer than this are one point of inflection: their snrs would share a hundred digits."""


class Lost(AccuracyError):
    """A step left the curve."""


def walk(track: Track, start: Point, direction: int, done: Callable[[Point, Point], bool]) -> list[Point]:
    """The nodes after `start`, forward or backward, until `done(node, previous)`."""
    nodes, length = [start], 0.5
    while len(nodes) < 2 or not done(nodes[-1], nodes[-2]):
        if len(nodes) > MAX_NODES:
            raise AccuracyError("the curve of fixed points did not reach its end")
        last = nodes[-1]
        nodes.append(step(track, last, direction * min(length, track.stride(last)), watchful=True))
        length = 2 * abs(last.distance(nodes[-1]))
    return nodes[1:]


def step(track: Track, last: Point, length: Number, watchful: bool = False) -> Point:
    """A node up to `length` ahead, before the curve turns far; if `watchful`, before the slope does anything unseen."""
    while abs(length) > FLAT:
        try:
            node = _with_sure_slope(track, last, length)
        except Lost:
            node = None
        if node and last.cosine(node) > 0.95:
            mean = (node.level - last.level) / length
            surprise = abs(mean - (last.slope + node.slope / last.cosine(node)) / 2)
            # Near an onset the whole curve is flat, and its folds are as faint.
            slight = min(0.002, 0.02 * max(abs(last.slope), abs(node.slope)))
            if not watchful or abs(length) <= FINEST_STEP or surprise < slight + 0.05 * abs(mean):
                return node
        length /= 2
    raise AccuracyError("the curve of fixed points turns too sharply to be followed")


def with_dips(track: Track, nodes: list[Point]) -> list[Point]:
    """`nodes`, and one more wherever the slope changes its sign twice between two of them."""
    found = [nodes[0]]
    for (before, node), (_, after) in pairwise(pairwise(nodes)):
        sign = mp.sign(node.slope)
        lowest = sign * before.slope >= sign * node.slope <= sign * after.slope
        dip = _dip(track, node, [before, node, after]) if lowest else None
        found += [node] if dip is None else sorted([node, dip], key=node.distance)
    return found + nodes[1:][-1:]


def _dip(track: Track, base: Point, points: list[Point]) -> Point | None:
    """Close in on the flattest point, with ever more bits, until the slope has changed its sign or plainly will not."""
    sign = mp.sign(base.slope)
    first, last = base.distance(points[0]), base.distance(points[2])
    while True:
        places, slopes = [base.distance(point) for point in points], [sign * point.slope for point in points]
        lowest, spread = slopes.index(min(slopes)), max(slopes) - min(slopes)
        if slopes[lowest] < -mp.ldexp(1, 8 - points[0].bits):
            return points[lowest]
        width = (places[2] - places[0]) / 2
        if slopes[lowest] < slopes[1]:  # the bottom lies to one side, and these three say nothing of its depth
            centre, width = places[lowest], min(2 * width, (last - first) / 12)
            if not first < centre < last:
                return None
        else:
            centre, least = vertex(places, slopes)
            if least > spread or slopes[1] > 4 * spread or width < FLAT:
                return None
            centre, width = min(max(centre, places[0]), places[2]), min(width / 6, width**1.3)
        bits = base.bits - 3 * int(mp.mag(width)) - 12 * (base.bits == SURVEY_BITS)
        with mp.workprec(max(mp.prec, bits + SPARE_BITS)):
            near = points[1]
            points = [track.along(base, centre + side, max(bits, base.bits), near) for side in (-width, 0, width)]


def _with_sure_slope(track: Track, base: Point, distance: Number) -> Point:
    """The slope is a difference of two terms near 1, and it vanishes at a fold and towards an onset."""
    node = track.along(base, distance, max(SURVEY_BITS, size(1 / base.slope) + 12))
    while abs(node.slope) < mp.ldexp(1, 10 - node.bits):
        if node.bits > MAX_BITS:
            raise AccuracyError("the curve of fixed points is too flat to tell whether it rises")
        node = track.along(base, distance, 3 * node.bits // 2, node)
    return node
