"""Statements as SMT-LIB text over the reals, with a variable for each atom of the normal form."""

from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import sympy as sp
from sympy.logic.boolalg import BooleanAtom

from ...derivations.language import relation
from .expressions import leaves, signs_of
from .normal import Normaliser, normaliser
from .powers import common_factor, rational_power
from .theory import Unsupported

MAX_DEGREE = 200
_RELATIONS = {sp.Eq: "=", sp.Ne: "distinct", sp.Le: "<=", sp.Lt: "<", sp.Ge: ">=", sp.Gt: ">"}
_CONNECTIVES = {sp.And: "and", sp.Or: "or", sp.Not: "not", sp.Implies: "=>", sp.Equivalent: "=", sp.Xor: "xor"}


class Formula(NamedTuple):
    text: str
    atoms: tuple[Any, ...]


@dataclass(frozen=True)
class Root:
    """The nonnegative root of `base` of this order. Where the base is negative, it is some number."""

    base: Any
    order: int


@dataclass(frozen=True)
class Inverse:
    """1/`of`, for an atom, a root or a sum. Where that is zero, it is some number."""

    of: Any


@dataclass(frozen=True)
class Whole:
    """Marks an integer that is compared with zero. Integers are read as reals, so the gaps are put in by hand."""

    term: Any


class Encoder:
    def __init__(self, normal: Normaliser) -> None:
        self.normal = normal
        self.names: dict[Any, str] = {}
        self._formulas: dict[Any, Formula] = {}
        self._definitions: dict[Any, Formula] = {}

    def formula(self, statement: Any) -> Formula:
        if statement not in self._formulas:
            atoms: dict[Any, None] = {}
            self._formulas[statement] = Formula(self._statement(statement, atoms), tuple(atoms))
        return self._formulas[statement]

    def declaration(self, atom: Any) -> str:
        is_number = isinstance(atom, sp.Expr | Root | Inverse | Whole)
        return f"(declare-const {self.names[atom]} {'Real' if is_number else 'Bool'})"

    def definition(self, atom: Any) -> Formula:
        """All that is known of a root, an inverse, a size or a symbol from what it is."""
        if atom not in self._definitions:
            atoms: dict[Any, None] = {}
            self._definitions[atom] = Formula(self._defined(atom, self.names[atom], atoms), tuple(atoms))
        return self._definitions[atom]

    def _defined(self, atom: Any, name: str, atoms: dict[Any, None]) -> str:
        if isinstance(atom, Root):
            base, power = self._term(atom.base, atoms), _repeated(name, atom.order)
            return f"(and (>= {name} 0) (=> (>= {base} 0) (= {power} {base})) (=> (> {base} 0) (> {name} 0)))"
        if isinstance(atom, Inverse):
            of = self._name(atom.of, atoms) if isinstance(atom.of, Root) else self._term(atom.of, atoms)
            return f"(and (=> (distinct {of} 0) (= (* {name} {of}) 1)) (= (> {of} 0) (> {name} 0)))"
        if isinstance(atom, Whole):
            of = self._term(atom.term, atoms)
            return f"(or (<= {of} (- 1)) (= {of} 0) (>= {of} 1))"
        if isinstance(atom, sp.Abs | sp.sign):
            of = self._term(self.normal(atom.args[0]), atoms)
            above, below = (of, f"(- {of})") if isinstance(atom, sp.Abs) else ("1", "(- 1)")
            return f"(= {name} (ite (> {of} 0) {above} (ite (< {of} 0) {below} 0)))"
        if isinstance(atom, sp.Max | sp.Min):
            sign = ">=" if isinstance(atom, sp.Max) else "<="
            attained = sp.Or(*(relation(atom, "=", part) for part in atom.args))
            return self._statement(sp.And(attained, *(relation(atom, sign, part) for part in atom.args)), atoms)
        if not isinstance(atom, sp.Expr):
            return "true"
        facts = signs_of(atom) if atom.is_Symbol or isinstance(atom, sp.Function) else []
        return f"({_RELATIONS[facts[0].func]} {name} 0)" if facts else "true"

    def _statement(self, statement: Any, atoms: dict[Any, None]) -> str:
        if isinstance(statement, BooleanAtom):
            return "true" if statement else "false"
        if statement.func in _CONNECTIVES:
            parts = " ".join(self._statement(part, atoms) for part in statement.args)
            return f"({_CONNECTIVES[statement.func]} {parts})"
        if not statement.is_Relational:
            return self._name(self.normal(statement), atoms)
        difference = self.normal(statement.lhs) - self.normal(statement.rhs)
        if not difference.is_number and not leaves(difference):
            offset, varying = difference.as_coeff_Add()
            scale, whole = varying.as_content_primitive()
            if whole.is_integer:
                self._name(Whole(whole + offset // scale), atoms)
        # Without its positive factors and denominators, a relation has fewer variables and a lower degree.
        monomial, rest = common_factor(difference)
        kept = [factor for factor in sp.Mul.make_args(monomial) if not factor.is_positive]
        difference = sp.Mul(*kept) if rest == 1 else sp.Mul(*kept, rest, evaluate=False)
        if difference.is_Rational:
            return "true" if statement.func(difference, 0) else "false"
        return f"({_RELATIONS[statement.func]} {self._term(difference, atoms)} 0)"

    def _term(self, term: Any, atoms: dict[Any, None]) -> str:
        if term.is_Rational:
            size = f"(/ {abs(term.p)}.0 {term.q}.0)" if term.q > 1 else f"{abs(term.p)}.0"
            return f"(- {size})" if term < 0 else size
        if term.is_Add or term.is_Mul:
            return f"({'+' if term.is_Add else '*'} {' '.join(self._term(part, atoms) for part in term.args)})"
        if term.is_Atom and term.is_finite is not True:
            raise Unsupported(f"{term} is not a real number")
        base, power = rational_power(term)
        if power == 1:
            return self._name(base, atoms)
        if max(abs(power.p), power.q) > MAX_DEGREE:
            raise Unsupported(f"the power {power} is too high for the decision procedure")
        if power.is_Integer and power > 0:
            return _repeated(self._term(base, atoms), power.p)
        atom = base if power.is_Integer else Root(base, power.q)
        return _repeated(self._name(Inverse(atom) if power < 0 else atom, atoms), abs(power.p))

    def _name(self, atom: Any, atoms: dict[Any, None]) -> str:
        atoms[atom] = None
        return self.names.setdefault(atom, f"a{len(self.names)}")


def _repeated(factor: str, count: int) -> str:
    return factor if count == 1 else f"(let ((f {factor})) (*{' f' * count}))"


@cache
def encoder(hypotheses: tuple[Any, ...] = ()) -> Encoder:
    return Encoder(normaliser(hypotheses))
