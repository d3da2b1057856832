"""The rules that long derivations lean on. Each true case has false twins that break a side condition."""

import pytest
import sympy as sp

from rankone.derivations import Cited, Claim
from rankone.derivations.language import (
    Inf,
    Integral,
    Limit,
    Limsup,
    Rational,
    Sup,
    arbitrary,
    equal,
    exp,
    function,
    n,
    oo,
    relation,
    sqrt,
)
from rankone.verify.provers.attempt import Attempt
from rankone.verify.provers.entries import problem_of
from rankone.verify.provers.normal import normaliser

t, u, real = sp.symbols("t u v", real=True)
a, b, c, d = sp.symbols("a b c d", positive=True)
f, g, s, w = (function(name, [t]) for name in "fgsw")
h = arbitrary("h", [t, u])


def le(left, right):
    return relation(left, "<=", right)


def fact(statement, *given):
    return Cited("test/fact", "A fact.", statement, "a book", given)


def claim(statement, *uses, given=(), **options):
    return Claim("test/claim", "A claim.", statement, given, uses=uses, **options)


def over(body, low=0, high=a):
    return Integral(body, (t, low, high))


weights = b * c * d
below = fact(le(f(t), g(t)), t >= 0, t <= a)
same = fact(equal(f(t), g(t)), t >= 0)
sloped = fact(le(f(t), g(t) + t))
squares = fact(le(f(a) ** 2 + 1, b * c * d))
converges = fact(equal(Limit(s(n)), 1))


def once(condition):
    return claim(le(Limsup(w(n)), 0), converges, fact(le(w(n), 0), condition))


TRUE = {
    "a fact under an integral": claim(le(weights * over(f(t)), weights * over(g(t))), below, held=[a]),
    "an identity under an integral": claim(equal(weights * over(f(t)), weights * over(g(t))), same),
    "the range of the variable": claim(le(weights * over(f(t)), weights * (over(g(t)) + a**2)), sloped),
    "a root of a fact": claim(le(sqrt(f(a) ** 2 + 1), sqrt(weights)), squares),
    "a hypothesis that is strict in the limit": once(s(n) <= 2),
    "a power that vanishes": once(n ** Rational(-1, 3) <= Rational(1, 2)),
    "a fact at another value": claim(le(f(2 * a), g(2 * a)), fact(le(f(a), g(a)))),
}

FALSE = {
    "beyond the range of the fact": claim(
        le(weights * over(f(t), 0, 2 * a), weights * over(g(t), 0, 2 * a)), below, held=[a]
    ),
    "a backward integral": claim(le(weights * over(f(t), a, 0), weights * over(g(t), a, 0)), below, held=[a]),
    "a weight of either sign": claim(le(real * weights * over(f(t)), real * weights * over(g(t))), below, held=[a]),
    "an inequality for an identity": claim(equal(weights * over(f(t)), weights * over(g(t))), below, held=[a]),
    "too little for the range": claim(le(weights * over(f(t)), weights * (over(g(t)) + a**2 / 3)), sloped),
    "a root below a side of either sign": claim(le(real * sqrt(f(a) ** 2 + 1), real * sqrt(weights)), squares),
    "a root below a negative side": claim(le(sqrt(f(a) ** 2 + 1), -sqrt(weights)), squares),
    "a hypothesis that is tight in the limit": once(s(n) <= 1),
    "a hypothesis that fails in the limit": once(s(n) >= 2),
    "a hypothesis with no limit": once(f(n) <= 2),
    "a power that grows": once(n ** Rational(1, 3) <= 2),
    "a held symbol at another value": claim(le(f(2 * a), g(2 * a)), fact(le(f(a), g(a))), held=[a]),
    "a held symbol under an integral": claim(
        le(over(f(t)), over(g(t))), fact(le(f(t), g(t)), t >= 1), given=[t >= 1], held=[t]
    ),
}


@pytest.mark.parametrize("name", TRUE)
def test_proves(name):
    assert Attempt(problem_of(TRUE[name])).obstacle is None


@pytest.mark.parametrize("name", FALSE)
def test_finds_no_proof(name):
    assert Attempt(problem_of(FALSE[name])).obstacle is not None


@pytest.mark.parametrize("term", [Inf(Sup(h(t, u), u, 0, oo), t, 0, 1), exp(over(f(t))), over(Sup(h(t, u), u, 0, 1))])
def test_the_normal_form_is_its_own_normal_form(term):
    normal = normaliser()
    assert normal(normal(term)) == normal(term)
