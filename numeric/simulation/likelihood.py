"""An output channel's law, typed as a formula in w and y."""

from functools import partial

import numpy as np
from scipy.special import gamma

from ..activations.functions import FUNCTIONS
from ..activations.typed import CONSTANTS, MAX_NODES, OPERATORS
from ..arguments import Array
from ..errors import InputError
from ..formula import Apply, Node, evaluate, names, read, walk

_FUNCTIONS = {name: function.array for name, function in FUNCTIONS.items()} | {"factorial": lambda x: gamma(x + 1)}
_CONSTANTS = {name: np.float64(value) for name, value in CONSTANTS.items()}


def typed_likelihood(text: str) -> partial[Array]:
    tree = read(text.lower(), _FUNCTIONS, ["w", "y", *CONSTANTS]).tree
    if unknown := names(tree) - {"w", "y", *CONSTANTS}:
        raise InputError(f"a channel is a formula in the output w and the input y, and {min(unknown)} is neither")
    nodes = list(walk(tree))
    if len(nodes) > MAX_NODES:
        raise InputError(f"the formula of a channel may have at most {MAX_NODES} terms and operations")
    for node in nodes:
        if isinstance(node, Apply) and node.head not in OPERATORS:
            if node.head not in _FUNCTIONS:
                raise InputError(f"a channel cannot hold {node.head!r}; it may call {', '.join(_FUNCTIONS)}")
            if len(node.arguments) > 1 and not (node.head in FUNCTIONS and FUNCTIONS[node.head].variadic):
                raise InputError(f"{node.head} takes one argument")
    return partial(_value, tree)


def _value(tree: Node, w: Array, y: Array) -> Array:
    return evaluate(tree, np.float64, {"w": w, "y": y, **_CONSTANTS}, _FUNCTIONS)
