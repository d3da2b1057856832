"""Typed statements as SymPy objects. They are built as they stand: x/x must still show that it needs x ≠ 0."""

from collections.abc import Sequence
from typing import Any

import sympy as sp

from ...derivations.language import D, E, X, Z, relation, scalar_channel, x
from ...derivations.language.statements import RELATIONS
from ...numeric.errors import InputError
from ...numeric.formula import Apply, Name, Node, Number, is_call, names_under, read, walk, written
from .balls import Evaluation
from .expressions import ELEMENTARY
from .theory import Unsupported

MAX_EXPONENT = 10_000
MAX_ORDER = 30

_UNARY: dict[str, Any] = {function.__name__: function for function in (*ELEMENTARY, sp.sign, sp.factorial)}
_UNARY |= {"ln": sp.log, "arctan": sp.atan, "abs": sp.Abs}
_IN_OTHER_TERMS = {
    "sec": "1/cos(u)",
    "csc": "1/sin(u)",
    "cot": "cos(u)/sin(u)",
    "sech": "1/cosh(u)",
    "csch": "1/sinh(u)",
    "coth": "1/tanh(u)",
    "asinh": "log(u + sqrt(u^2 + 1))",
    "acosh": "log(u + sqrt(u^2 - 1))",
    "atanh": "log((1 + u)/(1 - u))/2",
    "erfc": "1 - erf(u)",
    "log2": "log(u)/log(2)",
    "log10": "log(u)/log(10)",
}
OBSERVATION = "sqrt(r) X + Z"
FUNCTIONS = (*_UNARY, *_IN_OTHER_TERMS, "sqrt", "min", "max", "diff", "gibbs", "integer", "E")
_LOGIC = {"and": sp.And, "or": sp.Or}


class Builder:
    def __init__(self, trees: Sequence[Node]) -> None:
        self._whole = names_under(trees, "factorial") | names_under(trees, "integer")
        has_brackets = any(is_call(node, "gibbs") for tree in trees for node in walk(tree))
        self.has_channel = has_brackets or "Y" in names_under(trees, "E")
        self.has_means = any(is_call(node, "E") for tree in trees for node in walk(tree))

    def hypothesis(self, tree: Node) -> Any:
        if isinstance(tree, Apply) and tree.head == "integer" and all(isinstance(a, Name) for a in tree.arguments):
            return sp.true
        return self.statement(tree)

    def statement(self, tree: Node) -> Any:
        if isinstance(tree, Apply) and tree.head in _LOGIC:
            return _LOGIC[tree.head](*map(self.statement, tree.arguments))
        if isinstance(tree, Apply) and tree.head in RELATIONS:
            left, right = (self._term(side, ()) for side in tree.arguments)
            return relation(left, tree.head, right)
        raise InputError(f"{written(tree)[:60]} is not a statement: it needs one of {', '.join(RELATIONS)}")

    def _symbol(self, name: str, within: tuple[str, ...]) -> Any:
        if name == "pi":
            return sp.pi
        if name in ("X", "Z") and within:
            return X if name == "X" else Z
        if name == "Y" and within:
            return self._term(read(OBSERVATION, FUNCTIONS).tree, within)
        if name == "x" and within:
            if within[-1] != "gibbs":
                raise InputError("inside E(...), the sample x must stand within gibbs(...); the signal is X")
            return x
        if name in ("X", "Y", "Z") and self.has_means:
            raise InputError(f"{name} is random in a statement with E(...), so it must stand inside one")
        if name in ("oo", "inf", "infinity", "nan"):
            raise InputError(f"{name} is not a real number")
        signs = {"nonnegative": True} if name == "r" and self.has_channel else {}
        return sp.Symbol(name, real=True, **signs, **({"integer": True} if name in self._whole else {}))

    def _term(self, tree: Node, within: tuple[str, ...]) -> Any:
        if isinstance(tree, Number):
            return sp.Rational(tree.value)
        if isinstance(tree, Name):
            return self._symbol(tree.text, within)
        head = tree.head
        if head in RELATIONS or head in _LOGIC or head == "integer":
            raise InputError(f"{written(tree)[:60]} is a statement, where a number is needed")
        if head == "gibbs" and not within:
            raise InputError("gibbs(...) is random, so it must stand inside E(...)")
        if head in _IN_OTHER_TERMS and len(tree.arguments) == 1:
            return self._term(_at(read(_IN_OTHER_TERMS[head], FUNCTIONS).tree, tree.arguments[0]), within)
        parts = [self._term(part, (*within, head) if head in ("E", "gibbs") else within) for part in tree.arguments]
        if head == "diff":
            return _derivative(*parts)
        if head in ("+", "*", "min", "max"):
            return {"+": sp.Add, "*": sp.Mul, "min": sp.Min, "max": sp.Max}[head](*parts, evaluate=False)
        if head == "/":
            return sp.Mul(parts[0], sp.Pow(parts[1], -1, evaluate=False), evaluate=False)
        if head in ("^", "factorial"):
            _limit_size(parts[-1], "an exponent" if head == "^" else "the argument of a factorial")
        if head == "^":
            return sp.Pow(*parts, evaluate=False)
        if len(parts) != 1:
            raise InputError(f"{head} takes one argument, not {len(parts)}")
        if head in ("E", "gibbs"):
            return E(*parts) if head == "E" else scalar_channel(self._symbol("r", ())).gibbs(*parts)
        if head in ("neg", "sqrt"):
            return sp.Mul(-1, *parts, evaluate=False) if head == "neg" else sp.Pow(parts[0], sp.S.Half, evaluate=False)
        return _UNARY[head](*parts, evaluate=False)


def _derivative(body: Any, variable: Any = None, order: Any = sp.S.One, *more: Any) -> Any:
    if more or not isinstance(variable, sp.Symbol) or variable.is_integer:
        raise InputError("write a derivative as diff(f, x) or diff(f, x, n), with a real symbol x")
    if order.is_Symbol:
        raise InputError(
            f"the order of a derivative is a number; for one in {order} too, write diff(diff(...), {order})"
        )
    if not (order.is_Integer and 0 <= order <= MAX_ORDER):
        raise InputError(f"the order of a derivative must be a whole number from 0 to {MAX_ORDER}")
    return D(body, variable, order) if order else body


def _limit_size(number: Any, name: str) -> None:
    try:
        too_large = not number.free_symbols and abs(Evaluation({}).value(number)) > MAX_EXPONENT
    except Unsupported:
        return
    if too_large:
        raise InputError(f"{name} is larger than {MAX_EXPONENT:,}")


def _at(formula: Node, argument: Node) -> Node:
    if isinstance(formula, Apply):
        return Apply(formula.head, tuple(_at(part, argument) for part in formula.arguments))
    return argument if formula == Name("u") else formula
