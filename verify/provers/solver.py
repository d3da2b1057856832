"""Asking z3 whether formulas can hold together. Effort is counted in its own steps, not seconds, so that a busy
machine reaches the same verdicts."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

import sympy as sp
import z3

from .encoding import Encoder, Formula, Root
from .registry import ATOM_RULES, PAIR_RULES

QUICK, THOROUGH, UTMOST = 15_000, 150_000, 30_000_000
_STEPS_PER_MILLISECOND = 5  # far fewer than z3 makes: the clock only stops the rare loop that counts no steps
_GENERATIONS = 2
_MOST_PAIRS = 200
_MOST_LABELS = 8


class Answer(NamedTuple):
    possible: bool | None
    """Whether they can all hold; None if z3 gave up."""
    needed: frozenset[str] = frozenset()
    """If not, the labels of formulas that suffice for the contradiction."""
    model: Any = None


class Query:
    """Labelled statements, together with what the rules know about their atoms."""

    def __init__(self, encoder: Encoder, statements: Sequence[tuple[str, Any]]) -> None:
        self._encoder = encoder
        self._formulas: dict[str, str] = {}
        self.atoms: dict[Any, None] = {}
        for label, statement in statements:
            self._add(label, encoder.formula(statement))
        known: list[Any] = []
        for _ in range(_GENERATIONS):
            new = [atom for atom in self.atoms if isinstance(atom, sp.Basic) and atom not in known]
            known += new
            for label, lemma in (found for atom in new for found in ATOM_RULES(atom)):
                self._add(label, encoder.formula(lemma))
        kinds = sp.sift([atom for atom in self.atoms if isinstance(atom, sp.Basic) and atom.args], lambda a: a.func)
        for pair in [pair for alike in kinds.values() for pair in combinations(alike, 2)][:_MOST_PAIRS]:
            for label, lemma in PAIR_RULES(*pair):
                self._add(label, encoder.formula(lemma))
        self._link_roots()

    def _add(self, label: str, formula: Formula) -> None:
        self._formulas.setdefault(formula.text, label)
        for atom in formula.atoms:
            if atom not in self.atoms:
                self.atoms[atom] = None
                self._add("", self._encoder.definition(atom))

    def _link_roots(self) -> None:
        roots = [atom for atom in self.atoms if isinstance(atom, Root)]
        for fine, coarse in ((a, b) for a in roots for b in roots if a.base == b.base and a.order > b.order):
            if fine.order % coarse.order == 0:
                power = f"(*{f' {self._encoder.names[fine]}' * (fine.order // coarse.order)})"
                self._formulas[f"(= {power} {self._encoder.names[coarse]})"] = ""

    def ask(self, effort: int) -> Answer:
        labels = list(dict.fromkeys(label for label in self._formulas.values() if label))
        declarations = "".join(map(self._encoder.declaration, self.atoms))
        switches = [z3.Bool(f"s{index}") for index in range(len(labels))]
        switched = [f"(declare-const s{index} Bool)" for index in range(len(labels))]
        for text, label in self._formulas.items():
            switched.append(f"(assert (=> s{labels.index(label)} {text}))" if label else f"(assert {text})")
        # The general solver is best at combining many facts, and the complete one at a few hard ones.
        solver = _limited(z3.SimpleSolver(), min(effort, THOROUGH), declarations + "".join(switched))
        solver.set("core.minimize", True)
        result = solver.check(*switches)
        if result == z3.unsat:
            return Answer(False, frozenset(labels[int(str(switch)[1:])] for switch in solver.unsat_core()))
        if result == z3.unknown:
            solver = self._complete(declarations, labels, effort)
            result = solver.check()
        if result == z3.sat:
            return Answer(True, model=solver.model())
        if result == z3.unknown:
            return Answer(None)
        for label in labels[:_MOST_LABELS]:
            others = [other for other in labels if other != label]
            labels = others if self._complete(declarations, others, QUICK).check() == z3.unsat else labels
        return Answer(False, frozenset(labels))

    def _complete(self, declarations: str, labels: Sequence[str], effort: int) -> Any:
        asserted = "".join(f"(assert {text})" for text, label in self._formulas.items() if not label or label in labels)
        return _limited(z3.Tactic("qfnra-nlsat").solver(), effort, declarations + asserted)

    def point(self, answer: Answer) -> dict[Any, Any]:
        """The values that a model gives the symbols. They mean nothing until they are confirmed."""
        symbols = (atom for atom in self.atoms if isinstance(atom, sp.Symbol))
        return {s: _number(answer.model.eval(z3.Real(self._encoder.names[s]), model_completion=True)) for s in symbols}


def _limited(solver: Any, effort: int, text: str) -> Any:
    solver.set(rlimit=effort, timeout=effort // _STEPS_PER_MILLISECOND)
    solver.from_string(text)
    return solver


def _number(value: Any) -> Any:
    if z3.is_rational_value(value):
        return sp.Rational(value.as_fraction())
    polynomial = sp.Poly([int(str(coefficient)) for coefficient in reversed(value.poly())], sp.Symbol("x"))
    return polynomial.real_roots()[value.index() - 1]
