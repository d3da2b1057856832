"""Polynomials in replicas: what the calculus works on, between reading an expression and writing one back."""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy as sp

from ....derivations.language.brackets import n
from .dependence import Dependence, dependence
from .errors import TooLarge
from .graphs import Factor, Factors, Graph, Label, Power, collected, components, dummies, renamed

MAX_TERMS = 20_000


class Kind(Enum):
    ARRAY = auto()
    """An entry of a signal, a sample, a noise or a known array."""
    FUNCTION = auto()
    """Anything that is not a polynomial in those, with `slots` for the summed sites in it."""
    SUM = auto()
    """Marks a site as summed, so that it is still counted when no other factor holds it."""
    DELTA = auto()
    COLOUR = auto()


class Head(str):
    """A SymPy object under a name that is quick to hash and sorts the same in every run."""

    kind: Kind
    value: Any
    slots: tuple[Any, ...]
    symmetric: bool
    depends: Dependence


@lru_cache(maxsize=20_000)
def head(kind: Kind, value: Any, slots: tuple[Any, ...] = (), symmetric: bool = False) -> Head:
    made = Head(f"{kind.name} {sp.srepr(value, order='none')} {slots}")
    made.kind, made.value, made.slots, made.symmetric = kind, value, slots, symmetric
    made.depends = Dependence() if kind is Kind.COLOUR else dependence(value)
    return made


def label(value: Any, number: int) -> Label:
    """A dummy, whose colour is its range, its posterior, or the arrays that its mean holds fixed."""
    return Label(head(Kind.COLOUR, value), number)


def site(index: Any, summed: bool) -> Label:
    """A subscript as written. One that a sum further out will bind has that sum's range, whatever it is."""
    return label(index, -2 if summed else -1)


NONE = Label("")
OPEN = Label("open")
"""In the place of an expectation: none has been taken yet."""
SIGNAL = Label("signal")
SAMPLE = Label("sample")
"""In the place of a replica: no bracket has been taken yet."""
SUM = head(Kind.SUM, sp.S.One)
DELTA = head(Kind.DELTA, sp.S.One, symmetric=True)
SAME_SITE = head(Kind.DELTA, sp.S.Zero, symmetric=True)
"""A delta that vouches for its two indices being sites."""
ALL_SITES = head(Kind.COLOUR, sp.Tuple(1, n))

Term = tuple[tuple[Graph, Power], ...]
Polynomial = dict[Term, Fraction]
"""Never changed once made, since they are cached."""

ONE: Polynomial = {(): Fraction(1)}


def constant(what: Head, *indices: Label) -> Factor:
    return Factor(what, (NONE, NONE, *indices)).renamed({})


def monomial(factors: Factors, coefficient: Any = 1, within_range: bool = False) -> Polynomial:
    """A product, with its Kronecker deltas summed out. `within_range` vouches for the sites that are not summed."""
    for place, (factor, _) in enumerate(factors):
        if factor.head.kind is not Kind.DELTA:
            continue
        rest = factors[:place] + factors[place + 1 :]
        kept, dropped = sorted(factor.labels[2:], key=lambda index: index.number)
        if kept == dropped:
            return monomial(rest, coefficient, within_range)
        if dropped.number < 0 and (kept.colour.value - dropped.colour.value).is_nonzero:
            return {}
        if dropped.number >= 0 and _runs_through(dropped, kept, rest, within_range or factor.head is SAME_SITE):
            rest.remove((constant(SUM, dropped), 1))
            return monomial(renamed(rest, {dropped: kept}), coefficient, within_range)
    return {collected(components(factors)): Fraction(coefficient)} if coefficient else {}


def _runs_through(summed: Label, other: Label, factors: Factors, within_range: bool) -> bool:
    """Whether the range of a summed site is sure to contain the other site."""
    if other.number != -1:
        return other.number >= 0 and other.colour == summed.colour
    arrays = [{f.head for f, _ in factors if f.head.kind is Kind.ARRAY and one in f.labels} for one in (summed, other)]
    return summed.colour == ALL_SITES and (within_range or bool(arrays[0] & arrays[1]))


def flat(term: Term, start: int = 0) -> Factors:
    """All the factors of a term, with distinct dummies numbered from `start`."""
    factors: Factors = []
    for graph, power in term:
        own = dummies(graph)
        if not own:
            factors.append((graph[0][0], power))
            continue
        for _ in range(int(power)):
            factors += renamed(graph, {dummy: Label(dummy.colour, dummy.number + start) for dummy in own})
            start += len(own)
    return factors


def unused(factors: Factors) -> int:
    """A number from which on no dummy is taken."""
    return 1 + max((dummy.number for dummy in dummies(factors)), default=-1)


def add(polynomials: Iterable[Polynomial]) -> Polynomial:
    total: Polynomial = {}
    for polynomial in polynomials:
        for term, coefficient in polynomial.items():
            total[term] = total.get(term, 0) + coefficient
        _within_limit(len(total))
    return {term: coefficient for term, coefficient in total.items() if coefficient}


def multiply(left: Polynomial, right: Polynomial) -> Polynomial:
    _within_limit(len(left) * len(right) // 10)
    return add({collected(a + b): c * d for b, d in right.items()} for a, c in left.items())


def scaled(polynomial: Polynomial, by: Any) -> Polynomial:
    return {term: coefficient * by for term, coefficient in polynomial.items()} if by else {}


def mapped(polynomial: Polynomial, rule: Callable[[Factors], Polynomial]) -> Polynomial:
    """The linear extension of a rule for products."""
    return add(scaled(rule(flat(term)), coefficient) for term, coefficient in polynomial.items())


def _within_limit(count: int) -> None:
    if count > MAX_TERMS:
        raise TooLarge(f"the expression expands to more than {MAX_TERMS} products of brackets")
