"""Verdicts on entries: chains, errata, contradictions, mutants, and how statements are shown."""

from dataclasses import replace
from pathlib import Path

import pytest
import sympy as sp
from latex2mathml.converter import convert

from rankone.derivations import Cited, Claim, Definition, Erratum, facts
from rankone.derivations.language import (
    D,
    ForAll,
    Inf,
    Integral,
    Law,
    Lipschitz,
    O,
    Rational,
    X,
    chain,
    constant,
    equal,
    exp,
    function,
    mmse,
    n,
    relation,
    substitute,
)
from rankone.derivations.tensor import envelope
from rankone.verify import Verdict, verify
from rankone.verify.provers import check, context
from rankone.verify.provers.display import describe
from rankone.verify.provers.mutation import mutate

a, b, t = sp.symbols("a b t", real=True)
F = function("F", [t])
square = Claim("test/square", "", relation(2 * a * b, "<=", a**2 + b**2))


def test_a_failure_names_its_link():
    outcome = check(Claim("test/chain", "", chain((a + b) ** 2, "<=", 2 * a**2 + 2 * b**2, "<=", 4 * a**2)))
    at = {symbol: Rational(outcome.counterexample[symbol.name]) for symbol in (a, b)}
    assert (outcome.verdict, outcome.method) == (Verdict.FAILED, "link 2 is false in this case")
    assert abs(at[b]) > abs(at[a])


def test_a_false_step_does_not_fail_a_true_claim():
    outcome = check(replace(square, steps=[a**2 >= a]))
    assert outcome.verdict is Verdict.UNDECIDED
    assert "step 1, which is false at a = " in outcome.method


def test_a_model_of_unknown_functions_is_no_counterexample():
    assert check(Claim("test/unknown", "", F(a) >= 0)).verdict is Verdict.UNDECIDED


def test_a_constant_that_a_cited_theorem_fixes_is_not_drawn():
    c = constant("c")
    uses = [Cited("test/cited", "", equal(F(0), c), "a book")]
    assert check(Claim("test/constant", "", c >= 0, uses=uses)).verdict is Verdict.UNDECIDED


def test_a_definition_is_never_a_fact():
    wish = Definition("test/wish", "", equal(F(a), a))
    assert check(Claim("test/wishful", "", equal(F(a), a), uses=[wish])).verdict is Verdict.UNDECIDED


def test_a_body_is_seen_only_through_its_definition():
    assert check(replace(facts.i_mmse, uses=[])).verdict is Verdict.UNDECIDED


@pytest.mark.parametrize("goal", [F(a) > 7, Integral(F(t), (t, 0, 1)) > 7])
def test_facts_that_contradict_each_other_prove_nothing(goal):
    uses = [Cited(f"test/{k}", "", fact, "a book") for k, fact in enumerate([F(b) > 1, F(b) < 0])]
    outcome = check(Claim("test/anything", "", goal, uses=uses))
    assert (outcome.verdict, outcome.method) == (Verdict.UNDECIDED, "there is a contradiction in test/0 and test/1")


@pytest.mark.parametrize("given", [[a > 1, a < 0], [ForAll(F(t) > 0, t), F(a) < 0]])
def test_hypotheses_that_contradict_each_other_prove_nothing(given):
    outcome = check(Claim("test/vacuous", "", a > 7, given))
    assert (outcome.verdict, "contradict" in outcome.method) == (Verdict.UNDECIDED, True)


def test_balls_certify_numbers():
    assert check(Claim("test/number", "", relation(exp(sp.pi), ">", sp.pi**sp.E))).verdict is Verdict.CERTIFIED


def test_floats_are_exact_decimals_or_refused():
    assert check(Claim("test/decimal", "", equal(0.02 * a, a / 50))).verdict is Verdict.PROVED
    assert "Rational(1, 3)" in check(Claim("test/third", "", equal(a * (1 / 3), a / 3))).method


@pytest.mark.parametrize("statement", [a == b, a**2 >= 0, a + b, "a = b"])
def test_what_is_no_statement_is_refused(statement):
    with pytest.raises(TypeError, match="test/none"):
        Claim("test/none", "", statement)


@pytest.mark.parametrize(
    ("case", "verdict", "words"),
    [
        ({a: Rational(1, 2)}, Verdict.ERRATUM, "as printed"),
        ({a: 2}, Verdict.FAILED, "holds in its counterexample"),
        ({a: Rational(1, 10)}, Verdict.FAILED, "breaks a hypothesis"),
        ({}, Verdict.UNDECIDED, "no value for a"),
    ],
)
def test_an_erratum_needs_a_counterexample_that_works(case, verdict, words):
    outcome = check(Erratum("test/erratum", "", a**2 >= a, case, square, given=[4 * a >= 1]))
    assert (outcome.verdict, words in outcome.method) == (verdict, True)


def test_a_counterexample_cannot_redefine_a_function():
    wrong = Erratum("test/erratum", "", mmse(1) >= 0, {mmse: sp.Lambda(t, -1), X: Law({1: 1})}, square)
    assert check(wrong).verdict is Verdict.UNDECIDED


def test_mutants_meet_their_fates():
    cubic = Claim("test/cubic", "", a**3 - 3 * b**2 * a >= -2 * b**3, [a >= 0, b >= 0])
    mutants = mutate(cubic, seed=1)
    assert {m.change for m in mutants} == {
        "a sign",
        "a coefficient",
        "an exponent",
        "a direction",
        "a dropped hypothesis",
    }
    assert {m.fate for m in mutants} <= {"refuted", "true"}
    assert mutants == mutate(cubic, seed=1)
    assert len(mutate(cubic, limit=2)) == 2
    idle = mutate(replace(square, given=[a > 0]))
    assert [m.fate for m in idle if m.change == "a dropped hypothesis"] == ["true"]


def test_mutants_expose_a_prover_that_accepts_anything(monkeypatch):
    monkeypatch.setattr(context, "vanishes", lambda *_: True)
    assert "unsound" in {mutant.fate for mutant in mutate(Claim("test/sum", "", equal((a + 1) ** 2, a**2 + 2 * a + 1)))}


def test_a_statement_is_shown_with_all_that_it_assumes():
    statement = sp.And(equal(Inf(F(t), t, 0, 1), D(F(t), t, at=0) + O(1 / n, a / n)), Lipschitz(F(t), t, 0, 1, a))
    lines = describe(Claim("test/shown", "", statement, [a > 0]))
    assert [line.words for line in lines] == ["statement", "given", "for", "where"]
    assert [line.text for line in lines[1:]] == ["a > 0", "integer n > 0", "|O(1/n)| <= a/n"]
    assert all("\\" not in convert(line.latex) for line in lines)


def test_the_steps_show_each_fact_as_it_was_used():
    steps = {step.words: step.text for step in check(envelope.optimality).steps}
    assert "mmse_varphi(lambda*q_x^2/2, q_s)/2" in steps["from fact/i-mmse"]


def test_substitution_captures_nothing():
    changed = substitute(Integral(t * a, (t, 0, t)), {a: t, t: 2})
    assert changed.doit() == 2 * t


def test_the_worked_example():
    ledger = verify(Path(__file__).parents[3] / "docs/examples/immse_bounds.py", jobs=1)
    assert ledger.counts[Verdict.PROVED] == len(ledger) - 1
    assert ledger["channel/slip"].verdict is Verdict.ERRATUM
