"""Typed statements as SymPy objects. They are built as they stand: x/x must still show that it needs x ≠ 0."""

from collections.abc import Iterator, Sequence
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Any, NamedTuple, TypeGuard

import sympy as sp

from ...derivations.language import D, E, X, Z, relation, scalar_channel, x
from ...derivations.language.statements import RELATIONS
from ...numeric.errors import InputError
from ...numeric.exact import MAX_LENGTH
from ...numeric.formula import Apply, Name, Node, Number, names, read, walk
from .balls import Evaluation
from .expressions import ELEMENTARY
from .theory import Unsupported

MAX_EXPONENT = 10_000
MAX_ORDER = 30
MAX_HYPOTHESES = 100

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
_OBSERVATION = "sqrt(r) X + Z"
_RANDOM = {"X", "Y", "Z", "x"}
_WORDS = {"not", "if", "then", "iff", "implies", "for", "forall", "exists", "where", "when", "given"}
FUNCTIONS = (*_UNARY, *_IN_OTHER_TERMS, "sqrt", "min", "max", "diff", "gibbs", "integer", "E")
_LOGIC = {"and": sp.And, "or": sp.Or}


class Typed(NamedTuple):
    """The statement and then the hypotheses, as syntax trees."""

    trees: tuple[Node, ...]
    notes: tuple[str, ...]


def read_all(texts: Sequence[str]) -> Typed:
    """Read a statement and its hypotheses together, so that a name means the same in all."""
    if len(texts) > MAX_HYPOTHESES + 1:
        raise InputError(f"there are more than {MAX_HYPOTHESES} hypotheses")
    first = [read(text, FUNCTIONS).tree for text in texts]
    symbols = {name for tree in first for name in names(tree)}
    nodes = [node for tree in first for node in walk(tree)]
    if words := symbols & _WORDS:
        raise InputError(f"cannot read {min(words)!r}: join relations by 'and' or 'or', and give hypotheses separately")
    means = [node for node in nodes if _is_call(node, "E")]
    is_product = "E" in symbols and not any(names(mean) & _RANDOM for mean in means)
    letters = {name for name in symbols if len(name) == 1 or not set(name) <= symbols}
    readings = [read(text, FUNCTIONS[:-1] if is_product else FUNCTIONS, letters) for text in texts]
    notes = [note for reading in readings for note in reading.notes]
    if "E" in symbols and not is_product:
        notes.append("E(...) is read as the expectation, and E alone as a symbol")
    trees = [reading.tree for reading in readings]
    if any(map(_shows_euler, nodes)):
        notes.append("e is read as Euler's number")
        trees = [_with_euler(tree) for tree in trees]
    elif "e" in symbols:
        notes.append("e is read as a symbol; for Euler's number write exp(1)")
    if whole := sorted(_under(trees, "factorial") - _under(trees, "integer")):
        notes.append(f"under a factorial, {', '.join(whole)} is read as a whole number")
    return Typed(tuple(trees), tuple(dict.fromkeys([*notes, *_held_fixed(trees)])))


def _shows_euler(node: Node) -> bool:
    """e^x and log(e) do; e^2 may be a squared error."""
    if not isinstance(node, Apply) or node.arguments[0] != Name("e"):
        return False
    return node.head in ("log", "ln") or (node.head == "^" and not isinstance(node.arguments[1], Number))


def _held_fixed(trees: Sequence[Node]) -> Iterator[str]:
    """Notes on symbols that are read as constants, where they may have been meant to vary."""
    equations = [names(node) for tree in trees[1:] for node in walk(tree) if _is_call(node, "=")]
    for node in (node for tree in trees for node in walk(tree) if isinstance(node, Apply)):
        inside = names(node.arguments[0]) - {"pi"}
        if node.head == "E" and "Y" in inside:
            yield f"inside E(...), Y is read as {_OBSERVATION}"
        elif node.head == "E" and inside and not inside & _RANDOM:
            yield f"inside E(...), {', '.join(sorted(inside))} is read as a constant; the signal is X, the noise Z"
        elif node.head == "diff" and len(node.arguments) > 1 and not _under([node], "E"):
            moving = names(node.arguments[1])
            tied = {name for equation in equations if equation & moving for name in equation}
            if fixed := (inside & tied if inside & moving else inside) - moving:
                yield f"in {written(node)[:60]}, {', '.join(sorted(fixed))} is held fixed"


def _is_call(node: Node, head: str) -> TypeGuard[Apply]:
    return isinstance(node, Apply) and node.head == head


def _under(trees: Sequence[Node], head: str) -> set[str]:
    return {name for tree in trees for node in walk(tree) if _is_call(node, head) for name in names(node)}


def _with_euler(tree: Node) -> Node:
    if not isinstance(tree, Apply):
        return Apply("exp", (Number(Fraction(1)),)) if tree == Name("e") else tree
    if tree.head == "^" and tree.arguments[0] == Name("e"):
        return Apply("exp", (_with_euler(tree.arguments[1]),))
    return Apply(tree.head, tuple(map(_with_euler, tree.arguments)))


def _at(formula: Node, argument: Node) -> Node:
    if isinstance(formula, Apply):
        return Apply(formula.head, tuple(_at(part, argument) for part in formula.arguments))
    return argument if formula == Name("u") else formula


class Builder:
    def __init__(self, trees: Sequence[Node]) -> None:
        self._whole = _under(trees, "factorial") | _under(trees, "integer")
        has_brackets = any(_is_call(node, "gibbs") for tree in trees for node in walk(tree))
        self.has_channel = has_brackets or "Y" in _under(trees, "E")
        self.has_means = any(_is_call(node, "E") for tree in trees for node in walk(tree))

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
            return self._term(read(_OBSERVATION, FUNCTIONS).tree, within)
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


_BINDING = {"or": 0, "and": 1, **dict.fromkeys(RELATIONS, 2), "+": 3, "neg": 4, "*": 5, "/": 5, "^": 6}


def written(tree: Node, least: int = 0) -> str:
    """The tree with every product and every bracket that matters spelt out."""
    if isinstance(tree, Name):
        return tree.text
    if isinstance(tree, Number):
        return _decimal(tree.value)
    head, parts = tree.head, tree.arguments
    if head not in _BINDING:
        return f"{head}({', '.join(map(written, parts))})"
    binding = _BINDING[head]
    if head == "neg":
        text = "-" + written(parts[0], binding + 1)
    elif head == "+":
        signed = (
            f" - {written(p.arguments[0], 5)}" if _is_call(p, "neg") else f" + {written(p, 4)}" for p in parts[1:]
        )
        text = written(parts[0], 4) + "".join(signed)
    else:
        # A quotient in a product keeps its brackets, since a/b*c is easily misread.
        is_tight = head == "^" or (head == "*" and _is_call(parts[0], "/"))
        first = 0 if binding == 5 and _is_call(parts[0], "neg") else binding + (is_tight or binding < 3)
        pieces = [written(parts[0], first), *(written(p, binding + 1) for p in parts[1:])]
        text = (head if binding > 4 else f" {head} ").join(pieces)
    return f"({text})" if binding < least or (text[0] == "-" and least > 4) else text


def _decimal(number: Fraction) -> str:
    """Every number in a tree was typed as a decimal, so this is exact."""
    with localcontext(prec=3 * MAX_LENGTH):
        value = (Decimal(number.numerator) / number.denominator).normalize()
    return f"{value:f}" if -8 < value.adjusted() < 21 else f"{value:e}"
