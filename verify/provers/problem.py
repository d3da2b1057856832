"""A statement with its hypotheses and the facts that it may use, ready for proof and for evaluation."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import sympy as sp

from ...derivations import Cited, Claim, Definition, Entry, Erratum, Parts
from ...derivations.claims import Instance
from ...derivations.language.brackets import rebuilt
from ...derivations.language.functions import Constant, Unknown, partial
from ...derivations.language.statements import Proposition
from ...derivations.language.variables import Known, Noise, Variable, renamed
from .context import Context
from .derivatives import differentiate
from .domain import conditions
from .encoding import encoder
from .expressions import conjuncts, free, is_random, ordered, variables
from .facts import Clause, clauses, guards_for, is_nested
from .matching import triggers
from .preparation import Preparation, interpreted, plain
from .search import Search
from .solver import THOROUGH
from .theory import Case, Unsupported, owner

QUERIES = 1_500
SECONDS = 20.0


@dataclass(frozen=True)
class Problem:
    statement: Any
    given: tuple[Any, ...] = ()
    uses: Sequence[Any] = ()
    steps: tuple[Any, ...] = ()
    held: frozenset[Any] = frozenset()
    effort: int = THOROUGH
    """How hard z3 tries on the goal itself."""
    queries: int = QUERIES
    seconds: float = SECONDS
    hints: Sequence[Case] = ()
    """Cases, or parts of them, to try before any are drawn."""
    needs_witness: bool = False
    """Whether a proof counts only once a case is found that meets the hypotheses."""
    doubtful: bool = False
    """Whether to look for a counterexample first."""

    @classmethod
    def of(cls, statement: Any, given: Sequence[Any], uses: Sequence[Any], steps: Sequence[Any] = ()) -> "Problem":
        return cls(
            plain(statement), tuple(plain(part) for part in given if part != sp.true), uses, tuple(map(plain, steps))
        )

    @cached_property
    def whole(self) -> Any:
        return sp.Tuple(self.statement, *self.given)

    @cached_property
    def conditions(self) -> tuple[Any, ...]:
        """Where the hypotheses and the statement are defined."""
        return tuple(dict.fromkeys(found for part in (*self.given, self.statement) for found in conditions(part)))

    @cached_property
    def premises(self) -> tuple[Any, ...]:
        return (*self.given, *(condition for condition in self.conditions if not is_nested(condition)))

    @cached_property
    def sources(self) -> list[Instance]:
        return [
            found for use in self.uses for found in _sources(use if isinstance(use, Instance) else Instance(use, {}))
        ]

    @cached_property
    def facts(self) -> list[Any]:
        stated = (source for source in self.sources if isinstance(source.entry, Claim | Cited))
        return [source for source in stated if isinstance(getattr(source.entry, "statement", None), sp.Basic)]

    @cached_property
    def trusted(self) -> Any:
        """The statements taken on trust anywhere under this one."""
        cited = _cited_under([source.entry for source in self.sources])
        return sp.Tuple(*(entry.statement for entry in cited if isinstance(entry.statement, sp.Basic)))

    @cached_property
    def preparation(self) -> Preparation:
        """It unfolds the functions whose definitions are used."""
        stated = (source.entry.statement for source in self.sources if isinstance(source.entry, Definition))
        parts = (part for statement in stated if isinstance(statement, sp.Basic) for part in conjuncts(statement))
        return Preparation({part.lhs.origin for part in parts if part.is_Equality and isinstance(part.lhs, Unknown)})

    def context(self) -> Context:
        """The facts, but not yet the hypotheses."""
        prepare = self.preparation
        owned = tuple(hypothesis for hypothesis in self.given if owner(hypothesis))
        search = Search(
            prepare, encoder(owned), self.queries, time.process_time() + self.seconds, self.effort, self.held
        )
        spoken = sp.Tuple(self.whole, *self.steps, *(source.entry.statement for source in self.facts))
        families = dict.fromkeys(node.family for node in triggers(prepare(spoken)) if getattr(node, "family", None))
        facts = (clause for source in self.facts for clause in _clauses(source, families, prepare))
        return Context(search, facts=tuple(clause.holding(self.held) for clause in facts))


def _cited_under(entries: Sequence[Entry]) -> list[Cited]:
    pending, seen = list(entries), {}
    while pending:
        if (entry := pending.pop()) not in seen:
            seen[entry] = None
            pending += entry.used
    return [entry for entry in seen if isinstance(entry, Cited)]


def _sources(use: Instance) -> Iterator[Instance]:
    entry = use.entry
    if isinstance(entry, Parts | Erratum):
        for part in entry.parts if isinstance(entry, Parts) else [entry.corrected]:
            yield from _sources(Instance(part, use.values))
    else:
        yield use


def _clauses(use: Instance, families: Any, prepare: Preparation) -> Iterator[Clause]:
    entry: Any = use.entry
    parts = sp.Tuple(*(plain(part) for part in (entry.statement, *entry.given)))
    parts, values = _with_other_arrays(entry, parts, use.values)
    symbols, functions = _chosen(entry, parts, values)
    versions = [parts]
    if families and _is_about_any_prior(parts) and not _cited_under([entry]):
        versions += [_for_family(Preparation(literal=True)(parts), family) for family in families]
    for statement, *given in versions:
        # The entry's conditions are found before a function is put in, as that may cancel what they guard.
        needed = [found for part in (statement, *given) for found in conditions(part) if not is_nested(found)]
        general = tuple(variables(statement, *given))
        if functions:
            statement, *given = (interpreted(part, functions) for part in (statement, *given, *needed))
            general, needed = tuple(variables(statement, *given)), []
        guards = guards_for([*given, *needed], prepare, vetted=not functions)
        for clause in clauses(Clause(entry.id, general, guards, statement), prepare, vetted=not functions):
            if (instance := clause.at({symbol: prepare(value) for symbol, value in symbols.items()})) is None:
                raise Unsupported(f"{entry.id} cannot be taken at {dict(use.values)}")
            needs = guards_for([found for value in symbols.values() for found in conditions(value)], prepare)
            brought = [s for s in variables(*symbols.values()) if s not in instance.variables]
            yield replace(instance, variables=(*instance.variables, *brought), guards=(*instance.guards, *needs))


def _with_other_arrays(entry: Entry, parts: Any, values: Mapping[Any, Any]) -> tuple[Any, dict[Any, Any]]:
    """A claim holds whatever its arrays of constants and its noises are called, as long as they stay distinct."""
    arrays = {key: value for key, value in values.items() if isinstance(key, Variable)}
    if not arrays:
        return parts, dict(values)
    if _cited_under([entry]) or parts.has(Unknown, Proposition):
        raise Unsupported(f"{entry.id} may speak of particular arrays, which cannot be renamed")
    present = {variable.array for variable in parts.atoms(Variable)}
    alike = all(isinstance(a, Known | Noise) and type(a) is type(b) and not b.indices for a, b in arrays.items())
    if not alike or len({arrays.get(array, array) for array in present}) < len(present):
        raise Unsupported(f"the arrays of {entry.id} can only be renamed, each to a distinct one of its kind")
    return renamed(parts, arrays), {key: value for key, value in values.items() if key not in arrays}


def _chosen(entry: Entry, parts: Any, values: Mapping[Any, Any]) -> tuple[dict[Any, Any], dict[Any, Any]]:
    """The values of `entry.at(...)`, for its symbols and for its arbitrary functions."""
    known = {symbol.name: symbol for symbol in ordered(parts.atoms(sp.Symbol)) if not symbol.is_Dummy}
    known |= {symbol.name: symbol for symbol in variables(parts)} | {n.label: n.origin for n in parts.atoms(Unknown)}
    symbols, functions = {}, {}
    for key, value in values.items():
        key, value = known.get(key, key) if isinstance(key, str) else key, plain(sp.sympify(value, strict=True))
        if isinstance(key, sp.Symbol) and not isinstance(key, Constant):
            symbols[plain(key)] = value
        elif getattr(key, "arbitrary", False) and isinstance(value, sp.Lambda):
            _require_fit(key, value, parts)
            functions[key] = value
        elif not isinstance(key, str) or entry.id.count("/") < 2:  # a part need not have every name of its whole
            raise Unsupported(f"{key} is neither a variable nor an arbitrary function of {entry.id}")
    return symbols, functions


def _require_fit(function: Any, chosen: sp.Lambda, parts: Any) -> None:
    """What the entry's proof took for granted of an arbitrary function must be true of the one that is chosen."""
    body = Preparation(unfolded=None)(chosen.expr)
    if is_random(body) and any(map(owner, triggers(parts))):
        raise Unsupported(f"{chosen.expr} is random, but {function.label} is not")
    if function.smooth and any(_has_kink(body, variable) for variable in chosen.variables):
        raise Unsupported(f"{chosen.expr} has a kink, but {function.label} is smooth")


def _has_kink(body: Any, variable: Any) -> bool:
    return any(variable in free(sign) for sign in sp.Tuple(body, differentiate(body, variable)).atoms(sp.sign))


def _is_about_any_prior(parts: Any) -> bool:
    """Whether it speaks of the signal through functions such as the information alone."""
    nodes = triggers(Preparation()(parts))
    functions = [node for node in nodes if isinstance(node, Unknown) and not node.arbitrary]
    if not functions or any(map(owner, nodes)) or parts.has(Constant):
        return False
    return all(f.body is not None and not f.body.has(Constant, Unknown) for f in functions)


def _for_family(expression: Any, family: Any) -> Any:
    node = rebuilt(expression, [_for_family(part, family) for part in expression.args])
    if not isinstance(node, Unknown) or node.arbitrary:
        return node
    return partial(family.member(node.origin), (*node.orders, *[0] * len(family.labels)))(*node.args, *family.stand_ins)
