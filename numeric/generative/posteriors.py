"""The integrals over y in each row: by series where the signal is weak, and elsewhere from the posterior."""

from collections.abc import Callable

import numpy as np

from ..arguments import Array
from ..errors import AccuracyError
from .panels import UNRESOLVED, Panels, integrate
from .rows import Rows
from .weak import are_weak, weak_integrals

LEAST_INFORMATION = 1e-7
"""A posterior gives the information to an absolute 1e-16, so a strong signal must not be too rare."""


def row_integrals(rows: Rows, tolerance: Array, fair_share: Callable[[Array], Array]) -> Array:
    """By row: the information, the mmse and the overlap of f, and E E[u|y]².

    `tolerance` is relative to a row's value, or to its `fair_share` of the mean over V if that is more.
    """
    values, r = np.zeros((4, rows.count)), rows.places.gain**2

    def in_units_of_f() -> Array:
        return np.array([values[0], values[1] / r, rows.mean**2 + values[2] / r, values[3]])

    weak = are_weak(rows.atoms, rows.count)
    if weak.any():
        values[:, weak] = weak_integrals(rows.atoms, np.flatnonzero(weak))
    if not (sharp := np.flatnonzero(~weak)).size:
        return in_units_of_f()

    def integrand(panels: Panels) -> Array:
        y = panels.nodes
        density, latent, mean, variance = rows.posterior(sharp[panels.owner], y)
        gained = -((y - mean) ** 2 + variance) / 2 - np.log(np.sqrt(2 * np.pi) * density + 1e-300)
        return density * np.array([gained, variance, mean * mean, latent * latent, np.ones_like(y)])

    def allowed(integrals: Array) -> Array:
        values[:, sharp] = integrals[:4]
        whole = in_units_of_f()
        size = np.maximum(whole, np.minimum(fair_share(whole), 1e8 * whole.max(1, keepdims=True)))
        size[1:3] *= r
        size[0] += 1e-3  # the information is a difference of terms of order 1
        size[3] += 1e-3 * np.sqrt(size[3] * size[0]) + 1e-18  # and so is E[u|y], if f is even
        return np.vstack([(tolerance * size)[:, sharp] + 1e-300, np.full(sharp.size, 1e-7)])

    integrals = integrate(integrand, rows.outputs(sharp), sharp.size, allowed)
    if np.abs(integrals[4] - 1).max() > 1e-5:  # a peak of the density that no node saw
        raise AccuracyError(UNRESOLVED)
    values[:, sharp] = integrals[:4]
    if np.maximum(values, fair_share(in_units_of_f()))[0, sharp].min() < LEAST_INFORMATION:
        raise AccuracyError(UNRESOLVED)
    return in_units_of_f()
