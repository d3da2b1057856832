import math

import numpy as np
import pytest
from scipy import stats

from rankone.numeric import AccuracyError, Model
from rankone.verify.audit import assert_close, audit
from rankone.verify.audit.question import Question

TENSOR = Model("gaussian", order=3)


def upper_branch(snr):
    return (1 + math.sqrt(1 - 8 / snr)) / 2


def test_either_branch_is_right_at_a_jump_and_only_there():
    (jump,) = TENSOR.thresholds().information
    for overlap in (0, upper_branch(jump)):
        assert_close(overlap, TENSOR, "overlap", jump)
    for overlap, snr in ((0, jump * (1 + 1e-9)), (upper_branch(jump), jump * (1 - 1e-9)), (0.9, jump)):
        with pytest.raises(AssertionError):
            assert_close(overlap, TENSOR, "overlap", snr)


def test_an_error_that_a_few_ulps_of_the_input_explain_is_none():
    model, snr = Model("gaussian", order=2), 1 + 2**-36
    assert_close(1 - 1 / (snr + 2 * math.ulp(snr)), model, "overlap", snr)
    with pytest.raises(AssertionError):
        assert_close(1 - 1 / (snr + 20 * math.ulp(snr)), model, "overlap", snr)


def test_an_exact_zero_is_judged_on_the_scale_of_the_quantity():
    assert_close(1e-9, TENSOR, "overlap", 5)
    with pytest.raises(AssertionError):
        assert_close(1e-4, TENSOR, "overlap", 5)


def test_the_reference_overrules_our_floats(monkeypatch, brief):
    values = Question.values
    monkeypatch.setattr(Question, "values", lambda *a: values(*a) * np.where(np.abs(a[1] - 2) < 1e-9, 1.1, 1))
    assert audit(lambda snr: 1 / (1 + snr), "gaussian", "mmse").passed


def test_floats_that_are_wrong_throughout_give_no_verdict(monkeypatch, brief):
    values = Question.values
    monkeypatch.setattr(Question, "values", lambda *a: values(*a) * 1.1)
    with pytest.raises(AccuracyError, match="cannot settle"):
        audit(lambda snr: 1 / (1 + snr), "gaussian", "mmse")


def test_a_generative_model(brief):
    model = Model("gaussian", order=2, activation="linear", alpha=1)
    report = audit(lambda snr: 2 * model.solve(snr).mmse, model, "mmse", snr=(1, 4))
    assert report.findings[0].cause == "constant-factor"


def test_without_a_reference_a_suspect_value_is_shown_but_is_no_finding():
    with pytest.raises(AccuracyError, match=r"your value is 0\.6 and our float64 one is 0\.(5|49999).*be confirmed"):
        assert_close(0.6, stats.norm(), "mmse", 1.0)


def test_without_a_reference_an_exception_is_still_a_finding():
    def partial(snr):
        if snr > 1.5:
            raise ValueError("no bracket")
        return 1 / (1 + snr)

    (finding,) = audit(partial, stats.norm(), "mmse", snr=(1, 2)).findings
    assert finding.kind == "exception"
    assert finding.expected == pytest.approx(1 / (1 + finding.snr))
