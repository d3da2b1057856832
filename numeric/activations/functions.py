"""The functions that a typed activation or channel may call: in NumPy, in mpmath, and where each is not smooth."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..formula import Apply, Node, evaluate, names, read, walk

MAX_NODES = 400
CONSTANTS = {"pi": np.float64(math.pi), "e": np.float64(math.e)}
OPERATORS = {"+", "*", "neg", "/", "^"}


class Function(NamedTuple):
    array: Callable[..., Any]
    precise: Callable[..., Any]
    """Takes an mpmath context, then the arguments."""
    switches: Callable[..., list[Node]] = lambda *_: []
    """From the arguments' trees, the expressions at whose zeros it is not smooth."""
    variadic: bool = False


def _special(name: str) -> Callable[[Any], Any]:
    def function(x: Any) -> Any:
        from scipy import special

        return getattr(special, name)(x)

    return function


def _same(name: str, switches: Callable[..., list[Node]] = lambda *_: []) -> Function:
    return Function(getattr(np, name), lambda mp, x: getattr(mp, name)(x), switches)


def _at_zero(argument: Node) -> list[Node]:
    return [argument]


def _where_equal(*arguments: Node) -> list[Node]:
    return [Apply("+", (a, Apply("neg", (b,)))) for a, b in combinations(arguments, 2)]


FUNCTIONS = {name: _same(name) for name in ("exp", "sin", "cos", "sinh", "cosh", "tanh", "atan", "asinh")} | {
    "tan": _same("tan", lambda x: [Apply("cos", (x,))]),
    "log": _same("log", _at_zero),
    "sqrt": _same("sqrt", _at_zero),
    "sign": _same("sign", _at_zero),
    "abs": Function(np.abs, lambda _, x: abs(x), _at_zero),
    "relu": Function(lambda x: np.maximum(x, 0), lambda mp, x: max(x, mp.zero), _at_zero),
    "step": Function(lambda x: np.heaviside(x, 0.5), lambda mp, x: (1 + mp.sign(x)) / 2, _at_zero),
    "max": Function(lambda *xs: reduce(np.maximum, xs), lambda _, *xs: max(xs), _where_equal, variadic=True),
    "min": Function(lambda *xs: reduce(np.minimum, xs), lambda _, *xs: min(xs), _where_equal, variadic=True),
    "erf": Function(_special("erf"), lambda mp, x: mp.erf(x)),
    "erfc": Function(_special("erfc"), lambda mp, x: mp.erfc(x)),
    "sigmoid": Function(lambda x: 1 / (1 + np.exp(-x)), lambda mp, x: 1 / (1 + mp.exp(-x))),
    "softplus": Function(lambda x: np.logaddexp(0, x), lambda mp, x: mp.log1p(mp.exp(x))),
}
SYNONYMS = {"ln": "log", "arctan": "atan", "arcsinh": "asinh", "sgn": "sign", "heaviside": "step"}
FUNCTIONS |= {synonym: FUNCTIONS[name] for synonym, name in SYNONYMS.items()}


def checked(
    text: str, what: str, forms: str, variables: Sequence[str], functions: Mapping[str, Function] = FUNCTIONS
) -> Node:
    """The tree of a formula in `variables`. A refusal says that `what` is one of `forms`."""
    tree = read(text.lower(), functions, [*variables, *CONSTANTS]).tree
    if unknown := names(tree) - {*variables, *CONSTANTS}:
        raise InputError(f"{what} is {forms}; {min(unknown)} is none of these")
    nodes = list(walk(tree))
    if len(nodes) > MAX_NODES:
        raise InputError(f"the formula of {what} may have at most {MAX_NODES} terms and operations")
    for node in nodes:
        if isinstance(node, Apply) and node.head not in OPERATORS:
            if node.head not in functions:
                raise InputError(f"{what} cannot hold {node.head!r}; it may call {', '.join(functions)}")
            if (variadic := functions[node.head].variadic) != (len(node.arguments) > 1):
                raise InputError(f"{node.head} takes {'two or more arguments' if variadic else 'one argument'}")
    return tree


def on_arrays(tree: Node, values: Mapping[str, Any], functions: Mapping[str, Function] = FUNCTIONS) -> Any:
    calls = {name: function.array for name, function in functions.items()} | {"^": _power}
    return evaluate(tree, np.float64, {**values, **CONSTANTS}, calls)


def _power(base: Any, exponent: Any) -> Any:
    if np.ndim(exponent) == 0 and exponent in (3, 4, 5):  # NumPy's general power is twenty times slower
        return math.prod([base] * int(exponent))
    return base**exponent
