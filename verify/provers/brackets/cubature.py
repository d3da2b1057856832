"""Exact means of polynomials in several Gaussians."""

from collections import defaultdict
from fractions import Fraction
from functools import cache, lru_cache
from math import comb, factorial, prod
from typing import Any

import sympy as sp

from ....derivations.language.brackets import Bracket, Expectation, LogPartition, Named
from ....derivations.language.variables import Noise

Rule = dict[tuple[int, ...], Fraction]


@cache
def polynomial_rule(dimension: int, degree: int) -> Rule:
    """Whole-number nodes and their weights, exact up to this total degree.

    Stirling's interpolation formula writes a mean in one variable as a series in central differences at 0. Their
    product over the variables is cut off where it annihilates every such polynomial.
    """
    if dimension == 0:
        return {(): Fraction(1)}
    rule: Rule = defaultdict(Fraction)
    for order in range(degree // 2 + 1):
        for node in range(-order, order + 1):
            weight = _stirling(order) * (-1) ** (order + node) * comb(2 * order, order + node)
            for others, theirs in polynomial_rule(dimension - 1, degree - 2 * order).items():
                rule[node, *others] += weight * theirs
    return {node: weight for node, weight in rule.items() if weight}


@cache
def _stirling(order: int) -> Fraction:
    """E[Z²(Z² − 1)...(Z² − (order − 1)²)] / (2·order)!"""
    coefficients = [1]
    for k in range(order):
        coefficients = [a - k * k * b for a, b in zip([0, *coefficients], [*coefficients, 0], strict=True)]
    return Fraction(sum(c * prod(range(1, 2 * k, 2)) for k, c in enumerate(coefficients)), factorial(2 * order))


@lru_cache(maxsize=50_000)
def noise_degree(part: Any) -> float:
    """The degree in the directions of the noise that no posterior sees; infinite if it is not a polynomial in them."""
    match part:
        case Noise() | LogPartition():
            return 1
        case Expectation():
            return 0
        case Bracket() | Named():
            return noise_degree(part.body)
        case sp.Sum():
            return noise_degree(part.function)
        case sp.Add():
            return max(map(noise_degree, part.args))
        case sp.Mul():
            return sum(map(noise_degree, part.args))
        case sp.Pow() if part.exp.is_Integer and part.exp > 0:
            return noise_degree(part.base) * int(part.exp)
    return float("inf") if any(map(noise_degree, part.args)) else 0
