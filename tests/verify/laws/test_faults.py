"""Each law notices a small fault planted in the solvers."""

from dataclasses import replace

import numpy as np
import pytest

from rankone.numeric import Model, Prior
from rankone.verify.laws import Law, channel, model, symbolic


def scaled(factor):
    return lambda value, snr: value * factor


def rippled(value, snr):
    return value * (1 + 1e-3 * np.sin(1e6 * np.log(snr + 1e-300)))


def changed(name, change):
    return lambda solution, snr: replace(solution, **{name: change(getattr(solution, name), snr)})


FAULTS = {
    channel.channel_equals_the_reference: (Prior, "mmse", scaled(1 + 1e-11)),
    channel.i_mmse: (Prior, "mmse", scaled(1 + 1e-10)),
    channel.channel_is_monotone: (Prior, "overlap", rippled),
    channel.information_is_concave: (Prior, "mutual_information", rippled),
    channel.mmse_is_below_the_linear_estimate: (Prior, "mmse", scaled(1 + 1e-10)),
    channel.mmse_and_overlap_add_up: (Prior, "overlap", scaled(1 - 1e-11)),
    channel.shift_and_scale: (Prior, "mutual_information", lambda value, snr: value * (1 + 1e-10 * (snr > 1))),
    channel.information_tends_to_the_entropy: (Prior, "mutual_information", scaled(1 - 1e-11)),
    model.solution_equals_the_reference: (Model, "solve", changed("mmse", scaled(1 + 1e-8))),
    model.thresholds_equal_the_reference: (Model, "thresholds", lambda found: replace(found, amp=[])),
    model.state_evolution_stops_at_a_stationary_point: (Model, "state_evolution", scaled(1 - 1e-8)),
    model.slope_of_the_information: (Model, "solve", changed("mmse", scaled(1 + 1e-6))),
    model.solution_is_monotone: (Model, "solve", changed("overlap", rippled)),
    model.solution_is_optimal: (Model, "solve", changed("mutual_information", scaled(1 + 1e-8))),
    model.order_of_the_thresholds: (
        Model,
        "thresholds",
        lambda found: replace(found, information=found.spinodal, spinodal=found.information),
    ),
    symbolic.potential_equals_the_symbolic_one: (Model, "potential", lambda value, overlap, snr: value * (1 + 1e-10)),
}


def test_every_law_has_a_fault():
    modules = channel, model, symbolic
    assert {law for module in modules for law in vars(module).values() if isinstance(law, Law)} == set(FAULTS)


@pytest.mark.parametrize("law", FAULTS, ids=lambda law: law.id)
def test_the_law_can_fail(law, monkeypatch):
    owner, name, fault = FAULTS[law]
    right = getattr(owner, name)

    def faulty(self, *arguments, **options):
        result = right(self, *arguments, **options)
        return result if options.get("digits") else fault(result, *arguments[: fault.__code__.co_argcount - 1])

    monkeypatch.setattr(owner, name, faulty)
    monkeypatch.setattr("rankone.verify.laws.search._SHRINK_STEPS", 0)
    (miss,) = law.survey(30).misses
    assert miss.error > law.tolerance
    assert not miss.raised
