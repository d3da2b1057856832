import math
from dataclasses import replace

import pytest
from flint import arb

from rankone.numeric import Model, certified, prior
from rankone.verify.laws import enclosures
from rankone.verify.laws.enclosures import all_outside, outside


def test_the_distance_beyond_a_ball():
    assert outside(1.05, arb(1, 0.1)) == 0
    assert outside(arb(1, 0.3), arb(1, 0.1)) == pytest.approx(0.2)
    assert outside(1e-300, arb(0)) == all_outside([1.0], []) == math.inf


def test_the_laws_notice_balls_that_are_slightly_off(monkeypatch):
    channel, solve = certified.channel, certified.solve

    def shifted(law, snr, digits):
        found = channel(law, snr, digits)
        return replace(found, mmse=found.mmse * (1 + 1e-6 * digits))

    monkeypatch.setattr(certified, "channel", shifted)
    monkeypatch.setattr(certified, "solve", lambda *asked: replace(solve(*asked), fixed_points=()))
    signs = prior("rademacher")
    assert enclosures.float_channel_is_near_the_ball(signs, 1.0) > 1e-6
    assert enclosures.reference_channel_is_in_the_ball(signs, 1.0, 15) > 1e-6
    assert enclosures.more_digits_give_nested_balls(signs, 1.0, 10, 2) > 1e-6
    assert enclosures.gaussian_closed_forms_are_in_the_ball(1.0, 2.0, 0) > 1e-6
    assert enclosures.solvers_agree_with_the_balls(Model("gaussian"), 2.0) == math.inf
