"""The activations that have names. One more line in `NAMED` gives every command and law a new one."""

from collections.abc import Callable
from inspect import signature
from typing import Any

from ..errors import InputError
from ..exact import exact
from .base import Activation
from .piecewise import PiecewiseLinear
from .typed import Formula


def _deadzone(width: str) -> Activation:
    edge, name = exact(width, "the half-width of a dead zone"), f"deadzone:{width}"
    if edge < 0:
        raise InputError(f"the half-width of a dead zone must not be negative, not {width}")
    if not edge:
        return PiecewiseLinear([0], [(-1, 0), (1, 0)], name)
    return PiecewiseLinear([-edge, edge], [(-1, 0), (0, 0), (1, 0)], name)


NAMED: dict[str, Callable[..., Activation]] = {
    "linear": lambda: PiecewiseLinear([], [(0, 1)], "linear"),
    "sign": lambda: PiecewiseLinear([0], [(-1, 0), (1, 0)], "sign"),
    "relu": lambda: PiecewiseLinear([0], [(0, 0), (0, 1)], "relu"),
    "abs": lambda: PiecewiseLinear([0], [(0, -1), (0, 1)], "abs"),
    "tanh": lambda: Formula("tanh(x)", "tanh"),
    "erf": lambda: Formula("erf(x)", "erf"),
    "deadzone": _deadzone,
}


def activation(description: str | Activation | Callable[[Any], Any]) -> Activation:
    """An activation from a name such as "sign" or "deadzone:0.5", a formula in x, or a smooth function."""
    if isinstance(description, Activation):
        return description
    if callable(description):
        return Activation(description)
    if not isinstance(description, str):
        raise InputError(f"an activation is a name, a formula in x or a function, not {type(description).__name__}")
    name, colon, parameter = (part.strip() for part in description.partition(":"))
    build = NAMED.get("linear" if description.strip().lower() == "x" else name.lower())
    if build is None:
        return Formula(description.strip())
    wanted = list(signature(build).parameters)
    if bool(colon) != bool(wanted):
        raise InputError(f"write this activation as {':'.join([name.lower(), *map(str.upper, wanted)])}")
    return build(parameter) if colon else build()
