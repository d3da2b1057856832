"""All rows of a point at once, on nodes in the pre-activation x = ω + s·u that they share.

The likelihood of y given x knows nothing of ω, and the law of x given ω nothing of y. So the posterior's moments at
every y and ω are matrix products. At each y the sum over ω is a trapezoid rule, and the integral over y is adaptive.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import pairwise

import numpy as np

from ..arguments import Array
from ..errors import AccuracyError
from ..float64.chebyshev import EPSILON
from ..float64.quadrature import Indices, Rule
from .mesh import Likelihoods, Mesh
from .panels import RULE, UNRESOLVED, Panels, integrate, normal, sums
from .shape import Shape

LEAST_SPREAD = 0.01
"""Below this s the rows have too little in common."""
LEAST_SIGNAL = 1e-10
"""Below this r·v the posterior means lose too many digits."""
FAINT = 1e-2
LEAST_INFORMATION = 2e-6
"""If r is below the first, a posterior gives the information to an absolute 1e-16, which is too rough below this."""
WEAK = 0.4
"""Where no row's signal has a larger deviation than this, their series are quicker."""
STEP, MAX_HALVINGS = 0.33, 5
"""The first step in ω, in deviations of ω given x. It is halved at each y until the error is small."""
BLOCK = 16

_WAVE = 2 * np.pi * (BLOCK // 2 - 1) / BLOCK * np.arange(BLOCK)
_PROBES = np.stack([np.ones(BLOCK), np.cos(_WAVE), np.sin(_WAVE)], 1)
"""A trapezoid rule errs by the integrand's Fourier transform at one turn a step. It is read at just under half a turn,
since at half a turn the nodes would be blind to one phase."""


def shared_integrals(shape: Shape, r: float, q: float, v: float, tolerance: float) -> Array | None:
    """The information, the mmse and the overlap of f, and E E[u|y]². None where the rows are better taken apart."""
    steepness = max(shape.steepness, shape.height / shape.span)  # the second, if f grows exponentially
    if not (q > 0 and v > LEAST_SPREAD**2 and r * v > max(LEAST_SIGNAL, (WEAK / steepness) ** 2)):
        return None
    try:
        values = _integrals(shape, r, q, v, tolerance)
        if values[0] < LEAST_INFORMATION * (1 if r < FAINT else 10):
            values[0] = _by_mmse(lambda share: r * _integrals(shape, share * r, q, v, tolerance)[1])
    except AccuracyError:
        return None
    return values


def _by_mmse(error: Callable[[float], float]) -> float:
    """The information, as half the integral of the mmse over shares of r. The variable is the share's root."""
    estimates = (
        sum(w * t * error(t * t) for t, w in zip(rule.nodes, rule.weights, strict=True))
        for rule in map(Rule, (2, 3, 5, 8, 12))
    )
    for rough, fine in pairwise(estimates):
        if abs(fine - rough) < 1e-10 * fine:
            return fine
    raise AccuracyError(UNRESOLVED)


def _integrals(shape: Shape, r: float, q: float, v: float, tolerance: float) -> Array:
    mesh, fold, known = Mesh(shape, math.sqrt(r), math.sqrt(v)), 1 + shape.odd, np.zeros((4, 1))
    lattice = cache(partial(Lattice, mesh, math.sqrt(q)))

    def integrand(panels: Panels) -> Array:
        y, weights = panels.nodes.ravel(), fold * panels.weights.ravel()
        values, likelihoods, open_ = np.empty((5, y.size)), mesh.likelihoods(y), np.arange(y.size)
        for halvings in range(MAX_HALVINGS + 1):
            values[:, open_], error = lattice(halvings).sums(y[open_], likelihoods)
            again = (error * weights[open_] > allowed(np.maximum(known, values[:4] @ weights[:, None]))[:4] / 4).any(0)
            if not again.any():
                if r < FAINT:  # this integrates to 0, and takes with it the rounding that the densities have in common
                    values[0] += values[4] - normal(y)
                return fold * values.reshape(5, *panels.nodes.shape)
            open_, likelihoods = open_[again], likelihoods.only(again)
        raise AccuracyError(UNRESOLVED)

    def allowed(integrals: Array) -> Array:
        known[:] = np.abs(integrals[:4])
        error = tolerance * known
        error[0] += tolerance * 1e-4  # the information is a difference of terms of order 1
        error[2:] += 8 * EPSILON * np.sqrt(known[2:])  # and so are the posterior means
        return np.vstack([error, [1e-10]])

    *values, mass = integrate(integrand, mesh.outputs(), 1, allowed)[:, 0]
    if abs(mass - 1) > 1e-9:  # a peak of the density that no node saw
        raise AccuracyError(UNRESOLVED)
    return np.array(values) / [1, r, r, 1]


class Lattice:
    """Equally spaced ω, in blocks. Each cell of the mesh reaches a window of blocks."""

    def __init__(self, mesh: Mesh, deviation: float, halvings: int) -> None:
        self._mesh, shape = mesh, mesh.shape
        width = mesh.spread * deviation  # that of ω given x, about q·x
        step = STEP * width / 2**halvings
        last = math.ceil(shape.reach * deviation / step)
        first = 0 if shape.even else -last
        self._omega = omega = step * (first + np.arange(BLOCK * math.ceil((last - first + 1) / BLOCK)))
        weights = step / deviation * normal(omega / deviation) * (1 + shape.even * (omega > 0))
        self._weights = weights.reshape(-1, BLOCK)

        left, right = mesh.cells[:-1], mesh.cells[1:]
        margin = width * np.sqrt(shape.reach**2 + 4 - np.clip(0, left, right) ** 2)
        low, high = omega.searchsorted([deviation**2 * left - margin, deviation**2 * right + margin])
        self._windows = [slice(*ends) for ends in zip(low // BLOCK, -(-high // BLOCK), strict=True)]
        self._nodes, self._kernel = mesh.panels.nodes, cache(self._kernel_of)

    def sums(self, y: Array, likelihoods: Likelihoods) -> tuple[Array, Array]:
        """At each y: the four integrands and the density, and a bound on the error of the four."""
        point, block, moments = self._moments(y.size, likelihoods)
        density, bound = np.maximum(moments[0], 1e-200), (3 * self._mesh.shape.reach) ** 2
        # Where the density is lost in rounding, so are the ratios, and they must stay bounded.
        mean, square, latent = np.clip(moments[1:] / density, -bound, bound)
        terms, guess = np.empty((5, *density.shape)), self._mesh.guess(y)
        np.subtract(square, mean * mean, terms[1])
        noise = mean + (guess - y)[point, None]
        terms[0] = -0.5 * (terms[1] + noise * noise) - np.log(math.sqrt(2 * math.pi) * density)
        np.square(mean + (guess + self._mesh.mean)[point, None], terms[2])
        np.square(latent, terms[3])
        np.multiply(density, self._weights[block], terms[4])
        terms[:4] *= terms[4]
        total, real, imaginary = (sums(point, part, y.size) for part in (terms @ _PROBES).transpose(2, 0, 1))
        return total, np.hypot(real, 0 if self._mesh.shape.even else imaginary)[:4]  # the mirror image cancels that

    def _moments(self, count: int, likelihoods: Likelihoods) -> tuple[Indices, Indices, Array]:
        """Pairs of a y and a block, and the density of y given ω times the means of those three powers and of u."""
        cells = list(self._by_cell(likelihoods))
        reached = np.zeros((count, self._weights.shape[0]), bool)
        for cell, points, _ in cells:
            reached[points, self._windows[cell]] = True
        point, block = np.nonzero(reached)
        places, moments = reached.cumsum().reshape(reached.shape) - 1, np.zeros((4, point.size, BLOCK))
        for cell, points, masses in cells:
            density, tilted = self._kernel(cell)
            products = np.empty((4, points.size, density.shape[1]))
            np.matmul(masses, density, products[:3])
            np.matmul(masses[0], tilted, products[3])
            moments[:, places[points, self._windows[cell]].ravel()] += products.reshape(4, -1, BLOCK)
        return point, block, moments

    def _by_cell(self, likelihoods: Likelihoods) -> Iterator[tuple[int, Indices, Array]]:
        """Each cell in use, the y that it can explain, and their masses by power, y and node of the cell."""
        firsts = self._mesh.firsts
        for cell, (start, end) in enumerate(pairwise(likelihoods.panel.searchsorted(firsts).tolist())):
            if start == end or self._windows[cell].start == self._windows[cell].stop:
                continue
            points, masses = likelihoods.point[start:end], likelihoods.masses[start:end]
            if (count := firsts[cell + 1] - firsts[cell]) > 1:
                points, place = np.unique(points, return_inverse=True)
                masses = np.zeros((points.size, 3, count, RULE.size))
                masses[place, :, likelihoods.panel[start:end] - firsts[cell]] = likelihoods.masses[start:end]
            yield cell, points, masses.reshape(points.size, 3, -1).swapaxes(0, 1)

    def _kernel_of(self, cell: int) -> tuple[Array, Array]:
        """The density of x given ω, and that times u, by node of the cell and ω of its window."""
        mesh = self._mesh
        x = self._nodes[mesh.firsts[cell] : mesh.firsts[cell + 1]].reshape(-1, 1)
        u = (x - self._omega.reshape(-1, BLOCK)[self._windows[cell]].ravel()) / mesh.spread
        density = normal(u) / mesh.spread
        return density, density * u
