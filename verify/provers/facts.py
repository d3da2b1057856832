"""General statements, cut into clauses that can be taken at any values of their variables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, reduce
from typing import Any

import sympy as sp

from ...derivations.language import D, ForAll, between, n, substitute
from ...derivations.language.binders import Binder, fresh
from ...derivations.language.statements import Chain, Proposition, Shape
from .domain import conditions
from .expressions import can_stand_for, conjuncts, free, is_random, moves, moves_unseen, signs_of
from .matching import bindings, triggers
from .preparation import Preparation, is_about_order
from .registry import CONSEQUENCES
from .theory import Unsupported, owner


@dataclass(frozen=True)
class Clause:
    """For all values of `variables` that meet their own assumptions: if the `guards` hold, so does `body`."""

    label: str
    variables: tuple[Any, ...]
    guards: tuple[Any, ...]
    body: Any

    @cached_property
    def whole(self) -> Any:
        return sp.Tuple(self.body, *self.guards)

    @cached_property
    def closed(self) -> Any:
        """The clause with its variables bound, for asking what else it depends on."""
        return reduce(ForAll, self.variables, self.whole)

    def at(self, values: Mapping[Any, Any]) -> "Clause | None":
        """The clause with these values put in, or None if they are not of the variables' kinds."""
        values = {symbol: value for symbol, value in values.items() if symbol in self.variables and symbol != value}
        if not all(self._admits(symbol, value) for symbol, value in values.items()):
            return None
        try:
            needed = [
                found for symbol, value in values.items() for found in (*signs_of(symbol, value), *conditions(value))
            ]
            body, *guards = (substitute(part, values) for part in self.whole)
        except (Unsupported, TypeError, ValueError):  # SymPy refuses to compare what has no value
            return None
        if sp.Tuple(body, *guards).has(sp.nan, sp.zoo, sp.I):
            return None
        return Clause(self.label, tuple(v for v in self.variables if v not in values), (*needed, *guards), body)

    def holding(self, symbols: frozenset[Any]) -> "Clause":
        """The clause with these of its variables taken as themselves."""
        return replace(self, variables=tuple(symbol for symbol in self.variables if symbol not in symbols))

    def _admits(self, symbol: Any, value: Any) -> bool:
        # E(aX) = aE(X) for every number a, but not for a = X; and the law of the signal goes with its size.
        touched = [term for term in triggers(self.whole) if owner(term) and (symbol in free(term) or symbol == n)]
        if touched and (is_random(value) or symbol == n):
            return False
        # Under a limit in n, a number stays what it is, and a moment of the signal does not.
        over_n = (term for term in triggers(self.whole) if isinstance(term, Binder) and term.variable == n)
        is_captured = moves(value, n) and any(
            symbol in free(t) and moves_unseen(sp.Tuple(t.body, value)) for t in over_n
        )
        return can_stand_for(value, symbol) and not is_captured


def clauses(start: Clause, prepare: Preparation, vetted: bool = True) -> Iterator[Clause]:
    """The simple clauses of one whose body is still as written. Each holds only where it is defined.

    A `vetted` statement is known to be defined inside its sums and integrals whenever its guards hold.
    """
    body = start.body
    if isinstance(body, sp.And | Chain):
        for part in body.links if isinstance(body, Chain) else body.args:
            yield from clauses(replace(start, body=part), prepare, vetted)
        return
    defined = tuple(prepare(found) for found in conditions(body) if not (vetted and is_nested(found)))
    prepared = prepare(body)
    for part in conjuncts(prepared):
        if not (part.is_Equality and part.lhs == part.rhs):
            variables = () if is_about_order(part) else start.variables
            yield Clause(start.label, variables, (*start.guards, *defined), part)
    if isinstance(body, ForAll):
        variable = body.variable
        if variable in start.variables or any(variable in free(part) for part in (*start.guards, body.low, body.high)):
            variable = fresh(variable)
        limits = conjuncts(prepare(between(body.low, variable, body.high)))
        inner = Clause(start.label, (*start.variables, variable), (*start.guards, *limits), body.body_at(variable))
        yield from clauses(inner, prepare, vetted)
    elif isinstance(body, sp.Implies | sp.Equivalent) and body.has(ForAll, Shape, Chain):
        directions = [body.args] if isinstance(body, sp.Implies) else [(a, b) for a in body.args for b in body.args]
        for premise, conclusion in directions:
            if premise != conclusion:
                guards = (*start.guards, *guards_for([premise], prepare))
                yield from clauses(replace(start, guards=guards, body=conclusion), prepare, vetted)
    elif isinstance(body, Shape | Proposition) or owner(body):
        for _, consequence in CONSEQUENCES(prepared):
            follows = replace(start, guards=(*start.guards, *defined), body=consequence)
            yield from clauses(follows, prepare, vetted and not consequence.has(D))


def instances(general: Sequence[Clause], targets: Sequence[Any], usual: Mapping[Any, Any]) -> list[Clause]:
    """The clauses at the values that the targets suggest. A variable that nothing suggests takes its `usual` value."""
    pool = [*targets, *(clause.body for clause in general if not clause.variables)]
    found: dict[Clause, None] = {}
    for _ in range(2):  # what one fact brings in may call for another
        found |= {instance: None for clause in general for instance in _taken(clause, pool, usual)}
        if (wider := list(dict.fromkeys([*pool, *(instance.body for instance in found)]))) == pool:
            break
        pool = wider
    return list(found)


def _taken(clause: Clause, pool: Sequence[Any], usual: Mapping[Any, Any]) -> Iterator[Clause]:
    if not clause.variables:
        yield clause
        return
    visible = frozenset().union(*map(free, pool))
    guesses = bindings(clause.body, frozenset(clause.variables), pool)
    for guess in [*guesses, {}]:
        values = {symbol: guess.get(symbol, usual.get(symbol, symbol)) for symbol in clause.variables}
        # A variable that keeps its own name helps only if that name is in play.
        unseen = {values[s] for s in clause.variables if s not in guess and s in free(clause.body)} - visible
        if any(symbol.is_Dummy for symbol in unseen) or (unseen and not guess and guesses):
            continue
        if instance := _ground(clause, tuple(values.items())):
            yield instance


@lru_cache(maxsize=20_000)
def _ground(clause: Clause, values: tuple[tuple[Any, Any], ...]) -> Clause | None:
    return (instance := clause.at(dict(values))) and replace(instance, variables=())


def guards_for(hypotheses: Sequence[Any], prepare: Preparation, vetted: bool = True) -> tuple[Any, ...]:
    """Hypotheses, prepared, with the conditions under which they are defined."""
    defined = [found for part in hypotheses for found in conditions(part) if not (vetted and is_nested(found))]
    return tuple(part for guard in (*defined, *hypotheses) for part in conjuncts(prepare(guard)))


def is_nested(condition: Any) -> bool:
    """Whether a condition is about all that a sum, an integral or a mean ranges over. Those are proved, not assumed."""
    return condition.has(ForAll)
