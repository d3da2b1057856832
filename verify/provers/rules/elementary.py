"""What z3 does not know about powers, exponentials, logarithms, factorials and the circle."""

from collections.abc import Iterator
from typing import Any

import sympy as sp

from ....derivations.language import Abs, between, equal, relation
from ..balls import bounds
from ..expressions import implies
from ..registry import about_atoms, about_pairs

_INCREASING = (sp.exp, sp.log, sp.atan, sp.erf)


def _positive(term: Any) -> Any:
    return relation(term, ">", 0)


def _same_order(a: Any, b: Any, c: Any, d: Any) -> Any:
    """a and b compare as c and d do."""
    return sp.And(*(sp.Equivalent(relation(a, sign, b), relation(c, sign, d), evaluate=False) for sign in "<>"))


@about_atoms("ball arithmetic")
def numbers(atom: Any) -> Iterator[Any]:
    if isinstance(atom, sp.Expr) and atom.is_number and (found := bounds(atom)):
        yield between(found[0], atom, found[1])


@about_atoms("bounds on exp and log")
def exp_and_log(atom: Any) -> Iterator[Any]:
    if atom.func is sp.exp:
        u = atom.args[0]
        yield sp.And(_positive(atom), _same_order(atom, 1, u, 0))
        yield implies([relation(u, "!=", 0)], sp.And(relation(atom, ">", 1 + u), relation(atom * (1 - u), "<", 1)))
        yield _same_order(atom, 1 + u + u**2 / 2, u, 0)
    if isinstance(atom, sp.log):
        u = atom.args[0]
        tangents = sp.And(relation(atom, "<", u - 1), relation(u * atom, ">", u - 1))
        yield implies([_positive(u)], _same_order(atom, 0, u, 1))
        yield implies([_positive(u), relation(u, "!=", 1)], tangents)


@about_atoms("laws of logarithms")
def logarithm_of_product(atom: Any) -> Iterator[Any]:
    if isinstance(atom, sp.log) and not atom.args[0].is_Rational:
        argument = sp.factor(atom.args[0], deep=False) if atom.args[0].is_rational_function() else atom.args[0]
        signed = [factor.as_base_exp() for factor in sp.Mul.make_args(argument)]
        parts = [(Abs(base) if power.is_even else base, power) for base, power in signed]
        if (len(parts) > 1 or parts[0][1] != 1) and not any(base.is_negative for base, _ in parts):
            total = sp.Add(*(power * sp.log(base) for base, power in parts))
            yield implies([_positive(base) for base, _ in parts], equal(atom, total))


@about_atoms("laws of powers")
def symbolic_power(atom: Any) -> Iterator[Any]:
    if atom.is_Pow:
        base, exponent = atom.args
        yield implies([_positive(base)], sp.And(_positive(atom), _same_order(atom, 1, (base - 1) * exponent, 0)))
        yield implies([equal(base, 0), _positive(exponent)], equal(atom, 0))
        yield implies([equal(exponent, 0)], equal(atom, 1))
        yield implies([equal(exponent, 1)], equal(atom, base))
        if exponent.is_integer:
            yield implies([relation(base, "!=", 0)], relation(atom, "!=", 0))
        if base == -1 and exponent.is_integer:
            yield sp.Or(equal(atom, 1), equal(atom, -1))


@about_pairs("laws of powers")
def two_powers(first: Any, second: Any) -> Iterator[Any]:
    if not first.is_Pow:
        return
    (a, j), (b, k) = first.args, second.args
    if a == b and (j - k).is_Integer:
        high, low = (first, second) if j - k > 0 else (second, first)
        defined = sp.Or(_positive(a), sp.And(relation(a, ">=", 0), relation(low.exp, ">=", 0)))
        if j.is_integer:
            defined = sp.Or(relation(a, "!=", 0), relation(low.exp, ">=", 0))
        yield implies([defined], equal(low * a ** abs(j - k), high))
    elif a == b:
        yield implies([_positive(a)], _same_order(first, second, (a - 1) * (j - k), 0))
    elif j == k:
        yield implies([relation(a, ">=", 0), relation(b, ">=", 0), _positive(j)], _same_order(first, second, a, b))


@about_pairs("monotonicity")
def increasing(first: Any, second: Any) -> Iterator[Any]:
    if isinstance(first, _INCREASING):
        a, b = first.args[0], second.args[0]
        defined = [_positive(a), _positive(b)] if isinstance(first, sp.log) else []
        yield implies(defined, _same_order(first, second, a, b))


@about_atoms("factorials")
def factorial(atom: Any) -> Iterator[Any]:
    if isinstance(atom, sp.factorial):
        yield implies([relation(atom.args[0], ">=", 0)], relation(atom, ">=", 1))


@about_pairs("factorials")
def two_factorials(first: Any, second: Any) -> Iterator[Any]:
    if first.func is sp.factorial and (steps := first.args[0] - second.args[0]).is_Integer and abs(steps) < 20:
        high, low = (first, second) if steps > 0 else (second, first)
        rising = sp.Mul(*(high.args[0] - step for step in range(abs(steps))))
        yield implies([relation(low.args[0], ">=", 0)], equal(high, rising * low))


@about_atoms("bounds on sin, cos, atan and erf")
def bounded(atom: Any) -> Iterator[Any]:
    if atom.func in (sp.sin, sp.cos):
        u = atom.args[0]
        yield equal(sp.sin(u) ** 2 + sp.cos(u) ** 2, 1)
        yield implies([relation(u, "!=", 0)], relation(sp.sin(u) ** 2, "<", u**2))
        yield relation(sp.cos(u), ">=", 1 - u**2 / 2)
    if isinstance(atom, sp.atan | sp.erf):
        limit = sp.pi / 2 if isinstance(atom, sp.atan) else 1
        yield sp.And(relation(atom, "<", limit), relation(atom, ">", -limit), _same_order(atom, 0, atom.args[0], 0))
