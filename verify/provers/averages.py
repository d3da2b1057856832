"""Integrals, sums, expectations and Gibbs brackets, seen as what they share: they are linear, and keep order."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import sympy as sp

from ...derivations.language import relation
from ...derivations.language.binders import Extremum, opened
from ...derivations.language.brackets import Bracket, Expectation
from .brackets.dependence import dependence
from .expressions import free


@dataclass(frozen=True)
class Average:
    body: Any
    over: Callable[[Any], Any]
    """The same operation on another body."""
    varies: Callable[[Any], bool]
    """Whether an expression may not be taken out of it."""
    kind: Any
    """Equal for the same operation, whatever its variable is called."""
    mass: Any = sp.S.One
    variable: Any = None
    ends: tuple[Any, ...] = ()
    upright: Any = sp.true
    """The condition under which it keeps order: an integral may run backwards."""


@lru_cache(maxsize=20_000)
def average_of(node: Any) -> Average | None:
    if isinstance(node, Expectation):
        fixed = node.fixed
        return Average(
            node.body, lambda f: Expectation(f, *fixed), lambda f: dependence(f).random, (Expectation, fixed)
        )
    if isinstance(node, Bracket):
        return Average(node.body, node.model.gibbs, lambda f: dependence(f).sample, node.model)
    if isinstance(node, sp.Sum | sp.Integral):
        body, variable, (low, high), build = opened(node)
        is_sum = isinstance(node, sp.Sum)
        return Average(
            body,
            lambda f: build(f, variable, low, high),
            lambda f: variable in free(f),
            (node.func, low, high),
            high - low + is_sum * 1,
            variable,
            (low, high),
            sp.true if is_sum or (high - low).is_nonnegative else relation(low, "<=", high),
        )
    return None


@lru_cache(maxsize=50_000)
def is_nonnegative(expression: Any) -> bool:
    """Whether it is so by its form, wherever it is defined: a mean of squares, say."""
    if expression.is_Add or expression.is_Mul:
        return all(map(is_nonnegative, expression.args))
    if expression.is_Pow:
        is_root = expression.exp.is_Rational and not expression.exp.is_Integer
        return bool(expression.exp.is_even) or is_root or is_nonnegative(expression.base)
    if average := average_of(expression):
        return average.upright == sp.true and is_nonnegative(average.body)
    if isinstance(expression, Extremum):
        return is_nonnegative(expression.body)
    return isinstance(expression, sp.Abs | sp.exp) or bool(expression.is_nonnegative)
