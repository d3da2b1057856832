"""Where a jump is born in a family of models.

Either two folds merge in a point of inflection, where the least slope of the curve is zero; or the one fold
merges with an onset, where the slope's first term in r vanishes.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from ..errors import AccuracyError, InputError
from ..family import Family
from ..model import Model
from ..results import CriticalPoint
from .landscape import Landscape
from .pieces import Stretch
from .precision import FIRST_BITS, SPARE_BITS, Number, fraction, mp, number, settled
from .roots import Root, vertex
from .track import Track

BISECTIONS = 9
Measure = Callable[[Fraction, int], tuple[Number, Number, Number]]
"""From a parameter and bits: a value that is negative where there is a jump, the level, and the overlap."""


def critical_point(
    family: Family, landscape_of: Callable[[Model], Landscape], track_of: Callable[[Model], Track], digits: int
) -> CriticalPoint[Any]:
    def falling(parameter: Fraction) -> list[Stretch]:
        pieces = landscape_of(family.at(parameter)).pieces
        return [piece for piece in pieces if isinstance(piece, Stretch) and piece.nodes[0].slope < 0]

    (fewer, smooth), (more, folded) = sorted(
        ((falling(end), end) for end in (family.low, family.high)), key=lambda pair: len(pair[0])
    )
    if len(more) == len(fewer):
        raise InputError("the two ends of the range have the same number of jumps: choose one with more than the other")
    for _ in range(BISECTIONS):
        middle = (smooth + folded) / 2
        if len(pieces := falling(middle)) > len(fewer):
            more, folded = pieces, middle
        else:
            smooth = middle

    closed = [(piece.high.above(piece.low, 200), piece) for piece in more if piece.low and piece.high]
    if not closed or min(width for width, _ in closed) > 0.1:
        raise AccuracyError("in this range the jump does not shrink to a point")
    newborn = min(closed, key=lambda pair: pair[0])[1]
    measure = (_inflection if newborn.first else _onset)(newborn, lambda parameter: track_of(family.at(parameter)))

    # A bisection point may itself be the critical parameter, so the bracket is widened a little.
    origin, width = folded, smooth - folded
    below, above = (measure(origin + share * width, FIRST_BITS)[0] for share in (0, Fraction(9, 8)))
    if not below < 0 < above:
        raise AccuracyError("the critical point could not be bracketed: try a narrower range")
    root = Root(1.125 * below / (below - above), (above - below) / 1.125)

    def compute(bits: int) -> CriticalPoint[Any]:
        def function(share: Number) -> tuple[Number, None, CriticalPoint[Any]]:
            parameter = origin + fraction(share) * width
            value, level, overlap = measure(parameter, bits + BISECTIONS)
            return value, None, CriticalPoint(number(parameter), mp.exp(level), overlap)

        return root.find(function, mp.zero, mp.mpf(1.125), bits - BISECTIONS)

    return settled(compute, digits)


def _inflection(newborn: Stretch, track_at: Callable[[Fraction], Track]) -> Measure:
    """The least slope, from parabolas through three points. Their spacing h costs h² in truncation and 1/h in noise."""
    base = min(newborn.nodes, key=lambda node: node.slope)
    centre, near = mp.zero, base

    def measure(parameter: Fraction, bits: int) -> tuple[Number, Number, Number]:
        nonlocal centre, near
        track, fine = track_at(parameter), 3 * bits // 2
        with mp.workprec(fine + SPARE_BITS):
            spacing = mp.ldexp(1, -bits // 2)
            for _ in range(40):
                near = track.along(base, centre, fine, near)
                places = [centre - spacing, centre, centre + spacing]
                left, right = (track.along(base, place, fine, near).slope for place in places[::2])
                lowest, least = vertex(places, [left, near.slope, right])
                shift = min(max(lowest - centre, -0.2), 0.2)
                centre += shift
                if abs(shift) < spacing:
                    near = track.along(base, centre, fine, near)
                    return least, near.level, near.state.overlap
        raise AccuracyError("the point of inflection was lost")

    return measure


def _onset(newborn: Stretch, track_at: Callable[[Fraction], Track]) -> Measure:
    """The slope over r, so near the onset that the next term of its series is lost."""
    assert newborn.high
    at_zero = not newborn.high.at(FIRST_BITS).state.overlap

    def measure(parameter: Fraction, bits: int) -> tuple[Number, Number, Number]:
        base = newborn.nodes[0]
        with mp.workprec(2 * bits + SPARE_BITS):
            point = track_at(parameter).along(base, -bits * mp.ln2 / base.tangent[0], 2 * bits)
            return mp.ldexp(point.slope, bits), point.level, mp.zero if at_zero else point.state.overlap

    return measure
