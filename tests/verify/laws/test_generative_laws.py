from dataclasses import replace

import pytest

from rankone.numeric import Model, activation, output_information
from rankone.verify.laws import generative

TANH, MODEL = activation("tanh"), Model("gaussian", 2, "linear", 2)


@pytest.mark.parametrize(
    ("law", "case", "field", "fault"),
    [
        (generative.output_information_is_concave, (TANH, 1, 0.5, 1, 0.3), "information", lambda value: value**3),
        (generative.output_information_is_lipschitz, ("sign", 0, 0.1, 0, 1), "information", lambda value: 1.1 * value),
        (generative.derivatives_of_the_output_information, (TANH, 0.1, 0.5, 1), "overlap_derivative", abs),
        (generative.generative_fixed_points_are_stationary, (MODEL, 1), "overlap", lambda value: value * (1 + 1e-8)),
    ],
)
def test_a_faulty_output_channel_is_caught(monkeypatch, law, case, field, fault):
    def faulty(*arguments):
        found = output_information(*arguments)
        return replace(found, **{field: fault(getattr(found, field))})

    assert law(*case) <= law.tolerance
    monkeypatch.setattr(generative, "output_information", faulty)
    assert law(*case) > law.tolerance


@pytest.mark.parametrize(
    ("law", "case"),
    [(generative.generative_envelope, (MODEL, 1, 0.3)), (generative.small_alpha_tends_to_the_limit, (MODEL, 2))],
)
def test_a_faulty_information_is_caught(monkeypatch, law, case):
    solve = Model.solve

    def faulty(model, snr):
        found = solve(model, snr)
        return replace(found, mutual_information=found.mutual_information * (1 + 1e-6 * bool(model.alpha)))

    monkeypatch.setattr(Model, "solve", faulty)
    assert law(*case) > law.tolerance


def test_a_lost_threshold_is_caught(monkeypatch):
    thresholds, law = Model.thresholds, generative.generative_thresholds_equal_the_reference

    def faulty(model, digits=None):
        return thresholds(model, digits) if digits else replace(thresholds(model), amp=[])

    monkeypatch.setattr(Model, "thresholds", faulty)
    assert law(MODEL) > law.tolerance
