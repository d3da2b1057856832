"""What is known at one place in a proof, and the search for a proof from it."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import sympy as sp
from sympy.logic.boolalg import BooleanAtom

from ...derivations.language import between, n, relation
from ...derivations.language.binders import Ranged, fresh
from .averages import Average, is_nonnegative
from .domain import conditions
from .encoding import Encoder
from .expressions import free, gap, implies, is_flat, is_random, leaves, variables
from .facts import Clause, clauses
from .matching import bindings, triggers
from .polynomials import vanishes
from .preparation import Preparation
from .registry import LEMMAS, TACTICS
from .solver import QUICK, THOROUGH, Query
from .theory import Unsupported, owner

Proof = frozenset[str]
"""The names of the facts and the rules that a proof draws on."""

MAX_DEPTH = 9
ALGEBRA, ARITHMETIC, HYPOTHESES, _GOAL = "exact algebra", "real arithmetic (z3)", "the hypotheses", "the goal"


class Exhausted(Exception):
    """The search has used up its allowance."""


@dataclass
class Search:
    """What all the contexts of one proof share."""

    prepare: Preparation
    encoder: Encoder
    queries: int
    """How many more may be put to z3."""
    deadline: float
    """On the clock of this process's CPU time."""
    effort: int = THOROUGH
    contradiction: Proof | None = None
    """Facts that were found to contradict each other, or the hypotheses."""
    guesses: list[dict[Any, Any]] = field(default_factory=list)
    """Points at which z3 thought the goal false."""

    def spend(self) -> None:
        self.queries -= 1
        if self.queries < 0 or time.process_time() > self.deadline:
            raise Exhausted


@dataclass(frozen=True)
class Context:
    search: Search
    premises: tuple[Any, ...] = ()
    """What is assumed: the hypotheses, and the ranges of the variables that have been entered."""
    assumed: tuple[Clause, ...] = ()
    """The clauses of the premises."""
    facts: tuple[Clause, ...] = ()
    renamed: Mapping[Any, Any] = field(default_factory=dict)
    depth: int = 0
    _proofs: dict[Any, Proof | None] = field(default_factory=dict, init=False)
    _instances: dict[Any, Any] = field(default_factory=dict, init=False)

    def normal(self, term: Any) -> Any:
        return self.search.encoder.normal(term)

    def vanishes(self, term: Any) -> bool:
        return vanishes(term, self.search.encoder.normal)

    def assuming(self, *statements: Any) -> "Context":
        prepare = self.search.prepare
        premises = [part for statement in statements for part in sp.And.make_args(prepare(statement))]
        cut = [c for statement in statements for c in clauses(Clause(HYPOTHESES, (), (), statement), prepare)]
        return replace(self, premises=(*self.premises, *premises), assumed=(*self.assumed, *cut))

    def knowing(self, statement: Any, label: str) -> "Context":
        """With a statement that has been proved here, and so holds wherever the premises do."""
        cut = clauses(Clause(label, tuple(variables(statement)), self.premises, statement), self.search.prepare)
        return replace(self, facts=(*self.facts, *cut))

    def entering(self, variable: Any, low: Any, high: Any, goal: Any) -> tuple["Context", Any]:
        """A context with any one point of the range, and the symbol for that point."""
        known = (*self.assumed, *self.facts)
        taken = variable in free(goal) or any(variable in free(clause.closed) for clause in known)
        point = fresh(variable) if taken or variable in free(sp.Tuple(low, high)) else variable
        if point != variable == n and any(map(owner, triggers(goal))):
            raise Unsupported("the size of the signal cannot be renamed")
        return replace(self, renamed={**self.renamed, variable: point}).assuming(between(low, point, high)), point

    def inside(self, average: Average, goal: Any) -> tuple["Context", Any]:
        """A context with any one of the points or outcomes that are averaged over, and its symbol if it has one."""
        if average.variable is not None:
            return self.entering(average.variable, *average.ends, goal)
        return self.forgetting(is_random), None

    def forgetting(self, varies: Callable[[Any], bool]) -> "Context":
        """Without the premises about something that is now to vary: what holds of one outcome need not of all."""
        premises = tuple(premise for premise in self.premises if owner(premise) or not varies(premise))
        assumed = tuple(clause for clause in self.assumed if owner(clause.body) or not varies(clause.closed))
        return replace(self, premises=premises, assumed=assumed)

    def follows(self, goal: Any) -> bool:
        """Whether a side condition follows at once, without lemmas or tactics."""
        return self._evident(goal) or self._solve(goal, (), QUICK) is not None

    def establish(self, statement: Any) -> Proof | None:
        """A proof of a statement as written, and of its being defined."""
        return self.prove_all(map(self.search.prepare, (*conditions(statement), statement)))

    def prove_all(self, goals: Iterable[Any]) -> Proof | None:
        proof: Proof = frozenset()
        for goal in goals:
            if (part := self.prove(goal)) is None:
                return None
            proof |= part
        return proof

    def prove(self, goal: Any) -> Proof | None:
        """A proof of a prepared statement, at the points where it is defined."""
        if goal not in self._proofs:
            self._proofs[goal] = None  # so that a search that comes back to its goal stops
            self._proofs[goal] = self._searched(goal)
        return self._proofs[goal]

    def _searched(self, goal: Any) -> Proof | None:
        if self._evident(goal):
            return frozenset([ALGEBRA])
        if self.depth > MAX_DEPTH or goal == sp.false:
            return None
        if isinstance(goal, sp.And):
            return self.prove_all(goal.args)
        if (proof := self._solve(goal, (), QUICK)) is not None:
            return proof
        lemmas = LEMMAS(goal, self) if is_flat(goal) else ()
        if (proof := self._solve(goal, lemmas, QUICK) if lemmas else None) is not None:
            return proof
        deeper = replace(self, depth=self.depth + 1)
        deeper._proofs.update(self._proofs)
        for name, rule in TACTICS:
            try:
                if (proof := rule(goal, deeper)) is not None:
                    return proof | {name} - {""}
            except Unsupported:
                continue
        return self._solve(goal, lemmas, self.search.effort if self.depth == 0 else THOROUGH) if is_flat(goal) else None

    def _evident(self, goal: Any) -> bool:
        if isinstance(goal, BooleanAtom):
            return bool(goal)
        if isinstance(goal, sp.Ge | sp.Le) and is_nonnegative(gap(goal)):
            return True
        return isinstance(goal, sp.Eq | sp.Ge | sp.Le) and self.vanishes(goal.lhs - goal.rhs)

    def _solve(self, goal: Any, lemmas: Sequence[tuple[str, Any]], effort: int) -> Proof | None:
        known = [*self.known(goal, *(lemma for _, lemma in lemmas)), *lemmas]
        self.search.spend()
        try:
            query = Query(self.search.encoder, [*known, (_GOAL, sp.Not(goal, evaluate=False))])
        except Unsupported:
            return None
        answer = query.ask(effort)
        if answer.possible and self.depth == 0:
            self.search.guesses.append(query.point(answer))
        if answer.possible is not False:
            return None
        if known and (clash := Query(self.search.encoder, known).ask(QUICK)).possible is False:
            self.search.contradiction = clash.needed
            return None
        return answer.needed - {_GOAL} | {ARITHMETIC}

    def subjects(self, goal: Any) -> tuple[Any, ...]:
        """The outermost terms that the goal and the facts in play speak of, as they are written."""
        statements = [goal, *(instance.body for instance, _ in self.instances(goal))]
        return tuple(dict.fromkeys(leaf for statement in statements for leaf in leaves(statement)))

    def known(self, *targets: Any) -> list[tuple[str, Any]]:
        """The premises, and the facts at the values that the targets suggest, each with its label."""
        found = [(clause.label, implies(guards, clause.body)) for clause, guards in self.instances(*targets)]
        return [*((HYPOTHESES, premise) for premise in self.premises), *found]

    def instances(self, *targets: Any) -> list[tuple[Clause, list[Any]]]:
        """Clauses without variables, each with those of its guards that are still open."""
        if targets not in self._instances:
            self._instances[targets] = self._instantiated(targets)
        return self._instances[targets]

    def _instantiated(self, targets: Sequence[Any]) -> list[tuple[Clause, list[Any]]]:
        every = (*self.assumed, *self.facts)
        pool = [*targets, *filter(is_flat, self.premises), *(clause.body for clause in every if not clause.variables)]
        found: dict[Clause, None] = {}
        for _ in range(2):  # what one fact brings in may call for another
            visible = frozenset().union(*map(free, pool))
            found |= {instance: None for clause in every for instance in self._taken(clause, pool, visible)}
            pool = list(dict.fromkeys([*pool, *(instance.body for instance in found)]))
        guarded = ((instance, self._open_guards(instance)) for instance in found)
        return [(instance, guards) for instance, guards in guarded if guards is not None]

    def _taken(self, clause: Clause, pool: Sequence[Any], visible: frozenset[Any]) -> Iterator[Clause]:
        if not clause.variables:
            yield clause
            return
        usual = {symbol: self.renamed.get(symbol, symbol) for symbol in clause.variables}
        guesses = bindings(clause.body, frozenset(clause.variables), pool)
        for guess in [*guesses, {}]:
            values = {**usual, **guess}
            # A variable that nothing suggests keeps its own name, which helps only if that name is in play.
            unseen = {values[s] for s in clause.variables if s not in guess and s in free(clause.body)} - visible
            if any(symbol.is_Dummy for symbol in unseen) or (unseen and not guess and guesses):
                continue
            if instance := clause.at(values):
                yield replace(instance, variables=())

    def _open_guards(self, instance: Clause) -> list[Any] | None:
        """Guards with quantifiers are beyond z3, so they are proved here or the instance is dropped."""
        guards = [guard for guard in instance.guards if guard not in self.premises]
        hard = [guard for guard in guards if guard.has(Ranged) and not guard.is_Relational and not is_flat(guard)]
        if hard:
            others = tuple(fact for fact in self.facts if fact.label != instance.label)
            assumed = self.assumed if instance.label != HYPOTHESES else tuple(c for c in self.assumed if not c.guards)
            key = ("guards", *hard)
            if key not in self._proofs:
                self._proofs[key] = replace(self, facts=others, assumed=assumed, depth=self.depth + 2).prove_all(hard)
            if self._proofs[key] is None:
                return None
        return [guard for guard in guards if guard not in hard]

    def sign(self, term: Any) -> int:
        """1 if the term is known to be nonnegative, else −1 if nonpositive, else 0."""
        if is_nonnegative(term) or is_nonnegative(-term):
            return 1 if is_nonnegative(term) else -1
        return next((sign for sign in (1, -1) if self.follows(relation(sign * term, ">=", 0))), 0)
