import time

import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from rankone.numeric.errors import InputError
from rankone.numeric.formula import written
from rankone.verify import prove
from rankone.verify.outcome import Verdict
from rankone.verify.provers import context, deciding, derivatives
from rankone.verify.provers.attempt import Attempt, Contradiction
from rankone.verify.provers.balls import Evaluation
from rankone.verify.provers.building import Builder
from rankone.verify.provers.normal import normaliser
from rankone.verify.provers.preparation import Preparation
from rankone.verify.provers.problem import Problem
from rankone.verify.provers.theory import Unsupported
from rankone.verify.provers.typed import read_all

MMSE_SLOPE = "diff(E((X - gibbs(x))^2), r) = -E((gibbs(x^2) - gibbs(x)^2)^2)"


def decide(line):
    """In this process, which keeps the caches warm."""
    return deciding._decide(read_all(line.split(";")), 10)


@pytest.mark.parametrize(
    "line",
    [
        MMSE_SLOPE,
        "λ/12 (ρ−q)²(ρ+2q) == λρ³/12 − λq²ρ/4 + λq**3/6",
        "0.1 + 0.2 = 0.3",
        "E(v - E) = E v - E^2",
        "lambda S N + I^2 + Q >= lambda N S + Q",
        "(a+b+c+d)^30 = (a+b+c+d)^29 (a+b) + (a+b+c+d)^29 (c+d)",
        "x^4 y^2 + x^2 y^4 - 3x^2 y^2 + 1 >= 0",
        "a/(b+c) + b/(a+c) + c/(a+b) >= 3/2; a > 0; b > 0; c > 0",
        "(a^2+b^2+c^2+d^2)(w^2+x^2+y^2+z^2) >= (a w + b x + c y + d z)^2",
        "sqrt(3 + 2sqrt(2)) = 1 + sqrt(2)",
        "x^4 = 4; x^2 = 2",
        "e^x >= 1 + x",
        "log(cosh(x)) <= x^2/2",
        "diff(tanh(x), x, 2) = -2 tanh(x)/cosh(x)^2",
        "sin(2x) = 2 sin(x) cos(x)",
        "(x^a)^b = x^(a b); x > 0",
        "k! = k (k-1)!; k >= 1",
        "j + 1 <= k; j < k; integer(j, k)",
        "E((X - 1)^2) = 2; E(X) = 0; E(X^2) = 1",
        "E(exp(X)) >= exp(E(X))",
        "E(X^3)^2 <= E(X^2) E(X^4)",
    ],
)
def test_proves_and_spot_checks(line):
    outcome = decide(line)
    assert (outcome.verdict, bool(outcome.samples)) == (Verdict.PROVED, True), outcome.method


@pytest.mark.parametrize(
    "line",
    [
        MMSE_SLOPE.replace("= -", "= -2"),
        "E(X gibbs(x)) = E(X^2)",
        "E(X^2) > 0",
        "sqrt(x^2) = x",
        "x^2 - 2x + 1 > 0",
        "x^2 != 2",
        "x = 1.4142135623730951; x^2 = 2; x > 0",
        "exp(x) + 1e-200 = exp(x); x > 0",
        "exp(pi sqrt(163)) = 640320^3 + 744",
        "atan(x) + atan(1/x) = pi/2",
        "(x - 1/3)^2 > 1e-40",
    ],
)
def test_refutes(line):
    assert decide(line).verdict is Verdict.FAILED


@pytest.mark.parametrize(
    ("line", "conditions"),
    [
        ("x/x = 1", ("x != 0",)),
        ("x/x = 1; x > 0", ()),
        ("sqrt(x)^2 = x", ("x >= 0",)),
        ("log(a b) = log(a) + log(b); a > 0", ("a*b > 0",)),
        ("diff(|x|, x)^2 = 1", ("x != 0",)),
        ("diff(sqrt(x)^2, x) = 1", ("x > 0",)),
    ],
)
def test_states_the_domain(line, conditions):
    outcome = decide(line)
    assert (outcome.verdict, outcome.conditions) == (Verdict.PROVED, conditions)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["x > 1", "--given", "x > 0", "--given", "x < 0"], "contradict"),
        (["x = 2", "--given", "sin(x) > x > 0"], "contradict"),
        (["E(X) = 7", "--given", "E(X^2) < E(X)^2"], "contradict"),
        (["0/0 = 1"], "nowhere defined"),
        (["sqrt(-1)^2 = -1"], "nowhere defined"),
        (["x = 2", "--given", "x = 1/0"], "nowhere defined"),
        (["x + 1"], "not a statement"),
        (["9^9^9 > 1"], "exponent"),
        (["diff(x, 2) = 0"], "derivative"),
        (["exp(1, 2) = 0"], "one argument"),
        (["E(x) = 0"], "gibbs"),
        (["gibbs(x) = 0"], "inside E"),
        (["__import__('os').system('true') = 0"], "cannot read"),
        (["x = x", "--timeout", "0"], "time limit"),
    ],
)
def test_refuses(refused, arguments, cause):
    assert cause in refused("prove", *arguments)


def test_command_line(rankone):
    proved = rankone("prove", "-a^3 + 3q^2 a <= 2q^3", "--given", "a >= 0", "--given", "q >= 0", "--json")
    assert (proved.status, proved.json["verdict"]) == (0, "proved")
    assert proved.json["evidence"]["factorisation"].endswith("(a - q)^2*(a + 2*q)")
    refuted = rankone("prove", "a^3 - 3q^2 a + 2q^3 >= 0", "--json")
    a, q = (sp.Rational(refuted.json["counterexample"][name]) for name in "aq")
    assert (refuted.status, refuted.json["verdict"], a**3 - 3 * q**2 * a + 2 * q**3 < 0) == (1, "refuted", True)
    unknown = rankone("prove", "erf(x) <= tanh(2x)", "--given", "x >= 0", "--timeout", "0.001")
    assert (unknown.status, "undecided" in unknown.out) == (3, True)


def test_a_sum_of_squares_multiplies_out():
    difference, squares = prove("a^2 + b^2 + c^2 >= ab + bc + ca").evidence["sum of squares"].split(" = ")
    assert prove(f"{difference} = {squares}")
    assert squares.count(")^2") == 2


def test_a_search_that_hangs_is_stopped(monkeypatch):
    monkeypatch.setattr(deciding, "_worker", deciding._Worker())
    monkeypatch.setattr(deciding, "judge", lambda _: time.sleep(60))
    assert "ran out of time" in prove("x = x", timeout=0.2).method


def test_a_spot_check_withdraws_a_faulty_proof(monkeypatch):
    monkeypatch.setattr(context, "vanishes", lambda *_: True)
    assert decide("(a + b)^2 = a^2 + b^2").verdict is Verdict.FAILED


def test_a_spot_check_does_not_share_the_rules_of_differentiation(monkeypatch):
    monkeypatch.setattr("rankone.verify.provers.preparation.differentiate", lambda body, _: body)
    outcome = decide("diff(w^3, w) = w^3")
    assert (outcome.verdict, outcome.method) == (Verdict.UNDECIDED, "a spot check disagrees with the proof")
    assert derivatives.differentiate(sp.Symbol("w") ** 3, sp.Symbol("w")) == 3 * sp.Symbol("w") ** 2


formulas = st.recursive(
    st.sampled_from(["x", "y", "0", "1", "2", "0.5"]),
    lambda inner: st.one_of(
        st.builds("({} {} {})".format, inner, st.sampled_from("+-*/"), inner),
        st.builds("({})^({})".format, inner, st.sampled_from(["2", "3", "-1", "1/2", "-3/2", "2/3", "y"])),
        st.builds("{}({})".format, st.sampled_from(["sqrt", "abs", "exp", "log", "tanh", "sin", "-"]), inner),
        st.builds("diff({}, x)".format, inner),
    ),
    max_leaves=5,
)
POINTS = [{"x": x, "y": y} for x, y in [("-3/2", "2"), ("1/3", "-1/2"), ("2", "3/4"), ("0", "1"), ("-1/4", "-2")]]


def built(text):
    trees = read_all([text]).trees
    return Builder(trees).statement(trees[0])


def cases_meeting(problem):
    for point in POINTS:
        evaluation = Evaluation({sp.Symbol(k, real=True): sp.Rational(v) for k, v in point.items()}, rough=True)
        try:
            if all(evaluation.truth(condition) for condition in problem.conditions):
                evaluation.truth(problem.statement)
                yield evaluation
        except Unsupported:
            continue


@settings(max_examples=150)
@given(formulas)
def test_the_normal_form_keeps_the_value_wherever_there_is_one(formula):
    problem = Problem(built(f"{formula} = 0"))
    term = problem.statement.lhs
    for evaluation in cases_meeting(problem):
        assert evaluation.truth(sp.Eq(term, normaliser()(Preparation()(term)), evaluate=False)) is not False


@settings(max_examples=60)
@given(formulas, st.sampled_from(["=", "<=", ">"]), formulas)
def test_what_is_proved_holds(left, sign, right):
    problem = Problem(built(f"{left} {sign} {right}"), queries=20, doubtful=True)
    try:
        is_proved = Attempt(problem).obstacle is None
    except Contradiction:
        assert not list(cases_meeting(problem))
        return
    assert not is_proved or all(e.truth(problem.statement) is not False for e in cases_meeting(problem))


@settings(max_examples=100)
@given(formulas)
def test_the_echo_reads_back_as_the_same_formula(formula):
    echo = written(read_all([formula]).trees[0])
    sides = Preparation()(built(f"{formula} = {echo}"))
    assert sides.lhs == sides.rhs or normaliser()(sides.lhs - sides.rhs) in (0, sp.nan)


@given(st.text("xEZ()^/=<|!,.e1 -√", max_size=12))
def test_any_text_gets_a_verdict_or_one_line(text):
    try:
        assert decide(text).verdict in set(Verdict)
    except InputError as error:
        assert "\n" not in str(error)
