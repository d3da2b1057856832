import pytest
import sympy as sp

from rankone.derivations.language import D, E, Law, X, scalar_channel, x
from rankone.numeric.errors import InputError
from rankone.verify.provers.brackets import community_threshold, estimate, mmse_derivative, mmse_series, normal_form

r = sp.Symbol("r", positive=True)
mmse = E((X - scalar_channel(r).gibbs(x)) ** 2)


@pytest.mark.parametrize("order", [1, 2, 3, 4, 5])
def test_the_form_in_central_moments_is_the_derivative(order):
    assert normal_form(mmse_derivative(order) - D(mmse, r, order)) == 0


def test_the_fifth_derivative_is_the_slope_of_the_fourth():
    law, snr, step = Law({0: 2, 1: 1, -sp.S.Half: 1}), sp.S.Half, sp.Rational(1, 10_000)
    low, high = (estimate(mmse_derivative(4), {X: law, r: snr + side * step})[0] for side in (-1, 1))
    assert estimate(mmse_derivative(5), {X: law, r: snr})[0] == pytest.approx((high - low) / float(2 * step), rel=1e-5)


def test_the_series_of_a_gaussian_is_geometric():
    series = mmse_series(5, lambda k: 0 if k % 2 else sp.factorial2(k - 1))
    assert series == sum((-r) ** k for k in range(6))


def test_the_community_threshold():
    assert sp.simplify(community_threshold() - (sp.S.Half - sp.sqrt(sp.Rational(1, 12)))) == 0


@pytest.mark.parametrize("order", [-1, 2.0, True, 10])
def test_a_bad_order_is_refused(order):
    for derive in (mmse_derivative, mmse_series):
        with pytest.raises(InputError, match="whole number from 0 to 9"):
            derive(order)
