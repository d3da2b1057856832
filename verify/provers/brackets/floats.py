"""Brute force in floating point: quick, with an error that is only estimated."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from .cubature import polynomial_rule
from .errors import Unevaluable

MAX_NODES = 400_000
POINTS = {0: 1, 1: 64, 2: 32, 3: 14, 4: 8, 5: 6, 6: 5}
"""Gauss–Hermite points in each direction, by the number of directions."""

FUNCTIONS = {
    "Abs": np.abs,
    "exp": np.exp,
    "log": np.log,
    "sin": np.sin,
    "cos": np.cos,
    "atan": np.arctan,
    "sinh": np.sinh,
    "cosh": np.cosh,
    "tanh": np.tanh,
    "erf": np.vectorize(math.erf),
}


class Floats:
    """`resolution` scales the number of points in every rule."""

    def __init__(self, resolution: float = 1) -> None:
        self.resolution = resolution
        self._rules: dict[Any, tuple[np.ndarray, np.ndarray]] = {}

    def number(self, numerator: int, denominator: int = 1) -> Any:
        return np.float64(numerator / denominator)

    def power(self, base: Any, exponent: Any) -> Any:
        return np.power(base, exponent)

    def function(self, name: str, argument: Any) -> Any:
        if name not in FUNCTIONS:
            raise Unevaluable(f"brute force has no rule for {name}")
        return FUNCTIONS[name](argument)

    def integral(self, integrand: Callable[[Any], Any], low: Any, high: Any) -> Any:
        nodes, weights = np.polynomial.legendre.leggauss(round(6 * self.resolution))
        middle, half = (high + low) / 2, (high - low) / 2
        return half * sum(weight * integrand(middle + half * node) for node, weight in zip(nodes, weights, strict=True))

    def gaussian_mean(self, integrand: Callable, directions: Sequence[Any], dimension: int, degree: float) -> Any:
        """The mean of `integrand(noise, arithmetic)`, a polynomial of `degree` across the span of `directions`."""
        key = (tuple(map(tuple, directions)), dimension, degree)
        if key not in self._rules:
            self._rules[key] = self._rule(directions, dimension, degree)
        noise, weights = self._rules[key]
        return np.sum(weights * integrand(noise, self))

    def _rule(self, directions: Sequence[Any], dimension: int, degree: float) -> tuple[np.ndarray, np.ndarray]:
        if not np.isfinite(directions).all():
            raise Unevaluable("an snr is negative")
        basis = np.eye(dimension) if math.isinf(degree) else _orthonormal(directions, dimension)
        rank = len(basis)
        rule = polynomial_rule(dimension, int(degree) if rank < dimension else 0)
        if rank not in POINTS or len(rule) * POINTS[rank] ** rank > MAX_NODES:
            raise Unevaluable(f"the mean is an integral in {rank} dimensions")
        along, along_weights = _hermite(rank, math.ceil(POINTS[rank] * self.resolution))
        across = np.array(list(rule), dtype=float).reshape(len(rule), dimension)
        noise = (across - across @ basis.T @ basis)[:, None, :] + (along @ basis)[None, :, :]
        weights = np.outer(np.array(list(rule.values()), dtype=float), along_weights).ravel()
        return np.ascontiguousarray(noise.reshape(len(weights), dimension).T), weights


def _orthonormal(directions: Sequence[Any], dimension: int) -> np.ndarray:
    if not len(directions) or not dimension:
        return np.zeros((0, dimension))
    _, sizes, basis = np.linalg.svd(np.array(directions, dtype=float), full_matrices=False)
    return basis[sizes > 1e-13 * sizes[0]]


@cache
def _hermite(dimension: int, points: int) -> tuple[np.ndarray, np.ndarray]:
    nodes, weights = np.polynomial.hermite_e.hermegauss(points)
    grid = np.array(list(product(range(points), repeat=dimension)), dtype=int).reshape(points**dimension, dimension)
    return nodes[grid], (weights / weights.sum())[grid].prod(axis=1)
