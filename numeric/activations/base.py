"""What every activation can do, and a user's own."""

from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError
from ..exact import Real, exact

MAX_BREAKPOINTS = 64


class Activation:
    """The φ of X = φ(WS/√p): `Activation(function, jumps=[...], kinks=[...])`.

    `function` must be smooth between the points named, where it jumps or where one of its derivatives does.
    It may take an array or a single number.
    """

    def __init__(
        self, function: Callable[[Any], Any], jumps: Iterable[Real] = (), kinks: Iterable[Real] = (), name: str = ""
    ) -> None:
        points = {exact(point, "a jump or kink") for point in (*jumps, *kinks)}
        if len(points) > MAX_BREAKPOINTS:
            raise InputError(f"an activation may have at most {MAX_BREAKPOINTS} jumps and kinks, not {len(points)}")
        self.function = function
        self.breakpoints: tuple[Fraction, ...] = tuple(sorted(points))
        self.name = name or getattr(function, "__name__", "function")

    def __call__(self, x: ArrayLike) -> NDArray[np.float64]:
        """φ at each x, in float64."""
        x = np.asarray(x, dtype=float)
        with np.errstate(all="ignore"):
            try:
                values = self.function(x)
            except (TypeError, ValueError):  # written for one number, with `math` or an `if`
                try:
                    values = np.reshape([self.function(point) for point in x.ravel().tolist()], x.shape)
                except (ArithmeticError, ValueError) as error:
                    raise InputError(f"the activation {self} is not finite on the reals: {error}") from None
        if np.iscomplexobj(values):
            raise InputError(f"the activation {self} is not real on the reals")
        return np.broadcast_to(np.asarray(values, dtype=float), x.shape)

    def precise(self, context: Any) -> tuple[Callable[[Any], Any], list[Any]]:
        """φ and its ascending breakpoints in an mpmath context, at the precision that the context has now."""
        raise InputError(f"digits need a named activation or a formula; the function {self} is known in float64 only")

    def _identity(self) -> Hashable:
        return self.function, self.breakpoints

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Activation) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"activation({self.name!r})"
