"""The rules that work term by term, and those about a layer: for each, true cases and their false twins."""

from fractions import Fraction

import pytest
import sympy as sp

from rankone.derivations import Claim
from rankone.derivations.language import Abs, Always, Bounded, E, X, arbitrary, equal, n, relation, site_sum, sqrt, x
from rankone.derivations.language.layers import SameSite
from rankone.derivations.tensor.hypotheses import Xp, generated, layer
from rankone.derivations.tensor.model import S, W, i, j, l, p
from rankone.derivations.tensor.noise_concentration import gibbs
from rankone.verify.provers.coefficients import has_no_negative_coefficient
from rankone.verify.provers.entries import problem_of

a, b, c, t = sp.symbols("a b c t", nonnegative=True)
y = sp.Symbol("y", real=True)
f, g = arbitrary("f", [y]), arbitrary("g", [y])
unit = [Bounded(X, 1)]
apart = relation(i, "!=", j)


def settled(statement, given=(), uses=()):
    problem = problem_of(Claim("test/claim", "", statement, given, uses=uses))
    context = problem.context().assuming(*problem.given)
    return context.shortcut(context.search.prepare(statement)) is not None


@pytest.mark.parametrize(
    ("term", "tops", "expected"),
    [
        (1 - t, {t: Fraction(1)}, True),
        (1 - t, {}, False),
        (1 - t, {t: Fraction(2)}, False),
        (4 - t**2, {t: Fraction(2)}, True),
        (1 - sqrt(t), {t: Fraction(1)}, True),
        (sp.Rational(1, 3) - sqrt(t), {t: Fraction(1, 4)}, False),
        (5 / n - 3 / n**2 - 2 / n**3, {}, True),
        (4 / n - 3 / n**2 - 2 / n**3, {}, False),
        (1 - 1 / sqrt(n), {}, True),
        (a**2 - a, {}, False),
        (n * y - y, {}, False),
        (n * sqrt(a - b) - sqrt(a - b), {}, True),
    ],
)
def test_the_signs_of_the_coefficients(term, tops, expected):
    assert has_no_negative_coefficient(term, tops) is expected


only_apart = Claim("test/apart", "", Abs(E(X[i] * X[j])) <= a, [apart])
below = Claim("test/below", "", f(a) <= g(a), [a <= 1])
pairs = site_sum((1 - SameSite(i, j)) * E(X[i] * X[j]), i, j)
by_parts = equal(E(W[i, l] * X[i], S), E(Xp[i], S) * S[l] / sqrt(p))
other_row = equal(layer.partial(X[j], W[i, l]), 0)

TRUE = {
    "a multiple of a fact": (b * c * t * f(a) <= b * c * t * g(a), [a <= 1], [below]),
    "the size of a difference": (
        a * b * c * Abs(f(t)) <= a * b * c * (Abs(f(t) - g(t)) + Abs(g(t))),
        [a <= 1],
        [below],
    ),
    "a weight of known sign": (Abs((1 - t) * gibbs(x[i]) + t * X[i]) <= 1, [*unit, t <= 1]),
    "a fact about distinct sites": (Abs(pairs) <= n**2 * a, [Bounded(S, 1)], [only_apart]),
    "one Gaussian weight": (Abs(E(W[i, l] * X[i] ** 2, S)) <= 1, [generated, *unit]),
    "by parts": (by_parts, [generated]),
    "another row": (other_row, [apart]),
}
FALSE = {
    "the guard of a fact": (b * c * t * f(a) <= b * c * t * g(a), [], [below]),
    "a multiple of any sign": (b * c * y * f(a) <= b * c * y * g(a), [a <= 1], [below]),
    "a fact the wrong way": (b * c * t * g(a) <= b * c * t * f(a), [a <= 1], [below]),
    "one side of a size": (b * c * t * Abs(f(a)) <= b * c * t * g(a), [a <= 1], [below]),
    "a weight of any sign": (Abs((1 - t) * gibbs(x[i]) + t * X[i]) <= 1, unit),
    "sites that may be tied": (Abs(site_sum(E(X[i] * X[j]), i, j)) <= n**2 * a, [Bounded(S, 1)], [only_apart]),
    "weights of any law": (Abs(E(W[i, l] * X[i] ** 2, S)) <= 1, unit),
    "a weight that is given": (Abs(E(W[i, l] * X[i] ** 2, S, W)) <= 1, [generated, *unit]),
    "a higher moment of a weight": (Abs(E(W[i, l] ** 4 * X[i] ** 2, S)) <= 1, [generated, *unit]),
    "by parts without the layer": (by_parts, []),
    "by parts in a given weight": (equal(E(W[i, l] * S[l], S, W), 0), [generated]),
    "by parts given an output": (equal(E(W[i, l], X), 0), [generated]),
    "rows that may be one": (other_row, []),
}


@pytest.mark.parametrize("name", TRUE)
def test_settled(name):
    assert settled(*TRUE[name])


@pytest.mark.parametrize("name", FALSE)
def test_not_settled(name):
    assert not settled(*FALSE[name])


@pytest.mark.parametrize(("given", "expected"), [(unit, True), ([X[1] <= 1], False)])
def test_always_needs_every_outcome(given, expected):
    problem = problem_of(Claim("test/claim", "", Always.surely(X[1] <= 1), given))
    assert (problem.context().assuming(*problem.given).prove(problem.statement) is not None) is expected
