"""Each bound by itself, and with tolerances so loose that the bounds, not the sums, make up the ball."""

from itertools import product

import pytest
from flint import acb, arb, fmpq

from rankone.numeric import Model, prior
from rankone.numeric.certified.balls import precision
from rankone.numeric.certified.curve import Curve
from rankone.numeric.certified.far_end import is_settled, slope_bound
from rankone.numeric.certified.integrands import CONFUSION, OVERLAP
from rankone.numeric.certified.law import Law
from rankone.numeric.certified.origin import expansion, overlap_polynomial
from rankone.numeric.certified.posterior import bell, localise, relative, sizes
from rankone.numeric.certified.quadrature import Disc, integrate
from rankone.numeric.certified.scalar import slopes, values

PRIORS = ["rademacher", "bernoulli:0.02", "gauss-bernoulli:0.1", "mixture:-2~0.3=1,0=5,1~4=0.1,1.5=2"]


@pytest.fixture(autouse=True)
def working_precision():
    with precision(128):
        yield


@pytest.fixture(params=PRIORS)
def law(request):
    return Law.of(prior(request.param))


@pytest.mark.parametrize("integrands", [CONFUSION, OVERLAP])
def test_rough_integrals_hold_the_sharp_ones(law, integrands):
    count = len(integrands.tail(arb(1), arb(1)))
    for snr in map(arb, (0.01, 3, 80)):
        sharp = integrate(integrands, law, snr, [arb(1e-16)] * count)
        for tolerance in (1e3, 1e-2, 1e-7):
            rough = integrate(integrands, law, snr, [arb(tolerance)] * count)
            assert all(wide.contains(narrow.mid()) for wide, narrow in zip(rough, sharp, strict=True))


@pytest.mark.parametrize("bits", [1, 14])
def test_taylor_models_hold_the_values_up_to_their_edges(law, bits):
    disc = Disc(arb(1 / 64), arb(1 / 32))
    for snr in map(arb, (0.25, 16)):
        models = slopes(law, snr, bits, disc)
        for z in (-disc.width, disc.width):
            sharp = slopes(law, snr * (1 + z), 40)
            assert all(model(z).contains(value) for model, value in zip(models, sharp, strict=True))


def test_the_bounds_hold_on_the_rim_of_their_complex_box(law):
    def complex_relatives(snr, centre):
        return relative(localise([bell(part, snr) for part in parts], centre))

    turns, checked = [acb(fmpq(k, 4)).exp_pi_i() for k in range(8)], 0
    for snr, centre, (radius, reach) in product(map(arb, (0.1, 6)), map(arb, (-2, 0.5, 3)), [(0.2, 0), (0.03, 0.1)]):
        parts = sorted(law.parts(), key=lambda part: -localise([bell(part, snr)], centre)[0].h0.mid())
        bells = [bell(part, snr) for part in parts]
        if not (box := sizes(bells, complex_relatives(snr, centre), centre, arb(radius), snr, arb(reach))):
            continue
        for x, z in product(turns, turns if reach else turns[:1]):
            relatives = complex_relatives(snr * (1 + reach * z), centre)
            for integrands in (CONFUSION, OVERLAP):
                found = integrands.values(relatives, radius * x)
                assert all(abs(value) < bound for value, bound in zip(found, integrands.bounds(box), strict=True))
        checked += 1
    assert checked >= 8


def test_the_cumulant_formulas_are_the_derivatives_of_the_overlap(law):
    step = arb(2) ** -20
    below, here, above = (values(law, 2 + k * step, 90).overlap for k in (-1, 0, 1))
    differences = [here, (above - below) / (2 * step), (above - 2 * here + below) / step**2]
    assert all(abs(a / b - 1) < 1e-9 for a, b in zip(slopes(law, arb(2), 50), differences, strict=True))


def test_the_expansion_at_zero_holds_the_integrals(law):
    polynomial = overlap_polynomial(law)
    for snr in map(arb, (1e-5, 1e-3, 1)):
        sharp = slopes(law, snr, 150)
        derivatives = [polynomial, polynomial.derivative(), polynomial.derivative().derivative()]
        assert all(p(snr).overlaps(value) for p, value in zip(derivatives, sharp, strict=True))


def test_the_expansions_of_two_priors_are_the_known_ones():
    assert expansion(Law.of(prior("gaussian")))[0].coeffs() == [0, 1, -1, 1, -1, 1, -1, 1]
    assert expansion(Law.of(prior("rademacher")))[0].coeffs()[:5] == [0, 1, -1, fmpq(5, 3), fmpq(-13, 3)]


def test_the_bound_on_the_slope_holds_from_its_label_on(law):
    for start in map(arb, (1, 200, 1e6)):
        bound = slope_bound(law.parts(), start)
        assert all(u * u * slopes(law, u, 50)[1] < bound + 1e-6 for u in (start, 3 * start))


@pytest.mark.parametrize(
    ("model", "last_fold"),
    [(Model("bernoulli:0.02"), 7), (Model("rademacher", 3, "linear", "0.1"), 10), (Model("gaussian", 10), 7.9)],
)
def test_the_far_end_does_not_begin_before_the_last_fold(model, last_fold):
    curve, u = Curve.of(model), arb(last_fold) * 0.8
    assert curve.rise(u, *slopes(curve.law, u, 30)[:2]) < 0
    assert not is_settled(curve, u, values(curve.law, u, 30).overlap)
    assert is_settled(curve, 100 * u, values(curve.law, 100 * u, 30).overlap)
