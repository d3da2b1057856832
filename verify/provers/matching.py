"""Guessing at which values a general fact is wanted. Any guess is sound; a poor one only fails to help."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import sympy as sp
from sympy.logic.boolalg import Boolean, BooleanFunction

from ...derivations.language import E, Posterior
from ...derivations.language.binders import scope, symbols_in
from ...derivations.language.functions import Unknown
from .expressions import ARITHMETIC, free, leaves, size

Binding = Mapping[Any, Any]
MOST = 30
_LARGEST_SOLVED = 80


@lru_cache(maxsize=50_000)
def triggers(expression: Any) -> tuple[Any, ...]:
    """The parts by which a statement is recognised: all that is neither arithmetic nor logic, at any depth."""
    found = [trigger for part in expression.args for trigger in triggers(part)]
    is_glue = expression.is_Relational or isinstance(expression, BooleanFunction | sp.Add | sp.Mul | sp.Pow)
    is_part = isinstance(expression, sp.Expr | Boolean | Posterior) and (
        expression.args or isinstance(expression, Unknown)
    )
    return tuple(dict.fromkeys([expression, *found] if is_part and not is_glue else found))


def bindings(statement: Any, unknowns: frozenset[Any], targets: Sequence[Any]) -> list[Binding]:
    """Values for some of the unknowns under which parts of the statement are parts of the targets."""
    pool = _pool(tuple(targets))
    found: list[Binding] = [{}]
    for pattern in _patterns(statement, unknowns):
        options = [
            {symbol: value for symbol, value in option.items() if free(value) <= visible}
            for term, visible in pool.get(_head(pattern), {}).items()
            for option in matches(pattern, term, unknowns & free(statement))
        ]
        found = _distinct([*found, *_joined(found, _distinct(options))])[: 4 * MOST]
    fullest = [a for a in found if a and not any(len(b) > len(a) and a.items() <= b.items() for b in found)]
    return fullest[:MOST]


@lru_cache(maxsize=200)
def _pool(targets: tuple[Any, ...]) -> dict[Any, dict[Any, frozenset[Any]]]:
    """The triggers by their heads, each with the symbols that are free around it."""
    pool: dict[Any, dict[Any, frozenset[Any]]] = {}
    for target in targets:
        for term in triggers(target):
            alike = pool.setdefault(_head(term), {})
            alike[term] = alike.get(term, frozenset()) | free(target)
    return pool


@lru_cache(maxsize=50_000)
def _patterns(part: Any, unknowns: frozenset[Any]) -> tuple[Any, ...]:
    """The triggers that can tell the value of an unknown."""
    if isinstance(part, E) and (model := _telling_model(part, unknowns)):
        return _patterns(model, unknowns)
    found = [pattern for inner in part.args if symbols_in(inner) & unknowns for pattern in _patterns(inner, unknowns)]
    is_pattern = triggers(part)[:1] == (part,) and free(part) & unknowns and not isinstance(part, sp.Abs)
    return tuple(dict.fromkeys([part, *found] if is_pattern else found))


def _telling_model(mean: Any, unknowns: frozenset[Any]) -> Any:
    """The one posterior in a mean, if it holds all its unknowns. It is far quicker to match than a Hamiltonian."""
    models = [term for term in triggers(mean) if isinstance(term, Posterior)]
    return models[0] if len(models) == 1 and free(mean) & unknowns <= free(models[0]) else None


def _head(term: Any) -> Any:
    """A function and its derivatives count as one, since a fact about I′ bears on I″ no less than on I′."""
    return term.origin if isinstance(term, Unknown) else term.func


@lru_cache(maxsize=50_000)
def matches(pattern: Any, term: Any, unknowns: frozenset[Any]) -> list[Binding]:
    if pattern in unknowns:
        return [{pattern: term}] if isinstance(term, sp.Expr) else []
    if not symbols_in(pattern) & unknowns:
        return [{}] if pattern == term or pattern.is_Symbol or not isinstance(pattern, sp.Expr) else []
    if pattern == term:
        return [{symbol: symbol for symbol in unknowns & free(pattern)}]
    if pattern.func is term.func is E and (model := _telling_model(pattern, unknowns)):
        others = (other for other in triggers(term) if isinstance(other, Posterior))
        return [option for other in others for option in matches(model, other, unknowns)]
    if (pattern.is_Add or pattern.is_Mul) and isinstance(term, sp.Expr):
        return _distinct(_solved(pattern, term, unknowns))
    if pattern.is_Pow and pattern.exp.is_Rational and isinstance(term, sp.Expr):
        parts = [factor.as_base_exp() for factor in sp.Mul.make_args(term)]
        if term == 0 or all((power / pattern.exp).is_Integer or base == 1 for base, power in parts):
            root = sp.Mul(*(base ** (power / pattern.exp) for base, power in parts)) if term != 0 else term
            return matches(pattern.base, root, unknowns)
    if _head(pattern) != _head(term) or len(pattern.args) != len(term.args):
        return []
    if binding := scope(pattern):
        unknowns -= {binding.variable}
    found: list[Binding] = [{}]
    for mine, theirs in zip(pattern.args, term.args, strict=True):
        options = matches(mine, theirs, unknowns) if unknowns else [{}]
        # Outside arithmetic, a part that does not match may still be equal after normalisation.
        found = list(_joined(found, options or ([] if isinstance(pattern, ARITHMETIC) else [{}])))[:MOST]
    return found


def _solved(pattern: Any, term: Any, unknowns: frozenset[Any]) -> Iterator[Binding]:
    """Match one operand of a sum or a product against what the others, left as they are, leave of the term."""
    for operand in pattern.args if size(pattern) < _LARGEST_SOLVED else ():
        if symbols_in(operand) & unknowns:
            others = pattern.func(*(other for other in pattern.args if other != operand))
            rest = term - others if pattern.is_Add else _factored(term) / others
            kept = {symbol: symbol for symbol in unknowns & free(others)}
            # What is left must not mention the unknowns that were set aside, or it is no match but a detour.
            if not (free(rest) & kept.keys()) - free(operand):
                yield from _joined([kept], matches(operand, rest, unknowns))


@lru_cache(maxsize=50_000)
def _factored(term: Any) -> Any:
    """A sum with its common factors taken out. SymPy would go on to factor the inside of every mean."""
    if not term.is_Add:
        return term
    masks = {leaf: sp.Dummy(real=True) for leaf in leaves(term)}
    return sp.factor_terms(term.xreplace(masks)).xreplace({mask: leaf for leaf, mask in masks.items()})


def _joined(first: Sequence[Binding], second: Sequence[Binding]) -> Iterator[Binding]:
    return ({**a, **b} for a in first for b in second if all(a[key] == b[key] for key in a.keys() & b.keys()))


def _distinct(found: Any) -> list[Binding]:
    return list({frozenset(binding.items()): binding for binding in found}.values())
