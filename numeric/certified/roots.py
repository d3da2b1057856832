"""Narrowing a bracket around a root. Guesses steer; only proved signs move the ends."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from flint import arb

from .balls import Undecided, magnitude, sign

MAX_STEPS = 2_000
ROUGH_BITS = 24
PROBE = arb(2.0**-12)
"""The first step, before there is a secant."""

Function = Callable[[Any, int], arb]
"""Encloses a value, aiming at a number of bits."""


def signed(function: Function, x: Any, bits: int, enough: int = ROUGH_BITS) -> arb:
    """The value with `enough` bits if those show its sign, and else with all `bits`."""
    if enough < bits:
        with suppress(Undecided):
            if sign(value := function(x, enough)):
                return value
    return function(x, bits)


def root(
    function: Function, low: arb, high: arb, rising: bool, bits: int, guess: arb | None = None, doubt: arb = PROBE
) -> arb:
    """A ball of about `bits` bits around a root of a continuous function, by secant steps in log x.

    The caller has proved that the function has opposite signs next to the exact points `low` ≥ 0 and `high` ≤ ∞, the
    negative one first if `rising`. If the root between them is unique, it is the one in the ball. `doubt` is about
    the relative error of the guess.
    """
    tolerance = arb(2) ** (4 - bits)
    x = guess.mid() if guess is not None and low < guess.mid() < high else _inside(low, high)
    last: tuple[arb, arb] | None = None
    run = rise = arb(0)
    probe = max(doubt, tolerance) if doubt < PROBE else PROBE
    stride, sizes = arb(1), [arb.pos_inf(), probe if doubt < PROBE else arb.pos_inf()]
    for _ in range(MAX_STEPS):
        # After steps of sizes a and b the secant is within about a·b of the root, and its next step gains b again.
        earlier, latest = (magnitude(1 / size) for size in sizes[-2:])
        value = signed(function, x, bits, ROUGH_BITS + earlier + 2 * latest)
        if not sign(value):
            hidden = 3 * value.rad() * abs(run / rise) if rise != 0 else arb(0)
            return _surround(
                lambda x: function(x, bits), x, low, high, rising, max(tolerance, min(hidden.mid(), PROBE))
            )
        upward = (value < 0) == rising
        low, high = (x, high) if upward else (low, x)
        if high < low * (1 + 4 * tolerance):
            return low.union(high)

        room = (high / low).log().mid() if low > 0 and high.is_finite() else arb.pos_inf()
        size = min(probe, room / 2)
        if last:
            run, rise = (x / last[0]).log().mid(), (value.mid() - last[1]).mid()
            size = (value.mid() * run / rise * (-1 if upward else 1)).mid()
            if not (size >= 0 and size < min(room, stride, sizes[-2] / 2)):
                size, stride = min(room / 2, stride), 2 * stride
            size = max(size, tolerance)
            sizes.append(size)
        last = x, value.mid()
        x = (x * (size if upward else -size).exp()).mid()
        if not low < x < high:
            x = _inside(low, high)
    raise Undecided("a root could not be narrowed down")


def _inside(low: arb, high: arb) -> arb:
    if not high.is_finite():
        return 2 * low if low > 0 else arb(1)
    return (low * high).sqrt().mid() if low > 0 else high / 2


def _surround(function: Callable[[arb], arb], x: arb, low: arb, high: arb, rising: bool, size: arb) -> arb:
    """The sign at x is hidden by the radius of the value: step outward until it shows on both sides."""
    after = 1 if rising else -1
    while size < 1:
        left, right = (x / (1 + size)).mid(), (x * (1 + size)).mid()
        if left > low and sign(function(left)) == -after:
            low = left
        if right < high and sign(function(right)) == after:
            high = right
        if left <= low and high <= right:
            return low.union(high)
        size *= 256
    raise Undecided("a root could not be told from the points around it")
