"""Section 3: the ring, its coupling matrices and their eigenvalues.

A matrix that depends on the distance d between two blocks alone is written as its kernel, for d from 0 to w.
"""

from collections.abc import Callable
from typing import Any

import sympy as sp
from sympy import cos, sin

from ..claims import Claim, Definition, Parts
from ..language import (
    Abs,
    And,
    ByInduction,
    Coupling,
    ForAll,
    Implies,
    Side,
    Sum,
    X,
    Z,
    arbitrary,
    defined,
    equal,
    n,
    proposition,
    relation,
    sqrt,
)
from .model import i, j
from .potential import noise

L, w, d, k = sp.symbols("L w d k", integer=True, nonnegative=True)
mu = sp.Symbol("mu", integer=True)
theta = sp.Symbol("theta", real=True)
"""2πk/(L + 1), for the k-th Fourier mode of the ring."""

Lambda = Coupling("Lambda")
"""Spread over the n(L + 1) sites: its entry for two sites is the Λ_μν of their blocks."""
is_admissible = proposition("Lambda meets the conditions i) to v)")()

observations = Definition(
    "matrix/eq-5",
    "The coupled model, with the sites of all L + 1 blocks numbered through.",
    equal(Side("W")[i, j], X[i] * X[j] * sqrt(Lambda[i, j] / n) + Z[i, j] * sqrt(noise)),
)

triangle = defined("Lambda", [d], (sp.Max(w + 1 - d, 0)) / (w + 1) ** 2)
_inside = defined("Lambda", [d], (w + 1 - d) / (w + 1) ** 2)


def _over_distances(term: Any) -> Any:
    return Sum(term, (d, 1, w))


def transform(kernel: Callable[[Any], Any], angle: Any = theta) -> Any:
    """Σ Λ(|d|) exp(i·d·angle) over −w ≤ d ≤ w."""
    return kernel(0) + 2 * _over_distances(kernel(d) * cos(d * angle))


_dirichlet = 1 + 2 * _over_distances(cos(d * theta))
_fejer = w + 1 + 2 * _over_distances((w + 1 - d) * cos(d * theta))

_box = equal((1 - cos(theta)) * _dirichlet, cos(w * theta) - cos((w + 1) * theta))
_tent = equal((1 - cos(theta)) * _fejer, 1 - cos((w + 1) * theta))

dirichlet = Claim(
    "matrix/dirichlet-kernel",
    "The Fourier transform of a box, in closed form.",
    _box,
    steps=[
        equal(2 * cos(theta) * cos((k + 1) * theta), cos(k * theta) + cos((k + 2) * theta)),
        ByInduction(_box.subs(w, k), k, 0),
    ],
    held=[theta],
)

fejer = Claim(
    "matrix/fejer-kernel",
    "The Fourier transform of a triangle, in closed form.",
    _tent,
    steps=[ByInduction(_tent.subs(w, k), k, 0)],
    uses=[dirichlet],
    held=[theta],
)

stochastic = Claim(
    "matrix/triangle/stochastic",
    "Condition i): each row of the triangle sums to 1, and by symmetry each column.",
    equal(transform(_inside, 0), 1),
    steps=[ByInduction(equal(_over_distances(d), w * (w + 1) / 2), w, 0)],
)

support = Claim(
    "matrix/triangle/support",
    "Condition iii): the triangle is positive up to the distance w, and vanishes beyond.",
    And(
        Implies(d <= w, And(triangle(d) > 0, equal(triangle(d), _inside(d)))),
        Implies(d > w, equal(triangle(d), 0)),
    ),
)

smooth = Claim(
    "matrix/triangle/smooth",
    "Condition iv): neighbouring entries of the triangle differ by at most 1/w².",
    Abs(triangle(d) - triangle(d + 1)) <= 1 / w**2,
    given=[w >= 1],
)

nonnegative_transform = Claim(
    "matrix/triangle/transform",
    "Condition v): the Fourier transform of the triangle is nowhere negative.",
    relation(transform(_inside), ">=", 0),
    steps=[
        Implies(equal(cos(theta), 1), ByInduction(equal(cos(k * theta), 1), k, 0)),
        Implies(equal(cos(theta), 1), relation(_over_distances((w + 1 - d) * cos(d * theta)), ">=", 0)),
        relation(cos((w + 1) * theta), "<=", 1),
        Implies(cos(theta) < 1, _fejer >= 0),
        _fejer >= 0,
    ],
    uses=[fejer],
    held=[theta, w],
)

conditions = Parts(
    "matrix/triangle",
    "The triangle of base 2w + 1 and height 1/(w + 1) meets the five conditions on Λ, for every w.",
    [stochastic, support, smooth, nonnegative_transform],
    note="The base counts the 2w + 1 entries that are not zero. Condition ii) is how the triangle is written: as a "
    "function of the distance on the ring.",
)

kernel = arbitrary("Lambda", [d], smooth=False)
is_stochastic = [ForAll(kernel(d) > 0, d, 0, w), equal(transform(kernel, 0), 1)]
"""Conditions i) and iii)."""


def _applied(mode: Callable[[Any], Any]) -> Any:
    """Row μ of Λ times the vector mode(θμ)."""
    return kernel(0) * mode(theta * mu) + _over_distances(kernel(d) * (mode(theta * (mu + d)) + mode(theta * (mu - d))))


modes = Claim(
    "matrix/eigenvalues/modes",
    "The Fourier modes are eigenvectors of Λ, and its transform gives the eigenvalues.",
    And(*(equal(_applied(mode), transform(kernel) * mode(theta * mu)) for mode in (cos, sin))),
)

_deficit = _over_distances(kernel(d) * (1 - cos(d * theta)))

at_most_one = Claim(
    "matrix/eigenvalues/at-most-one",
    "No eigenvalue of Λ exceeds 1, which is every eigenvalue of the decoupled system.",
    transform(kernel) <= 1,
    given=is_stochastic,
    steps=[relation(_deficit, ">=", 0)],
)

below_one = Claim(
    "matrix/eigenvalues/below-one",
    "For w ≥ 1, every mode but the constant one has an eigenvalue below 1.",
    transform(kernel) < 1,
    given=[*is_stochastic, w >= 1, cos(theta) < 1],
    steps=[ByInduction(_deficit.subs(w, k) >= kernel(1) * (1 - cos(theta)), k, 1, w)],
)

projector = Claim(
    "matrix/eigenvalues/projector",
    "For w = L/2 and Λ = 1/(L + 1), the constant vector has the eigenvalue 1 and every other mode of the ring 0.",
    And(
        equal(transform(lambda _: 1 / (2 * w + 1), 0), 1),
        Implies(cos(theta) < 1, equal(transform(lambda _: 1 / (2 * w + 1)), 0)),
    ),
    given=[equal(cos(-w * theta), cos((w + 1) * theta))],
    note="A mode of the ring has the same value at −w and at w + 1, which are one block.",
    uses=[dirichlet],
    held=[theta, w],
)

eigenvalues = Parts(
    "matrix/eigenvalues",
    "Mode by mode, the eigenvalues of a ring lie between those of the connected and the decoupled system.",
    [modes, at_most_one, below_one, projector],
    note="That they are not negative is condition v).",
)
