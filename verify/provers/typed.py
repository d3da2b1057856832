"""Reading a typed statement with its hypotheses, and noting where another reading was possible."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from ...numeric.errors import InputError
from ...numeric.formula import Apply, Name, Node, Number, is_call, names, names_under, read, walk, written
from .building import FUNCTIONS, OBSERVATION

MAX_HYPOTHESES = 100

_RANDOM = {"X", "Y", "Z", "x"}
_WORDS = {"not", "if", "then", "iff", "implies", "for", "forall", "exists", "where", "when", "given"}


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
    means = [node for node in nodes if is_call(node, "E")]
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
    if whole := sorted(names_under(trees, "factorial") - names_under(trees, "integer")):
        notes.append(f"under a factorial, {', '.join(whole)} is read as a whole number")
    return Typed(tuple(trees), tuple(dict.fromkeys([*notes, *_held_fixed(trees)])))


def _shows_euler(node: Node) -> bool:
    """e^x and log(e) do; e^2 may be a squared error."""
    if not isinstance(node, Apply) or node.arguments[0] != Name("e"):
        return False
    return node.head in ("log", "ln") or (node.head == "^" and not isinstance(node.arguments[1], Number))


def _held_fixed(trees: Sequence[Node]) -> Iterator[str]:
    """Notes on symbols that are read as constants, where they may have been meant to vary."""
    equations = [names(node) for tree in trees[1:] for node in walk(tree) if is_call(node, "=")]
    for node in (node for tree in trees for node in walk(tree) if isinstance(node, Apply)):
        inside = names(node.arguments[0]) - {"pi"}
        if node.head == "E" and "Y" in inside:
            yield f"inside E(...), Y is read as {OBSERVATION}"
        elif node.head == "E" and inside and not inside & _RANDOM:
            yield f"inside E(...), {', '.join(sorted(inside))} is read as a constant; the signal is X, the noise Z"
        elif node.head == "diff" and len(node.arguments) > 1 and not names_under([node], "E"):
            moving = names(node.arguments[1])
            tied = {name for equation in equations if equation & moving for name in equation}
            if fixed := (inside & tied if inside & moving else inside) - moving:
                yield f"in {written(node)[:60]}, {', '.join(sorted(fixed))} is held fixed"


def _with_euler(tree: Node) -> Node:
    if not isinstance(tree, Apply):
        return Apply("exp", (Number(Fraction(1)),)) if tree == Name("e") else tree
    if tree.head == "^" and tree.arguments[0] == Name("e"):
        return Apply("exp", (_with_euler(tree.arguments[1]),))
    return Apply(tree.head, tuple(map(_with_euler, tree.arguments)))
