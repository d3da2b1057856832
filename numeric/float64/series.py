"""The channel of a mixture at small snr, as a power series whose leading terms are exact.

The onset of a centred prior hangs on terms that cancel, wholly so at a critical point, where no quadrature sees them.
"""

import math
from fractions import Fraction

import numpy as np

from ..arguments import Array
from .chebyshev import EPSILON
from .integrals import Integrals
from .quadrature import gauss_hermite

TERMS = 11
REACH = 0.02
"""The largest x at which the series is ever used."""

_POWERS = np.arange(1, TERMS + 1)
_NODES, _WEIGHTS = gauss_hermite(TERMS + 3)
_HERMITE = np.ones((2 * TERMS + 3, _NODES.size))
"""Heₙ/n! at the nodes."""
_HERMITE[1] = _NODES
for _n in range(2, len(_HERMITE)):
    _HERMITE[_n] = (_NODES * _HERMITE[_n - 1] - _HERMITE[_n - 2]) / _n
_DEGREES = np.add.outer(np.arange(len(_HERMITE)), np.arange(len(_HERMITE))).ravel()


class Series:
    """gain/r = 1 + Σ terms·xⁿ, with x = r·reach², for a centred prior of variance 1 and r up to `limit`."""

    def __init__(self, law: Integrals, squared_skewness: Fraction, kurtosis: Fraction) -> None:
        self._square = square = law.reach**2
        values, variances = law.means.values / law.reach, law.variances / square
        powers = [np.ones_like(values), values]
        for n in range(1, len(_HERMITE)):
            powers.append(values * powers[-1] + n * variances * powers[-2])
        moments = (np.array(powers) * law.weights).sum(1)
        moments[1] = 0
        # gain = E A²/B over a Gaussian y, where A = Σ mₙ₊₁ Heₙ(y) √rⁿ/n! and B = Σ mₙ Heₙ(y) √rⁿ/n!.
        top, bottom = moments[1:, None] * _HERMITE * square, moments[:-1, None] * _HERMITE
        ratio = top.copy()
        for n in range(1, len(ratio) - 2):
            ratio[n + 2 :] -= bottom[2 : len(ratio) - n] * ratio[n]
        self._terms = np.bincount(_DEGREES, ((top * _WEIGHTS) @ ratio.T).ravel())[2 * _POWERS + 2]
        self._terms[0] = float(squared_skewness / 2 - 1) / square
        self._terms[1] = float(((kurtosis - 3) ** 2 + 6 - 12 * squared_skewness) / 6) / square / square
        # The series diverges, so it is used only where its last terms are below the rounding of the second.
        rounding = EPSILON * max(abs(self._terms[1]), square**-2)
        self.limit = min(REACH, *(rounding / (np.abs(self._terms[-2:]) + 1e-300)) ** (1 / (_POWERS[-2:] - 2))) / square

    def excess(self, r: Array) -> tuple[Array, Array]:
        """gain/r − 1, and its absolute error."""
        terms = self._summands(r)
        return terms.sum(1), 8 * EPSILON * np.abs(terms).sum(1)

    def information(self, r: Array) -> Array:
        return r / 2 * (1 - r * (0.5 + (self._summands(r) / (_POWERS + 2)).sum(1)))

    def monotone_below(self) -> float:
        """A t below which the first term that is not 0 rules the slope."""
        slopes = np.abs(self._terms) * _POWERS
        first = int(np.flatnonzero(slopes)[0])
        roots = (np.log(slopes[first]) - np.log(slopes[first + 1 :] + 1e-300)) / _POWERS[: TERMS - first - 1]
        return min(math.log(self.limit), roots.min() - math.log(4 * self._square))

    def _summands(self, r: Array) -> Array:
        return self._terms * (r[:, None] * self._square) ** _POWERS
