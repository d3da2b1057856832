"""Exact arithmetic with rational functions of atoms, in FLINT."""

from functools import lru_cache
from math import lcm
from typing import Any

import sympy as sp
from flint import fmpq, fmpq_mpoly_ctx

from .expressions import ordered, size
from .normal import Normaliser
from .powers import rational_power


class Fractions:
    """`term` as a quotient of polynomials. A root is a variable of its own, as is everything else that is no sum."""

    def __init__(self, term: Any, normal: Normaliser) -> None:
        self._normal = normal
        self._orders: dict[Any, int] = {}
        self._term = self._scanned(term)
        bases = sorted(ordered(self._orders), key=lambda base: -size(base))
        self.generators = [sp.Pow(base, sp.Rational(1, self._orders[base])) for base in bases]
        self.ring = fmpq_mpoly_ctx.get(("x", max(len(bases), 1)), "lex")
        self._variables = dict(zip(bases, self.ring.gens(), strict=False))
        self.numerator, self.denominator = self._quotient(self._term)

    def _scanned(self, term: Any, is_normal: bool = False) -> Any:
        """The term with normal atoms, noting which roots of each are taken."""
        if term.is_Rational:
            return term
        if term.is_Add or term.is_Mul:
            return term.func(*(self._scanned(part, is_normal) for part in term.args), evaluate=False)
        if term.is_Pow and term.exp.is_Integer:
            return sp.Pow(self._scanned(term.base, is_normal), term.exp, evaluate=False)
        if not is_normal:
            return self._scanned(self._normal(term), is_normal=True)
        base, power = rational_power(term)
        self._orders[base] = lcm(self._orders.get(base, 1), power.q)
        if _is_compound(base):
            self._scanned(base, is_normal=True)
        if isinstance(base, sp.cos):
            self._orders.setdefault(sp.sin(*base.args), 1)
        if isinstance(base, sp.Abs):
            self._scanned(base.args[0], is_normal=True)
        return term

    def _quotient(self, term: Any) -> tuple[Any, Any]:
        one = self.ring.constant(1)
        if term.is_Rational:
            return one * fmpq(term.p, term.q), one
        if term.is_Add or term.is_Mul:
            top, bottom = self._quotient(term.args[0])
            for other_top, other_bottom in map(self._quotient, term.args[1:]):
                if term.is_Mul:
                    top, bottom = top * other_top, bottom * other_bottom
                else:
                    shared = bottom.gcd(other_bottom)
                    top = top * (other_bottom / shared) + other_top * (bottom / shared)
                    bottom *= other_bottom / shared
            return top, bottom
        if term.is_Pow and term.exp.is_Integer:
            (top, bottom), power = self._quotient(term.base), int(term.exp)
        else:
            base, exponent = rational_power(term)
            top, bottom, power = self._variables[base], one, int(exponent * self._orders[base])
        if power < 0 and top.is_zero():
            raise ZeroDivisionError
        return (top**power, bottom**power) if power >= 0 else (bottom**-power, top**-power)

    def vanishes(self) -> bool:
        """Whether the numerator is zero, given what each root, size and cosine is a root of."""
        remainder = self.numerator
        for index, (base, variable) in enumerate(self._variables.items()):
            order = self._orders[base]
            if _is_compound(base):
                top, bottom = self._quotient(base)
                remainder = _reduced(remainder, index, order, bottom * variable**order - top)
            elif order == 1 and isinstance(base, sp.cos | sp.Abs):
                top, bottom = self._quotient(1 - sp.sin(*base.args) ** 2 if isinstance(base, sp.cos) else base.args[0])
                square = (top, bottom) if isinstance(base, sp.cos) else (top**2, bottom**2)
                remainder = _reduced(remainder, index, 2, square[1] * variable**2 - square[0])
        return remainder.is_zero()

    def written(self, polynomial: Any) -> Any:
        terms = polynomial.terms()
        return sp.Add(*(sp.Rational(int(c.p), int(c.q)) * self._monomial(powers) for powers, c in terms))

    def _monomial(self, powers: Any) -> Any:
        return sp.Mul(*(base ** int(power) for base, power in zip(self.generators, powers, strict=False)))


def _is_compound(base: Any) -> bool:
    return base.is_Rational or base.is_Add or base.is_Mul or (base.is_Pow and base.exp.is_Rational)


def _reduced(polynomial: Any, index: int, order: int, relation: Any) -> Any:
    """The pseudo-remainder by a relation of this order in one variable. Its leading factor is a denominator."""
    if relation.degrees()[index] != order:
        return polynomial
    variable = polynomial.context().gens()[index]
    leading = relation // variable**order
    while (degree := polynomial.degrees()[index]) >= order:
        polynomial = polynomial * leading - (polynomial // variable**degree) * variable ** (degree - order) * relation
    return polynomial


@lru_cache(maxsize=50_000)
def vanishes(term: Any, normal: Normaliser) -> bool:
    try:
        return term == 0 or Fractions(term, normal).vanishes()
    except ZeroDivisionError:
        return False
