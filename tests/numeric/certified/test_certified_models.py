from fractions import Fraction

import flint
import pytest
from flint import arb

from rankone.numeric import AccuracyError, InputError, Model, critical_point
from rankone.numeric.certified import most_fixed_points
from rankone.numeric.certified.balls import precision
from rankone.verify.laws.enclosures import solvers_agree_with_the_balls

BERNOULLI = Model("bernoulli:0.02")


def holds(balls, *values):
    with precision(400):
        return len(balls) == len(values) and all(b.contains(arb(v)) for b, v in zip(balls, values, strict=True))


def test_the_three_thresholds_of_a_sparse_prior():
    before = flint.ctx.prec, flint.ctx.cap
    found = BERNOULLI.thresholds(digits=23, certify=True)
    assert (flint.ctx.prec, flint.ctx.cap) == before
    assert holds(found.information, "808.9524911295461656177184")
    assert holds(found.amp, "1048.679297457515802384299")
    assert holds(found.spinodal, "776.3874698746408822097681")
    assert holds(found.spectral, 2500)


@pytest.mark.parametrize(
    ("model", "threshold"),
    [
        (Model("community:0.05"), "0.6000533827904695289315318"),
        (Model("gaussian", 3), "8.734660443714068752415768"),
        (Model("rademacher", 3, "linear", 0), "8.734660443714068752415768"),
        (Model("rademacher", 3), "7.070423784554437828777977"),
        (Model("gaussian", 3, "linear", 1), "5.031336017610690720861900"),
        (Model("rademacher"), 1),
    ],
)
def test_known_information_thresholds(model, threshold):
    assert holds(model.thresholds(digits=22, certify=True).information, threshold)


def test_a_known_solution():
    found = BERNOULLI.solve(1250, digits=23, certify=True)
    known = "0.09363256535982121518367330", "0.01868843496574900576794007", "0.00005074239853096995760932306"
    assert holds([found.mutual_information, found.overlap, found.mmse], *known)


@pytest.mark.parametrize(
    ("model", "snr", "stable", "phase"),
    [
        (BERNOULLI, 0, [True], "impossible"),
        (BERNOULLI, "1e-300", [True], "easy"),
        (BERNOULLI, 900, [True, False, True], "hard"),
        (BERNOULLI, "776.3874698746408822097680", [True], "easy"),
        (BERNOULLI, "776.3874698746408822097682", [True, False, True], "easy"),
        (BERNOULLI, "808.952491129546165617718", [True, False, True], "easy"),
        (BERNOULLI, "808.952491129546165617719", [True, False, True], "hard"),
        (Model("rademacher"), 1, [True], "impossible"),
        (Model("rademacher"), 1 + Fraction(1, 10**40), [False, True], "easy"),
        (Model("community:0.05"), 1, [False, True], "easy"),
        (Model("rademacher", 3), "1e300", [True, False, True], "hard"),
        (Model("discrete:2=1"), 3, [True], "easy"),
    ],
)
def test_fixed_points_and_phases_at_delicate_snrs(model, snr, stable, phase):
    found = model.solve(snr, digits=10, certify=True)
    assert ([point.stable for point in found.fixed_points], found.phase) == (stable, phase)


@pytest.mark.parametrize(
    ("model", "snr"),
    [
        (Model("rademacher", 3, "linear", "0.2"), 1e4),  # the curve passes through an infinite snr and returns
        (Model("gauss-bernoulli:0.3", 2, "linear", "0.1"), 30.0),  # it ends there
        (Model("mixture:-1~0.5=1,2~1=1", 2, "linear", 1), 2.0),
    ],
)
def test_linear_activations_agree_with_the_other_solvers(model, snr):
    assert solvers_agree_with_the_balls(model, snr) < 1e-9


def test_two_branches_that_both_last_need_not_tie():
    model = Model("mixture:-1~0.01=1,1~0.01=1", 2, "linear", "0.3")
    found = model.thresholds(digits=5, certify=True)
    assert (len(found.spinodal), len(found.information)) == (1, 1)
    assert model.solve("1e30", certify=True).phase == "easy"


def test_a_narrow_latent_prior_is_recovered_in_the_end():
    model = Model("mixture:-1~0.001=1,1~0.001=1", 2, "linear", "0.3")
    _, jump = model.thresholds(digits=5, certify=True).information
    assert [model.solve(float(jump) * k, certify=True).phase for k in (0.99, 1.01)] == ["easy", "hard"]


@pytest.mark.parametrize(("mean", "count"), [("0.9999999999999", 3), ("1.0000000000001", 1)])
def test_two_folds_are_found_a_hair_from_their_birth(mean, count):
    assert most_fixed_points(Model(f"gaussian:{mean},8", 3)) == count


@pytest.mark.parametrize(
    ("ask", "missing"),
    [
        (lambda: Model("gaussian", 3).solve(8, certify=True), "number of fixed points"),
        (lambda: Model("gaussian:1,8", 3).thresholds(certify=True), "whether the curve folds"),
        (lambda: Model("gauss-bernoulli:0.5", 2, "linear", "0.5").thresholds(certify=True), "no fold far out"),
        (lambda: Model("gaussian", 2, "sign", 1).solve(1, certify=True), "linear activation, not sign"),
        (lambda: critical_point("discrete:0=1,1={}", between=(0.01, 0.1), certify=True), "named prior"),
    ],
)
def test_what_cannot_be_proved_is_named(ask, missing):
    with pytest.raises(AccuracyError, match=missing):
        ask()


def test_too_many_digits_are_refused():
    with pytest.raises(InputError, match="at most 100 digits"):
        BERNOULLI.thresholds(digits=101, certify=True)


def test_critical_points_with_closed_forms():
    community = critical_point("community", digits=30, certify=True)
    biased = critical_point("rademacher", 3, "linear", 0, digits=30, certify=True)
    with precision(400):
        assert holds([community.parameter, community.snr, community.overlap], 0.5 - arb(12).rsqrt(), 1, 0)
        assert holds([biased.parameter, biased.snr, biased.overlap], arb(2) / 3, arb(27) / 4, arb(1) / 3)


def test_the_critical_density_agrees_with_the_reference():
    ball, reference = (critical_point("bernoulli", **how) for how in ({"digits": 12, "certify": True}, {"digits": 14}))
    assert holds([ball.parameter, ball.snr, ball.overlap], reference.parameter, reference.snr, reference.overlap)


def test_the_command_line_gives_balls_and_exits_3_on_a_fold(rankone):
    ball = rankone("thresholds", "--prior", "gaussian", "--order", 3, "--digits", 12, "--certify", "--json").json
    assert abs(Fraction(ball["spinodal"][0]["mid"]) - 8) <= Fraction(ball["spinodal"][0]["rad"]) < 8e-12
    on_fold = rankone("solve", "--prior", "gaussian", "--order", 3, "--snr", 8, "--digits", 12, "--certify")
    assert (on_fold.status, on_fold.out) == (3, "")
    assert "fold" in on_fold.err
