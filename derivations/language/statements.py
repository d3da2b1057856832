"""Statements beyond SymPy's relations and connectives: chains, quantifiers, shapes of functions, and words."""

from collections.abc import Callable
from typing import Any, Self

import sympy as sp
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean

from .arithmetic import evaluated
from .binders import Ranged, fresh

RELATIONS: dict[str, Any] = {"=": sp.Eq, "!=": sp.Ne, "<=": sp.Le, "<": sp.Lt, ">=": sp.Ge, ">": sp.Gt}
_LATEX = {"!=": r"\neq", "<=": r"\leq", ">=": r"\geq"}


def relation(left: Any, sign: str, right: Any) -> Any:
    """The relation as written. SymPy's own operators return a bare True or False when they think they know."""
    if sign not in RELATIONS:
        raise ValueError(f"{sign!r} is none of the relations {', '.join(RELATIONS)}")
    return RELATIONS[sign](sp.sympify(left, strict=True), sp.sympify(right, strict=True), evaluate=False)


def equal(left: Any, right: Any) -> Any:
    return relation(left, "=", right)


def between(low: Any, middle: Any, high: Any) -> Any:
    """low ≤ middle ≤ high; an infinite end says nothing."""
    pairs = [(a, b) for a, b in ((low, middle), (middle, high)) if a != -sp.oo and b != sp.oo]
    return evaluated(sp.And, [relation(a, "<=", b) for a, b in pairs])


class Chain(Boolean):
    """Terms and signs in turn. Every link is claimed, and each may use those before it."""

    @property
    def links(self) -> list[Any]:
        terms, signs = self.args[::2], self.args[1::2]
        return [relation(left, str(sign), right) for left, sign, right in zip(terms, signs, terms[1:], strict=False)]

    def _sympystr(self, printer: Any) -> str:
        return " ".join(str(part) if isinstance(part, Str) else printer._print(part) for part in self.args)

    def _latex(self, printer: Any) -> str:
        words = (
            _LATEX.get(str(part), str(part)) if isinstance(part, Str) else printer._print(part) for part in self.args
        )
        return " ".join(words)


def chain(*parts: Any) -> Any:
    """`chain(a, "=", b, "<=", c)`."""
    if len(parts) < 3 or len(parts) % 2 == 0 or not all(sign in RELATIONS for sign in parts[1::2]):
        raise ValueError(f"a chain has terms with one of {', '.join(RELATIONS)} between each two")
    if len(parts) == 3:
        return relation(*parts)
    return Chain(*(Str(part) if index % 2 else sp.sympify(part, strict=True) for index, part in enumerate(parts)))


class ForAll(Ranged, Boolean):
    """`ForAll(statement, x, low, high)`: for every x in the range that meets the symbol's own assumptions."""

    def _sympystr(self, printer: Any) -> str:
        return f"(for all {self.range_text(printer)}: {printer._print(self.body)})"

    def _latex(self, printer: Any) -> str:
        return rf"\left(\forall\, {self.range_text(printer)}:\ {printer._print(self.body)}\right)"


class Always(ForAll):
    """`Always.surely(statement)`: it holds for every outcome of what is random. The variable is a placeholder."""

    @classmethod
    def surely(cls, statement: Any) -> Self:
        return cls(statement, sp.Dummy("outcome", dummy_index=0, real=True))

    def _sympystr(self, printer: Any) -> str:
        return f"always {printer._print(self.body)}"

    def _latex(self, printer: Any) -> str:
        return rf"\text{{always }}{printer._print(self.body)}"


class ByInduction(ForAll):
    """`ForAll` over the integers from `low` up, with the hint that it is to be proved by induction."""


class Shape(Ranged, Boolean):
    """A property of `body` as a function of the variable, on the range."""

    words = ""

    @property
    def meaning(self) -> Any:
        """The definition of the property, with quantifiers."""
        raise NotImplementedError

    def for_any_two(self, statement: Callable[[Any, Any], Any]) -> Any:
        a, b = fresh(self.variable), fresh(self.variable)
        return ForAll(ForAll(statement(a, b), b, self.low, self.high), a, self.low, self.high)

    def _sympystr(self, printer: Any) -> str:
        words = self.words.format(*map(printer._print, self.args[4:]))
        return f"({printer._print(self.body)} {words} for {self.range_text(printer)})"

    def _latex(self, printer: Any) -> str:
        words = _latex_words(f" {self.words} for ", printer, self.args[4:])
        return rf"\left({printer._print(self.body)}{words}{self.range_text(printer)}\right)"


class Monotone(Shape):
    sign = 0

    @property
    def meaning(self) -> Any:
        order = "<=" if self.sign > 0 else ">="
        return self.for_any_two(lambda a, b: sp.Implies(a <= b, relation(self.body_at(a), order, self.body_at(b))))


class Nondecreasing(Monotone):
    words, sign = "is nondecreasing", 1


class Nonincreasing(Monotone):
    words, sign = "is nonincreasing", -1


class Curved(Shape):
    sign = 0

    @property
    def meaning(self) -> Any:
        weight, f = sp.Dummy("theta", real=True), self.body_at

        def chord(a: Any, b: Any) -> Any:
            curve, line = f(weight * a + (1 - weight) * b), weight * f(a) + (1 - weight) * f(b)
            return ForAll(relation(curve, "<=" if self.sign > 0 else ">=", line), weight, 0, 1)

        return self.for_any_two(chord)


class Convex(Curved):
    words, sign = "is convex", 1


class Concave(Curved):
    words, sign = "is concave", -1


class Lipschitz(Shape):
    """`Lipschitz(f, x, low, high, constant)`."""

    words = "is {}-Lipschitz"

    def __new__(cls, body: Any, variable: Any, low: Any, high: Any, constant: Any) -> Self:
        return cls.of(body, variable, low, high, constant)

    @property
    def constant(self) -> Any:
        return self.args[4]

    @property
    def meaning(self) -> Any:
        f = self.body_at
        return self.for_any_two(lambda a, b: relation(f(a) - f(b), "<=", self.constant * sp.Abs(a - b)))


class Minimised(Shape):
    """`Minimised(f, x, low, high, point)`: the point lies in the range, and f is nowhere smaller."""

    words = "is least at {}"

    def __new__(cls, body: Any, variable: Any, low: Any, high: Any, point: Any) -> Self:
        return cls.of(body, variable, low, high, point)

    @property
    def point(self) -> Any:
        return self.args[4]

    @property
    def meaning(self) -> Any:
        other = fresh(self.variable)
        least = ForAll(relation(self.body_at(self.point), "<=", self.body_at(other)), other, self.low, self.high)
        return sp.And(between(self.low, self.point, self.high), least)


class Proposition(Boolean):
    """A statement in words about its arguments. Nothing is known of it but what hypotheses and used entries say."""

    def _sympystr(self, printer: Any) -> str:
        return str(self.args[0]).format(*map(printer._print, self.args[1:]))

    def _latex(self, printer: Any) -> str:
        return _latex_words(str(self.args[0]), printer, self.args[1:])


def proposition(words: str) -> Callable[..., Any]:
    """`analytic = proposition("the limit is analytic at {}")`, and then `analytic(noise)`."""

    def about(*arguments: Any) -> Any:
        if len(arguments) != words.count("{}"):
            raise TypeError(f"{words!r} takes {words.count('{}')} arguments, not {len(arguments)}")
        return Proposition(Str(words), *(sp.sympify(argument, strict=True) for argument in arguments))

    return about


def _latex_words(words: str, printer: Any, arguments: Any) -> str:
    texts = [rf"\text{{{text}}}" if text else "" for text in words.split("{}")]
    return "".join(text + argument for text, argument in zip(texts, [*map(printer._print, arguments), ""], strict=True))
