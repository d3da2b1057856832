import pytest

from rankone.numeric.simulation import Measured
from rankone.verify.experiments.simulations import coupling, enumeration, message_passing, universality
from rankone.verify.experiments.simulations.bands import Comparison, judge
from rankone.verify.ledger.experiment import Effort
from rankone.verify.outcome import Verdict

EXPERIMENTS = [
    *message_passing.matrix,
    *message_passing.tensor,
    *universality.experiments,
    *coupling.experiments,
    *enumeration.experiments,
]


@pytest.mark.parametrize("experiment", EXPERIMENTS, ids=lambda experiment: experiment.id)
def test_each_claim_holds_for_another_seed_and_rejects_a_wrong_theory(experiment):
    outcome = experiment.run(Effort(seed=2027))
    assert outcome.verdict == Verdict.TESTED, outcome.method
    assert any(step.words.startswith("rejected") for step in outcome.steps)


@pytest.mark.parametrize(
    ("mean", "right", "wrong", "verdict"),
    [
        (1.0, 1.05, 2, Verdict.TESTED),
        (1.0, 1.07, 2, Verdict.FAILED),
        (1.0, 1.0, 1.05, Verdict.UNDECIDED),
        (float("nan"), 1.0, 2, Verdict.FAILED),
    ],
)
def test_the_band_is_sampling_error_plus_the_finite_size_term(mean, right, wrong, verdict):
    comparison = Comparison("right", Measured([1.0, mean], [0.01, 0.01], right), finite_size=0.02)
    assert judge("", 1_000, [comparison], [comparison.against("wrong", wrong)]).verdict == verdict
