import math

import pytest

from rankone.numeric import InputError, Model, critical_point, prior


@pytest.mark.parametrize(("name", "density"), [("bernoulli", 0.0413916), ("sparse-rademacher", 0.0964158)])
def test_the_folds_meet_at_the_critical_density(name, density):
    point = critical_point(name)
    assert point.parameter == pytest.approx(density, abs=5e-8)
    below, above = (Model(f"{name}:{point.parameter * (1 + step)}").thresholds() for step in (-1e-9, 1e-9))
    assert (below.spinodal, above.spinodal) == ([pytest.approx(point.snr, rel=1e-8)], [])


def test_the_onset_of_community_turns_into_a_jump():
    point = critical_point("community")
    assert (point.parameter, point.snr, point.overlap) == pytest.approx((0.5 - math.sqrt(1 / 12), 1, 0), rel=1e-12)


def test_families_of_ones_own():
    density = critical_point("bernoulli").parameter
    odds = critical_point("discrete:0=1,1={}", between=(0.1, 0.01)).parameter
    scaled = critical_point(lambda p: prior([0, 7], [1 - p, p]), between=(0.01, 0.1)).parameter
    assert (odds / (1 + odds), scaled) == pytest.approx((density, density), rel=1e-10)


@pytest.mark.parametrize(
    ("arguments", "between", "cause"),
    [
        (["bernoulli"], (0.1, 0.2), "no model tried has a jump"),
        (["community", 3], None, "every model tried has a jump"),
        (["bernoulli:0.1"], None, "no parameter is free"),
        (["gaussian:{},1"], None, "give the range"),
    ],
)
def test_a_search_that_cannot_succeed_says_why(arguments, between, cause):
    with pytest.raises(InputError, match=cause):
        critical_point(*arguments, between=between)
