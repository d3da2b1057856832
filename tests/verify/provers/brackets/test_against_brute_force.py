"""Random expressions have the value of their normal forms, at a small n and a law that is not i.i.d."""

from random import Random

import pytest
import sympy as sp
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from rankone.derivations.language import (
    Channel,
    Coupling,
    D,
    E,
    Noise,
    Posterior,
    Side,
    X,
    Z,
    n,
    scalar_channel,
    site_sum,
    sites,
    sorted_sum,
    tensor_channel,
    x,
)
from rankone.verify.provers.brackets import Unevaluable, estimate, normal_form
from rankone.verify.provers.brackets.cases import cases

r = sp.Symbol("r", positive=True)
i, j, k, free = sites("i j k m")
Zt, V = Noise("Ztilde"), Side("V")

SCALAR = [scalar_channel(r), scalar_channel(r / 2, x**2 + V * x), scalar_channel(1 - r)]
VECTOR = [
    Posterior([tensor_channel(r, 1, Zt)]),
    Posterior([tensor_channel(r / n, 2), tensor_channel(1 - r, 1, Zt)]),
    Posterior([tensor_channel((1 - r) / n**2, 3), tensor_channel(r**2, 1, Zt)]),
    Posterior([Channel(r * Coupling("Lambda")[i, j] / n, x[i] * x[j], Z[i, j])]),
]


@st.composite
def integrands(draw, models, bound, depth, in_bracket=False):
    """A random quantity. `bound` lists the sites in scope; it is None in the scalar channel."""

    def inner(bound=bound, in_bracket=in_bracket):
        return draw(integrands(models, bound, depth - 1, in_bracket))

    def at(array, order=1):
        return array if bound is None else array[tuple(draw(st.sampled_from(bound)) for _ in range(order))]

    model = draw(st.sampled_from(models))
    kinds = ["product", "bracket", "product", "plus", "sum", "sorted", "bracket", "function", "mean", "leaf"]
    kind = draw(st.sampled_from(kinds)) if depth else "leaf"
    if kind == "leaf":
        channel = draw(st.sampled_from(model.channels.args))
        leaves = [model.gibbs(at(x)), at(channel.noise, channel.order), at(X), model.log_partition, at(V)]
        return draw(st.sampled_from([at(x)] * 3 * in_bracket + leaves[:3] * 2 + leaves))
    if kind == "bracket":
        return model.gibbs(at(x) * inner(in_bracket=True))
    if kind == "plus":
        return inner() - draw(st.sampled_from([1, r])) * inner()
    if kind == "function":
        return draw(st.sampled_from([sp.cos, lambda f: sp.sqrt(9 + f**2)]))(inner())
    if kind == "mean":
        return E(inner(in_bracket=False), *draw(st.sampled_from([(), (), (X,), (V,)])))
    if kind == "product" or bound is None:
        return inner() * inner()
    if kind == "sum":
        index = draw(st.sampled_from([i, j, k]))
        return site_sum(inner([index, index, *bound]), index)
    summand = inner([i, j, *bound])
    return sorted_sum(summand + draw(st.sampled_from([1, 1, 0])) * summand.xreplace({i: j, j: i}), i, j)


@st.composite
def expressions(draw, models, bound):
    chosen = [draw(st.sampled_from(models)) for _ in range(draw(st.sampled_from([1, 1, 1, 2])))]
    body = draw(integrands(chosen, bound, 2)) * draw(integrands(chosen, bound, 2))
    closed = draw(st.sampled_from([E, E, E, E, sp.sympify]))(body if bound is None else site_sum(body, i))
    is_small = sum(len(total.limits) for total in closed.atoms(sp.Sum)) <= 2 and len(closed.atoms(Noise)) <= 1
    return draw(st.sampled_from([closed, D(closed, r)])) if is_small else closed


def agree(expression, seed):
    case = next(cases([expression, X if not expression.has(n) else X[free]], [], Random(seed))) | {r: sp.Rational(2, 5)}
    normal = normal_form(expression)
    assume(len(sp.Add.make_args(normal)) <= 60)
    try:
        (value, error), (other, other_error) = estimate(expression, case), estimate(normal, case)
    except Unevaluable:
        assume(False)
    assume(error + other_error < 1e-3 * (1 + abs(value)))
    assert abs(value - other) <= error + other_error + 1e-6 * (1 + abs(value)), normal


@settings(max_examples=100, suppress_health_check=list(HealthCheck))
@given(expressions(SCALAR, None), st.integers(0, 99))
def test_scalar_channels(expression, seed):
    agree(expression, seed)


@settings(max_examples=100, suppress_health_check=list(HealthCheck))
@given(expressions(VECTOR, [i, i, free]), st.integers(0, 99))
def test_vector_and_tensor_channels(expression, seed):
    agree(expression, seed)


@pytest.mark.parametrize("model", SCALAR + VECTOR, ids=range(len(SCALAR + VECTOR)))
def test_the_derivative_from_the_hamiltonian_is_the_slope(model):
    entry = x if model in SCALAR else x[1] * x[2]
    quantity = model.information + E(model.gibbs(entry) ** 3)
    case, step = next(cases([quantity], [], Random(3))), sp.Rational(1, 10_000)
    low, high = (estimate(quantity, case | {r: sp.Rational(2, 5) + side * step})[0] for side in (-1, 1))
    slope, error = estimate(normal_form(D(quantity, r)), case | {r: sp.Rational(2, 5)})
    assert abs(slope - (high - low) / float(2 * step)) <= error + step**2 < abs(slope) / 20
