"""The surface for a user's own test suite."""

import numpy as np
import pytest
from hypothesis import given

from rankone.numeric import InputError, prior
from rankone.verify.audit import assert_accurate, assert_close, audit
from rankone.verify.laws import choices, models, priors, snrs


@given(snrs())
def test_a_right_value_is_close(snr):
    assert_close(1 / (1 + snr), "gaussian", "mmse", snr)


def test_the_failure_message_is_enough_to_act_on():
    with pytest.raises(AssertionError) as failure:
        assert_close(0.5, "gaussian", "mutual_information", 1)
    for words in ("mutual_information", "gaussian", "snr 1.0", "yours 0.5", "0.346573590279972", "bits for nats"):
        assert words in str(failure.value)


def test_arrays_and_nan():
    snr = np.array([3.0, 1.0])
    assert_close(1 / (1 + snr), "gaussian", "mmse", snr)
    with pytest.raises(AssertionError, match="nan"):
        assert_close([0.25, np.nan], "gaussian", "mmse", snr)
    with pytest.raises(InputError):
        assert_close([0.25], "gaussian", "mmse", snr)


def test_assert_accurate(gallery, brief):
    assert_accurate(gallery.mmse_by_subtraction, "rademacher", "mmse", snr=(0, 30))
    with pytest.raises(AssertionError, match="cancellation in the tail"):
        assert_accurate(gallery.mmse_by_subtraction, "rademacher", "mmse")


def test_drawn_priors():
    report = audit(lambda prior, snr: prior.mmse(snr), priors(), "mmse", cases=4)
    assert (report.passed, report.subject) == (True, "4 drawn cases")


def test_drawn_models():
    assert_accurate(lambda model, snr: model.solve(snr).overlap, models(extreme=False), "overlap", cases=2)


def test_the_failing_prior_is_shrunk_and_named(brief):
    def forgets_the_mean(prior, snr):
        return float(prior.second_moment) - (prior.overlap(snr) - prior.mean**2)

    report = audit(forgets_the_mean, priors(), "mmse", snr=(0.1, 1))
    assert report.subject.startswith("the scalar channel of rademacher:0.")
    assert not report.passed


def test_the_law_of_shift_and_scale_reaches_a_function_of_the_prior():
    gaussian = prior("gaussian")
    report = audit(lambda prior, snr: 1 / (1 + snr), choices([gaussian]), "mmse")
    assert [finding.law for finding in report.findings] == ["law/shift-and-scale"]


def test_drawn_priors_need_a_function_that_takes_one():
    with pytest.raises(InputError, match=r"\(prior, snr\)"):
        audit(lambda snr: 0, priors(), "mmse")
