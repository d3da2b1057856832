import math

import pytest
from hypothesis import assume

from rankone.numeric import AccuracyError
from rankone.verify.laws import choices, decimals, excess, law, mismatch, priors, snrs
from rankone.verify.laws.errors import slope_mismatch
from rankone.verify.ledger.experiment import Effort
from rankone.verify.outcome import Verdict


def outcome(function):
    return law(snrs(), tolerance=1e-9, cases=20)(function).run(Effort())


def test_a_law_is_an_entry_that_reports_samples_and_worst_error():
    @law(priors(), snrs(), tolerance=1e-9, cases=4)
    def nearly_nothing(prior, snr):
        """A title.

        A statement.
        """
        return 1e-10

    assert (nearly_nothing.id, nearly_nothing.title) == ("law/nearly-nothing", "A title.")
    found = nearly_nothing.run(Effort())
    assert (found.verdict, found.samples, found.worst_error) == (Verdict.TESTED, 4, 1e-10)
    assert nearly_nothing.run(Effort(large=True)).samples == 100


def test_a_miss_is_shrunk():
    found = outcome(lambda snr: float(snr > 300))
    assert found.verdict is Verdict.FAILED
    assert float(found.counterexample["snr"]) in (400, 500, 1000, 10_000, 1e8)


@pytest.mark.parametrize("function", [lambda snr: math.nan, lambda snr: 1 / 0, lambda snr: None])
def test_nan_and_crashes_fail(function):
    assert outcome(function).verdict is Verdict.FAILED


def refusing(above):
    def function(snr):
        if snr > above:
            raise AccuracyError("too hard")
        return 0.0

    return function


def test_refusals_are_counted_apart():
    survey = law(snrs(), tolerance=0)(refusing(1e7)).survey(100)
    assert survey.refusals
    assert survey.checked + len(survey.refusals) == 100
    assert all(refusal.case["snr"] > 1e7 for refusal in survey.refusals)


@pytest.mark.parametrize("function", [refusing(-1), refusing(2), lambda snr: assume(False)])
def test_a_law_cannot_pass_on_nothing(function):
    hollow = law(choices([1, 2, 3]), tolerance=0)(function)
    assert hollow.run(Effort()).verdict is Verdict.UNDECIDED
    with pytest.raises(AssertionError, match="undecided"):
        hollow.check()


def test_a_survey_can_collect_every_miss():
    survey = law(snrs(), tolerance=0)(lambda snr: float(snr > 1)).survey(50, shrink=False)
    assert survey.checked == 50
    assert 10 < len(survey.misses) < 40


def test_cases_depend_on_the_seed_alone():
    def cases(seed):
        return law(snrs(), tolerance=0)(lambda snr: 1).survey(15, seed, shrink=False).misses

    assert cases(1) == cases(1) != cases(2)


def test_a_source_may_follow_the_first_argument_and_may_run_out():
    assert (
        law(decimals(1, 9), lambda top: snrs(0, top), tolerance=0)(lambda top, snr: excess(snr, top)).survey().checked
    )
    assert law(choices("abc"), tolerance=0)(lambda letter: 0).survey(100).checked == 3


def test_measures_of_error():
    assert (excess(1, 3), excess(3, 1), excess([0, 3], 1, size=4)) == (0, 0.5, 0.5)
    assert mismatch(3e-200, 2e-200) == pytest.approx(0.5)
    assert mismatch([1], [1, 1]) == mismatch(math.nan, 1) == mismatch(math.inf, math.inf) == math.inf
    assert slope_mismatch(lambda x: x**3, lambda x: 3 * x**2, [1, 1.5, 2]) < 1e-15
    assert slope_mismatch(lambda x: x**3, lambda x: 3.000001 * x**2, [1, 2]) > 1e-8
