"""What is known at one place in a proof, and the search for a proof from it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any, TypeVar

import sympy as sp
from sympy.logic.boolalg import BooleanAtom

from ...derivations.language import ForAll, between, n, relation
from ...derivations.language.binders import Ranged, fresh
from ...derivations.language.layers import Generated
from ...derivations.language.statements import Proposition
from .averages import Average, is_nonnegative
from .domain import conditions, flat_conditions
from .expressions import conjuncts, free, gap, implies, is_flat, is_random, leaves, moves, size, variables
from .facts import Clause, clauses, instances
from .matching import triggers
from .normal import Bound
from .polynomials import vanishes
from .reasons import ALGEBRA, ARITHMETIC, GOAL, HYPOTHESES, Proof, Reason
from .registry import LEMMAS, SHORTCUTS, TACTICS
from .search import Search
from .solver import QUICK, THOROUGH, Answer
from .theory import Unsupported, owner

F = TypeVar("F", bound=Callable[..., Any])

HORIZONS = (1, 2, 3, 5, 9)
"""How many tactics may be nested, in one round after another: a short proof is found before a long detour."""
_BRIEF = 4


def _remembered(method: F) -> F:
    """Each round of the search passes through the same contexts, and finds their work done."""

    @wraps(method)
    def remembering(self: "Context", *arguments: Any) -> Any:
        if (key := (method, arguments)) not in self._memory:
            self._memory[key] = method(self, *arguments)
        return self._memory[key]

    return remembering  # pyright: ignore[reportReturnType]


@dataclass(frozen=True, eq=False)
class Context:
    search: Search
    premises: tuple[Any, ...] = ()
    """What is assumed: the hypotheses, and the ranges of the variables that have been entered."""
    assumed: tuple[Clause, ...] = ()
    """The clauses of the premises."""
    facts: tuple[Clause, ...] = ()
    renamed: Mapping[Any, Any] = field(default_factory=dict)
    """For each bound variable that has been entered, the symbol that stands for it."""
    _memory: dict[Any, Any] = field(default_factory=dict, init=False)
    _proofs: dict[Any, Proof] = field(default_factory=dict, init=False)
    _failures: dict[Any, float] = field(default_factory=dict, init=False)

    @property
    def depth(self) -> int:
        return self.search.depth

    def normal(self, term: Any) -> Any:
        return self.search.encoder.normal(term)

    def vanishes(self, term: Any) -> bool:
        return vanishes(term, self.search.encoder.normal)

    @_remembered
    def assuming(self, *statements: Any) -> "Context":
        prepare = self.search.prepare
        premises = [part for statement in statements for part in conjuncts(prepare(statement))]
        cut = [c for statement in statements for c in clauses(Clause(HYPOTHESES, (), (), statement), prepare)]
        return replace(self, premises=(*self.premises, *premises), assumed=(*self.assumed, *cut)) if premises else self

    def knowing(self, statement: Any, label: str) -> "Context":
        """With a statement that has been proved here, and so holds wherever the premises do."""
        fixed = variables(*filter(_is_quantified, self.premises))
        general = tuple(symbol for symbol in variables(statement) if symbol not in fixed)
        cut = clauses(Clause(label, general, self.premises, statement), self.search.prepare)
        return replace(self, facts=(*self.facts, *(clause.holding(self.search.held) for clause in cut)))

    @_remembered
    def entering(self, variable: Any, low: Any, high: Any, goal: Any) -> tuple["Context", Any]:
        """A context with any one point of the range, and the symbol for that point."""
        around = (goal, sp.Tuple(low, high), *self.premises, *(clause.closed for clause in self.facts))
        if variable == n and any(map(owner, triggers(goal))):
            # The signal goes with its size, so n cannot be renamed; what was assumed at one n is let go instead.
            if moves(sp.Tuple(goal, low, high), n):
                raise Unsupported("the size of the signal is both free and bound")
            return self.varying(n, goal).assuming(between(low, n, high)), n
        is_taken = isinstance(variable, Bound) or any(variable in free(part) for part in around)
        point = fresh(variable) if is_taken else variable
        return replace(self, renamed={**self.renamed, variable: point}).assuming(between(low, point, high)), point

    def inside(self, average: Average, goal: Any) -> tuple["Context", Any]:
        """A context with any one of the points or outcomes that are averaged over, and its symbol if it has one."""
        if average.variable is not None:
            low, high = average.ends
            return self.entering(average.variable, low, high, goal)
        return self.forgetting(is_random), None

    def varying(self, index: Any, goal: Any) -> "Context":
        """Without what was assumed at one value of the index. The size of a layer changes along with n."""
        layers = [premise.layer for premise in self.premises if isinstance(premise, Generated) and index == n]
        sizes = frozenset().union(*(free(layer.size) for layer in layers)) - {n}
        if sizes & free(goal):
            raise Unsupported("the size of a layer cannot stay fixed as n changes")
        return self.forgetting(lambda premise: moves(premise, index) or bool(sizes & free(premise)))

    def forgetting(self, varies: Callable[[Any], bool]) -> "Context":
        """Without the premises about something that is now to vary: what holds of one outcome need not of all."""
        premises = tuple(premise for premise in self.premises if owner(premise) or not varies(premise))
        assumed = tuple(clause for clause in self.assumed if owner(clause.body) or not varies(clause.closed))
        return self._with(premises, assumed, self.facts)

    @_remembered
    def _with(self, premises: tuple[Any, ...], assumed: tuple[Clause, ...], facts: tuple[Clause, ...]) -> "Context":
        is_same = (premises, assumed, facts) == (self.premises, self.assumed, self.facts)
        return self if is_same else replace(self, premises=premises, assumed=assumed, facts=facts)

    def follows(self, goal: Any) -> bool:
        """Whether a side condition follows at once, without lemmas or tactics."""
        return self._evident(goal) or self._from_facts(goal) is not None

    def _at_once(self, goal: Any) -> Proof | None:
        if self._evident(goal):
            return frozenset([Reason(ALGEBRA)])
        return answer.needed if (answer := self._from_facts(goal)) else None

    def _from_facts(self, goal: Any) -> Answer | None:
        # Most side conditions are about the parameters, and follow from the premises without any fact.
        bare = self._bare()
        for context in (bare, self) if is_flat(goal) and not leaves(goal) and bare is not self else (self,):
            if (answer := context._solve(goal, (), QUICK)).possible is False:
                return answer
        return None

    def _bare(self) -> "Context":
        return self._with(tuple(p for p in self.premises if is_flat(p) and not leaves(p)), (), ())

    def _is_empty(self, ranged: Any) -> bool:
        return self._bare().follows(relation(ranged.high, "<", ranged.low))

    def sign(self, term: Any) -> int:
        """1 if the term is known to be nonnegative, else −1 if nonpositive, else 0."""
        if is_nonnegative(term) or is_nonnegative(-term):
            return 1 if is_nonnegative(term) else -1
        return next((sign for sign in (1, -1) if self.follows(relation(sign * term, ">=", 0))), 0)

    def establish(self, statement: Any) -> Proof | None:
        """A proof of a statement as written, and of its being defined."""
        if self.prove_all(map(self.search.prepare, conditions(statement))) is None:
            return None
        return self.prove(self.search.prepare(statement))

    def prove_all(self, goals: Iterable[Any]) -> Proof | None:
        return _all(map(self.prove, goals))

    def prove(self, goal: Any) -> Proof | None:
        """A proof of a prepared statement, at the points where it is defined."""
        if isinstance(goal, sp.And):
            return self.prove_all(goal.args)
        search = self.search
        if search.room is not None:
            return self._within(goal, search.room)
        for horizon in HORIZONS:
            cuts = search.cuts
            if (proof := self._within(goal, horizon)) is not None:
                return proof
            if search.cuts == cuts:
                break
        return self._by_z3(goal, search.effort)

    def aside(self, goal: Any) -> Proof | None:
        """A proof of a side condition that has a few levels of its own, wherever the search has got to."""
        if self.search.is_aside:  # or the lemma that asked for it could be asked for again
            return self._at_once(goal)
        self.search.is_aside = True
        try:
            return self._briefly(goal)
        finally:
            self.search.is_aside = False

    def _briefly(self, goal: Any) -> Proof | None:
        return _all(self._within(part, _BRIEF) for part in conjuncts(goal))

    def _within(self, goal: Any, room: int) -> Proof | None:
        search = self.search
        if goal in self._proofs or self._failures.get(goal, -1) >= room:
            search.cuts += goal not in self._proofs and self._failures[goal] < float("inf")
            return self._proofs.get(goal)
        self._failures[goal] = room  # so that a search that comes back to its goal stops
        outer, cuts = search.room, search.cuts
        try:
            search.room, search.depth = room - 1, search.depth + 1
            proof = self._searched(goal, room)
        finally:
            search.room, search.depth = outer, search.depth - 1
        if proof is not None:
            self._proofs[goal] = proof
        elif search.cuts == cuts:
            self._failures[goal] = float("inf")
        return proof

    def _searched(self, goal: Any, room: int) -> Proof | None:
        if self._evident(goal) or goal in self.premises:
            return frozenset([Reason(HYPOTHESES if goal in self.premises else ALGEBRA)])
        if goal == sp.false or self.search.depth > 3 * HORIZONS[-1]:
            return None
        for fact in self.facts:
            if fact.body == goal and not fact.variables and set(fact.guards) <= set(self.premises):
                return frozenset([Reason(fact.label, goal)])
        if type(goal) is ForAll:  # no choice is made, so it takes no room
            if goal.low.is_finite and goal.high.is_finite and self._is_empty(goal):
                return frozenset()
            with suppress(Unsupported):
                inner, point = self.entering(goal.variable, goal.low, goal.high, goal)
                self.search.room = room
                return inner.prove(goal.body_at(point))
        if isinstance(goal, sp.Implies) and type(goal.args[1]) is ForAll and not leaves(goal.args[0]):
            self.search.room = room
            if (proof := self.assuming(goal.args[0]).prove(goal.args[1])) is not None:
                return proof
            self.search.room = room - 1
        if (proof := self.shortcut(goal)) is not None:
            return proof
        if (proof := self._at_once(goal)) is not None or (proof := self._by_z3(goal, QUICK)) is not None:
            return proof
        if room <= 0:
            self.search.cuts += 1
            return None
        for form in self._forms(goal):
            for name, rule in TACTICS:
                with suppress(Unsupported):
                    if (proof := rule(form, self)) is not None:
                        return proof | {Reason(name)} if name else proof
        return self._by_z3(goal, THOROUGH) if room > 1 else None

    def _forms(self, goal: Any) -> list[Any]:
        """The goal as written shows its squares; its normal form is better where much of it cancels."""
        if goal.is_Relational and leaves(goal):
            normal = self.normal(goal.lhs) - self.normal(goal.rhs)
            if 2 * sum(map(size, leaves(normal))) < sum(map(size, leaves(goal))):
                return [goal.func(normal, 0, evaluate=False), goal]
        return [goal]

    @_remembered
    def _evident(self, goal: Any) -> bool:
        if isinstance(goal, BooleanAtom):
            return bool(goal)
        if goal.func in (sp.Ge, sp.Le) and is_nonnegative(gap(goal)):
            return True
        return goal.func in (sp.Eq, sp.Ge, sp.Le) and self.vanishes(goal.lhs - goal.rhs)

    @_remembered
    def shortcut(self, goal: Any) -> Proof | None:
        """A proof that needs neither z3 nor a search."""
        if self._evident(goal):
            return frozenset([Reason(ALGEBRA)])
        for name, rule in SHORTCUTS:
            with suppress(Unsupported):
                if (proof := rule(goal, self)) is not None:
                    return proof | {Reason(name)} if name else proof
        return None

    def _by_z3(self, goal: Any, effort: int) -> Proof | None:
        """With the lemmas that the rules offer. More effort is spent only where less left z3 unsure."""
        if not is_flat(goal):
            return None
        for allowed in sorted({QUICK, min(effort, THOROUGH), effort}):
            if (answer := self._solve(goal, self._lemmas(goal), allowed)).possible is not None:
                return None if answer.possible else answer.needed
        return None

    @_remembered
    def _lemmas(self, goal: Any) -> tuple[tuple[Reason, Any], ...]:
        """Each holds where it is defined, and may speak of a term from a fact that does not apply."""
        found = LEMMAS(goal, self)
        return tuple((Reason(name, lemma), implies(self.unassumed_conditions(lemma), lemma)) for name, lemma in found)

    def unassumed_conditions(self, statement: Any) -> list[Any]:
        return [condition for condition in flat_conditions(statement) if condition not in self.premises]

    @_remembered
    def _solve(self, goal: Any, lemmas: Sequence[tuple[Reason, Any]], effort: int) -> Answer:
        known = [*self.known(goal, *(lemma for _, lemma in lemmas)), *lemmas]
        if isinstance(goal, Ranged | Proposition) and not any(statement.has(type(goal)) for _, statement in known):
            return Answer(True)  # to z3 it is a bare name, of which nothing is said
        self.search.spend()
        try:
            answer = self.search.solver.ask([*known, (GOAL, sp.Not(goal, evaluate=False))], effort)
        except Unsupported:
            return Answer(True)
        if answer.possible and self.depth <= 2 and answer.point:
            self.search.guesses.append(answer.point)
        if answer.possible is not False:
            return answer
        # An empty range or an impossible case is no fault; a contradiction that needs a general fact is.
        if _has_facts(reason for reason, _ in known):
            clash = self.search.solver.ask(known, QUICK)
            if clash.possible is False and _has_facts(clash.needed):
                self.search.contradiction = clash.needed
                return Answer(True)
        return Answer(False, lambda: answer.needed - {GOAL} | {Reason(ARITHMETIC)})

    @_remembered
    def subjects(self, goal: Any) -> tuple[Any, ...]:
        """The outermost terms that the goal and the facts in play speak of, as they are written."""
        statements = [goal, *(instance.body for instance, _ in self.instances(goal))]
        return tuple(dict.fromkeys(leaf for statement in statements for leaf in leaves(statement)))

    def known(self, *targets: Any) -> list[tuple[Reason, Any]]:
        """The premises, and the facts at the values that the targets suggest, each with its reason."""
        found = [(Reason(HYPOTHESES), premise) for premise in self.premises]
        for clause, guards in self.instances(*targets):
            if clause.body not in self.premises:
                found.append((Reason(clause.label, clause.body), implies(guards, clause.body)))
        return found

    @_remembered
    def instances(self, *targets: Any) -> list[tuple[Clause, list[Any]]]:
        """Clauses without variables, each with those of its guards that are still open."""
        found = instances((*self.assumed, *self.facts), [*targets, *filter(is_flat, self.premises)], self.renamed)
        guarded = ((instance, self._open_guards(instance.label, instance.guards)) for instance in found)
        return [(instance, guards) for instance, guards in guarded if guards is not None]

    @_remembered
    def _open_guards(self, label: str, guards: Sequence[Any]) -> list[Any] | None:
        """Guards with quantifiers are beyond z3, so they are proved here or the instance is dropped."""
        guards = [guard for guard in guards if guard not in self.premises and not self._evident(guard)]
        if hard := list(filter(_is_quantified, guards)):
            # Without the clauses that would bring the search back here.
            assumed, facts = (tuple(filter(self._is_simple, found)) for found in (self.assumed, self.facts))
            if (proof := self._with(self.premises, assumed, facts)._briefly(sp.And(*hard))) is None:
                return None
            self.search.vouching[label] = proof
        return [guard for guard in guards if guard not in hard]

    def _is_simple(self, clause: Clause) -> bool:
        quantified = [guard for guard in clause.guards if _is_quantified(guard)]
        return all(guard in self.premises and not free(guard) & set(clause.variables) for guard in quantified)


def _has_facts(reasons: Iterable[Reason]) -> bool:
    return any(reason.statement is not None for reason in reasons)


def _all(proofs: Iterable[Proof | None]) -> Proof | None:
    """Together, or None as soon as one is missing."""
    whole: Proof = frozenset()
    for proof in proofs:
        if proof is None:
            return None
        whole |= proof
    return whole


def _is_quantified(statement: Any) -> bool:
    return any(isinstance(leaf, Ranged) and not isinstance(leaf, sp.Expr) for leaf in leaves(statement))
