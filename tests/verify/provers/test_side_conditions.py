"""False claims that slip past a rule which forgets where a term is defined, or what a symbol depends on."""

from contextlib import suppress

import pytest
import sympy as sp

from rankone.derivations import Cited, Claim, Definition
from rankone.derivations.language import (
    Abs,
    Concave,
    D,
    E,
    Implies,
    Integral,
    Limit,
    Limsup,
    Lipschitz,
    Minimised,
    Nondecreasing,
    O,
    Sum,
    X,
    Z,
    arbitrary,
    equal,
    exp,
    function,
    n,
    relation,
    sqrt,
)
from rankone.derivations.tensor.hypotheses import generated
from rankone.verify.provers.attempt import Attempt, Contradiction
from rankone.verify.provers.entries import problem_of

a, t, y = sp.symbols("a t y", real=True)
i, m = sp.symbols("i m", integer=True)
j, k = sp.symbols("j k", integer=True, nonnegative=True)
r = sp.Symbol("r", positive=True)
g = arbitrary("g", [t])
size, cone = function("size", [t], Abs(t)), function("cone", [t], sqrt(t**2 + t**4))
signal, scaled_mean = function("signal", [], X), function("scaled_mean", [t], E(t * X))
p, alpha = generated.layer.size, generated.aspect


def claim(statement, *given, **options):
    return Claim("test/claim", "A claim.", statement, given, **options)


def fact(statement, *given):
    return Cited("test/fact", "A fact.", statement, "a book", given)


def definition(of):
    return Definition("test/definition", "A name.", of.definition)


def triangular(body, outer):
    return Sum(body, (m, 1, i), (outer, 1, k))


FALSE = {
    "a root of a product that vanishes": claim(
        relation(sp.Pow(a**2 * y, sp.S.Half, evaluate=False) + y, ">=", 0), equal(a, 0)
    ),
    "the sum of a fact that does not apply": claim(m >= 0, uses=[fact(equal(Sum(1, (i, 1, m)), m), m >= 0)]),
    "the sum of a premise that does not apply": claim(Implies(Implies(m >= 0, Sum(1, (i, 1, m)) >= 0), m >= 0)),
    "the root of a fact that does not apply": claim(g(a) ** 2 + a >= 0, uses=[fact(g(t) <= sp.cos(sqrt(t)))]),
    "the pole of a fact that does not apply": claim(
        equal(exp(y) + g(a), 1 + g(a)), equal(a, 0), uses=[fact(g(t) <= exp(1 / t))]
    ),
    "a kink in a definition": claim(equal(D(size(t), t, at=0), 0), uses=[definition(size)]),
    "a kink under a root": claim(equal(D(cone(t), t, at=0), 0), Minimised(cone(t), t, -1, 1, 0)),
    "a jump at the end of an integral": claim(equal(D(Integral(sp.sign(t), (t, 0, y)), y, at=0), 0)),
    "a kink of a maximum": claim(equal(D(sp.Max(t, 0), t, at=0), sp.S.Half)),
    "a captured constant": claim(Lipschitz(t**2, t, 0, 1, 2 * t)),
    "ranges that only read alike": claim(
        triangular(g(m) * g(m + 1), i) ** 2 <= triangular(g(m) ** 2, i) * triangular(g(m + 1) ** 2, j), i >= 0
    ),
    "a random body": claim(equal(E(signal() ** 2), E(signal()) ** 2)),
    "a random argument": claim(equal(scaled_mean(X), E(X**2)), uses=[definition(scaled_mean)]),
    "a moment put under a limit": claim(
        equal(Limit(E(X[1] ** 2) / n), 0), uses=[fact(equal(Limit(a / n), 0)).at(a=E(X[1] ** 2))]
    ),
    "a layer that stays as n grows": claim(
        equal(1 / p, 0), generated, steps=[equal(1 / p, alpha / n), equal(Limsup(1 / p), Limsup(alpha / n))]
    ),
    "an exponential scale": claim(equal(1, O(2**-k, 1))),
    "an arctangent of a whole number": claim(relation(sp.atan(i), "!=", 0)),
    "a growing exponential": claim(equal(Limit(exp(a * n)), 0), a <= 0),
    "a shape that leaves out 0": claim(g(0) <= g(1), Nondecreasing(g(r), r, 0, 1)),
    "jensen at an end that is left out": claim(E(g(X**2)) <= g(E(X**2)), Concave(g(r), r, 0)),
    "integration by parts across a jump": claim(equal(E(Z * sp.sign(Z) * sp.cos(X)), 0)),
    "integration by parts given the noise": claim(equal(E(Z * sp.sin(Z), Z), E(sp.cos(Z), Z))),
    "no scale": claim(equal(1, O(0, 1))),
    "n put for a remainder's constant": claim(
        equal(1, O(1 / n, 1)), uses=[fact(equal(j / n, O(1 / n, j / n))).at(j=n)]
    ),
    "an order at one n": claim(equal(1, O(1 / n, 1)), equal(n, 1), equal(1 / n, O(1 / n, 1 / n))),
}

CONDITIONAL = {
    "an empty sum": (equal(Sum(1 / k, (i, 1, k)), 1), "k != 0"),
    "an empty sum of means": (equal(Sum(E(Z[i] ** 2) / k, (i, 1, k)), 1), "k != 0"),
    "the curvature of an integral": (equal(D(Integral(sp.sign(t), (t, 0, y)), y, 2), 0), "y != 0"),
    "a kink in a definition": (equal(D(size(t), t), sp.sign(t)), "t != 0"),
    "a maximum": (relation(D(sp.Max(t, y), t), ">=", 0), "t != y"),
}


@pytest.mark.parametrize("name", FALSE)
def test_finds_no_proof(name):
    # Of the search alone: a spot check must not be what saves it. Where nothing is defined, nothing is proved.
    with suppress(Contradiction):
        assert Attempt(problem_of(FALSE[name])).obstacle is not None


@pytest.mark.parametrize("name", CONDITIONAL)
def test_states_the_condition(name):
    statement, condition = CONDITIONAL[name]
    attempt = Attempt(problem_of(claim(statement, uses=[definition(size)])))
    assert (attempt.obstacle, attempt.conditions) == (None, [condition])
