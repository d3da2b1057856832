"""Appendix C: two convex functions that are close have close slopes (Lemma 7)."""

from typing import Any

import sympy as sp

from ..claims import Claim, Parts
from ..language import Abs, And, Convex, D, Integral, Lipschitz, arbitrary, between, chain, equal, relation, sqrt
from .thermal_fluctuations import a, b

r, u, low, high, K, N = sp.symbols("r u low high K N", real=True)
c, delta = sp.Symbol("c", nonnegative=True), sp.Symbol("delta", positive=True)
g, G, h, H = (arbitrary(name, [u]) for name in "gGhH")


def slope(function: Any, point: Any) -> Any:
    return D(function(u), u, at=point)


def increment(function: Any, point: Any) -> Any:
    """The C_δ of Lemma 7."""
    return slope(function, point + delta) - slope(function, point - delta)


def distance(first: Any, second: Any, point: Any) -> Any:
    return sum(Abs(first(point + shift) - second(point + shift)) for shift in (-delta, 0, delta)) / delta


def _secant(function: Any, start: Any) -> Any:
    return (function(start + delta) - function(start)) / delta


_inside = [low <= r - delta, r + delta <= high]

secants = Claim(
    "tensor/secants",
    "The secants of a convex function lie between its tangents.",
    chain(
        *(slope(g, r - delta), "<=", _secant(g, r - delta), "<=", slope(g, r)),
        *("<=", _secant(g, r), "<=", slope(g, r + delta)),
    ),
    given=[*_inside, Convex(g(u), u, low, high)],
    held=[r, delta, low, high],
)

slopes_are_close = Claim(
    "tensor/eq-101",
    "The slopes of two convex functions differ by no more than their values and the bend of one allow.",
    And(
        relation(Abs(slope(G, r) - slope(g, r)), "<=", increment(g, r) + distance(G, g, r)),
        relation(increment(g, r), ">=", 0),
    ),
    given=[*_inside, Convex(g(u), u, low, high), Convex(G(u), u, low, high)],
    uses=[secants, secants.at({g: sp.Lambda(u, G(u))})],
    held=[r, delta, low, high],
    note="The paper asks for differentiable functions. It is proved here for smooth ones, which F and f are.",
)

lemma_7 = Parts("tensor/lemma-7", "Two smooth convex functions that are close have close slopes.", [slopes_are_close])


def _secant_errors(function: Any) -> tuple[Any, Any]:
    """By how much the slope at r exceeds the secant on its right, and falls short of the one on its left."""
    return slope(function, r) - _secant(function, r), _secant(function, r - delta) - slope(function, r)


_root_errors = _secant_errors(lambda point: c * N * sqrt(point))

root_errors = Claim(
    "tensor/secants-of-the-root",
    "A secant of the square root misses its slope by no more than that slope.",
    And(*(relation(error, "<=", c * Abs(N) / (2 * sqrt(r))) for error in _root_errors)),
    given=[delta < r],
    steps=[between(0, error, 1 / (2 * sqrt(r))) for error in _secant_errors(sqrt)],
    held=[r, delta],
)

_bent, _Bent = sp.Lambda(u, g(u) - h(u)), sp.Lambda(u, G(u) - H(u))

convex_once_bent = Claim(
    "tensor/convex-once-bent",
    "Lemma 7 for functions that are convex once others are taken off, whose difference is nearly straight.",
    relation(Abs(slope(G, r) - slope(g, r)), "<=", K + increment(_bent, r) + distance(G, g, r)),
    given=[
        *(error <= K for error in _secant_errors(lambda point: H(point) - h(point))),
        *(Convex(function(u), u, r - delta, r + delta) for function in (_Bent, _bent)),
    ],
    held=[r, delta, K],
    note="This is not in the paper. Each side of the bound needs one secant only, in which H − h nearly cancels.",
)

_increments = Integral(increment(g, r), (r, a, b))
_differences = (g(b + delta) - g(b - delta)) - (g(a + delta) - g(a - delta))

_gentle = Lipschitz(g(u), u, a - delta, b + delta, K / 2)

increments = [
    Claim(
        "tensor/squared-increments",
        "The first step of (107), for any convex function whose slope is at most K/2 in size.",
        relation(Integral(increment(g, r) ** 2, (r, a, b)), "<=", K * _increments),
        given=[a < b, _gentle, Convex(g(u), u, a - delta, b + delta)],
        held=[a, b, delta, K],
    ),
    Claim(
        "tensor/integrated-increments",
        "The second step of (107), for any function.",
        equal(K * _increments, K * _differences),
    ),
    Claim(
        "tensor/bounded-increments",
        "The third step of (107), by the mean value theorem.",
        relation(K * _differences, "<=", 2 * delta * K**2),
        given=[a < b, _gentle],
        held=[a, b, delta, K],
    ),
]
