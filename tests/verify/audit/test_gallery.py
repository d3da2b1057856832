import math

import pytest

from rankone.numeric import Model
from rankone.verify.audit import audit

MATRIX = Model("gaussian", order=2)
TENSOR = Model("gaussian:0.2,1", order=3)


@pytest.mark.parametrize(
    ("name", "subject", "quantity", "options"),
    [
        ("mmse", "rademacher", "mmse", {}),
        ("information", "rademacher", "mutual_information", {}),
        ("mmse_of_the_noise", "rademacher", "mmse", {"noise": True}),
        ("mmse_by_subtraction", "rademacher", "mmse", {"atol": 1e-15}),
        ("overlap", MATRIX, "overlap", {"rtol": 1e-12}),
        ("tensor_mmse", TENSOR, "mmse", {}),
        ("tensor_mmse_from_an_uninformed_start", TENSOR, "amp_mmse", {}),
    ],
)
def test_right_solvers_pass(gallery, brief, name, subject, quantity, options):
    report = audit(getattr(gallery, name), subject, quantity, **options)
    assert report.passed, str(report)
    (good,) = report.good
    assert (good.low, good.high) == report.snr
    assert good.digits >= 9


@pytest.mark.parametrize(
    ("name", "subject", "quantity", "cause"),
    [
        ("information_in_bits", "rademacher", "mutual_information", "bits"),
        ("information_without_the_half", "rademacher", "mutual_information", "constant-factor"),
        ("mmse_of_the_noise", "rademacher", "mmse", "noise-for-snr"),
        ("mmse_of_the_amplitude", "rademacher", "mmse", "snr-convention"),
        ("mmse", "rademacher", "overlap", "other-quantity"),
        ("mmse_by_subtraction", "rademacher", "mmse", "cancellation"),
        ("mmse_by_quad", "rademacher", "mmse", "lost-tail"),
        ("overlap_after_200_steps", MATRIX, "overlap", "too-few-iterations"),
        ("tensor_mmse_from_an_uninformed_start", TENSOR, "mmse", "algorithmic-branch"),
        ("tensor_mmse_from_an_informed_start", TENSOR, "mmse", "informed-branch"),
        ("tensor_mmse", TENSOR, "amp_mmse", "optimal-branch"),
    ],
)
def test_faulty_solvers_are_caught_and_named(gallery, brief, name, subject, quantity, cause):
    function = getattr(gallery, name)
    report = audit(function, subject, quantity)
    (finding,) = (finding for finding in report.findings if finding.kind == "error")
    assert finding.cause == cause
    assert finding.value == function(finding.snr)
    assert len(f"{finding.snr:e}".partition("e")[0].rstrip("0")) <= 3, "the input has at most two digits"
    assert not report


def test_the_good_range_ends_where_the_fault_begins(brief):
    report = audit(lambda snr: 1 / (1 + snr) + (snr > 37) * 1e-3, "gaussian", "mmse")
    (good,) = report.good
    assert (good.low, good.digits) == (1e-4, 12)
    assert 36.9 < good.high <= 37
    assert (report.findings[0].cause, report.findings[0].snr) == (None, 40)
    assert report.findings[0].expected == pytest.approx(1 / 41, rel=1e-15)


def test_a_narrow_fault_away_from_round_numbers_is_found():
    report = audit(lambda snr: (1 + 0.01 * (3.31 < snr < 3.39)) / (1 + snr), "gaussian", "mmse")
    assert 3.31 < report.findings[0].snr < 3.39
    assert len(report.good) == 2


def test_a_very_narrow_hard_phase_is_probed(brief):
    model = Model("bernoulli:0.04138", order=2)
    found = model.thresholds()
    assert 0 < found.amp[0] / found.information[0] - 1 < 1e-5
    report = audit(lambda snr: model.solve(snr).amp_mmse, model, "mmse", snr=(100, 1000))
    assert report.findings[0].cause == "algorithmic-branch"
    assert found.information[0] < report.findings[0].snr < found.amp[0]


def test_broken_laws_are_reported():
    report = audit(lambda snr: math.log2(1 + snr) / 2, "gaussian", "mutual_information")
    assert {finding.law for finding in report.findings} == {None, "law/i-mmse", "law/mmse-is-below-the-linear-estimate"}


def test_a_seed_gives_one_report(gallery, brief):
    first, second = (audit(gallery.mmse_by_subtraction, "rademacher", "mmse", seed=3) for _ in range(2))
    assert first == second


@pytest.mark.parametrize("function", [lambda snr: 0, lambda snr: (1 + 1e-3 * math.sin(1e9 * snr)) / (1 + snr)])
@pytest.mark.parametrize("subject", ["gaussian", "rademacher"])
def test_no_cause_is_invented(brief, function, subject):
    findings = audit(function, subject, "mmse", snr=(1e-4, 1e5 if subject == "gaussian" else 5)).findings
    assert {finding.cause for finding in findings} == {None}
