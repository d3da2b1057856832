"""Guessing at which values a general fact is wanted. Any guess is sound; a poor one only fails to help."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import sympy as sp

from ...derivations.language.binders import scope
from ...derivations.language.functions import Unknown
from .expressions import ARITHMETIC, free

Binding = Mapping[Any, Any]
MOST = 30


@lru_cache(maxsize=50_000)
def triggers(expression: Any) -> tuple[Any, ...]:
    """The parts by which a statement is recognised: all that is neither arithmetic nor logic, at any depth."""
    found = [trigger for part in expression.args for trigger in triggers(part)]
    is_glue = expression.is_Relational or isinstance(expression, (sp.logic.boolalg.BooleanFunction, sp.Tuple))
    is_glue = is_glue or expression.is_Add or expression.is_Mul or expression.is_Pow
    return tuple(dict.fromkeys(found if is_glue or not expression.args else [expression, *found]))


def bindings(statement: Any, unknowns: frozenset[Any], targets: Sequence[Any]) -> list[Binding]:
    """Values for some of the unknowns under which parts of the statement are parts of the targets."""
    pool: dict[Any, dict[Any, frozenset[Any]]] = {}
    for target in targets:
        for term in triggers(target):
            pool.setdefault(_head(term), {})[term] = free(target)
    found: list[Binding] = [{}]
    for pattern in triggers(statement):
        if not free(pattern) & unknowns or isinstance(pattern, sp.Abs):
            continue
        options = [
            {symbol: value for symbol, value in option.items() if free(value) <= visible}
            for term, visible in pool.get(_head(pattern), {}).items()
            for option in matches(pattern, term, unknowns & free(statement))
        ]
        found = _distinct([*found, *_joined(found, _distinct(options))])[: 4 * MOST]
    fullest = [a for a in found if a and not any(len(b) > len(a) and a.items() <= b.items() for b in found)]
    return fullest[:MOST]


def _head(term: Any) -> Any:
    """A function and its derivatives count as one, since a fact about I′ bears on I″ no less than on I′."""
    return term.origin if isinstance(term, Unknown) else term.func


@lru_cache(maxsize=50_000)
def matches(pattern: Any, term: Any, unknowns: frozenset[Any]) -> list[Binding]:
    if pattern in unknowns:
        return [{pattern: term}] if isinstance(term, sp.Expr) else []
    if not pattern.has(*unknowns):
        return [{}] if pattern == term or pattern.is_Symbol or not isinstance(pattern, sp.Expr) else []
    if pattern == term:
        return [{symbol: symbol for symbol in unknowns & free(pattern)}]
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
    for operand in pattern.args:
        if operand.has(*unknowns):
            others = pattern.func(*(other for other in pattern.args if other != operand))
            rest = term - others if pattern.is_Add else sp.factor_terms(term) / others if term.is_Add else term / others
            kept = {symbol: symbol for symbol in unknowns & free(others)}
            # What is left must not mention the unknowns that were set aside, or it is no match but a detour.
            if not (free(rest) & kept.keys()) - free(operand):
                yield from _joined([kept], matches(operand, rest, unknowns))


def _joined(first: Sequence[Binding], second: Sequence[Binding]) -> Iterator[Binding]:
    return ({**a, **b} for a in first for b in second if all(a[key] == b[key] for key in a.keys() & b.keys()))


def _distinct(found: Any) -> list[Binding]:
    return list({frozenset(binding.items()): binding for binding in found}.values())
