"""Points of the curve r_s = α·G(r, q_s): where it crosses a line of fixed r or r_s, and where it runs off to r = ∞."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..arguments import Array
from ..errors import AccuracyError
from .problem import LATENT_SNR, SNR

MAX_STEPS = 80
LOWEST = -400.0
SCAN_STEP = 0.5

State = Callable[[Array, Array], tuple[Array, Array]]
"""From a and b to the residual, which rises with a, and the rows of the state."""


def cross(
    state: State, by_snr: Any, label: Array, bracket: tuple[Array, Array], guess: Array, slope: Array
) -> tuple[Array, Array]:
    """The states on the curve at which a, or else b, is `label`, and the residual's slopes in the other coordinate.

    `slope` is a first guess of those, right in sign. The secant method, kept in the bracket; its last step is taken
    on the state itself, which spares an integral.
    """
    low, high = (np.array(np.broadcast_to(end, label.shape)) for end in bracket)
    x, slope, by_snr = np.clip(guess, low, high), slope.copy(), np.broadcast_to(by_snr, label.shape)
    found, slopes, open_ = np.empty((6, label.size)), slope.copy(), np.arange(label.size)
    last = None
    for count in range(MAX_STEPS):
        residual, rows = state(np.where(by_snr, label, x), np.where(by_snr, x, label))
        beyond = residual * slope > 0
        low, high = np.where(beyond, low, x), np.where(beyond, x, high)
        done, final = np.abs(residual) <= 2e-15 + 2e-14 * np.abs(slope), rows
        stalled = np.zeros(x.size, bool)
        if last is not None:
            moved, change = x - last[0], residual - last[1]
            clear = (np.abs(change) > 1e-13) & (change * moved * slope > 0)
            slope = np.where(clear, change / np.where(clear, moved, 1), slope)
            share = -residual / np.where(clear, change, np.inf)
            close = clear & (np.abs(share) < 1) & (np.abs(share) * moved**2 < 3e-14)
            final = rows + np.where(close, share, 0) * (rows - last[2])
            done |= close | (~clear & (np.abs(residual) < 1e-13)) | (high - low <= 1e-14 * (1 + np.abs(x)))
            done |= (count > 20) & (np.abs(residual) < 1e-10)  # noise, which the last terms of a fit will show
            stalled = ~clear | ((count > 5) & (np.abs(residual) > np.abs(last[1]) / 2))
        found[:, open_], slopes[open_] = final, slope
        if done.all():
            return found, slopes
        step = x - residual / slope
        step = np.where((low < step) & (step < high) & ~(stalled & (np.abs(residual) > 1e-11)), step, (low + high) / 2)
        last = x[~done], residual[~done], rows[:, ~done]
        x, low, high, slope, label = (column[~done] for column in (step, low, high, slope, label))
        by_snr, open_ = by_snr[~done], open_[~done]
    raise AccuracyError("float64 cannot solve the latent equation of this model")


def exits(state: State, a: float, low: float, high: float) -> tuple[bool, Array]:
    """Whether the curve is below this a at b = `low`, and each b up to `high` at which it crosses it.

    T(b) = log α·G rises with b. So there is no crossing between b and T(b), and most of the range needs no look.
    """
    b = np.linspace(low, high, 2 + int((high - low) / 4))
    residual = state(np.full(b.size, a), b)[0]
    while True:
        widths, size = np.diff(b), np.abs(residual)
        open_ = (residual[:-1] <= widths) & (residual[1:] >= -widths)
        # A sampled minimum of |residual| may hide two crossings.
        dip = np.pad((size[1:-1] <= np.minimum(size[:-2], size[2:])) & (3 * size[1:-1] < size[:-2] + size[2:]), 1)
        dip[1:-1] &= (residual[:-2] * residual[1:-1] > 0) & (residual[2:] * residual[1:-1] > 0)
        again = open_ & (widths > np.where(dip[:-1] | dip[1:], 1e-6, SCAN_STEP))
        if not again.any():
            break
        fresh = b[:-1][again] + widths[again] / 2
        place = b.searchsorted(fresh)
        b, residual = np.insert(b, place, fresh), np.insert(residual, place, state(np.full(fresh.size, a), fresh)[0])
    at = np.flatnonzero((residual[:-1] > 0) != (residual[1:] > 0))
    if not at.size:
        return bool(residual[0] > 0), np.empty(0)
    slope = np.diff(residual)[at] / widths[at]
    found, _ = cross(state, True, np.full(at.size, a), (b[at], b[at + 1]), b[at] - residual[at] / slope, slope)
    return bool(residual[0] > 0), found[LATENT_SNR]


def snr_for(state: State, b: float, guess: float, top: float) -> float:
    """The a of the curve at b. There is at most one, since G rises with r."""
    found, _ = cross(state, False, np.array([b]), (np.array(LOWEST), np.array(top)), np.array([guess]), np.ones(1))
    return float(found[SNR, 0])
