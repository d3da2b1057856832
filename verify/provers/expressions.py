"""Small tools for taking statements and terms apart."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

import sympy as sp
from sympy.logic.boolalg import BooleanAtom, BooleanFunction

from ...derivations.language import n, relation, substitute
from ...derivations.language.arithmetic import evaluated
from ...derivations.language.binders import Binder, fresh
from ...derivations.language.functions import Constant, Unknown
from ...derivations.language.variables import Variable
from .brackets.dependence import dependence

ELEMENTARY: Any = (sp.exp, sp.log, sp.sin, sp.cos, sp.tan, sp.atan, sp.sinh, sp.cosh, sp.tanh, sp.erf)
KINKED: Any = (sp.Abs, sp.sign, sp.Max, sp.Min)
ARITHMETIC: Any = (sp.Add, sp.Mul, sp.Pow, sp.factorial, sp.binomial, *ELEMENTARY, *KINKED)
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}


def ordered(items: Iterable[Any]) -> list[Any]:
    """In an order that does not depend on hashing, so that a proof is found the same way in every run."""
    return sorted(items, key=sp.default_sort_key)


@lru_cache(maxsize=50_000)
def free(expression: Any) -> frozenset[Any]:
    if expression.args and type(expression).free_symbols is sp.Basic.free_symbols:
        return frozenset().union(*map(free, expression.args))  # SymPy's own walk remembers nothing
    return frozenset(expression.free_symbols)


def variables(*expressions: Any) -> list[Any]:
    """The free symbols that a claim quantifies over."""
    return ordered(s for s in frozenset().union(*map(free, expressions)) if not isinstance(s, Constant))


def is_random(expression: Any) -> bool:
    return dependence(expression).random


@lru_cache(maxsize=50_000)
def moves(term: Any, index: Any) -> bool:
    """Whether it depends on the index. An entry of a signal does on n, since its law may."""
    if index in free(term) or index != n:
        return index in free(term)
    if isinstance(term, Variable):
        return bool(term.indices)
    if isinstance(term, Binder) and term.variable == n:
        return any(moves(other, n) for other in term.args[2:])
    body = term.body if isinstance(term, Unknown) and n not in term.parameters else None
    return any(moves(part, n) for part in term.args) or (body is not None and moves(body, n))


def moves_unseen(term: Any) -> bool:
    """Whether it would still depend on n if that letter were renamed."""
    return moves(substitute(term, {n: fresh(n)}), n)


def is_flat(statement: Any) -> bool:
    """Whether a statement is made of relations and connectives alone."""
    if isinstance(statement, BooleanFunction):
        return all(map(is_flat, statement.args))
    return statement.is_Relational or isinstance(statement, BooleanAtom)


@lru_cache(maxsize=50_000)
def leaves(expression: Any) -> tuple[Any, ...]:
    """The outermost parts that are neither numbers, symbols, arithmetic nor logic."""
    if expression.is_Relational or isinstance(expression, (BooleanFunction, *ARITHMETIC)):
        return tuple(dict.fromkeys(leaf for part in expression.args for leaf in leaves(part)))
    return () if expression.is_Atom or isinstance(expression, BooleanAtom) else (expression,)


@lru_cache(maxsize=50_000)
def size(expression: Any) -> int:
    return 1 + sum(map(size, expression.args))


def signs_of(symbol: Any, value: Any = None) -> list[Any]:
    """What the symbol's own assumptions say of its sign, said of `value` if that is given."""
    sign = next((sign for name, sign in _SIGNS.items() if getattr(symbol, f"is_{name}")), None)
    return [relation(symbol if value is None else value, sign, 0)] if sign else []


@lru_cache(maxsize=10_000)
def kinds_of(symbol: Any) -> tuple[tuple[str, bool], ...]:
    """The symbol's assumptions beyond its sign, such as being an integer."""
    signs = {name: True for name in _SIGNS if getattr(symbol, f"is_{name}")}
    whole = {"integer": True} if symbol.is_integer else {}
    plain = sp.Dummy(real=True, **signs, **whole).assumptions0
    return (*whole.items(), *(item for item in symbol.assumptions0.items() if item[0] not in plain))


def can_stand_for(value: Any, symbol: Any) -> bool:
    return all(getattr(value, f"is_{name}") == truth for name, truth in kinds_of(symbol))


@lru_cache(maxsize=50_000)
def gap(goal: Any) -> Any:
    """For an inequality, the larger side less the smaller; for anything else, None."""
    return goal.gts - goal.lts if goal.func in (sp.Ge, sp.Gt, sp.Le, sp.Lt) else None


def like(goal: Any, difference: Any) -> Any:
    """`difference` ≥ 0, or > 0 if the goal is strict."""
    return relation(difference, ">" if isinstance(goal, sp.Gt | sp.Lt) else ">=", 0)


def summands(expression: Any) -> Iterator[Any]:
    """The terms once products of sums are multiplied out. Powers and functions stay closed."""
    for term in sp.Add.make_args(expression):
        inner = next((factor for factor in sp.Mul.make_args(term) if factor.is_Add), None)
        if inner is None:
            yield term
        else:
            rest = without(term, inner)
            for part in inner.args:
                yield from summands(rest * part)


def conjuncts(statement: Any) -> tuple[Any, ...]:
    """SymPy's `make_args` gives a set, whose order changes from run to run, and z3's luck changes with it."""
    return statement.args if isinstance(statement, sp.And) else (statement,)


def factors(term: Any) -> tuple[Any, ...]:
    return sp.Mul.make_args(term)


def grouped(items: Iterable[Any], key: Callable[[Any], Any]) -> dict[Any, list[Any]]:
    return sp.sift(items, key)  # pyright: ignore[reportReturnType]


def without(term: Any, factor: Any) -> Any:
    return sp.Mul(*(other for other in sp.Mul.make_args(term) if other != factor))


def coefficient(expression: Any, factor: Any) -> tuple[Any, Any]:
    """`weight` and `rest` such that the expression is weight·factor + rest."""
    having, others = sp.sift(summands(expression), lambda term: factor in sp.Mul.make_args(term), binary=True)
    return sp.Add(*(without(term, factor) for term in having)), sp.Add(*others)


def split(term: Any, variable: Any) -> tuple[Any, Any]:
    """A product as the factors that are free of the variable, and the others."""
    inside, outside = sp.sift(sp.Mul.make_args(term), lambda factor: variable in free(factor), binary=True)
    return sp.Mul(*outside), sp.Mul(*inside)


def implies(conditions: Iterable[Any], conclusion: Any) -> Any:
    conditions = [condition for condition in conditions if condition != sp.true]
    if not conditions:
        return conclusion
    premise = conditions[0] if len(conditions) == 1 else evaluated(sp.And, conditions)
    return sp.Implies(premise, conclusion, evaluate=False)
