from math import prod
from random import Random

import mpmath
import pytest
import sympy as sp
from flint import arb, ctx

from rankone.derivations.language import (
    Abs,
    Bounded,
    E,
    Exchangeable,
    Law,
    Posterior,
    Side,
    X,
    Z,
    exp,
    n,
    scalar_channel,
    site_sum,
    sites,
    sqrt,
    tensor_channel,
    x,
)
from rankone.verify.provers.brackets import THEORY, Unevaluable, enclose, estimate
from rankone.verify.provers.brackets.cubature import polynomial_rule

r, bound = sp.symbols("r M", positive=True)
i = sites("i")
scalar = scalar_channel(r)
mmse = E((X - scalar.gibbs(x)) ** 2)
signs = Law({1: 1, -1: 1})


def gaussian_mean(function):
    with mpmath.workdps(30):
        return arb(str(mpmath.quad(lambda z: function(z) * mpmath.npdf(z), [-mpmath.inf, -3, -1, 1, 3, mpmath.inf])))


def test_a_ball_holds_the_mmse_of_signs():
    with ctx.workprec(120):
        truth = 1 - gaussian_mean(lambda z: mpmath.tanh(1 + z)) + arb(0, 1e-27)
        ball = enclose(mmse, {X: signs, r: 1}, digits=16)
        assert ball.overlaps(truth)
    assert ball.rad() < 1e-16


def test_a_tensor_of_two_outcomes_is_a_scalar_channel():
    # ±(1, 1) at order 3 is ±1 on four entries, and so one sign at four times the snr.
    information = Posterior([tensor_channel(r, 3)]).information
    case = {n: 2, X: Law({(1, 1): 1, (-1, -1): 1}), r: sp.Rational(1, 16)}
    truth = 0.25 - float(gaussian_mean(lambda z: mpmath.log(mpmath.cosh(0.25 + z / 2))))
    value, error = estimate(information, case)
    assert abs(value - truth) <= error < 1e-9
    assert enclose(information, case, digits=5).overlaps(arb(truth, 1e-15))


def test_independent_sites_add_their_information():
    law = Law({0: 2, 1: 1})
    pair, _ = estimate(Posterior([tensor_channel(r, 1)]).information, {n: 2, X: law.independent(2), r: 1})
    assert pair == pytest.approx(2 * estimate(scalar.information, {X: law, r: 1})[0], rel=1e-9)


def test_side_information_that_reveals_the_signal_leaves_no_error():
    assert enclose(mmse, {(X, Side("V")): Law({(1, 0): 1, (-1, 1): 1}), r: 1}) == 0


def test_the_tails_of_a_high_power_are_within_the_ball():
    assert enclose(E(Z**20 * scalar.gibbs(x**2)), {X: signs, r: 1}, digits=2).contains(prod(range(1, 20, 2)))


def test_a_kink_is_enclosed():
    assert enclose(E(Abs(Z)), {}, digits=6).overlaps((2 / arb.pi()).sqrt())


@pytest.mark.parametrize(
    ("expression", "case"),
    [
        (E(exp(Z**2)), {}),
        (E(1 / Z), {}),
        (E(sqrt(X)), {X: signs}),
        (mmse, {X: signs, r: -1}),
        (mmse, {X: signs}),
        (E(X[3]), {X: Law({(1, 2): 1})}),
        (Posterior([tensor_channel(r, 1)]).information, {n: 2, X: signs.independent(2), r: 1}),
    ],
)
def test_no_ball_without_a_bound(expression, case):
    with pytest.raises(Unevaluable):
        enclose(expression, case)


@pytest.mark.parametrize("powers", [(2, 0, 0), (2, 2, 2), (4, 0, 2), (3, 2, 1), (0, 6, 0)])
def test_the_cubature_is_exact(powers):
    rule = polynomial_rule(3, 6)
    mean = sum(weight * prod(z**k for z, k in zip(node, powers, strict=True)) for node, weight in rule.items())
    assert mean == prod(0 if k % 2 else prod(range(1, k, 2)) for k in powers)


def test_drawn_cases_meet_their_hypotheses():
    hypotheses = [Bounded(X, bound), Exchangeable(X)]
    for case in THEORY.cases([E(X[3] * site_sum(X[i], i))], hypotheses, Random(0)):
        assert case[n] >= 3
        assert all(THEORY.holds(hypothesis, case) for hypothesis in hypotheses)
    lopsided = {X: Law({(1, 2): 1, (2, 1): 2}), bound: 1}
    assert not any(THEORY.holds(hypothesis, lopsided) for hypothesis in hypotheses)
