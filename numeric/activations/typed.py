"""Activations given by a formula in x, with their jumps and kinks found from its syntax."""

import math
from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from ..arguments import Array
from ..errors import InputError
from ..formula import Apply, Node, Number, evaluate, names, walk
from .base import Activation
from .functions import FUNCTIONS, checked, on_arrays

MAX_SWITCHES = 200
GRID = np.sinh(np.linspace(-14.5, 14.5, 20_000))
"""Where signs are read: out to 1e6, about a thousandth of |x| apart."""


class Formula(Activation):
    def __init__(self, text: str, name: str = "") -> None:
        self.name = name or " ".join(text.split())
        self._tree = _read(text)
        self._switches: dict[Fraction, Node] = {}
        """Each breakpoint, and the expression that is zero there."""
        self.function, self.breakpoints = partial(_on_arrays, self._tree), ()
        with np.errstate(all="ignore"):
            self._refuse_undefined()
            self._find_breakpoints()
        super().__init__(self.function, kinks=self._switches, name=self.name)

    def precise(self, context: Any) -> tuple[Callable[[Any], Any], list[Any]]:
        functions = {name: partial(function.precise, context) for name, function in FUNCTIONS.items()}

        def number(value: Fraction) -> Any:
            return context.mpf(value.numerator) / value.denominator

        def value(tree: Node, x: Any) -> Any:
            return evaluate(tree, number, {"x": x, "pi": context.pi, "e": context.e}, functions)

        def zero(switch: Node, near: Any) -> Any:
            low, high = (near + side * 1e-10 * (1 + abs(near)) for side in (-1, 1))
            left = context.sign(value(switch, low))
            if not value(switch, near) or left == context.sign(value(switch, high)):
                return near
            for _ in range(context.prec):
                middle = (low + high) / 2
                low, high = (middle, high) if context.sign(value(switch, middle)) == left else (low, middle)
            return high

        return partial(value, self._tree), [zero(self._switches[point], number(point)) for point in self.breakpoints]

    def _identity(self) -> Hashable:
        return self._tree

    def _refuse_undefined(self) -> None:
        """A logarithm or root of a negative number. Other NaNs may be no more than an overflow far out."""
        for node in walk(self._tree):
            if isinstance(node, Apply) and node.head in {"log", "ln", "sqrt", "^"}:
                sound = np.logical_and.reduce([np.isfinite(_on_arrays(part, GRID)) for part in node.arguments])
                if (undefined := GRID[sound & np.isnan(_on_arrays(node, GRID))]).size:
                    self.refuse(undefined[np.abs(undefined).argmin()])

    def _find_breakpoints(self) -> None:
        switches = list(dict.fromkeys(switch for node in walk(self._tree) for switch in _switches(node)))
        if len(switches) > MAX_SWITCHES:
            raise InputError(f"the activation has more than {MAX_SWITCHES} places at which it may jump or kink")
        # Inner ones first: two zeros of |x − 1| − 1e-6 lie within one step of the grid, but on either side of 1.
        for switch in reversed(switches):
            known = np.array(list(self._switches), float)
            zeros = _zeros(switch, np.union1d(GRID, [0, *known]))
            self._refuse_poles(zeros[np.abs(zeros).argsort()[:8]].tolist())
            for zero in zeros.tolist():
                if not np.isclose(known, zero, rtol=1e-14, atol=1e-18).any():
                    self._switches[_simplest(zero)], known = switch, np.append(known, zero)


def _read(text: str) -> Node:
    from .named import NAMED

    return checked(text, "an activation", f"{', '.join(NAMED)} or a formula in x", ["x"])


def _on_arrays(tree: Node, x: Array) -> Array:
    values = on_arrays(tree, {"x": x})
    return values if np.shape(values) == x.shape else np.broadcast_to(values, x.shape)


def _switches(node: Node) -> Iterator[Node]:
    match node:
        case Apply("^", (_, Number(power))) if power.denominator == 1:
            return
        case Apply("/", (_, switch)) | Apply("^", (switch, _)):
            yield from _factors(switch)
        case Apply(head, arguments) if head in FUNCTIONS:
            for switch in FUNCTIONS[head].switches(*arguments):
                yield from _factors(switch)


def _factors(node: Node) -> Iterator[Node]:
    """A square has zeros but no change of sign, so they are sought in its base."""
    match node:
        case Apply("*", factors):
            for factor in factors:
                yield from _factors(factor)
        case Apply("^", (base, Number())):
            yield from _factors(base)
        case _ if "x" in names(node):
            yield node


def _zeros(switch: Node, grid: Array) -> Array:
    """Where the sign changes. A sign of 0 on a stretch is an underflow, or is bounded by an inner switch."""
    signs = np.sign(_on_arrays(switch, grid))
    touches = grid[1:-1][(signs[1:-1] == 0) & (signs[:-2] * signs[2:] != 0)]
    crossing = np.flatnonzero(signs[:-1] * signs[1:] < 0)
    low, high = grid[crossing], grid[crossing + 1]
    for _ in range(64 if crossing.size else 0):
        middle = (low + high) / 2
        before = np.sign(_on_arrays(switch, middle)) == signs[crossing]
        low, high = np.where(before, middle, low), np.where(before, high, middle)
    return np.concatenate([touches, high])


def _simplest(zero: float) -> Fraction:
    simple = Fraction(zero).limit_denominator(10**6)
    return simple if math.isclose(simple, zero, rel_tol=1e-15, abs_tol=1e-20) else Fraction(zero)
