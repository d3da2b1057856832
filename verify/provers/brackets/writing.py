"""A polynomial in replicas, written back as an expression of the language."""

from collections import defaultdict
from functools import lru_cache
from itertools import chain, count
from typing import Any

import sympy as sp

from ....derivations.language.brackets import Bracket, Expectation, at_signal
from ....derivations.language.variables import Node
from .graphs import Factor, Graph, Label, dummies
from .terms import NONE, OPEN, SAMPLE, SIGNAL, SUM, Kind, Polynomial


def coefficients(polynomial: Polynomial) -> dict[Any, Any]:
    """For each product of atoms, its coefficient: an expression in the parameters that is not zero."""
    parts = defaultdict(list)
    for term, rational in polynomial.items():
        atoms, scalars = [], [sp.Rational(rational)]
        for graph, power in term:
            value, is_atom = _written(graph)
            (atoms if is_atom else scalars).append(value ** sp.Rational(power))
        parts[sp.Mul(*atoms)].append(sp.Mul(*scalars))
    totals = {atoms: tidy(sp.Add(*scalars)) for atoms, scalars in parts.items()}
    return {atoms: total for atoms, total in totals.items() if total != 0}


def written(polynomial: Polynomial, common_factor: bool = False) -> Any:
    found = coefficients(polynomial)
    if not common_factor:
        return sp.Add(*(coefficient * atoms for atoms, coefficient in found.items()))
    hidden = {atoms: sp.Dummy() if atoms != 1 else atoms for atoms in found}
    total = sp.gcd_terms(sp.Add(*(coefficient * hidden[atoms] for atoms, coefficient in found.items())), clear=True)
    return total.xreplace({dummy: atoms for atoms, dummy in hidden.items()})


@lru_cache(maxsize=20_000)
def tidy(scalar: Any) -> Any:
    """One form for equal polynomials in the parameters, and zero for a rational function that vanishes."""
    expanded = sp.expand(scalar, log=False, power_exp=False, power_base=False)
    if expanded.is_Add and any(power.base.is_Add and power.exp.is_negative for power in expanded.atoms(sp.Pow)):
        return sp.factor(scalar)
    return expanded


@lru_cache(maxsize=20_000)
def _written(graph: Graph) -> tuple[Any, bool]:
    names = _site_names(graph)
    by_mean: dict[Label, dict[Label, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for factor, power in graph:
        if factor.head is not SUM:
            by_mean[factor.labels[0]][factor.labels[1]].append(_factor(factor, names) ** sp.Rational(power))
    limits = [(symbol, *site.colour.value) for site, symbol in names.items()]
    if not by_mean:
        _, low, high = limits[0]
        return high - low + 1, False
    product = sp.Mul(*(_mean(mean, by_replica) for mean, by_replica in by_mean.items()))
    return sp.Sum(product, *limits) if limits else product, bool(limits) or product.has(Node)


def _mean(mean: Label, by_replica: dict[Label, list[Any]]) -> Any:
    product = sp.S.One
    for replica, factors in by_replica.items():
        body = sp.Mul(*factors)
        if replica not in (NONE, SAMPLE):
            body = at_signal(body) if replica == SIGNAL else Bracket(body, replica.colour.value)
        product *= body
    return product if mean in (NONE, OPEN) else Expectation(product, *mean.colour.value)


def _factor(factor: Factor, names: dict[Label, Any]) -> Any:
    what = factor.head
    indices = [names[site] if site.number >= 0 else site.colour.value for site in factor.labels[2:]]
    if what.kind is Kind.DELTA:
        return sp.KroneckerDelta(*indices)
    if what.kind is Kind.ARRAY:
        return what.value[tuple(indices)]
    return what.value.xreplace(dict(zip(what.slots, indices, strict=True)))


def _site_names(graph: Graph) -> dict[Label, Any]:
    """A letter for each summed site, apart from every symbol in the product, bound ones included."""
    summed = sorted((factor.labels[2] for factor, _ in graph if factor.head is SUM), key=lambda site: site.number)
    if not summed:
        return {}
    parts = {factor.head.value for factor, _ in graph}
    parts |= {site.colour.value for factor, _ in graph for site in factor.labels[2:]}
    parts |= {dummy.colour.value for dummy in dummies(graph)}
    taken = {symbol.name for part in parts for symbol in part.atoms(sp.Symbol)}
    letters = (name for name in chain("ijkl", (f"k{k}" for k in count(1))) if name not in taken)
    return {site: _index(next(letters), site.colour.value[0]) for site in summed}


def _index(name: str, low: Any) -> sp.Symbol:
    return sp.Symbol(name, integer=True, positive=True) if low.is_positive else sp.Symbol(name, integer=True)
