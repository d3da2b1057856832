"""Hypothesis strategies for priors, snrs and models. They reach the extremes, and shrink to what one would type.

All are built from coin flips. Hypothesis mixes literals from whichever modules are imported into its integers and
floats, so with those the cases of a seed would depend on what else has run in the process.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TypeVar

from hypothesis.strategies import DrawFn, SearchStrategy, booleans, composite

from ...numeric import AccuracyError, InputError, Mixture, Model, Prior, Uniform, prior
from ...numeric.exact import exact
from ...numeric.priors.named import NAMED

T = TypeVar("T")

_COIN = booleans()
_POSITIONS = range(1024)


def _pick(draw: DrawFn, options: Sequence[T]) -> T:
    low, high = 0, len(options)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if draw(_COIN) else (low, middle)
    return options[low]


def _decimal(draw: DrawFn, low: float, high: float, digits: Sequence[int] = (1, 2, 3, 6)) -> float:
    """Even on a logarithmic scale to either side of 1, which is the simplest."""
    start = min(max(1.0, low), high)
    end = _pick(draw, [end for end in (high, low) if end != start] or [start])
    share = _pick(draw, _POSITIONS) / _POSITIONS[-1]
    value = math.exp((1 - share) * math.log(start) + share * math.log(end))
    rounded = (float(f"{value:.{count}g}") for count in range(_pick(draw, digits), 18))
    return next((short for short in rounded if low <= short <= high), end)


def _fraction(draw: DrawFn, low: float, high: float) -> Fraction:
    return exact(_decimal(draw, low, high, (1, 2)), "a drawn number")


def _signed(draw: DrawFn, low: float, high: float) -> Fraction:
    return _pick(draw, (1, -1)) * _fraction(draw, low, high)


@composite
def choices(draw: DrawFn, options: Sequence[T]) -> T:
    """One of `options`; the first is the simplest."""
    return _pick(draw, options)


@composite
def decimals(draw: DrawFn, low: float, high: float, signed: bool = False) -> float:
    """Floats with a short decimal form, whose size is spread over the decades from `low` to `high`."""
    if not 0 < low <= high < math.inf:
        raise InputError(f"decimals needs 0 < low <= high, not {low} and {high}")
    return (_pick(draw, (1, -1)) if signed else 1) * _decimal(draw, low, high)


@composite
def snrs(draw: DrawFn, low: float = 0.0, high: float = 1e8) -> float:
    """Floats from `low` to `high`, over all decades, and often the two ends themselves."""
    if not 0 <= low <= high < math.inf:
        raise InputError(f"snrs needs 0 <= low <= high, not {low} and {high}")
    if _pick(draw, range(16)) == 15 or low == high:
        return float(_pick(draw, (low, high)))
    return _decimal(draw, low or 1e-12 * min(1.0, high), high, (1, 2, 3, 16))


def _named(draw: DrawFn, extreme: bool) -> Prior:
    name = _pick(draw, list(NAMED))
    probability = _fraction(draw, 1e-9 if extreme else 0.01, 0.5)
    return prior(f"{name}:{_pick(draw, (probability, probability, probability, 1 - probability))}")


def _rows(draw: DrawFn, extreme: bool, gaussians: bool) -> Prior:
    """Each component lies a drawn gap beyond the last, so that some nearly coincide and some are far apart."""
    reach = 1e3 if extreme else 3.0
    value, rows = _pick(draw, (0, 1)) * _signed(draw, 1 / reach, reach), []
    for index in range(_pick(draw, (2, 3, 4, 6) if extreme else (2, 3))):
        spread = gaussians and (index == 0 or draw(_COIN))
        variance = _fraction(draw, reach**-2, reach) if spread else 0
        rows.append((value, _fraction(draw, 1e-9 if extreme else 0.03, 1), variance))
        value += _fraction(draw, 1 / reach, reach)
    mixture = Mixture(rows)
    # Models on centred and on symmetric priors have a branch q = 0, which chance alone would never draw.
    match _pick(draw, ("as drawn", "as drawn", "centred", "symmetric")):
        case "centred":
            return mixture.affine(shift=-mixture.unscaled_moment(1))
        case "symmetric" if len(rows) <= 3:
            return Mixture(rows + [(-value, weight, variance) for value, weight, variance in rows])
    return mixture


def _gaussian(draw: DrawFn, extreme: bool) -> Prior:
    reach = 1e4 if extreme else 3.0
    mean = _pick(draw, (0, 1)) * _signed(draw, 1 / reach, reach)
    return prior(f"gaussian:{mean},{_fraction(draw, 1 / reach, reach)}")


def _uniform(draw: DrawFn, extreme: bool) -> Prior:
    reach = 1e3 if extreme else 3.0
    middle, half = _pick(draw, (0, 1)) * _signed(draw, 1 / reach, reach), _fraction(draw, 1 / reach, reach)
    return Uniform(middle - half, middle + half)


@composite
def priors(draw: DrawFn, extreme: bool = True, uniform: bool = True) -> Prior:
    """Every named prior, atoms, Gaussian mixtures and, if `uniform`, uniform laws.

    If `extreme`, half of them have weights down to 1e-9 and gaps and widths that span six decades.
    """
    kind = _pick(draw, ("named",) * 3 + ("atoms",) * 2 + ("mixture", "gaussian", "uniform" if uniform else "mixture"))
    extreme = extreme and draw(_COIN)
    if kind in ("atoms", "mixture"):
        return _rows(draw, extreme, gaussians=kind == "mixture")
    return {"named": _named, "gaussian": _gaussian, "uniform": _uniform}[kind](draw, extreme)


def discrete_priors(extreme: bool = True) -> SearchStrategy[Prior]:
    """Those of `priors` that have only atoms."""
    return priors(extreme, uniform=False).filter(lambda drawn: drawn.entropy < math.inf)


@composite
def models(draw: DrawFn, orders: Sequence[int] = (2, 2, 2, 3, 3, 4, 5, 10), extreme: bool = True) -> Model:
    """Models with an i.i.d. signal."""
    return Model(draw(priors(extreme)), _pick(draw, orders))


def natural_snr(model: Model) -> float:
    """The snr (k − 1)!/ρ^k, around which an i.i.d. signal begins to show."""
    logarithm = math.lgamma(model.order) - model.order * math.log(model.prior.second_moment)
    return math.exp(min(max(logarithm, -600), 600))


def transitions(model: Model) -> list[float]:
    """Every snr at which the fixed points of `model` change in number or in rank."""
    found = model.thresholds()
    return sorted({*found.information, *found.amp, *found.spinodal})


@composite
def snrs_near(draw: DrawFn, model: Model, closest: float = 1e-10) -> float:
    """Floats at which `model` is delicate: within `closest` of a threshold, between two, or far out on its scale."""
    marks = []
    with suppress(AccuracyError):  # the refusal is met again, and counted, when the model is solved
        marks = transitions(model)
    place = _pick(draw, ("anywhere", "between", "beside", "beside"))
    if place == "anywhere" or not marks:
        return float(f"{natural_snr(model) * _decimal(draw, 1e-6, 1e6):.3g}")
    index = _pick(draw, range(len(marks)))
    if place == "between" and index:
        gap = 1 - marks[index - 1] / marks[index]
        offset, precision = -gap * _pick(draw, range(1, 16)) / 16, gap / 16
    else:
        precision = _decimal(draw, closest, 0.5, (1,))
        offset = _pick(draw, (1, -1)) * precision
    return float(f"{marks[index] * (1 + offset):.{2 - math.floor(math.log10(precision))}g}")
