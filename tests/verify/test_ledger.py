import textwrap
from itertools import groupby

import pytest

from rankone.derivations import Cited, Definition, Parts
from rankone.numeric import InputError
from rankone.verify.ledger.catalogue import family, one, select, shipped
from rankone.verify.ledger.experiment import Experiment
from rankone.verify.ledger.runner import verify
from rankone.verify.outcome import Outcome, Verdict

HEADER = """
import os
from sympy import Eq, symbols
from rankone.derivations import Claim, Erratum
from rankone.verify.ledger.experiment import Experiment
a, b = symbols("a b", real=True)
square = Claim("mine/square", "A [bold]square[/bold].", Eq((a + b)**2, a**2 + 2*a*b + b**2))
"""


@pytest.fixture
def claims_file(tmp_path):
    def write(body=""):
        path = tmp_path / "claims.py"
        path.write_text(HEADER + textwrap.dedent(body))
        return path

    return write


def ending(verdict, name, **keywords):
    return Experiment(name, "", "", lambda _: Outcome(Verdict(verdict), "as told"), **keywords)


@pytest.mark.parametrize(
    ("own", "used", "expected"),
    [
        ("proved", "proved", "proved"),
        ("proved", "cited", "proved"),
        ("proved", "certified", "certified"),
        ("certified", "tested", "tested"),
        ("tested", "certified", "tested"),
        ("proved", "undecided", "undecided"),
        ("proved", "failed", "undecided"),
        ("erratum", "undecided", "undecided"),
        ("failed", "tested", "failed"),
    ],
)
def test_a_verdict_is_no_stronger_than_what_it_uses_at_any_depth(own, used, expected):
    between = ending("definition", "x/between", uses=[ending(used, "x/base")])
    assert verify(ending(own, "x/top", uses=[between]))["x/top"].verdict == expected


@pytest.mark.parametrize(
    ("verdicts", "expected"),
    [(["proved", "tested"], "tested"), (["erratum", "proved"], "erratum"), (["failed", "undecided"], "failed")],
)
def test_a_whole_has_its_weakest_parts_verdict(verdicts, expected):
    whole = Parts("x/whole", "", [ending(verdict, f"x/whole/{verdict}") for verdict in verdicts])
    assert verify(whole)["x/whole"].verdict == expected


def test_a_whole_without_parts_is_no_pass():
    assert not verify(Parts("x/empty", "", [])).passed


def test_what_is_taken_on_trust_is_found_through_the_graph():
    outside = Cited("x/outside", "", True, "a book")
    ledger = verify(ending("proved", "x/top", uses=[Definition("x/term", "", True, uses=[outside])]))
    assert ledger.record("x/top")["rests_on"] == ["x/outside"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_run_outlives_a_hang_a_crash_and_an_exception(rankone, claims_file, jobs):
    path = claims_file("""
        hang = Experiment("mine/hang", "", "", lambda _: 9 ** 9 ** 10)
        crash = Experiment("mine/crash", "", "", lambda _: os._exit(9))
        error = Experiment("mine/error", "", "", lambda _: 1 / 0)
    """)
    result = rankone("verify", path, "--json", "--timeout", 3, "--jobs", jobs)
    claims = {claim["id"]: claim for claim in result.json["claims"]}
    assert result.status == 3
    assert claims["mine/square"]["verdict"] == "proved"
    for name, cause in [("hang", "out of time"), ("crash", "status 9"), ("error", "ZeroDivisionError")]:
        assert claims[f"mine/{name}"]["verdict"] == "undecided"
        assert cause in claims[f"mine/{name}"]["method"]


def test_a_false_claim_fails_the_run_and_text_stays_text(rankone, claims_file):
    result = rankone("verify", claims_file('wrong = Claim("mine/wrong", "", Eq((a + b)**2, a**2 + b**2))'))
    assert result.status == 1
    assert "A [bold]square[/bold]." in result.out
    assert "counterexample" in result.out
    assert result.out.rstrip().endswith("1 proved, 1 failed")


@pytest.mark.parametrize(("at", "status", "verdict"), [(1, 0, "erratum"), (0, 1, "failed")])
def test_an_erratum_passes_only_while_its_counterexample_works(rankone, claims_file, at, status, verdict):
    path = claims_file(f"""
        right = Claim("mine/slip/corrected", "", Eq((a + 1)**2, a**2 + 2*a + 1))
        slip = Erratum("mine/slip", "", Eq((a + 1)**2, a**2 + 1), {{a: {at}}}, right)
        later = Claim("mine/later", "", (a + 1)**2 >= 2*a + 1, uses=[right])
    """)
    result = rankone("verify", path, "--json")
    slip = next(claim for claim in result.json["claims"] if claim["id"] == "mine/slip")
    assert (result.status, slip["verdict"], slip["touches"]) == (status, verdict, ["mine/later"])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("x = (", "SyntaxError"),
        ("x = undefined", "line 8: NameError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("del square", "has no claims"),
        ('twin = Claim("mine/square", "", a**2 + 1 >= a)', "two entries have the id mine/square"),
    ],
)
def test_a_broken_claims_file_gets_one_line(refused, claims_file, body, cause):
    assert cause in refused("verify", claims_file(body))


def test_patterns():
    assert {entry.id for entry in select(["tensor/eq-12?"])} >= {"tensor/eq-124", "tensor/eq-125"}
    assert all(entry.id.startswith(("tensor/eq-3/", "tensor/eq-3")) for entry in select(["tensor/eq-3"]))
    assert "tensor/eq-36" not in {entry.id for entry in select(["tensor/eq-3"])}
    assert one("EQ-43") is shipped()["tensor/eq-43"]
    with pytest.raises(InputError, match="did you mean matrix/envelope"):
        select(["matrix/envelop"])
    with pytest.raises(InputError, match="several"):
        one("eq-2")


def test_asking_for_one_id_loses_none_of_its_parts():
    for whole, members in groupby(shipped().values(), lambda entry: family(entry.id)):
        assert set(select([whole])) == set(members)


def test_show_gives_the_statement_the_steps_and_what_is_used(rankone):
    shown = rankone("show", "tensor/eq-125", "--json").json
    assert shown["verdict"] == "proved"
    assert shown["steps"]
    text = rankone("show", "tensor/eq-125").out
    assert all(used in text for used in shown["uses"])
    assert all(line["text"] in text for line in shown["statement"])


def test_show_finds_a_users_claim(rankone, claims_file):
    assert rankone("show", "mine/square", claims_file(), "--json").json["verdict"] == "proved"


def test_mutants_are_counted_and_the_true_ones_listed(rankone, claims_file):
    path = claims_file('slack = Claim("mine/slack", "", a**2 + 1 >= a, given=[b > 0])')
    result = rankone("verify", path, "--mutate")
    assert result.status == 0
    assert "mine/slack, a dropped hypothesis: without b > 0" in result.out
    mutants = rankone("verify", path, "--mutate", "--json").json["mutation"]["mutants"]
    assert {mutant["fate"] for mutant in mutants if mutant["id"] == "mine/square"} == {"refuted"}
