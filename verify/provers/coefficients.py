"""A polynomial is nonnegative on a box if its coefficients are, once the box is mapped onto the positive orthant."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import comb, lcm
from typing import Any

import sympy as sp

from .averages import is_nonnegative
from .expressions import gap, leaves
from .powers import rational_power

MAX_DEGREE = 40
MAX_TERMS = 5_000
Table = dict[tuple[Fraction, ...], Fraction]
"""The coefficient of each tuple of exponents."""


def ceilings(premises: Sequence[Any]) -> dict[Any, Fraction]:
    """The positive numbers that the premises put above symbols."""
    bounds = ((premise.lts, premise.gts) for premise in premises if gap(premise) is not None)
    return {low: _fraction(high) for low, high in bounds if low.is_Symbol and high.is_Rational and high > 0}


def by_atom(normal: Any) -> dict[Any, Any]:
    """A term in normal form, as the weight of each product of means and unknown functions. The rest is under 1."""
    weights = defaultdict(list)
    for term in sp.Add.make_args(normal):
        atoms, numbers = sp.sift(sp.Mul.make_args(term), lambda factor: bool(leaves(factor)), binary=True)
        weights[sp.Mul(*atoms)].append(sp.Mul(*numbers))
    return {atom: sp.Add(*parts) for atom, parts in weights.items()}


def has_no_negative_coefficient(normal: Any, tops: Mapping[Any, Fraction]) -> bool:
    """Whether a term in normal form is nonnegative, wherever it is defined, for this reason.

    Its atoms must be nonnegative. One that is a positive integer is 1 + u, and one with a top is top·u/(1 + u).
    """
    if all(map(is_nonnegative, sp.Add.make_args(normal))):
        return True
    terms = [term.as_coeff_Mul() for term in sp.Add.make_args(normal)]
    rows = [[rational_power(factor) for factor in sp.Mul.make_args(product) if factor != 1] for _, product in terms]
    atoms = list(dict.fromkeys(atom for row in rows for atom, _ in row))
    under_roots = {atom for row in rows for atom, power in row if not power.is_Integer}
    if not all(map(is_nonnegative, set(atoms) - under_roots)) or not all(
        coefficient.is_Rational for coefficient, _ in terms
    ):
        return False
    table: Table = defaultdict(Fraction)
    for (coefficient, _), row in zip(terms, rows, strict=True):
        powers = (sum((_fraction(power) for base, power in row if base == atom), Fraction()) for atom in atoms)
        table[tuple(powers)] += _fraction(coefficient)
    for place, atom in enumerate(atoms):
        if min(table.values()) < 0 and len(table) < MAX_TERMS and (atom in tops or _is_count(atom)):
            table = _substituted(table, place, None if _is_count(atom) else tops[atom])
    return min(table.values()) >= 0


def _is_count(atom: Any) -> bool:
    return bool(atom.is_Symbol and atom.is_integer and atom.is_positive)


def _substituted(table: Table, place: int, top: Fraction | None) -> Table:
    """Up to a positive factor, which clears the denominators. A root of the atom has the same range if its end is 1."""
    exponents = {powers[place] for powers in table}
    root, least = lcm(*(exponent.denominator for exponent in exponents)), min(exponents)
    degree = int((max(exponents) - least) * root)
    if degree > MAX_DEGREE or (root > 1 and top not in (None, 1)):
        return table
    moved: Table = defaultdict(Fraction)
    for powers, coefficient in table.items():
        power = int((powers[place] - least) * root)
        start, free, scale = (0, power, 1) if top is None else (power, degree - power, top**power)
        for k in range(free + 1):
            moved[*powers[:place], Fraction(start + k), *powers[place + 1 :]] += coefficient * scale * comb(free, k)
    return moved


def _fraction(number: Any) -> Fraction:
    return Fraction(number.p, number.q)
