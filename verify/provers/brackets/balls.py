"""Brute force in ball arithmetic: every error is bounded, that of the Gaussian tails too."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import acb, arb, ctx

from .cubature import polynomial_rule
from .errors import Unevaluable
from .tape import Recorded, Tape

GUARD_BITS = 24
MAX_EVALUATIONS = 6_000
AT_MOST_TWO = ("sin", "cos", "atan", "tanh", "erf")
MEROMORPHIC = ("exp", "sin", "cos", "sinh", "cosh", "tanh", "erf")


@dataclass(frozen=True)
class Growth:
    """Stands for any real function of g that is at most size · (1 + |g|)^degree in absolute value."""

    size: Any
    degree: int = 0

    @staticmethod
    def of(value: Any) -> "Growth":
        return value if isinstance(value, Growth) else Growth(abs(acb(value)).upper())

    def __add__(self, other: Any) -> "Growth":
        other = Growth.of(other)
        return Growth(self.size + other.size, max(self.degree, other.degree))

    def __mul__(self, other: Any) -> "Growth":
        other = Growth.of(other)
        return Growth(self.size * other.size, self.degree + other.degree)

    def __pow__(self, exponent: int) -> "Growth":
        return Growth(self.size**exponent, self.degree * exponent)

    __radd__ = __sub__ = __rsub__ = __add__
    __rmul__ = __mul__


class Balls:
    """Works at flint's current precision. With `analytic`, a ball that meets a branch cut gives no finite value."""

    analytic = False

    def number(self, numerator: int, denominator: int = 1) -> Any:
        return acb(numerator) / denominator

    def power(self, base: Any, exponent: Any) -> Any:
        return np.frompyfunc(self._power, 2, 1)(base, exponent)

    def function(self, name: str, argument: Any) -> Any:
        return np.frompyfunc(lambda value: self._function(name, value), 1, 1)(argument)

    def integral(self, integrand: Callable[[Any], Any], low: Any, high: Any) -> Any:
        raise Unevaluable("brute force does not enclose integrals over a parameter")

    def gaussian_mean(self, integrand: Callable, directions: Sequence[Any], dimension: int, degree: float) -> Any:
        """The mean of `integrand(noise, arithmetic)`, a polynomial of `degree` across the span of `directions`."""
        directions = [row for row in directions if not all(entry.is_zero() for entry in row)]
        if dimension == 1 and (directions or math.isinf(degree)):
            directions, degree = [[acb(1)]], 0
        if len(directions) > 1 or math.isinf(degree):
            raise Unevaluable("the mean is an integral in more than one dimension")
        rule = polynomial_rule(dimension, int(degree))
        weights = np.array([self.number(weight.numerator, weight.denominator) for weight in rule.values()])
        across = np.array([[acb(entry) for entry in node] for node in rule], dtype=object).T
        if not directions:
            return np.sum(weights * integrand(across, self))
        along = np.array(directions[0])[:, None]
        along = along * (1 / np.sum(along * along).sqrt())
        across = across - along * np.sum(along * across, axis=0)
        reach = [sum(map(Growth.of, row)) + Growth(arb(1), 1) for row in across]
        growth = Growth.of(integrand(reach, self)) * sum(map(Growth.of, weights))
        tape, replaying = Tape(), Balls()
        result = np.sum(weights * integrand(across + along * tape.input, replaying))

        def function(g: Any, analytic: bool) -> Any:
            replaying.analytic = analytic
            return tape.replay(result, g)

        return _over_the_line(function, growth)

    def _power(self, base: Any, exponent: Any) -> Any:
        if isinstance(varying := base, Recorded) or isinstance(varying := exponent, Recorded):
            return varying.tape.record(self._power, base, exponent)
        if isinstance(base, Growth) or isinstance(exponent, Growth):
            if isinstance(exponent, Growth) or not exponent.real > 0:
                raise Unevaluable("the growth of a quotient in the noise is not bounded")
            return Growth((1 + base.size) ** exponent.real, math.ceil(float(exponent.real.upper()) + 1) * base.degree)
        if not exponent.is_exact() or not exponent.contains_integer():
            self._require_nonnegative(base)
        return base.sqrt(analytic=self.analytic) if exponent == 0.5 else base.pow(exponent, analytic=self.analytic)

    def _function(self, name: str, value: Any) -> Any:
        if isinstance(value, Recorded):
            return value.tape.record(self._function, name, value)
        if isinstance(value, Growth):
            if name != "Abs" and name not in AT_MOST_TWO:
                raise Unevaluable(f"the growth of {name} in the noise is not bounded")
            return value if name == "Abs" else Growth(arb(2))
        if name == "Abs":
            return value.real_abs(analytic=self.analytic)
        if name == "log":
            self._require_nonnegative(value)
            return value.log(analytic=self.analytic)
        if name in MEROMORPHIC or (name == "atan" and value.imag.is_zero()):
            return getattr(value, name)()
        raise Unevaluable(f"brute force has no rule for {name}")

    def _require_nonnegative(self, value: Any) -> None:
        if not self.analytic and value.imag.is_zero() and value.real < 0:
            raise Unevaluable("a root or logarithm of a negative number is taken")


def _over_the_line(function: Callable[[Any, bool], Any], growth: Growth) -> Any:
    """E f(g) for a standard Gaussian g."""
    tolerance = arb(2) ** (GUARD_BITS - 2 - ctx.prec)

    def density(g: Any) -> Any:
        return (-g * g / 2).exp() / (2 * arb.pi()).sqrt()

    def tails(edge: int) -> Any:
        # From edge ≥ degree + 1 on, (1 + g)^degree times the density falls at least as fast as exp(−g).
        return 2 * growth.size * arb(1 + edge) ** growth.degree * density(arb(edge))

    if not growth.size.is_finite():
        raise Unevaluable("the growth in the noise is not bounded")
    edge = growth.degree + 1
    while not tails(edge) < tolerance:
        edge += 1
    failures = []

    def weighted(g: Any, analytic: bool) -> Any:
        try:
            return function(g, analytic) * density(g)
        except Unevaluable as failure:  # flint would print it and carry on
            failures.append(failure)
            return acb("nan")

    middle = acb.integral(weighted, -edge, edge, abs_tol=tolerance, rel_tol=tolerance, eval_limit=MAX_EVALUATIONS)
    if failures:
        raise failures[0]
    return acb(middle.real + arb(0, tails(edge).upper()))
