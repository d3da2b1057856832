"""Rows of an activation that takes a few values only. Their kernels in y are shared, so the sums are matrix products.

The trapezoid rule in y converges geometrically: the posterior of two values a gap apart has poles π/gap off the axis.
"""

import math

import numpy as np

from ..arguments import Array
from .panels import SEPARATE, normal
from .rows import Places
from .shape import Shape
from .straight import truncated
from .weak import divergence

FAINT = 1.5
"""Up to this range of the signal, its effect on y is taken apart from the noise's."""


def step_integrals(shape: Shape, places: Places) -> Array:
    """By row: the information, the mmse and the overlap of f, and E E[u|y]²."""
    assert shape.lines is not None
    values, which = np.unique(shape.lines[0], return_inverse=True)
    bounds = np.pad(places.standard(shape.breakpoints), ((0, 0), (1, 1)), constant_values=(-np.inf, np.inf))
    mass, mean, _ = truncated(bounds[:, :-1], bounds[:, 1:])
    merge = np.eye(values.size)[which]
    chances, moments = mass @ merge, (mass * mean) @ merge

    result = np.zeros((4, chances.shape[0]))
    result[2] = chances @ values**2
    # The error at a jump falls like the square root of the chance to cross it.
    open_ = np.flatnonzero(np.sort(chances, axis=1)[:, -2] > math.exp(-(shape.reach**2) - 12))
    for rows in np.split(open_, np.flatnonzero(np.diff(places.gain[open_])) + 1) if open_.size else []:
        gain = float(places.gain[rows[0]])
        integrals = _faint if gain * np.ptp(values) <= FAINT else _strong
        result[:, rows] = integrals(shape, gain, values, chances[rows], moments[rows])
    return result


def _faint(shape: Shape, gain: float, values: Array, chances: Array, moments: Array) -> list[Array]:
    y, signal = 0.3 * np.arange(-35, 36), gain * (values - shape.mean)[:, None]
    weights, change = 0.3 * normal(y), np.expm1(signal * (y - signal / 2))
    excess = chances @ change
    inverse = 1 / (1 + excess)
    information = chances @ signal[:, 0] ** 2 / 2 - divergence(excess) @ weights
    estimate = (chances @ values)[:, None] + (chances * values) @ change
    overlap, latent = ((part * part * inverse) @ weights for part in (estimate, moments @ change))
    return [information, _mmse(values, chances, 1 + change, inverse, weights), overlap, latent]


def _strong(shape: Shape, gain: float, values: Array, chances: Array, moments: Array) -> list[Array]:
    """What a noiseless channel gives, less what is lost where two values overlap."""
    signal = gain * values
    y, step = _overlaps(signal, shape.reach)
    logs = -((y - signal[:, None]) ** 2) / 2
    top = logs.max(0)
    logs -= top
    kernels, weights = np.exp(logs), step * np.exp(top) / math.sqrt(2 * math.pi)
    outside = 1 - kernels @ weights
    outside[outside < 1e-14] = 0

    # The likeliest value is kept apart: beside its chance, those of rare ones would be lost to rounding.
    likeliest = chances.argmax(1)
    others = np.where(np.arange(values.size) == likeliest[:, None], 0, chances)
    main, rest = chances.max(1)[:, None] * kernels[likeliest] + 1e-300, others @ kernels
    surprise = -others * np.log(others + 1e-300)
    entropy_of_main = -chances.max(1) * np.log1p(-others.sum(1))
    information = entropy_of_main + surprise @ outside + others @ ((kernels * logs) @ weights)
    information -= (main * np.log1p(rest / main) + rest * np.log(main + rest)) @ weights

    inverse = 1 / (main + rest)
    overlap, latent = (
        (part * part / (chances + 1e-300)) @ outside + ((part @ kernels) ** 2 * inverse) @ weights
        for part in (chances * values, moments)
    )
    return [information, _mmse(values, chances, kernels, inverse, weights), overlap, latent]


def _mmse(values: Array, chances: Array, kernels: Array, inverse: Array, weights: Array) -> Array:
    """As a sum over pairs of values, in which nothing cancels."""
    i, j = np.nonzero(values[:, None] < values)
    pairs = inverse @ (kernels[i] * kernels[j] * weights).T
    return (pairs * chances[:, i] * chances[:, j]) @ (values[i] - values[j]) ** 2


def _overlaps(signal: Array, reach: float) -> tuple[Array, float]:
    """Nodes wherever two values overlap by a share that counts beside that of the closest two, and their step."""
    gaps = np.diff(signal)
    if gaps.min() > SEPARATE:
        return np.empty(0), 0.0
    every = (signal[:, None] - signal)[signal[:, None] > signal]
    needed = reach**2 / 2 + 6 - (every**2 - gaps.min() ** 2) / 8
    step = min(0.4, float((2 * math.pi**2 / (every * needed.clip(1e-9))).min()))
    close = gaps**2 < gaps.min() ** 2 + 4 * reach**2
    # While a rare value is hard to detect, the window is the whole line, so that nothing is subtracted.
    whole = gaps < 0.7 * reach
    radii = np.where(whole, reach + 1 + gaps / 2, np.sqrt(reach**2 + 6 + gaps**2 / 4) - gaps / 2)
    middles, radii = (signal[:-1] + gaps / 2)[close], radii[close]
    windows = [np.arange((c - w) // step, (c + w) // step + 2) for c, w in zip(middles, radii, strict=True)]
    return step * np.unique(np.concatenate(windows)), step
