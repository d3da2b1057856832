"""Each rule proves something that needs it, and nothing that breaks its side conditions."""

import pytest
import sympy as sp

from rankone.derivations import Cited, Claim
from rankone.derivations.language import (
    Abs,
    Bounded,
    Concave,
    Convex,
    D,
    E,
    ForAll,
    Implies,
    Inf,
    Integral,
    Lambda,
    Liminf,
    Limit,
    Limsup,
    Lipschitz,
    Minimised,
    Nondecreasing,
    O,
    Rational,
    Sum,
    Sup,
    X,
    Z,
    arbitrary,
    between,
    constant,
    equal,
    exp,
    factorial,
    function,
    log,
    n,
    o,
    oo,
    overlap,
    relation,
    scalar_channel,
    sqrt,
    x,
)
from rankone.verify.outcome import Verdict
from rankone.verify.provers.attempt import Attempt, Contradiction
from rankone.verify.provers.entries import check, problem_of

a, b, c, t, u = sp.symbols("a b c t u", real=True)
p, q = sp.symbols("p q", nonnegative=True)
r = sp.Symbol("r", positive=True)
j, k = sp.symbols("j k", integer=True)
f, g, h = arbitrary("f", [t]), arbitrary("g", [t]), arbitrary("h", [t, u])
rough, sequence, other = (arbitrary(name, [t], smooth=False) for name in ("w", "s", "z"))
gibbs = scalar_channel(r).gibbs
M = constant("M")


def le(left, right):
    return relation(left, "<=", right)


def over(body, low=a, high=b):
    return Integral(body, (t, low, high))


def claim(statement, *given, **options):
    return Claim("test/claim", "A claim.", statement, given, **options)


positive_slope = Claim("test/slope", "", le(f(a), f(b)), [ForAll(D(f(t), t) >= 0, t, a, b), a <= b])
linear_mean = Claim("test/linear", "", equal(E(a * X), a * E(X)))
cancels = Claim("test/cancels", "", equal(a * b, 1), [equal(b, 1 / a)])
about_m = Cited("test/constant", "", M <= 1, "a book")

TRUE = {
    "integrands": claim(le(over(f(t)), over(f(t) + g(t) ** 2)), a <= b),
    "summands": claim(le(Sum(f(j), (j, 1, n)), n * c), ForAll(f(t) <= c, t, 1, n)),
    "cauchy-schwarz": claim(le(over(f(t) * g(t)) ** 2, over(f(t) ** 2) * over(g(t) ** 2)), a <= b),
    "nested cauchy-schwarz": claim(le(Abs(E(gibbs(x * Z))), sqrt(E(gibbs(x**2)) * E(gibbs(Z**2))))),
    "jensen, root": claim(le(over(sqrt(f(t)), 0, 1), sqrt(over(f(t), 0, 1))), ForAll(f(t) >= 0, t, 0, 1)),
    "jensen, concave": claim(le(over(rough(g(t)), 0, 1), rough(over(g(t), 0, 1))), Concave(rough(u), u)),
    "triangle": claim(le(Abs(over(f(t))), over(Abs(f(t)))), a <= b),
    "sup norm": claim(le(Abs(E(X**3)), M * E(X**2)), Bounded(X, M)),
    "sup norm of an overlap": claim(le(overlap(X, X), M**2), Bounded(X, M)),
    "fundamental theorem": claim(equal(over(D(f(t) * g(t), t)), f(b) * g(b) - f(a) * g(a))),
    "primitive": claim(equal(over(1 / (1 + t), 0, p), log(1 + p))),
    "leibniz": claim(equal(D(over(f(t) * u, 0, u), u), over(f(t), 0, u) + u * f(u))),
    "fubini": claim(equal(Integral(f(t * u), (t, 0, 1), (u, a, b)), Integral(f(t * u), (u, a, b), (t, 0, 1)))),
    "change of variable": claim(equal(over(f(t + c), 0, 1), over(f(t), c, c + 1))),
    "wider range": claim(le(over(f(t) ** 2, 0, 1), over(f(t) ** 2, 0, 2))),
    "monotone": claim(Nondecreasing(log(1 + q), q, 0, oo)),
    "lipschitz": claim(Lipschitz(sqrt(1 + t**2), t, -oo, oo, 1)),
    "mean value": claim(le(f(1), f(0) + c), ForAll(Abs(D(f(t), t)) <= c, t, 0, 1), steps=[Lipschitz(f(t), t, 0, 1, c)]),
    "tangent": claim(le(f(0) + D(f(t), t, at=0), f(1)), Convex(f(t), t)),
    "infimum of lines": claim(Concave(Inf(f(u) * t + g(u), u, 0, 1), t)),
    "fermat": claim(equal(D(f(t), t, at=a), 0), Minimised(f(t), t, 0, 1, a), a > 0, a < 1),
    "infimum": claim(le(Inf(f(t), t, 0, 1), f(a)), between(0, a, 1)),
    "minimax": claim(le(Sup(Inf(h(t, u), t, 0, 1), u, 0, 1), Inf(Sup(h(t, u), u, 0, 1), t, 0, 1))),
    "limit": claim(equal(Limit((2 * n**2 + 1) / (n**2 + n) + log(n) / sqrt(n)), 2)),
    "exponent": claim(equal(Limit(n ** ((5 * a - 1) / 6)), 0), a < Rational(1, 5)),
    "squeeze": claim(
        le(Limsup(sequence(n)), c),
        ForAll(sequence(n) <= c + 1 / n, n),
        steps=[le(Limsup(sequence(n)), Limsup(c + 1 / n))],
    ),
    "remainder": claim(equal((n + 1) / n, 1 + O(1 / n, 2 / n))),
    "symbolic order": claim(equal(D(q**k / factorial(k), q), q ** (k - 1) / factorial(k - 1)), k >= 1),
    "whole numbers": claim(le(j + 1, k), j < k),
    "a fact elsewhere": claim(
        le(g(0), g(1)), ForAll(D(g(t), t) >= 0, t), uses=[positive_slope.at({f: Lambda(t, g(t))})]
    ),
}

FALSE = {
    "a backward integral": claim(le(over(f(t)), over(f(t) + g(t) ** 2))),
    "a backward square": claim(le(0, over(f(t) ** 2))),
    "the mass of the range": claim(le(over(f(t), 0, 2) ** 2, over(f(t) ** 2, 0, 2))),
    "jensen reversed": claim(le(rough(over(g(t), 0, 1)), over(rough(g(t)), 0, 1)), Concave(rough(u), u)),
    "jensen out of range": claim(le(over(rough(g(t)), 0, 1), rough(over(g(t), 0, 1))), Concave(rough(u), u, 0, 1)),
    "a hypothesis at one point": claim(le(0, over(f(t), 0, 1)), f(t) >= 0),
    "a hypothesis on part of the range": claim(le(0, over(f(t), 0, 2)), ForAll(f(t) >= 0, t, 0, 1)),
    "a step at one point": claim(le(0, over(f(t), 0, 1)), f(t) >= 1, steps=[f(t) >= 0]),
    "a hypothesis on one outcome": claim(le(0, E(X)), X >= 0),
    "a step on one outcome": claim(le(0, E(X)), X >= 1, steps=[X >= 0]),
    "a random factor": claim(le(0, X * E(X))),
    "a random value": claim(equal(E(Z * Z * X), Z**2 * E(X)), uses=[linear_mean.at(a=Z**2)]),
    "a captured variable": claim(le(t * over(t, 0, 1), over(t**2, 0, 1))),
    "a captured point": claim(le(Inf(Sup(t - u, u, 0, 1), t, 0, 1), -1)),
    "a pole in the range": claim(equal(over(1 / t**2, -1, 1), -2)),
    "a positive symbol out of its range": claim(le(0, Integral(r, (r, -1, 0)))),
    "a root of a negative": claim(le(0, over(sqrt(t) ** 3, -1, 0))),
    "a jump": claim(equal(over(D(sp.sign(t), t), -1, 1), 2)),
    "monotone across a pole": claim(Nondecreasing(-1 / t, t, -1, 1)),
    "convex across a kink": claim(Convex(-Abs(t), t, -1, 1)),
    "a rough function": claim(le(rough(0), rough(1)), ForAll(equal(D(rough(t), t), 0), t)),
    "a kink put for a smooth function": claim(
        le(sp.sign(-1 + p), sp.sign(-1 - p)), uses=[positive_slope.at({f: Lambda(t, -sp.sign(t))})]
    ),
    "a pole put for a smooth function": claim(
        le(1, -1 + 0 * a), uses=[positive_slope.at({f: Lambda(t, -1 / t)}, a=-1, b=1)]
    ),
    "supremum of lines": claim(Concave(Sup(f(u) * t + g(u), u, 0, 1), t)),
    "fermat at an end": claim(equal(D(f(t), t, at=a), 0), Minimised(f(t), t, 0, 1, a)),
    "a point out of range": claim(le(Inf(f(t), t, 0, 1), f(a))),
    "minimax reversed": claim(le(Inf(Sup(h(t, u), u, 0, 1), t, 0, 1), Sup(Inf(h(t, u), t, 0, 1), u, 0, 1))),
    "an infimum not attained": claim(relation(Inf(exp(-t), t, 0, oo), ">", 0)),
    "the derivative of a supremum": claim(equal(D(Sup(t * u - u**2, u), t), 0)),
    "a limit that need not exist": claim(equal(Limit(sequence(n)), Limsup(sequence(n)))),
    "upper limits do not add": claim(le(Limsup(sequence(n)) + Limsup(other(n)), Limsup(sequence(n) + other(n)))),
    "lower limits do not add": claim(le(Liminf(sequence(n) + other(n)), Liminf(sequence(n)) + Liminf(other(n)))),
    "strict in the limit": claim(relation(Limsup(sequence(n)), "<", c), ForAll(sequence(n) < c, n)),
    "a hypothesis at one n": claim(le(Limsup(sequence(n)), c), sequence(n) <= c),
    "a law that changes with n": claim(equal(Limit(E(X[1] ** 2)), E(X[1] ** 2))),
    "a moment at one n": claim(ForAll(le(E(X[1] ** 2), c), n), E(X[1] ** 2) <= c),
    "a borderline exponent": claim(equal(Limit(n ** ((5 * a - 1) / 6)), 0), a <= Rational(1, 5)),
    "zero times infinity": claim(equal(Limit(n * log(1 + 1 / n)), 0)),
    "one to the infinity": claim(equal(Limit((1 + 1 / n) ** n), 1)),
    "too large a remainder": claim(equal(1 / sqrt(n), O(1 / n, 1 / sqrt(n)))),
    "a remainder that stays": claim(equal(a, o(Abs(a)))),
    "zero to the zero": claim(Implies(equal(q, 0), equal(q ** (k - 1), 0)), k >= 1),
    "a real index": claim(le(a + 1, b), a < b),
    "a fact at a pole": claim(equal(a * b, 1), uses=[cancels, cancels.at(b=1 / a)]),
    "a fact outside its symbol's range": claim(
        le(0, f(a)), uses=[Cited("test/positive", "", f(p) >= 0, "a book").at(p=a)]
    ),
    "a fact about a constant": claim(le(a, 1), uses=[about_m.at(M=a)]),
    "the sign of a derivative": claim(le(0, D(function("F", [t], positive=True)(t), t))),
    "an unbounded signal": claim(le(E(X**2), M**2)),
    "a bound on the noise": claim(le(E(X**2 * Z**4), M**2), Bounded(X, M)),
}


@pytest.mark.parametrize("name", TRUE)
def test_proves(name):
    outcome = check(TRUE[name])
    assert outcome.verdict is Verdict.PROVED, outcome.method


@pytest.mark.parametrize("name", FALSE)
def test_finds_no_proof(name):
    # Of the search alone: a spot check must not be what saves it.
    try:
        assert Attempt(problem_of(FALSE[name])).obstacle is not None
    except Contradiction as reason:
        pytest.fail(f"found a contradiction where there is none: {reason}")
