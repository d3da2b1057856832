"""Many integrals at once, each over panels of its own that are halved until its error is small."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.polynomial.legendre import legvander

from ..arguments import Array
from ..errors import AccuracyError
from ..float64.quadrature import Indices, Rule

RULE = Rule(32)
WIDTH = 8.5
"""So many deviations of a Gaussian fit in one panel, and so many from its centre it is below rounding."""
SEPARATE = 76
"""Beyond this gap in the signal, the chance to confuse two values underflows."""
MAX_ROUNDS = 45
MAX_GROWTH = 4
UNRESOLVED = "float64 cannot resolve the output channel of this activation"

_DEGREES = np.array([0, 22, 23, 30, 31])
_PROBES = legvander(2 * RULE.nodes - 1, 31)[:, _DEGREES] * np.sqrt(2 * _DEGREES + 1) * RULE.weights[:, None]


class Panels(NamedTuple):
    owner: Indices
    low: Array
    high: Array

    @classmethod
    def between(cls, edges: Array) -> "Panels":
        """From a row of edges for each owner, in any order and with repeats."""
        edges = np.sort(edges, axis=1)
        owner, place = np.nonzero(edges[:, 1:] > edges[:, :-1])
        return cls(owner, edges[owner, place], edges[owner, place + 1])

    @property
    def nodes(self) -> Array:
        return RULE.on(self.low, self.high)

    @property
    def weights(self) -> Array:
        return (self.high - self.low)[:, None] * RULE.weights

    def only(self, chosen: Any) -> "Panels":
        return Panels(self.owner[chosen], self.low[chosen], self.high[chosen])

    def halved(self) -> "Panels":
        """Panel j becomes 2j and 2j + 1."""
        middle = (self.low + self.high) / 2
        return Panels(self.owner.repeat(2), np.ravel([self.low, middle], "F"), np.ravel([middle, self.high], "F"))


def normal(z: Any) -> Array:
    return np.exp(-0.5 * z * z) / np.sqrt(2 * np.pi)


def sums(owner: Indices, values: Array, count: int) -> Array:
    """Each row of `values`, summed by owner."""
    return np.array([np.bincount(owner, row, count) for row in values], float)


def mean_and_error(values: Array) -> tuple[Array, Array]:
    """The mean over each panel, from the values at its nodes along the last axis.

    The rule is exact for 32 more Legendre terms than the nodes show. The error credits the decay seen over eight.
    """
    terms = values @ _PROBES
    middle, last = (np.abs(terms[..., j]) + np.abs(terms[..., j + 1]) for j in (1, 3))
    return terms[..., 0], last * np.clip(last / (middle + last + 1e-300), 1e-5, 1)


def integrate(
    integrand: Callable[[Panels], Array], panels: Panels, count: int, allowed: Callable[[Array], Array]
) -> Array:
    """The integrals, by component and owner.

    `integrand` gives values by component, panel and node. `allowed` gives the error that a panel may have, by
    component and owner, from the integrals as far as they are known.
    """
    total, most = 0.0, MAX_GROWTH * panels.owner.size + 200
    for _ in range(MAX_ROUNDS):
        if panels.owner.size > most:  # only noise makes every half fail, round after round
            break
        parts, errors = (column * (panels.high - panels.low) for column in mean_and_error(integrand(panels)))
        done = (errors <= allowed(total + sums(panels.owner, parts, count))[:, panels.owner]).all(0)
        total = total + sums(panels.owner, np.where(done, parts, 0), count)
        if done.all():
            return total
        panels = panels.only(~done).halved()
    raise AccuracyError(UNRESOLVED)
