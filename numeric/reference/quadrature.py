"""Adaptive Gauss–Legendre sums in MPFR, with the error held relative to each integral."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import mul
from typing import Any, NamedTuple

import flint

from ..errors import AccuracyError
from .precision import mpfr

ORDERS = sorted({3, *(2 * round(2.5 * 1.2**step) for step in range(40))})
BITS_PER_NODE = 4.2
"""What one more node gains where the nearest singularity is a panel's width from its middle."""
MAX_SPLITS = 2_000


class Panel(NamedTuple):
    integrand: Callable[[Any], Sequence[Any]]
    """Several functions of one point, which share their work."""
    middle: Any
    radius: Any


def integrate(panels: Sequence[Panel], bits: int) -> list[Any]:
    """Each function's integral over all panels, to 2^−bits of the integral of its magnitude.

    A panel is accepted when two rules agree on it, and it gets only as many nodes as its share of the total needs.
    The panels must be narrow enough for a few nodes to see every peak.
    """
    pending = [(panel, _gauss(panel, ORDERS[0])) for panel in panels]
    sizes = [sum(map(abs, column)) for column in zip(*(rough for _, rough in pending), strict=True)]
    bits += len(panels).bit_length()

    def excess(values: Sequence[Any]) -> float:
        shares = [abs(value) / whole for value, whole in zip(values, sizes, strict=True) if value and whole]
        return bits + mpfr.get_exp(max(shares)) if shares else -math.inf

    parts, splits = [], 0
    while pending:
        panel, values = pending.pop()
        if excess(values) < -bits / 8:
            continue
        rung = bisect_left(ORDERS, excess(values) / BITS_PER_NODE)
        fine = _gauss(panel, ORDERS[rung]) if rung else values
        for order in ORDERS[rung + 1 : rung + 4]:
            rough, fine = fine, _gauss(panel, order)
            if excess([a - b for a, b in zip(rough, fine, strict=True)]) <= 0:
                parts.append(fine)
                break
        else:
            if (splits := splits + 1) > MAX_SPLITS:
                raise AccuracyError(f"an integral did not converge to {bits} bits")
            half = panel.radius / 2
            pending += [(Panel(panel.integrand, panel.middle + side, half), fine) for side in (-half, half)]
    return [sum(column) for column in zip(*parts, strict=True)]


def from_arb(value: Any) -> Any:
    mantissa, exponent = map(int, value.mid().man_exp())
    return mantissa * mpfr.exp2(exponent)


@lru_cache(maxsize=512)
def legendre(order: int, precision: int) -> tuple[list[Any], list[Any]]:
    """The nodes and weights of the rule on [−1, 1], as Arb midpoints."""
    arb: Any = flint.arb
    with flint.ctx.workprec(precision):
        right = [arb.legendre_p_root(order, index, weight=True) for index in range((order + 1) // 2)]
        pairs = [(x.mid(), w.mid()) for x, w in right] + [(-x.mid(), w.mid()) for x, w in right[: order // 2]]
    return [x for x, _ in pairs], [w for _, w in pairs]


@lru_cache(maxsize=512)
def _rule(order: int, precision: int) -> list[list[Any]]:
    with mpfr.context(precision=precision):
        return [list(map(from_arb, column)) for column in legendre(order, precision)]


def _gauss(panel: Panel, order: int) -> list[Any]:
    integrand, middle, radius = panel
    nodes, weights = _rule(order, -(-mpfr.get_context().precision // 128) * 128)
    rows = [integrand(middle + radius * node) for node in nodes]
    return [radius * sum(map(mul, weights, column)) for column in zip(*rows, strict=True)]
