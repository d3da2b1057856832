"""An output channel's law, typed as a formula in w and y."""

from functools import partial

from scipy.special import gamma

from ..activations.functions import FUNCTIONS, Function, checked, on_arrays
from ..arguments import Array
from ..formula import Node

_FUNCTIONS = FUNCTIONS | {"factorial": Function(lambda x: gamma(x + 1), lambda mp, x: mp.factorial(x))}


def typed_likelihood(text: str) -> partial[Array]:
    return partial(_value, checked(text, "a channel", "a formula in the output w and the input y", "wy", _FUNCTIONS))


def _value(tree: Node, w: Array, y: Array) -> Array:
    return on_arrays(tree, {"w": w, "y": y}, _FUNCTIONS)
