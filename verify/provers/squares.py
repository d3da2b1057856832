"""Certificates that a reader can check by multiplying out: a factorisation, or a sum of squares."""

from functools import lru_cache
from itertools import combinations_with_replacement, product
from math import prod
from typing import Any

import sympy as sp

from .normal import normaliser
from .polynomials import Fractions, vanishes

MAX_BASIS = 40


@lru_cache(maxsize=256)
def factorisation(term: Any) -> Any:
    """The term as a product, or None if it has a single factor."""
    fractions = Fractions(term, normaliser())
    parts, count = [], 0
    for polynomial, sign in ((fractions.numerator, 1), (fractions.denominator, -1)):
        content, factors = polynomial.factor()
        parts += [sp.Rational(str(content)) ** sign, *(fractions.written(f) ** (sign * k) for f, k in factors)]
        count += sum(power for _, power in factors)
    return sp.Mul(*parts) if count > 1 else None


@lru_cache(maxsize=256)
def sum_of_squares(term: Any) -> Any:
    """A polynomial as a sum of squares with positive weights, or None if none is found. The result is exact."""
    fractions = Fractions(term, normaliser())
    if not fractions.denominator.is_constant() or fractions.numerator.is_constant():
        return None
    polynomial = fractions.numerator / fractions.denominator
    coefficients = {tuple(map(int, powers)): sp.Rational(str(value)) for powers, value in polynomial.terms()}
    if not (basis := _basis(coefficients)):
        return None
    monomials = [sp.Mul(*(g**k for g, k in zip(fractions.generators, powers, strict=True))) for powers in basis]
    for gram in _gram_matrices(basis, coefficients):
        if (squares := _completed(gram, monomials)) is not None and vanishes(squares - term, normaliser()):
            return squares
    return None


def _plus(a: tuple[int, ...], b: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(map(sum, zip(a, b, strict=True)))


def _basis(coefficients: dict[Any, Any]) -> list[Any]:
    """The monomials that can occur in the squares."""
    ranges = [range((min(column) + 1) // 2, max(column) // 2 + 1) for column in zip(*coefficients, strict=True)]
    if prod(map(len, ranges)) > 5_000:
        return []
    degrees = [sum(powers) for powers in coefficients]
    basis = [powers for powers in product(*ranges) if min(degrees) <= 2 * sum(powers) <= max(degrees)]
    while len(basis) < 10 * MAX_BASIS:
        mixed = {_plus(a, b) for a, b in combinations_with_replacement(basis, 2) if a != b}
        kept = [a for a in basis if _plus(a, a) in coefficients or _plus(a, a) in mixed]
        if kept == basis:
            return basis[::-1] if len(basis) <= MAX_BASIS else []
        basis = kept
    return []


def _gram_matrices(basis: list[Any], coefficients: dict[Any, Any]) -> Any:
    """Exact matrices G with mᵀGm the polynomial, near a positive one found by alternating projections in floats."""
    import numpy as np

    places = {powers: index for index, powers in enumerate({_plus(a, b): 0 for a in basis for b in basis})}
    if not coefficients.keys() <= places.keys():
        return
    group = np.array([[places[_plus(a, b)] for b in basis] for a in basis])
    sizes, scale = np.bincount(group.ravel()), max(map(abs, coefficients.values()))
    wanted = [coefficients.get(powers, 0) for powers in places]
    target, gram = np.array([float(value / scale) for value in wanted]), np.zeros(group.shape)
    for _ in range(300):
        gram += ((target - np.bincount(group.ravel(), gram.ravel())) / sizes)[group]
        values, vectors = np.linalg.eigh(gram)
        if values[0] > -1e-9:
            break
        gram = (vectors * np.maximum(values, -values / 2)) @ vectors.T
    gram += ((target - np.bincount(group.ravel(), gram.ravel())) / sizes)[group]
    if np.linalg.eigvalsh(gram)[0] < -1e-2:
        return
    for denominator in (1, 2, 6, 12, 120, 10**4):
        rounded = [
            [sp.Rational(round(sp.Rational(entry) * scale * denominator), denominator) for entry in row] for row in gram
        ]
        missing = list(wanted)
        for i, j in np.ndindex(group.shape):
            missing[group[i, j]] -= rounded[i][j]
        yield sp.Matrix(
            *group.shape, lambda i, j, r=rounded, m=missing: r[i][j] + m[group[i, j]] / int(sizes[group[i, j]])
        )


def _completed(gram: Any, monomials: list[Any]) -> Any:
    """Complete the squares one at a time. None if the matrix is not positive semidefinite."""
    squares = []
    for index in range(gram.rows):
        pivot, row = gram[index, index], gram[index, :]
        if pivot < 0 or (pivot == 0 and any(row)):
            return None
        if pivot > 0:
            content, inside = sp.Add(*(entry * m for entry, m in zip(row, monomials, strict=True))).primitive()
            squares.append(content**2 / pivot * inside**2)
            gram = gram - row.T * row / pivot
    return sp.Add(*squares)
