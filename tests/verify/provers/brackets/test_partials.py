"""Derivatives in an entry of an array, against differences in a layer with φ = sin."""

import math

import numpy as np
import pytest
import sympy as sp

from rankone.derivations.language import E, Law, X, Z, n, x
from rankone.derivations.tensor import latent_concentration
from rankone.derivations.tensor.hypotheses import Xp, Xpp, layer
from rankone.derivations.tensor.interpolation import R, Zt, t
from rankone.derivations.tensor.model import S, W, i, l, p, snr
from rankone.derivations.tensor.noise_concentration import F_n, H, gibbs
from rankone.verify.provers.brackets.brute_force import estimate
from rankone.verify.provers.brackets.errors import NotDifferentiable
from rankone.verify.provers.brackets.partials import without_partials

ARRAYS = sp.Tuple(S, W, X, Xp, Xpp)
PARAMETERS = {snr: sp.S(2), t: sp.Rational(1, 3), R: sp.Rational(3, 4)}
STEP = 1e-5


def exact(array):
    return sp.Tuple(*map(exact, array)) if np.ndim(array) else sp.Rational(float(array))


def outcome(latent, weights):
    field = np.array(weights) @ latent / math.sqrt(len(latent))
    return tuple(map(exact, (latent, weights, np.sin(field), np.cos(field), -np.sin(field))))


def instance(latent=0.0, weight=0.0, tensor=0.0, vector=0.0):
    """The signal is the first outcome. It has next to no prior weight, so moving it leaves the prior as it is."""
    weights = [[0.3, -1.1], [0.8 + weight, 0.5]]
    law = {outcome([0.7 + latent, -0.4], weights): sp.Rational(1, 10**30)}
    law |= {outcome(sample, weights): 1 for sample in ([1.0, 0.5], [-0.6, 0.9])}
    noise = exact([[[0.2, -0.7 + tensor], [0, 1.3]], [[0, 0], [0, 0.4]]])
    return PARAMETERS | {n: sp.S(2), p: sp.S(2), ARRAYS: Law(law), Z: noise, Zt: exact([0.6, -0.9 + vector])}


@pytest.mark.parametrize("body", [F_n, X[2] * gibbs(x[1] * x[2] ** 2) * W[2, 1] * S[1] * Zt[2]], ids=["F", "product"])
@pytest.mark.parametrize(
    ("entry", "moved"), [(S[1], "latent"), (W[2, 1], "weight"), (Z[1, 1, 2], "tensor"), (Zt[2], "vector")]
)
def test_a_partial_derivative_is_the_limit_of_differences(body, entry, moved):
    above, below = (estimate(body, instance(**{moved: step}))[0] for step in (STEP, -STEP))
    slope = estimate(layer.partial(body, entry), instance())[0]
    assert abs(slope) > 1e-5
    assert slope == pytest.approx((above - below) / (2 * STEP), rel=1e-6)


def test_integration_by_parts_in_a_weight_agrees_with_quadrature():
    nodes, masses = np.polynomial.hermite_e.hermegauss(48)
    law = {outcome([z], [[w]]): exact(mass) for z in (0.5, -0.3) for w, mass in zip(nodes, masses, strict=True)}
    case = PARAMETERS | {n: sp.S.One, p: sp.S.One, i: sp.S.One, l: sp.S.One, ARRAYS: Law(law)}
    left, right = (estimate(side, case)[0] for side in latent_concentration.vector_by_parts.statement.args)
    assert abs(left) > 0.01
    assert left == pytest.approx(right, rel=1e-6)


@pytest.mark.parametrize(
    ("body", "entry"),
    [(Xpp[1], W[1, 1]), (abs(X[1]), W[1, 1]), (E(F_n, S, X), S[1]), (H, Z[1, 1, 1])],
    ids=["past the last output", "a kink", "given an output alone", "an entry of a symmetric noise"],
)
def test_what_has_no_rule_is_refused(body, entry):
    with pytest.raises(NotDifferentiable):
        without_partials(layer.partial(body, entry))


def test_an_output_is_no_variable_to_differentiate_in():
    with pytest.raises(ValueError, match="no entry"):
        layer.partial(F_n, X[1])
