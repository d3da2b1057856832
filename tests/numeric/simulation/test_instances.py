import math
import tracemalloc
from itertools import permutations

import numpy as np
import pytest
from scipy import sparse

from rankone.numeric import Model
from rankone.numeric.errors import InputError
from rankone.numeric.simulation import Ensemble, Instance, Trials, amp, sample, study_instance
from rankone.numeric.simulation.symmetric import Symmetric, sorted_indices


@pytest.mark.parametrize("order", [2, 3, 4])
def test_packed_arrays_agree_with_full_ones(order):
    random = np.random.default_rng(order)
    packed, x = Symmetric.noise(6, order, random), random.normal(size=6)
    noise = np.asarray(packed)
    assert all(np.array_equal(noise, noise.transpose(axes)) for axes in permutations(range(order)))
    assert np.array_equal(noise[*sorted_indices(6, order)], packed.entries)
    packed.add_power(0.7, x)
    full = np.asarray(packed)
    assert full - noise == pytest.approx(0.7 * x[np.indices(full.shape)].prod(axis=0), abs=1e-5)
    for _ in range(order - 1):
        full = full @ x
    assert packed.contract(x) == pytest.approx(full / math.factorial(order - 1), rel=1e-4)


@pytest.mark.parametrize(
    "model", [Model("bernoulli:0.3"), Model("gaussian", 3), Model("rademacher", 4), Model("gaussian", 3, "relu", 2)]
)
def test_instances_have_the_papers_scalings(model):
    study = study_instance(Ensemble.gaussian(model, {2: 400, 3: 60, 4: 24}[model.order], 400), Trials(12))
    for mean, error, theory in study.values.values():
        assert abs(mean - theory) <= 5 * error + 1e-12
    assert study.values["amplitude"].error < 0.05 * 20


def test_a_generative_signal_comes_from_its_weights():
    instance = sample(Model("rademacher", 2, "sign", "3/2"), 30, 1)
    assert instance.weights.shape == (30, 20)
    assert np.array_equal(instance.signal, np.sign(instance.weights @ instance.latent))


def test_the_seed_alone_decides_the_instance():
    first, again, other = (np.asarray(sample("gaussian", 20, 1, seed=seed).observed) for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_a_stratified_signal_has_the_priors_histogram():
    counts = [sample("bernoulli:0.1", 400, 1, seed=seed, stratified=True).signal.sum() for seed in range(10)]
    assert max(abs(count - 40) for count in counts) <= 2


@pytest.mark.parametrize("order", [2, 3])
@pytest.mark.parametrize(
    "form", [np.array, np.asfortranarray, np.float32, np.ndarray.tolist, lambda a: a.astype(">f8")]
)
def test_a_users_array_gives_the_same_run_in_any_form(order, form):
    drawn = sample(Model("rademacher:0.8", order), 40, 9)
    own = Instance(form(np.asarray(drawn.observed)), drawn.model, 9)
    assert amp(own, steps=5).estimate == pytest.approx(amp(drawn, steps=5).estimate, abs=1e-4)


def test_noise_names_the_matrix_papers_scaling():
    drawn = sample("rademacher:0.8", 200, 4)
    scaled = np.asarray(drawn.observed) / 2
    assert amp(Instance(scaled, drawn.model, noise=0.25)).estimate == pytest.approx(amp(drawn).estimate, abs=1e-4)
    with pytest.raises(InputError, match=r"root mean square of 0\.[45]"):
        amp(Instance(scaled, drawn.model, 4))


def test_a_sparse_matrix_is_read():
    assert np.array_equal(np.asarray(Instance(sparse.eye(5), "gaussian", 1).observed), np.eye(5))


def spoiled(shape, index, value):
    array = np.zeros(shape)
    array[index] = value
    return array


@pytest.mark.parametrize(
    ("array", "order", "message"),
    [
        (spoiled((300, 300), (280, 3), 1), 2, r"not symmetric: entry \(3, 280\) is 0, and entry \(280, 3\) is 1"),
        (spoiled((300, 300), (280, 3), np.nan), 2, r"not finite: entry \(280, 3\) is nan"),
        (spoiled((300, 300), (7, 7), np.inf), 2, r"not finite: entry \(7, 7\) is inf"),
        (spoiled((50, 50, 50), (45, 45, 2), 1), 3, "not symmetric"),
        (spoiled((50, 50, 50), (45, 2, 2), 1), 3, "not symmetric"),
        (np.full((3, 3, 3), 1e40), 3, "rescale"),
        (np.zeros((3, 4)), 2, "square"),
        (np.zeros((3, 3)), 3, "2 axes, and the model has order 3"),
        (np.zeros((3, 3), complex), 2, "real numbers"),
        ([[1, 2], [3]], 2, "rectangular"),
    ],
)
def test_a_bad_array_is_named_for_its_fault(array, order, message):
    with pytest.raises(InputError, match=message):
        Instance(array, Model("gaussian", order), 1)


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_no_second_copy_is_held():
    model = Model("rademacher:0.8")
    matrix = np.asarray(sample(model, 1_500, 2).observed)
    assert peak_bytes(lambda: amp(Instance(matrix, model, 2))) < 0.1 * matrix.nbytes
    assert peak_bytes(lambda: amp(sample(model, 1_500, 2))) < 0.35 * matrix.nbytes
    assert peak_bytes(lambda: amp(sample(Model(model.prior, 3), 150, 9), steps=2)) < 0.2 * 8 * 150**3


@pytest.mark.parametrize(("order", "size"), [(2, 10**7), (3, 40_000), (6, 10**9)])
def test_what_cannot_fit_is_refused_before_it_is_allocated(order, size):
    def attempt():
        with pytest.raises(InputError, match="GB of memory"):
            sample(Model("gaussian", order), size, 1)

    assert peak_bytes(attempt) < 10**7


def test_an_snr_past_single_precision_is_refused():
    with pytest.raises(InputError, match=r"at most 1e\+08"):
        sample("gaussian", 10, 2e8)
