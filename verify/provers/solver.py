"""Asking z3 whether statements can hold together.

Effort is counted in its own steps, and each proof has an instance of its own, so that a verdict depends neither on
how busy the machine is nor on what was checked before.
"""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations, islice
from math import inf
from typing import Any, NamedTuple

import sympy as sp

from .domain import of_arguments
from .encoding import Encoder, Formula, Root
from .expressions import free, grouped, implies, is_random
from .normal import Bound
from .reasons import GOAL, HYPOTHESES, Proof, Reason
from .registry import ATOM_RULES, PAIR_RULES

QUICK, THOROUGH, UTMOST = 15_000, 150_000, 30_000_000
_STEPS_PER_MILLISECOND = 10  # far fewer than z3 makes: the clock only stops the rare loop that counts no steps
_GENERATIONS = 2
_MOST_PAIRS = 200
_MOST_TRIES = 30
_VARIABLE = re.compile(r"\ba\d+")


@dataclass(frozen=True)
class Answer:
    possible: bool | None
    """Whether they can all hold; None if z3 gave up."""
    explain: Callable[[], Proof] = frozenset
    point: "Point | None" = None

    @cached_property
    def needed(self) -> Proof:
        """If they cannot, reasons that suffice for the contradiction. Finding few of them takes time."""
        return self.explain()


class Query:
    """Statements with their reasons, together with what the rules know about their atoms."""

    def __init__(self, encoder: Encoder, statements: Sequence[tuple[Reason, Any]]) -> None:
        self._encoder = encoder
        self._formulas: dict[str, Reason | None] = {}
        self.atoms: dict[Any, None] = {}
        for reason, statement in statements:
            self._add(reason, encoder.formula(statement))
        seen: set[Any] = set()
        for _ in range(_GENERATIONS):
            new = [atom for atom in self.atoms if isinstance(atom, sp.Basic) and atom not in seen]
            seen.update(new)
            for atom in new:
                self._add_lemmas(ATOM_RULES(atom), of_arguments(atom))
        kinds = grouped([atom for atom in self.atoms if isinstance(atom, sp.Basic) and atom.args], _kind)
        pairs = [pair for alike in kinds.values() for pair in combinations(alike, 2)][:_MOST_PAIRS]
        for first, second in pairs:
            self._add_lemmas(PAIR_RULES(first, second), (*of_arguments(first), *of_arguments(second)))
        self._link_roots()
        self._local = {encoder.names[atom]: f"x{index}" for index, atom in enumerate(self.atoms)}
        self.reasons = list(dict.fromkeys(filter(None, self._formulas.values())))

    def _add_lemmas(self, lemmas: Sequence[tuple[str, Any]], defined: Sequence[Any]) -> None:
        """An atom may come from a fact that does not apply. A lemma must not make it defined."""
        for name, lemma in lemmas:
            self._add(Reason(name) if name else None, self._encoder.formula(implies(defined, lemma)))

    def _add(self, reason: Reason | None, formula: Formula) -> None:
        if formula.text != "true":
            self._formulas.setdefault(formula.text, reason)
        for atom in formula.atoms:
            if atom not in self.atoms:
                self.atoms[atom] = None
                self._add(None, self._encoder.definition(atom))

    def _link_roots(self) -> None:
        roots = [atom for atom in self.atoms if isinstance(atom, Root)]
        for fine, coarse in ((a, b) for a in roots for b in roots if a.base == b.base and a.order > b.order):
            if fine.order % coarse.order == 0:
                power = f"(*{f' {self._encoder.names[fine]}' * (fine.order // coarse.order)})"
                self._formulas[f"(= {power} {self._encoder.names[coarse]})"] = None

    def switched(self) -> str:
        """With a switch s0, s1, ... for each reason, so that z3 can say which it needed."""
        switches = {reason: f"s{index}" for index, reason in enumerate(self.reasons)}
        lines = (f"(=> {switches[reason]} {text})" if reason else text for text, reason in self._formulas.items())
        return "".join(f"(declare-const {switch} Bool)" for switch in switches.values()) + self._script(lines)

    def plain(self, reasons: Sequence[Reason]) -> str:
        return self._script(text for text, reason in self._formulas.items() if reason is None or reason in reasons)

    def _script(self, formulas: Any) -> str:
        script = "".join(map(self._encoder.declaration, self.atoms)) + "".join(f"(assert {text})" for text in formulas)
        return _VARIABLE.sub(lambda name: self._local[name[0]], script)


class Solver:
    def __init__(self, encoder: Encoder, deadline: float) -> None:
        self._encoder, self._deadline = encoder, deadline

    @cached_property
    def _z3(self) -> Any:
        import z3  # an identity needs none of it

        return z3

    @cached_property
    def _context(self) -> Any:
        return self._z3.Context()

    @cached_property
    def _nlsat(self) -> Any:
        return self._z3.Tactic("qfnra-nlsat", self._context)

    def ask(self, statements: Sequence[tuple[Reason, Any]], effort: int) -> Answer:
        z3, query = self._z3, Query(self._encoder, statements)
        # The complete solver is quick on most questions, and the general one gets further with many facts.
        solver = self._complete(query, query.reasons, effort)
        if (result := solver.check()) == z3.unsat:
            return Answer(False, lambda: self._needed(query, query.reasons, effort))
        if result == z3.unknown:
            left = self._deadline - time.process_time()  # this one can spend seconds between the steps that it counts
            solver = _limited(z3.SimpleSolver(ctx=self._context), min(effort, THOROUGH), query.switched(), left)
            result = solver.check(*(z3.Bool(f"s{index}", self._context) for index in range(len(query.reasons))))
        if result == z3.unsat:
            core = sorted(int(switch.decl().name()[1:]) for switch in solver.unsat_core())
            return Answer(False, lambda: self._needed(query, [query.reasons[index] for index in core], QUICK))
        return Answer(True, point=Point(z3, solver.model(), query)) if result == z3.sat else Answer(None)

    def _complete(self, query: Query, reasons: Sequence[Reason], effort: int) -> Any:
        return _limited(self._nlsat.solver(), effort, query.plain(reasons))

    def _needed(self, query: Query, reasons: list[Reason], effort: int) -> Proof:
        """Leave out as many as can be: first in halves, and at last one by one."""
        groups = [[reason for reason in reversed(reasons) if reason not in (GOAL, Reason(HYPOTHESES))]]
        for group in islice(groups, _MOST_TRIES):
            others = [reason for reason in reasons if reason not in group]
            if group and self._complete(query, others, min(effort, QUICK)).check() == self._z3.unsat:
                reasons = others
            elif len(group) > 1:
                groups += [group[: len(group) // 2], group[len(group) // 2 :]]
        return frozenset(reasons)


class Point(NamedTuple):
    """A model of z3's. It means nothing until it is confirmed."""

    z3: Any
    model: Any
    query: Query

    def values(self) -> dict[Any, Any]:
        symbols = ((index, atom) for index, atom in enumerate(self.query.atoms) if isinstance(atom, sp.Symbol))
        return {symbol: self._number(self.z3.Real(f"x{index}", self.model.ctx)) for index, symbol in symbols}

    def _number(self, variable: Any) -> Any:
        value = self.model.eval(variable, model_completion=True)
        if self.z3.is_rational_value(value):
            return sp.Rational(value.as_fraction())
        polynomial = sp.Poly([int(str(coefficient)) for coefficient in reversed(value.poly())], sp.Symbol("x"))
        return polynomial.real_roots()[value.index() - 1]


def _kind(atom: Any) -> Any:
    """Atoms of one kind differ in plain numbers alone."""
    return atom.func, tuple(map(_skeleton, atom.args))


@lru_cache(maxsize=50_000)
def _skeleton(part: Any) -> Any:
    if isinstance(part, sp.Expr) and not any(isinstance(s, Bound) for s in free(part)) and not is_random(part):
        return None
    return _kind(part) if part.args else part


def _limited(solver: Any, effort: int, text: str, seconds: float = inf) -> Any:
    solver.set(rlimit=effort, timeout=max(1, int(min(effort // _STEPS_PER_MILLISECOND, 1_000 * seconds))))
    solver.from_string(text)
    return solver
