"""Theorem 1 rests on what the paper says it does, and its deduction notices when a link is weakened."""

from dataclasses import replace

import pytest

from rankone.derivations import Cited
from rankone.derivations.language import Rational
from rankone.derivations.tensor import lower_bound, mutual_information, small_ratio, sum_rule
from rankone.derivations.tensor.upper_bound import eta
from rankone.verify.ledger.catalogue import shipped, with_dependencies
from rankone.verify.ledger.experiment import Experiment
from rankone.verify.provers.attempt import Attempt
from rankone.verify.provers.entries import problem_of

UNDER_THE_THEOREM = with_dependencies([mutual_information.theorem_1])


def is_deduced(claim, **changes):
    return Attempt(replace(problem_of(replace(claim, **changes)), queries=60)).obstacle is None


def test_the_theorem_rests_on_no_simulation_and_on_outside_theorems_alone():
    assert not any(isinstance(entry, Experiment) for entry in UNDER_THE_THEOREM)
    assert all(entry.id.startswith("cited/") for entry in UNDER_THE_THEOREM if isinstance(entry, Cited))


@pytest.mark.parametrize("number", [15, 17, 18, 19, 20, 22, 23, 24, 26, 27, 28, 29, 35, 37, 39, 40, 41, 42, 60, 66])
def test_the_theorem_goes_through_the_steps_of_the_paper(number):
    assert f"tensor/eq-{number}" in {entry.id for entry in UNDER_THE_THEOREM}


def test_the_upper_limit_of_proposition_3_does_not_give_the_theorem():
    limit = mutual_information.limit
    assert is_deduced(limit)
    assert not is_deduced(limit, uses=[mutual_information.upper_bound, lower_bound.as_printed])


def test_the_remainder_vanishes_only_below_one_fifth():
    assert is_deduced(lower_bound.exponent)
    assert not is_deduced(lower_bound.exponent, given=[eta <= Rational(1, 5)])


def test_uniformity_needs_the_lipschitz_bound():
    uniform = sum_rule.glm_is_uniform
    assert is_deduced(uniform)
    assert not is_deduced(uniform, uses=[use for use in uniform.uses if use is not sum_rule.glm_is_gentle])


def test_the_conjecture_is_marked_and_supports_nothing():
    conjectures = {small_ratio.hopital, small_ratio.conjecture}
    assert all(isinstance(entry, Cited) and entry.title.startswith("Conjecture") for entry in conjectures)
    assert not [entry.id for entry in shipped().values() if entry not in conjectures and conjectures & set(entry.used)]
