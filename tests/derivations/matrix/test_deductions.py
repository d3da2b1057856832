"""A deduction must need what it names, and must not prove too much. The ledger's own run shows that each is proved."""

from dataclasses import replace

import numpy as np
import pytest
from sympy import Rational, Tuple

from rankone.derivations.claims import Instance
from rankone.derivations.language import Law, X, equal, n
from rankone.derivations.matrix import (
    branches,
    corollaries,
    coupled_potential,
    coupling,
    equal_informations,
    fixed_points,
    information_bounds,
    interpolation,
    saturation,
    theorem,
    transitions,
    upper_bound,
)
from rankone.derivations.matrix.potential import error, i_RS, noise
from rankone.numeric import Model
from rankone.verify.outcome import Verdict
from rankone.verify.provers import check
from rankone.verify.provers.attempt import Attempt
from rankone.verify.provers.brackets.brute_force import estimate
from rankone.verify.provers.entries import problem_of


def is_proved(claim):
    return Attempt(problem_of(claim)).obstacle is None


def without(claim, dropped):
    uses = [use for use in claim.uses if (use.entry if isinstance(use, Instance) else use) is not dropped]
    assert len(uses) < len(claim.uses)
    return replace(claim, uses=uses)


NEEDS = [
    (theorem.thresholds, saturation.lemma_7),
    (theorem.thresholds, theorem.opt_before_rs),
    (theorem.opt_before_rs, theorem.high_noise),
    (theorem.everywhere, theorem.thresholds),
    (theorem.low_noise, information_bounds.eq_8),
    (theorem.same_limit, equal_informations.lemma_6),
    (information_bounds.eq_8, branches.amp_is_optimal),
    (saturation.narrow, coupled_potential.telescoping),
    (saturation.narrow, saturation.taylor),
    (equal_informations.sandwich, equal_informations.ordering),
    (equal_informations.monotone, interpolation.remainder),
    (corollaries.vector_mmse.corrected, corollaries.at_least_argmin),
]


@pytest.mark.parametrize(("claim", "needed"), NEEDS, ids=lambda entry: entry.id)
def test_a_deduction_needs_what_it_uses(claim, needed):
    assert not is_proved(without(claim, needed))


TWINS = [
    (theorem.thresholds, fixed_points.Delta_AMP >= branches.Delta_RS),
    (theorem.everywhere, branches.limit(noise) < branches.least(noise)),
    (saturation.lemma_7, saturation.Delta_coupled > branches.Delta_RS),
    (corollaries.corollary_5.corrected, equal(fixed_points.E_inf(noise), fixed_points.E_star(noise))),
    (transitions.one_transition.corrected, transitions.early < transitions.late),
    (coupling.smooth, coupling.smooth.statement.lhs <= 1 / (coupling.w + 2) ** 2),
    (
        coupled_potential.telescoping,
        equal(
            coupled_potential.telescoping.statement.lhs,
            i_RS(coupled_potential.right, noise) - i_RS(coupled_potential.left, noise),
        ),
    ),
]


@pytest.mark.parametrize(("claim", "twin"), TWINS, ids=[claim.id for claim, _ in TWINS])
def test_the_same_facts_do_not_give_a_false_twin(claim, twin):
    assert not is_proved(replace(claim, statement=twin))


HARMLESS = [
    (upper_bound.upper_bound, {X: Law({-1: 1, 1: 1}), error: 1}),
    (fixed_points.one_fixed_point, {X: Law({0: 1, 1: 1})}),
    (interpolation.sign, {X: Law({(1, 1): 1})}),
    (equal_informations.copies, {X: Law({1: 1}), n: 2}),
    (coupled_potential.constant_term, {X: Law({0: 1})}),
]


@pytest.mark.parametrize(("erratum", "change"), HARMLESS, ids=[erratum.id for erratum, _ in HARMLESS])
def test_an_erratum_needs_its_counterexample(erratum, change):
    assert check(erratum).verdict is Verdict.ERRATUM
    assert check(replace(erratum, counterexample={**erratum.counterexample, **change})).verdict is not Verdict.ERRATUM


def test_the_cited_branches_are_those_of_the_papers_example():
    model = Model("bernoulli:0.02")
    thresholds = model.thresholds()
    (amp,), (jump,) = thresholds.amp, thresholds.information
    assert jump < amp
    for snr in np.geomspace(jump / 2, 2 * amp, 41):
        solution = model.solve(snr)
        overlaps = [point.overlap for point in solution.fixed_points]
        assert len(overlaps) == 1 or snr < amp
        assert solution.amp_overlap == min(overlaps)
        assert solution.overlap == (max if snr > jump else min)(overlaps)


def test_the_sign_of_10_is_wrong_on_a_ring_of_three_blocks_too():
    case = {
        **interpolation.sign.counterexample,
        X: Law({-1: 1, 1: 1}).independent(3),
        coupling.L: 2,
        coupling.Lambda: Rational(1, 3),
        interpolation.Other: Tuple((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    }
    (rate, doubt), (forms, _), (diagonal, _) = (
        estimate(term, case) for term in (interpolation.rate, interpolation.forms, interpolation.diagonal)
    )
    assert rate == pytest.approx(diagonal - forms, abs=doubt)
    assert abs(rate - (diagonal + forms)) > 0.25 > 10 * doubt
