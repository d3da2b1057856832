from fractions import Fraction

import numpy as np
import pytest
from mpmath import mp, mpf

from rankone.numeric import AccuracyError, InputError, Model, activation
from rankone.numeric.reference import watching
from rankone.numeric.reference.activation import ActivationOutput
from rankone.numeric.reference.output import AffineOutput
from rankone.numeric.reference.precision import number, private


def close(values, expected, digits):
    pairs = zip(values, map(mpf, expected), strict=True)
    return all(abs(value - wanted) <= abs(wanted) * mpf(10) ** -digits for value, wanted in pairs)


def test_linear_thresholds():
    found = Model("gaussian", 3, "linear", 1).thresholds(digits=100)
    assert close(found.information, ["5.031336017610690720861900"], 24)
    assert close(Model("gaussian", 2, "linear", "0.3").thresholds(digits=100).amp, [mpf(10) / 13], 100)


def test_a_curve_in_two_arcs():
    model = Model("rademacher", 3, "linear", "0.3")
    points = model.solve(10_000, digits=20).fixed_points
    assert [point.stable for point in points] == [True, False, True, False, True]
    assert close([points[-1].potential], [mp.log(2) / mpf("0.3")], 20)
    for point in points[1:]:
        r, unknown = 10_000 * point.overlap**2 / 2, model.prior.mmse(mp.nstr(point.latent_snr, 30), digits=20)
        assert close(
            [point.latent_snr, point.error], [mpf("0.3") * r / (1 + r * unknown), unknown / (1 + r * unknown)], 18
        )


def test_a_latent_transition_of_its_own():
    model = Model("sparse-rademacher:0.05", 2, "linear", 2)
    found, rough = model.thresholds(digits=15), model.thresholds()
    assert len(found.information) == 2
    assert close(found.information + found.amp + found.spinodal, rough.information + rough.amp + rough.spinodal, 9)


@pytest.mark.parametrize(
    ("r", "unknown", "bits"), [(2, "0.6", 70), (300, "0.1", 30), ("1e-25", "0.5", 50), (9, "1e-40", 44)]
)
def test_the_quadrature_reproduces_the_closed_form_of_a_straight_line(r, unknown, bits):
    with private():
        r, unknown = number(Fraction(r)), number(Fraction(unknown))
        found = ActivationOutput(activation("2x + 1"), Fraction(1))(r, 1 - unknown, unknown, bits)
        exact = AffineOutput(Fraction(1), Fraction(2))(r, 1 - unknown, unknown, bits)
        assert max(abs(a / b - 1) for a, b in zip(found[:6], exact[:6], strict=True)) < 2.0 ** (6 - bits)


@pytest.mark.parametrize("snr", [8, 1000])
def test_sign_without_a_latent_vector_is_the_rademacher_model(snr):
    found, expected = (
        Model("gaussian", 3, "sign", 0).solve(snr, digits=20),
        Model("rademacher", 3).solve(snr, digits=22),
    )
    names = "mutual_information", "overlap", "mmse"
    assert close([getattr(found, name) for name in names], [getattr(expected, name) for name in names], 20)


def test_twenty_digits_of_sign():
    calls = []
    with watching(lambda: calls.append(1)):
        found = Model("gaussian", 2, "sign", 1).thresholds(digits=20)
    assert close(found.information, [1 / (1 + 4 / mp.pi**2)], 20)
    assert calls


def test_sign_threshold_of_a_separate_program():
    assert close(Model("gaussian", 3, "sign", 1).thresholds(digits=12).information, ["5.7085107912"], 10)


@pytest.mark.parametrize(
    ("name", "snr", "expected"),
    [
        ("tanh", "123.83191648881711", ["0.55328506421", "0.31129656311", "0.031133868344"]),
        ("relu", "65.29812446400081", ["0.45903208735", "0.42868695625", "0.046219123562"]),
    ],
)
def test_solutions_of_a_separate_program(name, snr, expected):
    found = Model("gaussian", 3, name, 1).solve(snr, digits=11)
    assert close([found.mutual_information, found.overlap, found.mmse], expected, 10)


def test_an_even_activation_leaves_the_latent_vector_unknown_at_first():
    model = Model("gaussian", 2, "abs", 1)
    (onset,) = model.thresholds(digits=10).amp
    assert close([onset], ["2.8282533847"], 9)  # as the float solver has it
    points = model.solve(4, digits=6).fixed_points
    assert [(point.stable, point.latent_overlap > 0) for point in points] == [(False, False), (True, True)]


def test_a_jump_lets_a_discrete_latent_vector_be_recovered_exactly():
    *_, barrier, exact = Model("rademacher", 3, "sign", "0.3").solve(1, digits=6).fixed_points
    assert (barrier.stable, exact.stable, exact.error, exact.latent_snr) == (False, True, 0, mp.inf)
    assert close([exact.potential], [mp.log(2) / mpf("0.3")], 6)


def test_a_narrow_bump_is_seen():
    # Against the Gaussian, exp(−a·(x − 0.3)²) has the mean exp(−0.09·a/(1 + 2a))/√(1 + 2a).
    found = Model("gaussian", 2, "1 + exp(-1000000 (x - 0.3)^2)", 0).solve(0, digits=15)
    assert close([found.overlap], [(1 + mp.exp(mpf(-90_000) / 2_000_001) / mp.sqrt(2_000_001)) ** 2], 15)


def test_what_cannot_be_delivered_is_refused():
    with pytest.raises(InputError, match="at most 30 digits"):
        Model("gaussian", 3, "tanh", 1).solve(1, digits=31)
    with pytest.raises(InputError, match="float64 only"):
        Model("gaussian", 3, np.tanh, 1).solve(1, digits=20)
    with pytest.raises(InputError, match="no signal"):
        Model("gaussian", 2, "0x", 1).thresholds(digits=20)
    with private(), pytest.raises(AccuracyError, match="too sharp"):
        ActivationOutput(activation("tanh"), Fraction(1))(number(10**12), number(0.5), number(0.5), 80)
