"""Rows whose signal is weak, by its moments.

The density of y is a Gaussian's times Σ E[δⁿ]·Heₙ(y)/n!. What is small is then a sum of small terms, where a
posterior would give it as the difference of large ones.
"""

import math

import numpy as np
from numpy.polynomial.hermite_e import hermevander
from numpy.typing import NDArray

from ..arguments import Array
from ..float64.quadrature import Indices
from .panels import normal, sums
from .rows import Atoms

TERMS = 40
STEP = 0.2

_Y = STEP * np.arange(-52, 53)
_WEIGHTS = STEP * normal(_Y)
_HERMITE = (hermevander(_Y, TERMS) / [float(math.factorial(n)) for n in range(TERMS + 1)]).T


def divergence(excess: Array) -> Array:
    """(1 + e)·log(1 + e) − e, whose mean under a law is the divergence of 1 + e times that law from it."""
    series = np.polyval([(-1) ** n / (n * (n - 1)) for n in range(7, 1, -1)], excess) * excess * excess
    return np.where(np.abs(excess) < 3e-3, series, (1 + excess) * np.log1p(excess) - excess)


def are_weak(atoms: Atoms, count: int) -> NDArray[np.bool_]:
    """Whether the last term of each row's series is below rounding."""
    square = np.minimum(atoms.signal**2, 1e6)
    last = np.exp(TERMS / 2 * np.log(np.maximum(square, 1e-10))) * (square > 1e-10)
    variance, last = sums(atoms.row, np.array([(atoms.weight * part).sum(1) for part in (square, last)]), count)
    return last <= 1e-14 * math.sqrt(math.factorial(TERMS)) * variance


def weak_integrals(atoms: Atoms, rows: Indices) -> Array:
    """In these rows: the information, E Var(δ|y), E E[δ|y]² and E E[u|y]²."""
    chosen = np.isin(atoms.row, rows)
    row, weight, moment, signal = (column[chosen] for column in atoms)
    both, power = np.stack([weight, moment], 1), np.ones_like(signal)
    moments = np.zeros((TERMS + 3, row.size, 2))
    largest = float(np.abs(signal).max())
    for n in range(1, TERMS + 3):
        power *= signal
        moments[n] = np.einsum("pkj,pj->pk", both, power)
        if n > 2 and largest ** (n - 2) < 1e-30:  # also spares the powers an underflow, which is slow
            break
    of_signal, with_latent = np.add.reduceat(moments, row.searchsorted(rows), axis=1).T
    of_signal[:, 1] = 0
    variance = of_signal[:, 2]

    excess = of_signal[:, :-2] @ _HERMITE
    ratio = np.maximum(1 + excess, 1e-3)
    explained, latent = (
        ((terms @ _HERMITE) ** 2 / ratio) @ _WEIGHTS for terms in (of_signal[:, 1:-1], with_latent[:, :-2])
    )
    return np.array(
        [variance / 2 - divergence(np.maximum(excess, -0.999)) @ _WEIGHTS, variance - explained, explained, latent]
    )
