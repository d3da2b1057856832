import math
import pickle
from dataclasses import astuple

import numpy as np
import pytest
from scipy import stats

from rankone.numeric import AccuracyError, InputError, Model, prior, reference

TWO_JUMPS = "discrete:0=1,1=0.01,100=1e-7"
NEAR_CRITICAL = "community:0.21132486540518713"


def close(expected, rel=1e-9):
    return pytest.approx(expected, rel=rel, abs=1e-305)


def assert_same(ours, true):
    if isinstance(ours, tuple | list):
        for pair in zip(ours, true, strict=True):
            assert_same(*pair)
    else:
        assert ours == (close(float(true)) if isinstance(ours, float) else true)


@pytest.fixture
def unaided(monkeypatch):
    """Call a function without the references to fall back on."""

    def call(function, *arguments):
        with monkeypatch.context() as patch:
            patch.delattr(reference, "solve")
            patch.delattr(reference, "thresholds")
            return function(*arguments)

    return call


@pytest.mark.parametrize(
    ("text", "order", "counts"),
    [
        ("bernoulli:0.02", 2, (1, 1, 1, 1)),
        ("bernoulli:0.04139", 2, (1, 1, 1, 1)),
        ("bernoulli:0.0413916", 2, (0, 0, 0, 1)),
        ("bernoulli:1e-9", 2, (1, 1, 1, 1)),
        ("community:0.2113", 2, (1, 1, 1, 1)),
        ("community:0.2114", 2, (1, 1, 0, 1)),
        ("sparse-rademacher:0.09", 2, (2, 2, 1, 1)),
        ("gauss-bernoulli:0.05", 2, (1, 2, 1, 1)),
        ("rademacher:0.500000001", 3, (1, 1, 1, 0)),
        (TWO_JUMPS, 2, (2, 2, 2, 1)),
        ("discrete:0=600000,0.09=1500,7.29=24000,17.29=11", 2, (1, 1, 1, 1)),
        ("uniform:-1,1", 3, (1, 0, 1, 0)),
        ("rademacher", 10, (1, 0, 1, 0)),
        ("gaussian", 100, (1, 0, 1, 0)),
        ("discrete:2=1", 3, (0, 0, 0, 0)),
    ],
)
def test_thresholds_equal_the_references(unaided, text, order, counts):
    model = Model(text, order)
    ours = astuple(unaided(model.thresholds))
    assert tuple(map(len, ours[:4])) == counts
    assert_same(ours, astuple(model.thresholds(digits=12)))


@pytest.mark.parametrize(
    ("text", "order", "snr", "phase", "count"),
    [
        ("bernoulli:0.02", 2, 0, "impossible", 1),
        ("bernoulli:0.02", 2, 776.38747, "easy", 3),
        ("bernoulli:0.02", 2, 808.9524911, "easy", 3),
        ("bernoulli:0.02", 2, 808.9524912, "hard", 3),
        ("bernoulli:0.02", 2, 1048.6793, "easy", 1),
        ("bernoulli:0.04139", 2, 289.6409, "hard", 3),
        ("rademacher", 2, 1, "impossible", 1),
        ("rademacher", 2, 1.0000000000000002, "easy", 2),
        ("rademacher", 2, 1300, "easy", 2),
        ("rademacher:0.5000000001", 2, 1, "easy", 1),
        ("community:0.05", 2, 0.99999999999, "hard", 3),
        ("community:0.05", 2, 1, "easy", 2),
        (NEAR_CRITICAL, 2, 1.0000001, "easy", 2),
        ("rademacher", 3, 7, "impossible", 3),
        ("gaussian", 3, 1e200, "hard", 3),
        ("gaussian:1e9,1", 2, 1, "easy", 1),
        ("gaussian:1,1", 100, 1e130, "hard", 3),
        ("discrete:2=1", 3, 1, "easy", 1),
    ],
)
def test_solutions_equal_the_references(unaided, text, order, snr, phase, count):
    model = Model(text, order)
    ours = unaided(model.solve, snr)
    assert (ours.phase, len(ours.fixed_points)) == (phase, count)
    assert_same(astuple(ours), astuple(model.solve(snr, digits=12)))


def test_a_typed_snr_is_exact_at_the_onset():
    assert Model("gaussian").solve("1." + "0" * 40 + "1").overlap == close(1e-41)
    assert Model("gaussian").solve(noise=[0.999999999999, 1]).overlap == close([1e-12, 0])


def test_on_a_threshold_the_references_decide():
    model = Model("bernoulli:0.02")
    snr = model.thresholds().amp[0]
    assert_same(astuple(model.solve(snr)), astuple(model.solve(snr, digits=12)))
    assert [point.overlap for point in Model("gaussian", 3).solve([7, 8]).fixed_points[1]] == [0, 0.5]


def test_a_spinodal_below_a_continuous_onset(unaided):
    law = prior("discrete:0=17500,0.58=1,1.71=7500,6.02=25,9.31=5")
    found = unaided(Model(law.affine(shift=-law.unscaled_moment(1))).thresholds)
    assert found.spinodal == close([2.301540213])
    assert found.information == close([2.302686335, 2.304432942])


def test_on_a_threshold_without_references_it_refuses():
    model = Model(stats.norm(), 3)
    (tie,) = model.thresholds().information
    assert tie == close(8.734660443714068752)
    with pytest.raises(AccuracyError, match="within rounding of a transition"):
        model.solve(tie)
    with pytest.raises(AccuracyError):  # SciPy's variance is a rounded 1/3
        Model(stats.uniform(-1, 2)).solve(9.000000001)


def test_gaussian_matrix_in_closed_form():
    snr = np.geomspace(1e-3, 1e12, 600).reshape(20, 30)
    solution = Model("gaussian").solve(snr)
    error = np.minimum(1, 1 / snr)
    assert solution.vector_mmse == close(error, 1e-12)
    assert solution.mmse == close(error * (2 - error), 1e-12)
    assert solution.mutual_information == close(np.where(snr < 1, snr / 4, np.log(snr) / 2 + error / 4), 1e-12)
    assert solution.up_to_sign


def test_an_array_gives_what_its_entries_do():
    model, snr = Model(TWO_JUMPS), [0, 5, 8, 100, 1_527, 1_535, 1e5]
    many = pickle.loads(pickle.dumps(model.solve(snr)))
    assert many.phase.tolist() == ["impossible", "easy", "hard", "easy", "easy", "hard", "easy"]
    for index, value in enumerate(snr):
        one = model.solve(value)
        assert (many.mmse[index], many.amp_overlap[index]) == close((one.mmse, one.amp_overlap))
        assert_same([astuple(point) for point in many.fixed_points[index]], list(map(astuple, one.fixed_points)))
    assert len(model.solve([]).fixed_points) == 0


def test_potential_and_state_evolution_meet_the_solution():
    model = Model("bernoulli:0.02")
    solution = model.solve(900)
    overlaps = [point.overlap for point in solution.fixed_points]
    assert model.potential(overlaps, 900) == close([point.potential for point in solution.fixed_points], 1e-12)
    assert model.potential(np.linspace(0, 0.02, 500), 900).min() > solution.mutual_information
    assert model.state_evolution(900)[-1] == close(solution.amp_overlap)
    assert model.state_evolution([900, 900], start=0.02, steps=200)[-1] == close([solution.overlap] * 2)
    assert Model("gaussian").state_evolution(2, 0.1, 3) == close([1 / 10, 1 / 6, 1 / 4, 1 / 3], 1e-14)


def test_a_threshold_past_float64_is_refused():
    with pytest.raises(AccuracyError, match="past the range"):
        Model("rademacher", 1_000).thresholds()
    (tie,) = Model("discrete:-20=1,20=1", 1_000).thresholds().information
    assert math.log(tie) == close(math.log(2 * math.log(2)) + math.lgamma(1_001) - 1_000 * math.log(400), 1e-12)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Model("gaussian", 2.5), "whole number"),
        (lambda: Model("bernoulli:0"), "no signal"),
        (lambda: Model("gaussian").solve([1, 2], digits=20), "one snr at a time"),
        (lambda: Model("gaussian").potential(1.1, 1), "at most ρ"),
        (lambda: Model("gaussian").potential([0, 1], [1, 2, 3]), "do not match"),
        (lambda: Model("gaussian").state_evolution(1, steps=-1), "steps"),
        (lambda: Model("gaussian").state_evolution(1, latent_start=0.1), "generative"),
    ],
)
def test_a_bad_question_is_named(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
