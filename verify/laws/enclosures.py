"""Laws of the certified balls."""

import math
from typing import Any

from flint import arb

from ...numeric import Model, Prior, prior
from ...numeric.certified.balls import precision, rational
from ...numeric.exact import exact
from .channel import ACCURACY as CHANNEL_ACCURACY
from .channel import QUANTITIES as CHANNEL
from .errors import UNDERFLOW
from .law import law
from .model import ACCURACY, KINDS, QUANTITIES
from .strategies import choices, decimals, priors, snrs, snrs_near

BITS = 512

mixtures = priors(uniform=False)
mild_models = priors(extreme=False, uniform=False).flatmap(lambda drawn: choices([Model(drawn, k) for k in (2, 3, 4)]))


def outside(value: Any, ball: arb, smallest: float = 0) -> float:
    """How far a float, an mpmath number or a ball reaches beyond `ball`, relative to its size."""
    with precision(BITS):
        if ball.contains(point := arb(value)):
            return 0.0
        beyond = abs(point.mid() - ball.mid()) + point.rad() - ball.rad()
        size = max(abs(ball.mid()), arb(smallest))
        return max(float(beyond / size), math.ulp(0)) if size > 0 else math.inf


def all_outside(values: list[Any], balls: list[arb], smallest: float = 0) -> float:
    if len(values) != len(balls):
        return math.inf
    return max((outside(value, ball, smallest) for value, ball in zip(values, balls, strict=True)), default=0.0)


def _channel(prior: Prior, snr: float, **arithmetic: Any) -> list[Any]:
    channel = prior.channel(snr, **arithmetic)
    return [getattr(channel, name) for name in CHANNEL]


def _model(model: Model, snr: float, **arithmetic: Any) -> list[Any]:
    """Each threshold and each number of the solution, with the lengths of the lists and the stabilities."""
    thresholds, solution = model.thresholds(**arithmetic), model.solve(snr, **arithmetic)
    numbers = [getattr(solution, name) for name in QUANTITIES]
    for kind in KINDS:
        numbers += [arb(len(getattr(thresholds, kind))), *getattr(thresholds, kind)]
    for point in solution.fixed_points:
        numbers += [point.overlap, point.error, point.potential, arb(int(point.stable))]
    return numbers


@law(mixtures, snrs(), tolerance=CHANNEL_ACCURACY, cases=20)
def float_channel_is_near_the_ball(prior: Prior, snr: float) -> float:
    """The float64 information, mmse and overlap lie within their tolerance of the certified balls."""
    return all_outside(_channel(prior, snr), _channel(prior, snr, digits=16, certify=True), UNDERFLOW)


@law(mixtures, snrs(), choices([15, 5, 25]), tolerance=0, cases=8)
def reference_channel_is_in_the_ball(prior: Prior, snr: float, digits: int) -> float:
    """The mpmath information, mmse and overlap lie in the certified balls.

    The reference is asked for two more digits, so that its own rounding stays inside.
    """
    return all_outside(_channel(prior, snr, digits=digits + 2), _channel(prior, snr, digits=digits, certify=True))


@law(mixtures, snrs(), choices([10, 1, 3, 30]), choices([1, 2, 10]), tolerance=0, cases=12)
def more_digits_give_nested_balls(prior: Prior, snr: float, digits: int, more: int) -> float:
    """A certified ball with more digits lies inside one with fewer."""
    narrow, wide = (_channel(prior, snr, digits=count, certify=True) for count in (digits + more, digits))
    return all_outside(narrow, wide)


@law(mild_models, snrs_near, tolerance=ACCURACY, cases=2)
def solvers_agree_with_the_balls(model: Model, snr: float) -> float:
    """The float64 and the mpmath solvers agree with the certified thresholds and fixed points.

    They find as many, each float lies within its tolerance of the ball, and each mpmath value lies in it.
    """
    balls = _model(model, snr, digits=11, certify=True)
    if all_outside(_model(model, snr, digits=13), balls):
        return math.inf
    return all_outside(_model(model, snr), balls, UNDERFLOW)


@law(decimals(1e-3, 1e3), decimals(1.001, 1e6), choices([1, 0, 0.1, 30]), tolerance=0, cases=3)
def gaussian_closed_forms_are_in_the_ball(variance: float, snr: float, alpha: float) -> float:
    """For a Gaussian prior the closed forms lie in the certified balls.

    With variance v the scalar channel has the information log(1 + sv)/2 and the mmse v/(1 + sv). At order 2 the
    overlap at the snr s/v² is v(1 − 1/s), and a linear activation moves the threshold to 1/(v²(1 + α)).
    """
    v, s, a = (exact(number, "a drawn number") for number in (variance, snr, alpha))
    gaussian = prior(f"gaussian:0,{v}")
    balls = [
        *_channel(gaussian, snr, digits=25, certify=True),
        Model(gaussian).solve(s / v**2, digits=25, certify=True).overlap,
        *Model(gaussian, 2, "linear", a).thresholds(digits=25, certify=True).information,
    ]
    closed = [s * v, v / (1 + s * v), s * v**2 / (1 + s * v), v * (1 - 1 / s), 1 / (v**2 * (1 + a))]
    with precision(BITS):
        heard, *others = (arb(rational(number)) for number in closed)
        return all_outside([heard.log1p() / 2, *others], balls)
