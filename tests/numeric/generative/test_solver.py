import math

import numpy as np
import pytest
from scipy import stats

from rankone.numeric import AccuracyError, Activation, InputError, Model, critical_point


def close(expected, rel=1e-10):
    return pytest.approx(expected, rel=rel, abs=0)


def numbers(solution):
    return [float(value) for point in solution.fixed_points for value in vars(point).values()]


def test_values_from_a_separate_program():
    assert Model("gaussian", 3, "linear", 1).thresholds().information == close([5.031336017610690720861900], 1e-13)
    assert Model("gaussian", 3, "sign", 1).thresholds().information == close([5.7085107912])
    for activation, snr, expected in (
        ("tanh", 123.83191648881711, (0.55328506421, 0.31129656311, 0.031133868344)),
        ("relu", 65.29812446400081, (0.45903208735, 0.42868695625, 0.046219123562)),
    ):
        found = Model("gaussian", 3, activation, 1).solve(snr)
        assert (found.mutual_information, found.overlap, found.mmse) == close(expected)


@pytest.mark.parametrize(
    ("model", "snr", "count"),
    [
        (("sparse-rademacher:0.05", 2, "linear", 2), 135, 4),  # the latent folds twice
        (("gauss-bernoulli:0.1", 2, "linear", 0.15), 1e6, 4),  # the curve has a gap
        (("gaussian", 3, "linear", 1e6), 1e-4, 3),
        (("gaussian", 2, "linear", 1e6), 3, 2),
        (("gaussian:1,1", 4, "linear", 1e-12), 2, 1),
        (("rademacher:0.6", 3, "linear", 0), 8, 3),
        (("rademacher", 2, "linear", 3), 200, 2),  # the error is 1e-132
        (("gaussian", 2, "linear", 1), 0.5 + 1e-12, 2),
        (("rademacher", 2, "sign", 2), 1, 4),  # exact recovery
        (("gaussian", 2, "abs", 2), 3, 2),  # past the branch point
    ],
    ids=str,
)
def test_every_fixed_point_equals_the_reference(model, snr, count):
    found = Model(*model).solve(snr)
    assert len(found.fixed_points) == count
    assert numbers(found) == close(numbers(Model(*model).solve(snr, digits=12)))
    assert found.mutual_information == min(point.potential for point in found.fixed_points)


def test_exact_recovery_takes_over_where_the_information_reaches_the_entropy():
    model = Model("rademacher", 3, "sign", 1.3)
    found = model.thresholds()
    assert (len(found.information), len(found.spinodal), found.amp) == (2, 1, [])
    solution = model.solve(found.information[1] * np.array([1 - 1e-7, 1 + 1e-7]))
    assert solution.mutual_information == close([math.log(2) / 1.3] * 2, 1e-7)
    assert solution.mmse[0] > 0.01
    assert (solution.mmse[1], solution.fixed_points[1][-1].latent_snr) == (0, math.inf)


def test_an_even_activation_learns_the_latent_only_past_its_branch_point():
    model = Model("gaussian", 2, "abs", 2)
    before, after = (model.solve(1.175847082308225 * factor) for factor in (0.999, 1.001))
    assert [(point.latent_overlap, point.stable) for point in before.fixed_points] == [(0, True)]
    assert [point.stable for point in after.fixed_points] == [False, True]
    assert before.mutual_information == close(
        Model("gaussian", 2, "abs", 0).solve(1.175847082308225 * 0.999).mutual_information
    )
    assert model.state_evolution(12, steps=80)[-1] == close(model.solve(12).amp_overlap, 1e-6)


@pytest.mark.parametrize("order", [2, 3, 10])
def test_the_limit_of_a_centred_latent_is_the_iid_model(order):
    limit, iid = Model("sparse-rademacher:0.3", order, "sign", 0), Model("rademacher", order)
    snrs = math.factorial(order - 1) * np.array([0, 0.3, 1.2, 4, 20, 500])
    for name in "mutual_information", "overlap", "mmse", "amp_overlap":
        assert getattr(limit.solve(snrs), name) == close(getattr(iid.solve(snrs), name))
    for kind in "information", "amp", "spinodal", "spectral":
        assert getattr(limit.thresholds(), kind) == close(getattr(iid.thresholds(), kind))
    assert limit.solve(1).up_to_sign == iid.solve(1).up_to_sign


def test_a_rare_step_keeps_its_digits():
    limit = Model(f"sparse-rademacher:{math.erfc(5 / 2**0.5)!r}").thresholds()
    assert Model("gaussian", 2, "deadzone:5", 0).thresholds().information == close(limit.information)


@pytest.mark.parametrize(("width", "order"), [(9, 2), (12, 3)])
def test_a_wide_dead_zone_is_a_very_sparse_prior(width, order):
    model, iid = (
        Model("gaussian", order, f"deadzone:{width}", 0),
        Model(f"sparse-rademacher:{math.erfc(width / 2**0.5)!r}", order),
    )
    snrs = iid.thresholds().information[0] * np.array([0.9, 1.001, 5])
    found, expected = model.solve(snrs), iid.solve(snrs)
    for name in "mutual_information", "overlap", "mmse":
        assert getattr(found, name) == close(getattr(expected, name))
    assert model.potential(found.overlap, snrs) == close(found.mutual_information, 1e-12)


def test_a_rare_step_has_a_mean():
    assert Model("gaussian", 2, "step(x - 12)", 0).solve(0).overlap == close((math.erfc(12 / 2**0.5) / 2) ** 2)


@pytest.mark.parametrize(
    "model",
    [("gaussian", 2, "deadzone:20", 1), ("gaussian", 2, "deadzone:9", 0), ("rademacher", 2, "x + step(x - 30)", 1)],
    ids=str,
)
def test_what_lies_too_far_in_the_tail_is_refused(model):
    with pytest.raises(AccuracyError, match="tail of its argument"):
        Model(*model).thresholds()


def test_a_scipy_latent_equals_the_named_one():
    found, expected = (Model(law, 3, "sign", 0.5).solve(10) for law in (stats.uniform(-1, 3), "uniform:-1,2"))
    assert numbers(found) == close(numbers(expected))
    model = Model("uniform:-1,1", 2, "linear", 2)
    assert numbers(model.solve(30)) == close(numbers(model.solve(30, digits=12)))


def test_the_mean_of_the_latent_is_side_information():
    # With a linear activation X = |m|·V + noise, so the overlap at snr 0 is m².
    found = Model("gaussian:2,1", 3, "linear", 0).solve(0)
    assert (found.overlap, found.mutual_information, found.fixed_points[0].latent_overlap) == close((4, 0, 4))


def test_a_formula_or_a_function_equals_the_named_activation():
    expected = Model("gaussian", 2, "sign", 0).solve(20).mmse
    for activation in "x/abs(x)", Activation(np.sign, jumps=[0]):
        assert Model("gaussian", 2, activation, 0).solve(20).mmse == close(expected)


@pytest.mark.parametrize("model", [("discrete:2=1", 3, "tanh", 1), ("gaussian", 2, "3", 1)], ids=str)
def test_a_signal_that_w_gives_away(model):
    found = Model(*model).solve(5)
    assert (found.mutual_information, found.mmse, found.overlap) == (0, 0, Model(*model).second_moment)
    assert Model(*model).thresholds().information == []


def test_the_potential_is_the_inf_sup():
    model, q_x, snr = Model("sparse-rademacher:0.05", 2, "linear", 0.5), 0.04, 20_000.0
    r_s = np.geomspace(1, 1e3, 20_001)
    error = model.prior.mmse(r_s)  # ρ_s − q_s, for which this r_s attains the supremum
    glm = (model.prior.mutual_information(r_s) - r_s * error / 2) / 0.5 + np.log1p(snr * q_x * error) / 2
    assert model.potential(q_x, snr) == close(glm.min() + snr * (0.05 - q_x) ** 2 / 4, 1e-7)
    assert model.potential(0, snr) == close(snr * 0.05**2 / 4)


def test_state_evolution_follows_the_clock_of_amp():
    q_x, q_s, expected = 0.2, 0.1, [0.2]
    for _ in range(5):
        shrink = 1 / (1 + 1.5 * q_x * (1 - q_s))
        latent_snr = 2 * 1.5 * q_x * shrink
        q_x, q_s = 1 - (1 - q_s) * shrink, latent_snr / (1 + latent_snr)
        expected.append(q_x)
    model = Model("gaussian", 2, "linear", 2)
    assert model.state_evolution(1.5, start=0.2, steps=5, latent_start=0.1) == close(expected)
    assert model.state_evolution([0.2, 1.5], steps=400)[-1] == pytest.approx(model.solve([0.2, 1.5]).amp_overlap)
    with pytest.raises(InputError, match="latent start"):
        model.state_evolution(1, latent_start=2)


def test_the_jump_is_born_at_two_thirds():
    assert critical_point("rademacher", 3, "linear", 0).parameter == close(2 / 3)


def test_past_the_range_it_raises():
    with pytest.raises(AccuracyError, match="too high"):
        Model("gaussian", 2, "sign", 1).solve(1e13)


def test_the_command_line(rankone, refused):
    model = "--prior", "rademacher", "--order", 2, "--activation", "sign"
    found = rankone("solve", *model, "--alpha", 2, "--snr", 1, "--json").json
    assert found["overlap"] == close(0.4576716910213156)
    assert [point["stable"] for point in found["fixed_points"]] == [False, True, False, True]
    assert "negative" in refused("thresholds", *model, "--alpha", -1)
    assert "activation" in refused("thresholds", "--prior", "gaussian", "--alpha", 1)


def test_a_rounded_threshold_is_answered():
    onset = 1 / (1 + 4 / math.pi**2)
    model = Model("gaussian", 2, "sign", 1)
    # The overlap leaves 0 along a line, whose slope float64 can read further out.
    slope = model.solve(onset + 1e-5).overlap / 1e-5
    assert model.solve(0.7116).overlap == close(slope * (0.7116 - onset), 1e-4)


def test_a_python_function_has_no_second_opinion():
    with pytest.raises(AccuracyError, match="within rounding of a transition"):
        Model("gaussian", 2, Activation(np.sign, jumps=[0]), 0).solve(1 + 1e-9)


def test_a_curve_through_a_branch_point_needs_no_second_opinion():
    model = Model("rademacher", 2, Activation(np.abs, kinks=[0]), 2)
    overlaps = model.solve(1.1758470823082359 * (1 + np.array([-1e-8, 1e-8, 1e-4]))).overlap
    assert overlaps[0] < overlaps[1] < overlaps[2]
    assert overlaps[1] == close(overlaps[0], 1e-7)


@pytest.mark.parametrize("alpha", ["1e-100", "1e300"])
def test_alpha_past_its_limits_is_refused(alpha):
    with pytest.raises(InputError, match="alpha must be 0, or from 1e-20"):
        Model("bernoulli:0.3", 2, "sign", alpha)


def test_a_jump_too_small_to_follow_is_refused():
    with pytest.raises(AccuracyError, match="loses a fixed point"):
        Model("rademacher", 2, "x + 1e-9*sign(x)", "1e-20").solve(2)


def test_the_formula_x_is_the_linear_activation():
    assert Model("gaussian", 2, "x", 1).thresholds(certify=True).information[0].contains(0.5)
