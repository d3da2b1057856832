"""The parameter of a named prior at which a jump is born.

The certificate has two parts. A local one finds the birth inside the ball, with a falling stretch of the curve at one
end of it. A survey then shows that at the other end the curve rises everywhere, so that there is no jump at all.
"""

from collections.abc import Callable
from math import factorial
from typing import Any, NamedTuple

from flint import arb, arb_mat

from ..errors import AccuracyError
from ..family import Family
from ..float64.critical import critical_point as estimate
from ..results import CriticalPoint
from .balls import Undecided, fraction, rational, sign, to_digits, within
from .curve import Curve
from .law import Law
from .roots import root
from .scalar import slopes, values
from .solver import check_digits
from .survey import Survey, rise_at_origin, rise_with_slope

NEWTON_STEPS = 12

Curves = Callable[[Any], Curve]
"""The curve at an exact parameter, or at a ball of them."""


class Birth(NamedTuple):
    point: CriticalPoint[arb]
    smooth: arb
    """The end of the parameter's ball at which no jump is expected."""


def critical_point(family: Family, digits: int) -> CriticalPoint[arb]:
    """The float solver says where to look. Nothing that it finds is taken on trust."""
    check_digits(digits)
    named, model = family.named, family.at(family.low)
    if named is None:
        raise AccuracyError("not certified: the proofs cover the parameter of a named prior, such as bernoulli")

    def curves(parameter: Any) -> Curve:
        return Curve.of(model, Law(tuple(named.components(parameter)), named.scale(parameter)))

    curves(rational(family.low))  # refuses an activation before the search for a guess
    guess = estimate(family)

    def compute(bits: int) -> CriticalPoint[arb]:
        birth = (_cusp if guess.overlap else _at_onset)(curves, guess, bits + 12)
        survey = Survey(curves(rational(fraction(birth.smooth))))
        survey.extend()
        if survey.folds or survey.first_sign < 0:
            raise AccuracyError("not certified: that there is no jump on one side of the critical point")
        return birth.point

    return to_digits(compute, digits)


def _at_onset(curves: Curves, guess: CriticalPoint[float], bits: int) -> Birth:
    """A centred prior at order 2: the curve leaves q = 0 backward once an exact Taylor coefficient is negative."""

    def direction(parameter: arb, _: int = 0) -> arb:
        curve = curves(rational(fraction(parameter)))
        if curve.onset is None:
            raise AccuracyError("not certified: that the jump is born at q = 0")
        return arb(rise_at_origin(curve)[2])

    low, high = (arb(guess.parameter * factor) for factor in (1 - 1e-6, 1 + 1e-6))
    ball = root(direction, low, high, direction(high) > 0, bits)
    ball += within(ball.rad())  # a rational root may have been hit exactly
    ends = sorted([ball.lower(), ball.upper()], key=direction)
    if not direction(ends[0]) < 0 < direction(ends[1]):
        raise Undecided("that the curve changes its direction at q = 0")
    parameter = ends[0].union(ends[1])
    return Birth(CriticalPoint(parameter, curves(parameter).instability, arb(0)), ends[1])


def _cusp(curves: Curves, guess: CriticalPoint[float], bits: int) -> Birth:
    """Two folds meet: the rise and its derivative vanish together, by the Poincaré–Miranda theorem on a small box."""

    def rise(u: arb, parameter: arb) -> tuple[arb, arb]:
        curve = curves(parameter)
        return rise_with_slope(curve, u, *slopes(curve.law, u, bits + 12))

    u, centre = _newton(rise, _label(curves(arb(guess.parameter)), guess), arb(guess.parameter), bits)
    ends = [(centre * (1 + side * arb(2) ** -bits)).mid() for side in (-1, 1)]
    parameter = ends[0].union(ends[1])
    for spare in range(8, bits // 3, 8):
        left, right = ((u * (1 + side * arb(2) ** (spare - bits))).mid() for side in (-1, 1))
        if rise(left, parameter)[1] < 0 < rise(right, parameter)[1]:
            break
    else:
        raise Undecided("that the slope of the curve is least at the critical point")
    labels, curve = left.union(right), curves(parameter)
    signs = [sign(rise(u, end)[0] + rise(labels, end)[1] * (labels - u)) for end in ends]
    scalar = values(curve.law, labels, bits, tiny_mmse=False)
    noise = curve.noise(labels, scalar)
    if signs[0] * signs[1] >= 0 or not noise > 0:
        raise Undecided("that two folds meet at the critical point")
    return Birth(CriticalPoint(parameter, 1 / noise, curve.overlap(labels, scalar)), ends[signs.index(1)])


def _label(curve: Curve, guess: CriticalPoint[float]) -> arb:
    heard = guess.snr * arb(guess.overlap) ** (curve.order - 1) / factorial(curve.order - 1)
    if not curve.alpha:
        return heard.mid()
    return (curve.alpha * heard * (1 - heard * (curve.law.second_moment - arb(guess.overlap)))).mid()


def _newton(function: Callable[[arb, arb], tuple[arb, arb]], x: arb, y: arb, bits: int) -> tuple[arb, arb]:
    """An approximate zero. Differences stand in for derivatives, since nothing rests on it."""
    step = arb(2) ** -(bits // 2)
    for _ in range(NEWTON_STEPS):
        here, *moved = (function(a.mid(), b.mid()) for a, b in [(x, y), (x + x * step, y), (x, y + y * step)])
        jacobian = arb_mat([[((there[row] - here[row]) / step).mid() for there in moved] for row in range(2)])
        dx, dy = jacobian.solve(arb_mat([[value.mid()] for value in here]), nonstop=True).entries()
        if not abs(dx) + abs(dy) < 0.5:
            break
        x, y = (x - x * dx).mid(), (y - y * dy).mid()
        if abs(dx) + abs(dy) < step / 256:
            return x, y
    raise Undecided("that two folds meet near the float estimate")
