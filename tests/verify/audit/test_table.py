import numpy as np
import pandas as pd
import pytest

from rankone.numeric import InputError, Model
from rankone.verify.audit import audit

SNR = np.geomspace(0.013, 470, 40)
MMSE = 1 / (1 + SNR)


def lines(header, row):
    return lambda path, snr, mmse: path.write_text(
        header + "".join(row.format(x, y) + "\n" for x, y in zip(snr.tolist(), mmse.tolist(), strict=True))
    )


def savetxt(**options):
    return lambda path, snr, mmse: np.savetxt(path, np.c_[snr, mmse], **options)


def frame(**options):
    return lambda path, snr, mmse: pd.DataFrame({"MMSE": mmse, "runs": 3, "SNR": snr}).to_csv(path, **options)


WRITERS = {
    "savetxt": savetxt(),
    "savetxt with a header": savetxt(header="snr mmse", delimiter=","),
    "savetxt with a title": savetxt(header="mmse against the snr"),
    "savetxt, rounded": savetxt(fmt="%.4f"),
    "savetxt, %g": savetxt(fmt="%.5g", header="a run\nsnr,mmse", delimiter=","),
    "pandas": frame(),
    "pandas, European": frame(sep=";", decimal=",", index=False, float_format="%.6f"),
    "pandas, no names": lambda path, snr, mmse: pd.DataFrame(np.c_[snr, mmse]).to_csv(path),
    "pandas series": lambda path, snr, mmse: pd.Series(mmse, snr).to_csv(path),
    "spreadsheet": lines("\ufeffMy results,\r\n,\r\nλ,MMSE (mean)\r\n", "{:.9G},{:.4E}\r"),
    "MATLAB save -ascii": lines("", "   {:.7e}   {:.7e}"),
    "MATLAB writetable": lines("Var1,Var2\n", "{:.15g},{:.15g}"),
    "Julia writedlm": lines("", "{!r}\t{!r}"),
    "noise": lambda path, snr, mmse: lines("Delta,mmse\n", "{:.5g},{:.8g}")(path, 1 / snr, mmse),
}


@pytest.fixture
def table(tmp_path):
    def judge(text, subject="gaussian", quantity="mmse", **options):
        (tmp_path / "results.csv").write_text(text)
        return audit(tmp_path / "results.csv", subject, quantity, **options)

    return judge


@pytest.mark.parametrize("writer", WRITERS)
def test_tables_as_programs_save_them(tmp_path, writer):
    path = tmp_path / "results.csv"
    WRITERS[writer](path, SNR, MMSE)
    report = audit(path, "gaussian", "mmse")
    assert (report.passed, report.points) == (True, 40), str(report)

    WRITERS[writer](path, SNR, MMSE * np.where(np.arange(40) == 17, 1.002, 1))
    (finding,) = audit(path, "gaussian", "mmse").findings
    assert finding.snr == pytest.approx(SNR[17], rel=1e-3)
    assert finding.line == len(path.read_text().splitlines()) - 22


@pytest.mark.parametrize(
    ("rows", "passed"),
    [
        ("2,0.333\n5,0.167", True),
        ("2,0.334\n5,0.167", False),
        ("2,0.33\n5,0.166666667", True),
        ("2,0.3300\n5,0.1667", False),
        ("2,0.3\n5,0.2", True),
        ("2,0.3\n5,0.166666667", False),
        ("2,0.3333\n100000,0.0000", True),
        ("2,0.3333333333333333\n100000,0.0", False),
        ("2,3.3e-01\n100000,0.0e+00", False),
        ("2.2361,0.309016994\n3.1416,0.241453007", True),  # √5 and π
        ("2,0.309016994\n3,0.241453007", False),
    ],
)
def test_values_are_judged_as_printed(table, rows, passed):
    assert table("snr,mmse\n" + rows).passed is passed


def test_an_even_grid_is_not_taken_for_rounded(table):
    rows = [f"{snr:.2f},{1 / (1.001 + snr):.9f}" for snr in np.arange(101, 140) / 100]
    assert not table("\n".join(rows)).passed


def test_causes_are_named_in_tables(table, gallery):
    def cause(function, snrs, subject, quantity):
        rows = "".join(f"{snr:.6g},{function(snr):.6g}\n" for snr in snrs)
        return [finding.cause for finding in table(rows, subject, quantity).findings]

    snrs = np.linspace(0.25, 20, 80)
    assert cause(gallery.information_in_bits, snrs, "rademacher", "mutual_information") == ["bits"]
    assert cause(gallery.information_without_the_half, snrs, "rademacher", "mutual_information") == ["constant-factor"]
    assert cause(gallery.mmse_of_the_noise, snrs, "rademacher", "mmse") == ["noise-for-snr"]
    assert cause(gallery.mmse_by_subtraction, 5 * snrs, "rademacher", "mmse") == ["cancellation"]
    assert cause(gallery.overlap_after_200_steps, snrs, Model("gaussian"), "overlap") == ["too-few-iterations"]
    tensor = Model("gaussian:0.2,1", order=3)
    assert cause(gallery.tensor_mmse_from_an_uninformed_start, snrs, tensor, "mmse") == ["algorithmic-branch"]


@pytest.mark.parametrize("cell", ["", "NaN", "NA", "#DIV/0!", "-Inf"])
def test_a_missing_value_is_a_finding(table, cell):
    (finding,) = table(f"snr,mmse\n1,0.5\n3,{cell}\n4,0.2\n").findings
    assert (finding.kind, finding.line, finding.expected) == ("not-a-number", 3, 0.25)


def test_a_range_and_chosen_columns(rankone, tmp_path):
    (path := tmp_path / "results.csv").write_text("run,mine,variance\n1,0.5,1\n2,0.75,3\n3,0.99,0.01\n4,0.7,100\n")
    options = "--prior", "gaussian", "--quantity", "mmse", "--columns", "variance,2", "--noise", "--json"
    assert rankone("audit", path, *options, "--snr", "0.2:2").json["points"] == 2
    result = rankone("audit", path, *options)
    assert (result.status, result.json["passed"]) == (1, False)


def test_a_hard_phase_without_rows_is_pointed_out(table, gallery):
    rows = "".join(f"{snr},{gallery.tensor_mmse(snr)}\n" for snr in (1, 5, 20))
    report = table(rows, Model("gaussian:0.2,1", order=3))
    assert report.passed
    assert "No row lies between the thresholds at snr 7.239" in str(report)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("snr,mmse\n1,0.5\n-2,0.5\n", "line 3: the snr must be finite and not negative"),
        ("noise,mmse\n1,0.5\n0,0\n", "line 3: the noise must be finite and positive"),
        ("snr,mmse\n1,0.5\n2,0.33+0i\n", "line 3: mmse must be a real decimal"),
        ("snr,overlap\n1,0.5\n", "no column named mmse"),
        ("a,b,c\n1,2,3\n", "--columns"),
        ("1,2,3,4,5\n0.5,0.33,0.25,0.2,0.17\n", "transposing"),
        ("snr,mmse\n", "no row with two numbers"),
    ],
)
def test_tables_that_cannot_be_judged(table, text, words):
    with pytest.raises(InputError, match=words):
        table(text)


def test_the_labels_of_pandas_are_not_blamed_on_the_solver(table):
    assert table("0,1\n1,0.5\n").points == 2
    with pytest.raises(InputError, match="column labels of pandas"):
        table("0,1\n1.0,0.5\n", quantity="overlap")
