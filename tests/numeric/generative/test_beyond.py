import math

import pytest
from scipy import stats

from rankone.numeric import AccuracyError, Model


@pytest.mark.parametrize(("alpha", "last"), [("0.1", 2208929.772), ("0.004", 6.559905478620e150)])
def test_a_threshold_far_out_is_listed(alpha, last):
    found = Model("rademacher", 3, "linear", alpha).thresholds()
    assert found.information[1:] == pytest.approx([last], rel=1e-9)
    assert found.complete_up_to is None


def test_far_out_a_monotone_activation_only_rescales_the_linear_threshold():
    # A noiseless channel tells T, and the information differs from the linear one's by E log φ′(T).
    linear = Model("rademacher", 2, "linear", "0.06").thresholds().information[-1]
    model = Model("rademacher", 2, "x + tanh(x)/8", "0.06")
    log_slope = stats.norm.expect(lambda x: math.log1p((1 - math.tanh(x) ** 2) / 8), epsabs=1e-13)
    expected = linear * math.exp(-2 * log_slope) / model.second_moment
    assert model.thresholds().information[-1] == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    "model",
    [
        ("gaussian", 3, "linear", 1),
        ("gauss-bernoulli:0.1", 2, "linear", 0.05),
        ("rademacher", 3, "sign", 1),
        ("gaussian", 3, "relu", 0),
    ],
    ids=str,
)
def test_a_complete_list_has_no_limit(model):
    assert Model(*model).thresholds().complete_up_to is None


def test_what_is_not_ruled_out_is_not_called_complete():
    model = Model("gaussian", 2, "relu", 1)
    variance = 1 / 2 - 1 / (2 * math.pi)
    assert model.thresholds().complete_up_to == pytest.approx(1e6 / variance / model.second_moment)


def test_a_list_that_goes_on_says_how_far_it_is_complete(rankone):
    model = "thresholds", "--prior", "rademacher", "--order", 3, "--activation", "linear", "--alpha"
    assert rankone(*model, 0.001, "--json").json["complete_up_to"] == pytest.approx(2e200)
    assert "complete_up_to" not in rankone(*model, 0.1, "--json").json
    assert "complete_up_to  2e+200" in str(Model("rademacher", 3, "linear", "0.001").thresholds())
    with pytest.raises(AccuracyError, match="too high"):
        Model("rademacher", 3, "linear", "0.001").solve(3e200)


def test_solve_changes_branch_at_a_far_threshold():
    model = Model("rademacher", 3, "linear", "0.004")
    before, after = (model.solve(6.559905478620e150 * factor) for factor in (0.999, 1.001))
    assert before.vector_mmse > 1e-160 > after.vector_mmse
    assert before.mutual_information < after.mutual_information == pytest.approx(math.log(2) / 0.004, rel=1e-12)
