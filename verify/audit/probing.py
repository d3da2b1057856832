"""Where to call a function in order to catch it out."""

import math
from decimal import ROUND_CEILING, Context
from itertools import pairwise

import numpy as np
from hypothesis.strategies import SearchStrategy

from ..laws.search import search
from ..laws.strategies import choices, snrs, snrs_near
from .evidence import runs
from .question import round_numbers
from .trial import Trial

_FILL_SECONDS = 2.0
_FILL_LEVELS = 10
_STRETCHES = 4
_HALVINGS = 12


def aimed(trial: Trial) -> list[float]:
    """Where solvers really fail: between and beside the thresholds, at round numbers, and at the two ends."""
    low, high, marks = trial.low, trial.high, trial.question.transitions
    between = [a + share * (b - a) for a, b in pairwise(marks) for share in (0.5, 0.1, 0.9)]
    # A threshold that is itself right within the tolerance is not held against the function.
    offsets = np.geomspace(0.1, _closest(trial), 6)
    beside = [mark * (1 + side * offset) for offset in offsets for mark in marks for side in (-1, 1)]
    middle = math.sqrt(_floor(trial)) * math.sqrt(high)
    plain = round_numbers(_floor(trial), high)
    plain = sorted(plain[:: len(plain) // 60 + 1], key=lambda snr: abs(math.log(snr / middle)))
    return [snr for snr in map(float, (*plain[:1], *between, *beside, *plain[1:], low, high)) if low <= snr <= high]


def delicate(trial: Trial) -> SearchStrategy[float]:
    """The strategy for this trial's snr."""
    anywhere = snrs(trial.low, trial.high)
    if not trial.question.model:
        return anywhere
    near = snrs_near(trial.question.model, _closest(trial)).map(lambda snr: min(max(snr, trial.low), trial.high))
    return choices([anywhere, near]).flatmap(lambda strategy: strategy)


def explore(trial: Trial, cases: int, seed: int) -> None:
    """Let Hypothesis look for a failure and shrink it, then fill the gaps as finely as the function's speed allows."""
    search(delicate(trial), trial.fails, cases, seed)
    start = trial.function.seconds
    for level in range(1, _FILL_LEVELS + 1):
        before = trial.function.seconds
        shares = np.arange(1, 2**level, 2) / 2**level
        trial.probe(np.exp((1 - shares) * math.log(_floor(trial)) + shares * math.log(trial.high)))
        trial.probe(trial.low + shares[::2] * (trial.high - trial.low))
        for a, b in pairwise(trial.question.transitions):
            trial.probe(a + shares[::8] * (b - a))
        # The next level is twice the work.
        if level >= 5 and 3 * trial.function.seconds - 2 * before - start > _FILL_SECONDS:
            break


def climb(trial: Trial, seed: int) -> None:
    """Ask Hypothesis for a larger error than the largest so far, ever nearer to it."""
    for reach in (4.0, 1.3, 1.02):
        errors = {snr: point.error for snr, point in trial.points.items() if snr and math.isfinite(point.error)}
        if not errors:
            return
        worst = max(errors, key=errors.__getitem__)
        closest = _closest(trial)
        around = snrs(max(worst / reach, trial.low), min(worst * reach, trial.high)).filter(
            lambda snr, closest=closest: all(abs(snr / mark - 1) >= closest for mark in trial.question.transitions)
        )
        bar = max(2 * errors[worst], trial.question.accuracy)
        search(around, lambda snr, bar=bar: bar < trial.error(snr) < math.inf, 15, seed)


def outline(trial: Trial) -> None:
    """Find where the longest stretches of failure begin and end, and the simplest snr in each."""
    snr = sorted(trial.points)
    stretches = runs(np.array([trial.fails(value) for value in snr]))
    for run in sorted(stretches, key=lambda run: run.start - run.stop)[:_STRETCHES]:
        first, last = snr[run.start], snr[run.stop - 1]
        if run.start:
            first = _edge(trial, snr[run.start - 1], first)
        if run.stop < len(snr):
            last = _edge(trial, snr[run.stop], last)
        trial.probe([_shortest(first, last)])


def _edge(trial: Trial, good: float, bad: float) -> float:
    for _ in range(_HALVINGS):
        if abs(good - bad) <= 1e-3 * bad or trial.stopped(bad):
            break
        middle = _shortest(*sorted((0.6 * good + 0.4 * bad, 0.4 * good + 0.6 * bad)))
        good, bad = (good, middle) if trial.fails(middle) else (middle, bad)
    return bad


def _shortest(low: float, high: float) -> float:
    """The first number between the two that has as few digits as any."""
    rounded = (float(Context(digits, ROUND_CEILING).create_decimal(repr(low))) for digits in range(1, 18))
    return next(number for number in rounded if number <= high)


def _closest(trial: Trial) -> float:
    return min(max(2 * trial.question.rtol, 1e-8), 0.1)


def _floor(trial: Trial) -> float:
    """The low end for logarithmic spacing, in a range that may start at 0."""
    return trial.low or min(trial.question.default_range[0], trial.high / 1e4)
