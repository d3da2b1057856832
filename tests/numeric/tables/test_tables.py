import json
import runpy
from dataclasses import replace
from pathlib import Path

import pytest
from mpmath import mp, mpf

from rankone.numeric import InputError, tables
from rankone.numeric.tables import standard

DOCS = Path(__file__).parents[3] / "docs"

FORMAT_1 = """\
prior,snr,mutual_information,mutual_information_error,mmse,mmse_error,overlap,overlap_error,digits,bound,method,versions,table,format_version
"gaussian:0,1",3,0.693147,1e-6,0.250000,1e-6,0.750000,1e-6,6,estimated,by hand,none,channel,1
"""
FORMAT_1_JSON = """{"format_version": 1, "table": "thresholds", "rows": [
{"prior": "gaussian", "order": "3", "activation": "", "alpha": "", "threshold": "information", "snr": "8.734660",
 "snr_error": "1e-6", "digits": "7", "bound": "proved", "method": "", "versions": ""},
{"prior": "gaussian", "order": "3", "activation": "", "alpha": "", "threshold": "spinodal", "snr": "8",
 "snr_error": "0", "digits": "7", "bound": "proved", "method": "", "versions": ""}]}"""


def saved(tmp_path, text, name="table.csv"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path / name


def test_format_1_is_read_and_written_as_it_was(tmp_path):
    table = tables.read(saved(tmp_path, FORMAT_1))
    assert (table.kind, table.rows[0]["prior"], table.rows[0]["mmse"]) == ("channel", "gaussian:0,1", "0.250000")
    assert table.as_csv() == FORMAT_1
    assert tables.read(saved(tmp_path, FORMAT_1.replace("channel,1", "Channel,1.0"))) == table
    assert tables.check(table) == []
    assert tables.check(tables.read(saved(tmp_path, FORMAT_1_JSON, "table.json"))) == []
    model, end = "prior,order,activation,alpha", "digits,bound,method,versions,table,format_version\n"
    assert {kind: tables.Table(kind, ()).as_csv() for kind in tables.KINDS[1:]} == {
        "solve": f"{model},snr,phase,mutual_information,mutual_information_error,mmse,mmse_error,"
        f"overlap,overlap_error,amp_overlap,amp_overlap_error,{end}",
        "thresholds": f"{model},threshold,snr,snr_error,{end}",
        "critical": f"{model},parameter,parameter_error,snr,snr_error,overlap,overlap_error,{end}",
    }


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("channel,1", "channel,2", "format 2"),
        ("0.250000", "#N/A", "line 2: mmse must be a decimal"),
        ("mmse_error", "uncertainty", "mmse_error is missing"),
        (",format_version", ",edition", "no format_version"),
    ],
)
def test_a_damaged_table_is_refused(tmp_path, refused, old, new, cause):
    assert cause in refused("table", "check", saved(tmp_path, FORMAT_1.replace(old, new)))


@pytest.mark.parametrize("text", ["", "[1]", '{"rows": [1]}', "[" * 100_000], ids=range(4))
def test_other_json_is_refused(tmp_path, refused, text):
    assert "table.json" in refused("table", "check", saved(tmp_path, text, "table.json"))


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [("0.693147", "0.693149", "mutual_information is 0.69314718"), ("0.250000,1e-6", "0.26,0.1", "too large")],
)
def test_check_finds_a_wrong_value_and_a_slack_bound(tmp_path, rankone, old, new, fault):
    result = rankone("table", "check", saved(tmp_path, FORMAT_1.replace(old, new)))
    assert result.status == 1 and fault in result.out


def test_check_finds_a_missing_threshold_and_a_wrong_phase():
    found = tables.table("thresholds", "gaussian", 3, digits=10)
    assert "there are 2" in tables.check(replace(found, rows=found.rows[1:]))[0]
    found = tables.table("solve", "gaussian", 3, snr=9, digits=10)
    assert "phase is hard, not easy" in tables.check(replace(found, rows=(found.rows[0] | {"phase": "easy"},)))[0]


@pytest.mark.parametrize("name", ["own.csv", "own.json"])
def test_a_grid_of_ones_own_is_written_and_read_back(tmp_path, rankone, name):
    priors = "--prior", "gaussian:0,1", "--prior", "uniform:0,1"
    result = rankone("table", "channel", *priors, "--snr", "1/3,3", "--digits", 12, "-o", tmp_path / name)
    assert "4 rows" in result.out
    rows = tables.read(tmp_path / name).rows
    assert [row["bound"] for row in rows] == ["proved", "proved", "estimated", "estimated"]
    assert "python-flint-" in rows[0]["versions"] and "mpmath-" in rows[2]["versions"]
    with mp.workdps(30):
        assert abs(mpf(rows[1]["mutual_information"]) - mp.log(2)) <= mpf(rows[1]["mutual_information_error"]) < 1e-12
    assert rankone("table", "check", tmp_path / name, "--json").json["passed"]


def test_the_standard_grid_straddles_each_threshold_by_a_hair():
    phases = {row["snr"]: row["phase"] for row in tables.table("solve", "gaussian", 3, digits=10).rows}
    assert (phases["8.73466043498"], phases["8.73466045245"]) == ("impossible", "hard")
    assert {"7.999999992", "8.000000008"} < phases.keys()


def test_what_arb_cannot_prove_is_marked_as_an_estimate():
    rows = tables.table("solve", "gaussian", 3, snr=[8, 9], digits=10).rows
    assert [row["bound"] for row in rows] == ["estimated", "proved"]


def test_a_model_without_thresholds_keeps_a_row(tmp_path):
    tables.table("thresholds", "gaussian:2,1", 3, digits=10).save(tmp_path / "none.csv")
    table = tables.read(tmp_path / "none.csv")
    assert [row["threshold"] for row in table.rows] == ["none"] and tables.check(table) == []


def test_a_formula_stays_text_in_a_spreadsheet():
    (row,) = tables.table("solve", "gaussian", 2, "-x", 0, snr=0, digits=5).rows
    assert row["activation"] == "(-x)"


def test_workers_change_nothing(cluster):
    arguments = {"prior": "rademacher", "snr": [1, 2, 3], "digits": 15}
    assert tables.table("channel", **arguments, scheduler=cluster) == tables.table("channel", **arguments)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["chanel"], "the tables are"),
        (["channel", "--order", "3"], "takes no order"),
        (["thresholds", "--snr", "1"], "takes no snr"),
        (["solve", "--prior", "gaussian", "--order", "2.5"], "whole number"),
        (["channel", "--snr", "-1"], "negative"),
        (["channel", "--snr", "1:2:50000"], "at most 100,000 rows"),
        (["channel", "--stored", "--digits", "5"], "as it is"),
        (["channel", "-o", "table.txt"], ".csv or .json"),
    ],
)
def test_bad_requests(refused, arguments, cause):
    assert cause in refused("table", *arguments)


def test_a_failure_leaves_no_file(tmp_path, refused):
    refused("table", "thresholds", "--prior", "gaussian", "--digits", 500, "-o", tmp_path / "out.csv")
    assert list(tmp_path.iterdir()) == []


def test_a_python_function_cannot_be_stored():
    with pytest.raises(InputError, match="as text"):
        tables.table("solve", "gaussian", 2, abs, 1, snr=1)


@pytest.mark.parametrize("kind", tables.KINDS)
def test_the_shipped_tables_answer_the_standard_questions_and_a_sample_is_right(kind, rankone):
    table = tables.stored(kind)
    assert json.loads(rankone("table", kind, "--stored", "--json").out)["rows"] == list(table.rows)
    if kind == "channel":
        assert len(table.rows) == len(standard.CHANNEL_PRIORS) * len(standard.CHANNEL_SNRS)
        sample = table.rows[::5]
    else:
        assert len({(row["prior"], row["order"], row["alpha"]) for row in table.rows}) == len(standard.MODELS[kind])
        sample = tuple(row for row in table.rows if row["prior"] == "gaussian" or row["alpha"] == "0")
    assert sample and tables.check(replace(table, rows=sample)) == []


def test_the_page_of_constants_is_the_shipped_tables():
    page = runpy.run_path(str(DOCS / "constants.py"))["page"]()
    assert (DOCS / "constants.md").read_text(encoding="utf-8") == page, "run python docs/constants.py"
