"""What every activation can do, and a user's own."""

import math
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError
from ..exact import Real, exact

MAX_BREAKPOINTS = 64
MAX_REACH = 26
NEGLIGIBLE = 1e-16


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
        self.name = name or getattr(function, "__name__", "function")
        if type(self) is Activation and self._breaks_at_zero():
            points.add(Fraction(0))
        self.breakpoints: tuple[Fraction, ...] = tuple(sorted(points))

    def __call__(self, x: ArrayLike) -> NDArray[np.float64]:
        """φ at each x, in float64."""
        x = np.asarray(x, dtype=float)
        with np.errstate(all="ignore"):
            try:
                values = self.function(x)
            except (TypeError, ValueError):  # written for one number, with `math` or an `if`
                values = np.reshape([self._at(point) for point in x.ravel().tolist()], x.shape)
        if np.iscomplexobj(values):
            raise InputError(f"the activation {self} is not real on the reals")
        try:
            values = np.asarray(values, dtype=float)
            return values if values.shape == x.shape else np.broadcast_to(values, x.shape)
        except (TypeError, ValueError):
            raise InputError(f"the activation {self} must give one number for each x") from None

    def reach(self, variance: float) -> float:
        """How many deviations of T ~ N(0, variance) hold all of E φ(T)². Refuses a φ for which that is not finite."""
        deviation = math.sqrt(variance)
        z = np.concatenate([np.arange(0.5, 64 * 32) / 32, np.geomspace(64, 64_000, 200)]) / (1 + 1e-3 * math.pi)
        values = self(deviation * np.array([z, -z]))
        if (undefined := np.isnan(values) & (z < 12)).any():
            self.refuse(deviation * np.array([z, -z])[undefined][0])
        self._refuse_poles()
        with np.errstate(all="ignore"):
            logs = np.log(np.abs(values - values[0, 0]).max(0))
            finite = np.logical_and.accumulate(logs < np.inf)
            z, logs = z[finite], logs[finite]
            density = 2 * logs - z**2 / 2
            # Past an overflow, all that is known is how fast φ grew before it.
            explodes = z.size < 2 or (logs[-1] > 100 and logs[-1] / logs[-2] > (z[-1] / z[-2]) ** 2.01)
        if explodes or density[-1] > density.max() + math.log(NEGLIGIBLE):
            raise InputError(f"the activation {self} has no finite second moment under N(0, {variance:g})")
        reach = z[density > density.max() + math.log(NEGLIGIBLE)].max(initial=8.6)
        if reach > MAX_REACH:
            raise InputError(f"the activation {self} has its weight more than {MAX_REACH} deviations from 0")
        return float(reach)

    def refuse(self, x: float) -> NoReturn:
        raise InputError(f"the activation {self} is not finite on the reals: look near x = {x:.6g}")

    def precise(self, context: Any) -> tuple[Callable[[Any], Any], list[Any]]:
        """φ and its ascending breakpoints in an mpmath context, at the precision that the context has now."""
        raise InputError(f"digits need a named activation or a formula; the function {self} is known in float64 only")

    def _at(self, x: float) -> Any:
        try:
            return self.function(x)
        except OverflowError:
            return math.inf
        except (ZeroDivisionError, ValueError):
            return math.nan

    def _breaks_at_zero(self) -> bool:
        """The solvers cut their panels at 0, so that is the one place where they would not notice a jump or kink."""
        left, before, after, right = self([-1e-8, -1e-100, 1e-100, 1e-8]).tolist()
        size = max(map(abs, (left, right)))
        return max(abs(after - before), abs(right - after - before + left)) > 1e-14 * size + 1e-4 * abs(right - left)

    def _refuse_poles(self, points: Iterable[float] = ()) -> None:
        """Near a pole, even a logarithm's, the steps between ever nearer values do not shrink."""
        for point in (*map(float, self.breakpoints), *points):
            for side in -1, 1:
                near = self(point + side * (1 + abs(point)) * np.array([1e-4, 1e-8, 1e-12]))
                if np.isfinite(near[0]) and not abs(near[2] - near[1]) <= max(0.9 * abs(near[1] - near[0]), 1e-3):
                    self.refuse(point)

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
