from itertools import combinations_with_replacement, product

import numpy as np
import pytest

from rankone.numeric import Model, prior
from rankone.numeric.errors import InputError
from rankone.numeric.simulation import Trials, posterior, sample, study_exact, study_sum_rule


@pytest.mark.parametrize("model", [Model("discrete:-1=1,0=2,2=1", 3), Model("discrete:-1=1,0=2,2=1", 2, "tanh", 1)])
def test_the_posterior_is_bayes_rule(model):
    instance = sample(model, 3, 5)
    array, signals, weights = np.asarray(instance.observed), [], []
    for state in product([-1, 0, 2], repeat=3):
        x = np.array(state) if model.activation is None else np.tanh(instance.weights @ state / 3**0.5)
        misfit = sum(
            (array[index] - 5**0.5 * x[list(index)].prod() / 3 ** ((model.order - 1) / 2)) ** 2
            for index in combinations_with_replacement(range(3), model.order)
        )
        signals.append(x)
        weights.append(2 ** state.count(0) * np.exp(-misfit / 2))
    assert posterior(instance).mean == pytest.approx(np.average(signals, axis=0, weights=weights))


@pytest.mark.parametrize("order", [2, 3])
def test_one_entry_is_a_scalar_channel(order):
    found, scalar = study_exact(Model("bernoulli:0.3", order), 1, 4, Trials(40_000)).values, prior("bernoulli:0.3")
    for name, expected in ("mutual_information", scalar.mutual_information(4)), ("mmse", scalar.mmse(4)):
        assert abs(found[name].mean - expected) < 5 * found[name].error < 0.1 * expected


def test_without_signal_the_error_is_the_variance_of_the_whole_tensor():
    found = study_exact(Model("rademacher", 3), 4, 0, Trials(8)).values
    assert (found["mutual_information"].mean, found["mmse"].mean) == pytest.approx((0, 1))


@pytest.mark.parametrize("order", [2, 3])
def test_the_sum_rule_closes(order):
    study = study_sum_rule(Model("bernoulli:0.6", order), 5, 10, Trials(4_096), perturbation="0.01")
    residual, path = study.values["residual"], study.curves["path"].mean
    assert abs(residual.mean) < 5 * residual.error < 0.5 * study.values["side_term"].mean
    speeds = study.curves["overlap"].mean ** (order - 1)
    assert path[-1] == pytest.approx(0.01 + np.trapezoid(speeds, study.points), rel=1e-2)


@pytest.mark.parametrize(("name", "size", "message"), [("gaussian", 3, "finitely many"), ("rademacher", 21, r"2\^21")])
def test_what_cannot_be_enumerated_is_refused(name, size, message):
    with pytest.raises(InputError, match=message):
        study_exact(name, size, 1)
