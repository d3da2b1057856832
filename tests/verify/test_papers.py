"""One run of the whole ledger, and what must be true of it."""

import runpy
from pathlib import Path

import pytest

from rankone.verify import Verdict, mutate, verify
from rankone.verify.ledger.statement import statement_of
from rankone.verify.report.mathml import typeset

DOCS = Path(__file__).parents[2] / "docs"
COUNTS = {
    "matrix": {"eq": range(1, 11), "theorem": [1], "definition": [2, 4], "corollary": [3, 5], "lemma": [6, 7]}
    | {"figure": [1, 2]},
    "tensor": {"eq": range(1, 126), "theorem": [1, 2], "proposition": range(1, 9), "lemma": range(1, 8)}
    | {"figure": range(1, 5)},
}
NUMBERED = [f"{paper}/{kind}-{n}" for paper, kinds in COUNTS.items() for kind, ns in kinds.items() for n in ns]


@pytest.fixture(scope="module")
def ledger():
    return verify()


def test_nothing_fails_or_is_undecided(ledger):
    assert {result.id: result.method for result in ledger if not result.passed} == {}


def test_every_numbered_item_has_a_verdict(ledger):
    assert len(NUMBERED) == 165
    assert [name for name in NUMBERED if name not in ledger.results] == []


def test_every_part_has_its_whole(ledger):
    assert {result.id.rpartition("/")[0] for result in ledger if result.id.count("/") > 1} <= set(ledger.results)


def test_no_main_result_is_merely_cited_or_sampled(ledger):
    main = [name for name in NUMBERED if "theorem" in name or "corollary" in name]
    assert {ledger.once_corrected(name) for name in main} <= {Verdict.PROVED, Verdict.CERTIFIED}


def test_a_seeded_sample_of_mutants_has_no_false_one_proved(ledger):
    mutation = mutate(ledger, sample=24, seed=0, jobs=1)
    assert (mutation.with_fate("unsound"), mutation.unfinished) == ([], {})
    assert mutation.counts["refuted"] + mutation.counts["rejected"] > 2 * mutation.counts["true"]


@pytest.mark.parametrize("name", ["claims.md", "errata.md"])
def test_the_docs_are_what_the_run_gives(ledger, name):
    page = runpy.run_path(str(DOCS / "ledger.py"))["PAGES"][name](ledger)
    assert (DOCS / name).read_text(encoding="utf-8") == page, "run python docs/ledger.py"


def test_every_formula_is_typeset(ledger):
    lines = [(result.id, typeset(line)) for result in ledger for line in statement_of(result.entry) if line.latex]
    assert [name for name, markup in lines if "<math" not in markup or "\\" in markup] == []
