"""Terms in normal form, taken apart into powers."""

from functools import lru_cache
from typing import Any

import sympy as sp


@lru_cache(maxsize=20_000)
def common_factor(term: Any) -> tuple[Any, Any]:
    """A term in normal form, as a monomial times a sum without a common factor or a denominator."""
    if not term.is_Add:
        return term, sp.S.One
    content, term = term.primitive()
    tables = [dict(map(rational_power, sp.Mul.make_args(part.as_coeff_Mul()[1]))) for part in term.args]
    bases = {base for table in tables for base in table if not base.is_number}
    least = {base: _shared_power(base, [table.get(base, sp.S.Zero) for table in tables]) for base in bases}
    monomial = sp.Mul(*(base**power for base, power in least.items()))
    rest = (
        sp.Mul(*(base ** (table.get(base, 0) - least.get(base, 0)) for base in {*table, *bases})) for table in tables
    )
    return content * monomial, sp.Add(*(part.as_coeff_Mul()[0] * r for part, r in zip(term.args, rest, strict=True)))


def prime_powers(number: Any) -> dict[Any, int]:
    """The powers that make up a positive rational. One that is too large to factor stays whole."""
    powers: Any = sp.factorrat(number) if max(number.p, number.q) < 2**64 else {number: 1}
    return {sp.S(prime): power for prime, power in powers.items()}


def _shared_power(base: Any, powers: list[Any]) -> Any:
    """y is √y·√y only for y ≥ 0, and a root does not ensure that: √(x²y) becomes |x|·√y, and has a value at x = 0."""
    least = min(powers)
    return least if least.is_Integer or not any(p.is_Integer for p in powers) or base.is_nonnegative else least // 1


@lru_cache(maxsize=50_000)
def rational_power(factor: Any) -> tuple[Any, Any]:
    """A factor as an atom or a sum, and the rational power that it is raised to: exp(2x) is exp(x) squared."""
    if factor.is_Pow and factor.exp.is_Rational:
        return factor.base, factor.exp
    if factor.is_Pow or isinstance(factor, sp.exp):
        base, exponent = as_power(factor)
        power, rest = exponent.as_coeff_Mul()
        if base.is_positive or (power.is_Integer and power > 0 and rest.is_integer):
            return base**rest, power
    return factor, sp.S.One


def as_power(term: Any) -> tuple[Any, Any]:
    return (term.base, term.exp) if term.is_Pow else (sp.E, term.args[0])
