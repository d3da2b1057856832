"""From a syntax tree back to text, so that a reader sees how a formula was understood."""

from decimal import Decimal, localcontext
from fractions import Fraction

from ..exact import MAX_LENGTH
from .tree import Name, Node, Number, is_call

_BINDING = {
    "or": 0,
    "and": 1,
    **dict.fromkeys(("=", "!=", "<", "<=", ">", ">="), 2),
    "+": 3,
    "neg": 4,
    "*": 5,
    "/": 5,
    "^": 6,
}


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
        signed = (f" - {written(p.arguments[0], 5)}" if is_call(p, "neg") else f" + {written(p, 4)}" for p in parts[1:])
        text = written(parts[0], 4) + "".join(signed)
    else:
        # A quotient in a product keeps its brackets, since a/b*c is easily misread.
        is_tight = head == "^" or (head == "*" and is_call(parts[0], "/"))
        first = 0 if binding == 5 and is_call(parts[0], "neg") else binding + (is_tight or binding < 3)
        pieces = [written(parts[0], first), *(written(p, binding + 1) for p in parts[1:])]
        text = (head if binding > 4 else f" {head} ").join(pieces)
    return f"({text})" if binding < least or (text[0] == "-" and least > 4) else text


def _decimal(number: Fraction) -> str:
    """Every number in a tree was typed as a decimal, so this is exact."""
    with localcontext(prec=3 * MAX_LENGTH):
        value = (Decimal(number.numerator) / number.denominator).normalize()
    return f"{value:f}" if -8 < value.adjusted() < 21 else f"{value:e}"
