from dataclasses import replace

import pytest
import sympy as sp

from rankone.derivations import Claim
from rankone.derivations.language import D, Family, equal, information
from rankone.derivations.tensor import examples
from rankone.derivations.tensor.potential import activated, alpha, latent, q_s, r
from rankone.verify.provers import check

POLYNOMIALS = examples.matrix_thresholds.parts[::2]


@pytest.mark.parametrize(
    "claim",
    [examples.no_feedback, examples.nilpotent, examples.when_uninformed, *examples.matrix_thresholds.parts],
    ids=lambda claim: claim.id,
)
def test_is_proved(claim):
    assert check(claim).verdict == "proved"


def test_the_jacobian_is_not_nilpotent_at_order_two():
    statement = equal(examples.characteristic(examples.iteration(2, latent, activated), examples.mu), examples.mu**3)
    assert check(replace(examples.nilpotent, statement=statement)).verdict != "proved"


@pytest.mark.parametrize("claim", POLYNOMIALS, ids=lambda claim: claim.id)
def test_a_wrong_threshold_is_not_proved(claim):
    wrong = equal(claim.statement.lhs, claim.statement.rhs.subs(alpha, 2 * alpha))
    assert check(replace(claim, statement=wrong)).verdict != "proved"


@pytest.mark.parametrize(
    ("given", "proved"), [([], True), ([q_s <= 1], True), ([q_s <= 0], False), ([equal(q_s, 0)], False)], ids=str
)
def test_an_identity_is_differentiated_only_where_it_holds_on_an_interval(given, proved):
    f = Family("f", q_s).member(information)
    fact = Claim("mine/fact", "An identity.", equal(f(r, q_s), r * sp.sin(q_s)), given)
    slope = Claim("mine/slope", "Its slope.", equal(D(f(r, q_s), q_s, at=0), r), uses=[fact])
    assert (check(slope).verdict == "proved") == proved
