"""Syntax trees of formulas."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any, TypeGuard


@dataclass(frozen=True)
class Number:
    value: Fraction


@dataclass(frozen=True)
class Name:
    """A symbol or a constant. Greek letters are spelt out: ρ_x is `rho_x`."""

    text: str


@dataclass(frozen=True)
class Apply:
    """A function by its name, or one of the operators.

    These are `+`, `*`, `and` and `or` with any number of arguments, `neg` with one, and
    `/`, `^`, `=`, `!=`, `<`, `<=`, `>` and `>=` with two. Bars are `abs`, √ is `sqrt`, and ! is `factorial`.
    """

    head: str
    arguments: tuple["Node", ...]


Node = Number | Name | Apply

_OPERATORS: Mapping[str, Callable[..., Any]] = {
    "+": lambda *terms: reduce(operator.add, terms),
    "*": lambda *factors: reduce(operator.mul, factors),
    "neg": operator.neg,
    "/": operator.truediv,
    "^": operator.pow,
}


def walk(tree: Node) -> Iterator[Node]:
    """Every node, parents first."""
    pending = [tree]
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, Apply):
            pending.extend(reversed(node.arguments))


def names(tree: Node) -> set[str]:
    return {node.text for node in walk(tree) if isinstance(node, Name)}


def is_call(node: Node, head: str) -> TypeGuard[Apply]:
    return isinstance(node, Apply) and node.head == head


def names_under(trees: Iterable[Node], head: str) -> set[str]:
    return {name for tree in trees for node in walk(tree) if is_call(node, head) for name in names(node)}


def evaluate(
    tree: Node,
    number: Callable[[Fraction], Any],
    values: Mapping[str, Any],
    functions: Mapping[str, Callable[..., Any]],
) -> Any:
    """The value of `tree`. The arithmetic operators are Python's, unless `functions` has its own."""
    match tree:
        case Number(value):
            return number(value)
        case Name(text):
            return values[text]
        case Apply(head, arguments):
            function = functions.get(head) or _OPERATORS[head]
            return function(*(evaluate(argument, number, values, functions) for argument in arguments))
