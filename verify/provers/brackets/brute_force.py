"""Values at a concrete n and law. They use neither integration by parts nor Nishimori's identity, so they test both."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp
from flint import ctx

from ....derivations.language.brackets import Bracket
from .balls import GUARD_BITS, Balls
from .derivatives import carried_out
from .errors import NotDifferentiable, TooLarge, Unevaluable
from .evaluation import World
from .floats import Floats
from .partials import without_partials
from .reading import normalised
from .scopes import Case

MAX_BRACKETS = 16


def estimate(expression: Any, case: Case) -> tuple[float, float]:
    """The value in floating point, and an estimate of its error from a coarser quadrature.

    `case` has an exact number for each symbol, n included, a `Law` for each signal, and a `Lambda` for each function.
    Outside every expectation the signal is its law's first outcome, the sample the last, and the noise as in `case`.
    """
    with np.errstate(all="ignore"):
        fine, coarse = (float(_value(expression, world)) for world in _float_worlds(_exact(case)))
    if not math.isfinite(fine - coarse):
        raise Unevaluable("the value is not a finite number")
    kinks = 0.02 if expression.has(sp.Abs) else 0  # two rules can miss a kink alike
    return fine, 10 * abs(fine - coarse) + (1e-10 + kinks) * abs(fine) + 1e-12


def enclose(expression: Any, case: Case, digits: int = 10) -> Any:
    """A `flint.arb` that contains the value, with `digits` as the aim.

    The posterior may depend on one Gaussian at most: any law in the scalar channel, or two outcomes in any other.
    """
    with ctx.workprec(math.ceil(digits * math.log2(10)) + GUARD_BITS):
        ball = _value(expression, World(dict(_exact(case)), Balls()))
    if not (ball.is_finite() and ball.imag.contains(0)):
        raise Unevaluable("no finite enclosure was found")
    return ball.real


def _exact(case: Case) -> tuple[tuple[Any, Any], ...]:
    return tuple((key, sp.sympify(value, strict=True)) for key, value in case.items())


@lru_cache(maxsize=1)
def _float_worlds(case: tuple[tuple[Any, Any], ...]) -> list[World]:
    """Kept, since a statement's means are asked for one by one and share their posteriors."""
    return [World(dict(case), Floats(resolution)) for resolution in (1, 0.6)]


def _manageable(expression: Any) -> Any:
    """Each derivative multiplies the size of a formula, so a high one is taken of the normal form of a lower one."""
    return normalised(expression) if len(expression.atoms(Bracket)) > MAX_BRACKETS else expression


def _value(expression: Any, world: World) -> Any:
    try:
        expression = carried_out(without_partials(expression), _manageable)
    except (NotDifferentiable, TooLarge) as failure:
        raise Unevaluable(str(failure)) from None
    return world.plain.value(expression, {}, len(world.outcomes) - 1)
