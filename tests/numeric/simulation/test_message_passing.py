import numpy as np
import pytest
from scipy.integrate import quad

from rankone.numeric import Model, activation
from rankone.numeric.errors import InputError
from rankone.numeric.simulation import (
    Ensemble,
    Instance,
    Trials,
    amp,
    sample,
    spectral,
    spectral_prediction,
    study_amp,
    study_spectral,
)
from rankone.numeric.simulation.sites import Sites


def test_amp_ends_where_the_textbook_loop_does():
    instance = sample("rademacher:0.7", 500, 2)
    matrix, estimate, before = np.asarray(instance.observed), np.full(500, 0.4), np.zeros(500)
    for _ in range(100):
        field = np.sqrt(2 / 500) * matrix @ estimate - 2 * np.mean(1 - estimate**2) * before
        before, estimate = estimate, np.tanh(field + np.arctanh(0.4))
    run = amp(instance)
    assert run.converged and run.estimate == pytest.approx(estimate, abs=0.01)
    assert run.mse[-1] == pytest.approx(
        np.mean((np.outer(instance.signal, instance.signal) - np.outer(run.estimate, run.estimate)) ** 2)
    )


@pytest.mark.parametrize(
    ("model", "size", "snr", "start"),
    [
        (Model("gaussian"), 400, 1e7, "uninformed"),
        (Model("gaussian", 3), 80, 1e3, "informed"),  # the plain recursion is unstable in its scale here
        (Model("gaussian", 3), 80, 100, "spectral"),
        (Model("gaussian:1,1", 4), 48, 50, "uninformed"),
        (Model("uniform:0,1"), 400, 40, "uninformed"),
        (Model("gaussian:0,1e-40"), 400, 4e80, "spectral"),
        (Model("gaussian", 2, "linear", 2), 400, 1e4, "spectral"),
        (Model("gaussian", 2, "relu", 2), 400, 20, "uninformed"),
        (Model("gaussian", 2, "sign", 2), 400, 2, "spectral"),
        (Model("community:0.2", 2, "linear", 1), 400, 3, "spectral"),
    ],
)
def test_amp_meets_the_mmse(model, size, snr, start):
    study = study_amp(Ensemble.gaussian(model, size, snr, stratified=True), Trials(4), start)
    assert study.facts["converged"] == 4
    assert study.values["vector_mse"].mean == pytest.approx(model.solve(snr).vector_mmse, rel=0.3, abs=0)


@pytest.mark.parametrize("start", ["uninformed", "spectral"])
def test_a_skewed_centred_prior_finds_the_right_sign(start):
    for seed in range(8):
        assert amp(sample("community:0.15", 500, 3, seed=seed, stratified=True), start).overlap[-1] > 0.8


def test_a_discrete_latent_vector_is_not_frozen_by_overconfidence():
    model = Model("rademacher:0.8", 3, "linear", 1)
    assert max(amp(sample(model, 100, 100, seed=seed)).vector_mse[-1] for seed in (0, 8)) < 1e-3


def test_a_curved_activation_is_estimated_as_well_as_amp_believes():
    run = amp(sample(Model("gaussian", 2, "tanh", 2), 500, 30), "spectral")
    assert run.converged and run.vector_mse[-1] == pytest.approx(run.variance.mean(), rel=0.3)


def test_the_nudge_is_not_the_signal_though_the_seeds_are_equal():
    run = amp(sample("gaussian", 400, 0.1, seed=3), seed=3)
    assert run.overlap[0] < 4 / 400 and run.self_overlap[-1] < 1e-6


def test_a_share_revealed_sets_the_first_overlap():
    assert amp(sample("rademacher", 200, 1), "informed", revealed=0.25).overlap[0] == 0.25


def test_an_informed_start_needs_the_signal():
    with pytest.raises(InputError, match="needs the signal"):
        amp(Instance(sample("gaussian", 50, 1).observed, "gaussian", 1), "informed")


@pytest.mark.parametrize("name", ["linear", "sign", "relu", "deadzone:0.5", "tanh", "sign(x - 1) + sin(x)"])
def test_site_posteriors_agree_with_quadrature(name):
    phi, (field, snr, centre, variance) = activation(name), (2.5, 3.0, -0.3, 0.6)

    def integral(function):
        def weighted(z):
            return function(z) * np.exp(field * phi(z) - snr * phi(z) ** 2 / 2 - (z - centre) ** 2 / (2 * variance))

        return quad(weighted, -9, 9, points=[-0.5, 0, 0.5, 1])[0]

    total = integral(lambda z: 1)
    mean = integral(phi) / total
    expected = mean, integral(lambda z: (phi(z) - mean) ** 2) / total, integral(lambda z: z - centre) / total / variance
    found = Sites.of(phi, 1, 1e-3).posterior(np.array([field]), snr, centre + np.array([0, -1e-4, 1e-4]), variance)
    assert np.array(found[:3])[:, 0] == pytest.approx(expected, abs=1e-5)
    assert found.stiffness[0] == pytest.approx((found.score[1] - found.score[2]) / 2e-4, abs=1e-6)


def test_sites_stay_finite_when_the_field_contradicts_a_sharp_prior():
    sites = Sites.of(activation("sign"), 1, 1)
    found = sites.posterior(np.array([1e8, -1e8, 0]), 1e8, np.array([-3.0, 3, 1e-7]), 1e-12)
    assert np.isfinite(found[:3]).all()


def test_lanczos_finds_the_largest_eigenvalue_and_not_the_largest_in_size():
    matrix = np.asarray(sample("gaussian", 100, 4).observed) - 30 * np.eye(100)
    values, vectors = np.linalg.eigh(matrix)
    found = spectral(matrix)
    assert found.eigenvalue == pytest.approx(values[-1] / 10) and abs(found.vector @ vectors[:, -1]) > 1 - 1e-6


def test_the_spectral_threshold_is_the_square_of_the_second_moment():
    assert spectral_prediction("bernoulli:0.02", noise="0.0004") == pytest.approx((2, 0))
    assert spectral_prediction("bernoulli:0.02", noise="0.0001") == pytest.approx((2.5, 0.75))


def test_an_unfolded_tensor_follows_its_prediction():
    study = study_spectral(Ensemble.gaussian(Model("rademacher", 3), 80, 30), Trials(6))
    for mean, error, theory in study.values.values():
        assert abs(mean - theory) < 4 * error + 4 / 80 < 0.15 * theory
