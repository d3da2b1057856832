"""From text to a syntax tree."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token, UnexpectedCharacters, UnexpectedToken, v_args
from lark.exceptions import VisitError
from lark.lark import PostLex
from lark.visitors import Transformer_NonRecursive

from ..errors import InputError
from ..exact import exact
from .spelling import explicit, plain
from .tree import Apply, Name, Node, Number

MAX_CHARACTERS = 5_000
MAX_DEPTH = 60


class Reading(NamedTuple):
    tree: Node
    notes: tuple[str, ...]
    """One line for each place that has another natural reading, saying which was taken."""


def read(text: str, functions: Collection[str], symbols: Collection[str] = ()) -> Reading:
    """Read an expression, or relations joined by `and` and `or`; a < b < c is a < b and b < c.

    `functions` are the names that may be called. `symbols` are names known from elsewhere, such as
    the statement that a hypothesis belongs to; they decide whether `ab` is a product.
    """
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the formula is longer than {MAX_CHARACTERS:,} characters")
    if not text.strip():
        raise InputError("the formula is empty")
    notes: list[str] = []
    text = plain(text)
    try:
        parser = _grammar().parse_interactive("")
        for token in explicit(list(_grammar().lex(text)), functions, symbols, notes):
            parser.feed_token(token)
        tree = _Builder(notes).transform(parser.feed_eof())
    except UnexpectedCharacters as error:
        raise InputError(f"cannot read {error.char!r} in the formula{_place(text, error.pos_in_stream)}") from None
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise InputError("the formula ends too early: an operand or a closing bracket is missing") from None
        raise InputError(f"unexpected {str(error.token)!r} in the formula{_place(text, error.pos_in_stream)}") from None
    except VisitError as error:
        raise error.orig_exc from None
    _limit_depth(tree)
    return Reading(tree, tuple(dict.fromkeys(notes)))


@cache
def _grammar() -> Lark:
    return Lark.open("grammar.lark", rel_to=__file__, parser="lalr", lexer="basic", postlex=_KeepBars())


class _KeepBars(PostLex):
    """Lark drops a terminal that no rule uses, unless a post-lexer asks for it."""

    always_accept = ("BAR",)

    def process(self, stream: Any) -> Any:
        return stream


def _place(text: str, position: int | None) -> str:
    before = text[: position or 0].rstrip()
    return f", after {before[-20:]!r}" if before else ", at its start"


def _limit_depth(tree: Node) -> None:
    level = [tree]
    for _ in range(MAX_DEPTH):
        level = [child for node in level if isinstance(node, Apply) for child in node.arguments]
    if level:
        raise InputError(f"the formula is nested more than {MAX_DEPTH} deep")


def _joined(head: str, parts: Sequence[Node]) -> Node:
    return parts[0] if len(parts) == 1 else Apply(head, tuple(parts))


@v_args(inline=True)
class _Builder(Transformer_NonRecursive[Token, Node]):
    def __init__(self, notes: list[str]) -> None:
        super().__init__()
        self.notes = notes

    def disjunction(self, *cases: Node) -> Node:
        return Apply("or", cases)

    def conjunction(self, *relations: Node) -> Node:
        return Apply("and", relations)

    def relation(self, *chain: Any) -> Node:
        links = zip(chain[:-1:2], chain[1::2], chain[2::2], strict=True)
        return _joined("and", [Apply(str(sign).replace("==", "="), (left, right)) for left, sign, right in links])

    def sum(self, first: Node, *rest: Any) -> Node:
        signed = zip(rest[::2], rest[1::2], strict=True)
        return Apply("+", (first, *(term if sign == "+" else Apply("neg", (term,)) for sign, term in signed)))

    def product(self, first: Node, *rest: Any) -> Node:
        factors, previous = [first], ""
        for sign, factor in zip(rest[::2], rest[1::2], strict=True):
            if previous == "OVER" and sign.type == "BESIDE":
                self.notes.append("a/b c is read as (a/b)*c; for a/(b*c), add brackets")
            factors = [Apply("/", (_joined("*", factors), factor))] if sign.type == "OVER" else [*factors, factor]
            previous = sign.type
        return _joined("*", factors)

    def negative(self, _: Token, operand: Node) -> Node:
        return Apply("neg", (operand,))

    def positive(self, _: Token, operand: Node) -> Node:
        return operand

    def power(self, base: Node, exponent: Node) -> Node:
        return Apply("^", (base, exponent))

    def root(self, operand: Node) -> Node:
        return Apply("sqrt", (operand,))

    def factorial_of(self, operand: Node) -> Node:
        return Apply("factorial", (operand,))

    def absolute(self, operand: Node) -> Node:
        return Apply("abs", (operand,))

    def number(self, digits: Token) -> Node:
        return Number(exact(str(digits), "a number in the formula"))

    def name(self, text: Token) -> Node:
        return Name(str(text))

    def arguments(self, *arguments: Node) -> tuple[Node, ...]:
        return arguments

    def call(self, function: Token, arguments: tuple[Node, ...]) -> Node:
        return Apply(str(function), arguments)
