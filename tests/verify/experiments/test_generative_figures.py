from functools import partial

import pytest

from rankone.verify.experiments import generative
from rankone.verify.ledger.experiment import Effort, Experiment

PARTS = [part for entry in generative.FIGURES for part in getattr(entry, "parts", [entry])]


@pytest.mark.parametrize("part", [part for part in PARTS if isinstance(part, Experiment)], ids=lambda part: part.id)
def test_holds(part):
    assert part.run(Effort()).verdict == "tested"


@pytest.mark.parametrize(
    "findings",
    [
        partial(generative.small_alpha, ["gaussian"], "linear", "rademacher", 8.73),
        partial(generative.small_alpha, ["gaussian"], "linear", "gaussian", 8.74),
        partial(generative.falling_jump, ["rademacher:0.6"], "linear", [0]),
    ],
)
def test_a_false_reading_fails(findings):
    assert generative.experiment("mine/false", findings).run(Effort()).verdict == "failed"
