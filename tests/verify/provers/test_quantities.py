from dataclasses import replace

import pytest
import sympy as sp

from rankone.derivations import Claim
from rankone.derivations.language import Abs, And, Rational, X, chain, equal, log, sqrt
from rankone.derivations.language.laws import Law
from rankone.derivations.language.quantities import Spiked
from rankone.derivations.matrix import figures, transitions
from rankone.derivations.matrix.figures import deteriorated, high, low, noise_amp, noise_rs, trapped, two_groups
from rankone.derivations.tensor.figures import gaussian_limit, rademacher_limit
from rankone.verify.outcome import Verdict
from rankone.verify.provers import check

gaussian = Spiked("gaussian", order=3)

TWINS = {
    "matrix/figure-1/order": chain(0.0008, "<", noise_rs, "<", 0.0012, "<", noise_amp),
    "matrix/figure-1/panel-1": equal(low.minima, 2),
    "matrix/figure-1/panel-2": equal(trapped.amp_gap, 0),
    "matrix/figure-1/panel-3": deteriorated.fixed_point(3).potential < deteriorated.fixed_point(1).potential,
    "matrix/figure-1/panel-4": equal(high.fixed_points, 3),
    "matrix/figure-2/critical-density": Abs(Spiked("bernoulli").critical_parameter - 0.043) < 0.001,
    "matrix/figure-2/wigner-inset": noise_rs < noise_amp,
    "matrix/figure-2/community-inset": two_groups.at(noise=1.5).amp_overlap > 0,
    "matrix/figure-2/rho-c": Abs(Spiked("community").critical_parameter - 0.5 + sqrt(Rational(1, 13))) < 1e-9,
    "matrix/one-transition/example": equal(transitions.two_scales.transitions, 1),
    "tensor/figure-1/iid-limit": Abs(gaussian.threshold() - 8.74) < 0.005,
    "tensor/figure-2/iid-limit": Abs(Spiked("rademacher", order=3).threshold() - 7.06) < 0.005,
}
ENTRIES = [*figures.figure_1.parts, *figures.figure_2.parts, transitions.example, gaussian_limit, rademacher_limit]


def outcome(statement, given=()):
    return check(Claim("test/claim", "A test.", statement, given))


@pytest.mark.parametrize("name", TWINS)
def test_each_claim_is_certified_and_its_false_twin_fails(name):
    (claim,) = (entry for entry in ENTRIES if entry.id == name)
    assert check(claim).verdict is Verdict.CERTIFIED
    assert check(replace(claim, statement=TWINS[name])).verdict is Verdict.FAILED


def test_the_skewness_changes_sides_at_no_other_density():
    [claim] = (part for part in figures.figure_2.parts if part.id.endswith("/skewness"))
    assert check(claim).verdict is Verdict.PROVED
    twin = sp.Equivalent(figures.third_moment**2 > 3, figures.rho < figures.rho_c)
    assert check(replace(claim, statement=twin)).verdict is Verdict.FAILED


def test_the_erratum_needs_its_prior():
    erratum = transitions.one_transition
    assert check(erratum).verdict is Verdict.ERRATUM
    assert check(replace(erratum, counterexample={X: Law({0: 49, 1: 1})})).verdict is Verdict.FAILED
    assert check(erratum.corrected).verdict is Verdict.PROVED


def test_digits_rise_until_a_close_call_is_decided():
    below, above = (Rational(f"8.7346604437140687524157{last}") for last in "67")
    found = outcome(chain(below, "<", gaussian.threshold(), "<", above))
    assert found.verdict is Verdict.CERTIFIED
    assert "8.734660443714068752415768" in found.steps[0].text


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        (equal(gaussian.threshold("spinodal"), 8), "do not tell"),
        (equal(gaussian.at(8).fixed_points, 2), "fold"),
        (gaussian.threshold("amp") > 1, "has 0 amp thresholds"),
        (gaussian.at(9).fixed_point(4).overlap > 0, "none has the number 4"),
        (gaussian.at(sqrt(90)).overlap > 0, "rational"),
        (Spiked("no-such-prior").transitions > 0, "no-such-prior"),
    ],
)
def test_what_balls_cannot_tell_is_undecided(statement, reason):
    found = outcome(statement)
    assert found.verdict is Verdict.UNDECIDED
    assert reason in found.method


def test_a_claim_for_all_snrs_can_be_refuted_but_not_certified_by_samples():
    r = sp.Symbol("r", positive=True)
    information = Spiked("rademacher").channel(r).mutual_information
    assert outcome(information > log(1 + r) / 2).verdict is Verdict.FAILED
    assert outcome(information < log(1 + r) / 2).verdict is Verdict.UNDECIDED


def test_the_other_quantities_have_their_closed_forms():
    at, channel = Spiked("gaussian").at(4), gaussian.channel(3)
    values = {
        at.overlap: 0.75,
        at.error: 0.25,
        at.mmse: 0.4375,
        at.mutual_information: log(2) + Rational(1, 16),
        at.fixed_point(1).error: 1,
        channel.mmse: 0.25,
        channel.overlap: 0.75,
        Spiked("gaussian:1,2").second_moment: 3,
        Spiked("gaussian", 2, "linear", "3").noise_threshold(): 4,
    }
    assert outcome(And(*(Abs(node - value) < 1e-8 for node, value in values.items()))).verdict is Verdict.CERTIFIED


def test_quantities_print_as_text_and_latex():
    assert str(trapped.minima) == "minima(bernoulli:0.02, Delta=0.0012)"
    assert sp.latex(gaussian.threshold()) == r"\lambda_{\mathrm{RS}}\left(\text{gaussian, order 3}\right)"
