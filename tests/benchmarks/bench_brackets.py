"""The bracket calculus, beside plain SymPy and a plain tensor-product quadrature."""

import gc
import json
from functools import _lru_cache_wrapper
from itertools import combinations_with_replacement, product

import numpy as np
import sympy as sp
from harness import Row, command, timed
from scipy.special import logsumexp

from rankone.derivations.language import D, E, Law, Noise, Posterior, X, n, overlap, scalar_channel, tensor_channel, x
from rankone.verify.provers.brackets import enclose, estimate, mmse_derivative, mmse_series, normal_form

r, s = sp.symbols("r s", positive=True)
OUTCOMES = {(1, 0): 1, (1, 1): 2, (0, -1): 1}


def cold(function):
    """The time of a call with every cache empty, SymPy's too, and its result."""
    for cache in gc.get_objects():
        if isinstance(cache, _lru_cache_wrapper):
            cache.cache_clear()
    return timed(function, repeats=1)


def plain_series(order):
    """The mmse of a centred prior at small snr: expand the posterior mean in √r, and average over X and Z."""
    root, signal, sample, z = sp.symbols("root signal sample z")
    moments = [1, 0, *(sp.Symbol(f"mu_{k}", real=True) for k in range(2, 4 * order + 3))]

    def cut(series):
        return sum(term for term in sp.Add.make_args(sp.expand(series)) if sp.degree(term, root) <= 2 * order)

    def mean(polynomial, variable, moment):
        return sum(c * moment(k) for (k,), c in sp.Poly(polynomial, variable).terms())

    def composed(coefficient, small):
        total = 0
        for k in reversed(range(2 * order + 1)):
            total = cut(coefficient(k) + total * small)
        return total

    weight = composed(lambda k: 1 / sp.factorial(k), root**2 * (signal * sample - sample**2 / 2) + root * z * sample)
    top, bottom = (mean(f * weight, sample, moments.__getitem__) for f in (sample, 1))
    posterior_mean = cut(top * composed(lambda k: (-1) ** k, bottom - 1))
    quiet = mean(signal * posterior_mean, z, lambda k: 0 if k % 2 else sp.factorial2(k - 1))
    return sp.expand(moments[2] - mean(quiet, signal, moments.__getitem__)).subs(root, sp.sqrt(r))


def plain_information(points):
    """Gauss–Hermite in all six noises of an order-3 tensor and a vector, at n = 2 and both snrs 1/4."""
    triples = list(combinations_with_replacement(range(2), 3))
    inputs = np.array([[*(v[a] * v[b] * v[c] for a, b, c in triples), *v] for v in OUTCOMES]) / 2
    prior = np.array(list(OUTCOMES.values())) / sum(OUTCOMES.values())
    nodes, weights = np.polynomial.hermite_e.hermegauss(points)
    grid = np.array(list(product(range(points), repeat=6)))
    noise, weights = nodes[grid], (weights / weights.sum())[grid].prod(axis=1)
    total = 0
    for truth, probability in zip(inputs, prior, strict=True):
        gaps = inputs - truth
        total -= probability * weights @ logsumexp(noise @ gaps.T - (gaps**2).sum(axis=1) / 2, b=prior, axis=1)
    return total


def rows():
    seconds, series = cold(lambda: mmse_series(3))
    baseline, plain = cold(lambda: plain_series(3))
    assert sp.expand(series - plain) == 0
    yield Row("mmse series to order 3, any prior", seconds, 0, baseline, 0)
    for order in (5, 9):
        yield Row(f"derivative {order} of the mmse", cold(lambda order=order: mmse_derivative(order))[0])

    for order in (3, 6):
        model = Posterior([tensor_channel(r, order), tensor_channel(s, 1, Noise("Ztilde"))])
        seconds, _ = cold(lambda model=model: normal_form(D(model.information, r, 2)))
        yield Row(f"second derivative of the information, order {order}", seconds)
    yield Row("mean of the overlap's 12th power", cold(lambda: normal_form(E(model.gibbs(overlap() ** 12))))[0])

    information = Posterior([tensor_channel(r, 3), tensor_channel(s, 1, Noise("Ztilde"))]).information
    case = {n: 2, X: Law(OUTCOMES), r: sp.Rational(1, 4), s: sp.Rational(1, 4)}
    seconds, (value, _) = cold(lambda: estimate(information, case))
    baseline, plain = timed(lambda: plain_information(8), repeats=1)
    truth = plain_information(10)
    yield Row("information by brute force, six noises", seconds, abs(value - truth), baseline, abs(plain - truth))

    mmse = E((X - scalar_channel(r).gibbs(x)) ** 2)
    seconds, ball = timed(lambda: enclose(mmse, {X: Law({0: 3, 1: 1, -2: 1}), r: 1}, digits=10), repeats=1)
    yield Row("ball for an mmse, three atoms", seconds, float(ball.rad()))

    statement = "diff(E((X - gibbs(x))^2), r) = -E((gibbs(x^2) - gibbs(x)^2)^2)"
    seconds, output = timed(lambda: command("prove", statement, "--json"), repeats=1)
    assert json.loads(output)["verdict"] == "proved"
    yield Row("rankone prove, the slope of the mmse", seconds)
