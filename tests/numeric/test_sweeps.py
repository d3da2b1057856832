import csv
import json
from fractions import Fraction

import numpy as np
import pytest

from rankone.numeric import AccuracyError, InputError, Model, sweep
from rankone.numeric.grids import grid
from rankone.numeric.sweeps import Interrupted


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("1/3", [Fraction(1, 3)]),
        ("1, 2,5", [1, 2, 5]),
        ("0:0.4:5", [0, 0.1, 0.2, 0.3, 0.4]),
        ("1e-2:1e2:5:LOG", [0.01, 0.1, 1, 10, 100]),
    ],
)
def test_grids(text, points):
    assert grid(text, "snr") == points


@pytest.mark.parametrize("text", ["", "1:", "2:1", "0:1:log", "0:1:0.1", "0:1:1e9", "1:2:3:4", "a,b", "0:nan"])
def test_a_bad_grid_is_refused(text):
    with pytest.raises(InputError, match="snr"):
        grid(text, "snr")


def test_rows_are_the_solutions_of_each_model():
    noises = [0.0008, 0.0012]
    result = sweep("bernoulli", parameter=[0.02, 0.03], noise=noises)
    expected = [Model(f"bernoulli:{rho}").solve(noise=noise) for rho in (0.02, 0.03) for noise in noises]
    assert result["parameter"].tolist() == [0.02, 0.02, 0.03, 0.03]
    assert result["mmse"] == pytest.approx([solution.mmse for solution in expected], rel=1e-9)
    assert result["phase"].tolist() == ["easy", "hard", "easy", "easy"]


def test_without_an_snr_the_rows_are_thresholds():
    result = sweep("gaussian", 2, "linear", alpha=[1, 3])
    assert result["snr"][result["kind"] == "information"] == pytest.approx([1 / 2, 1 / 4], rel=1e-9)


def test_a_failed_point_is_marked_and_the_others_are_kept(monkeypatch, tmp_path):
    solve = Model.solve

    def fragile(self, snr):
        if 3 in snr:
            raise AccuracyError("too near a fold")
        return solve(self, snr)

    monkeypatch.setattr(Model, "solve", fragile)
    result = sweep("gaussian", snr=[2, 3, 4, 5])
    result.save(tmp_path / "rows.csv")
    result.save(tmp_path / "rows.json")
    rows = list(csv.DictReader((tmp_path / "rows.csv").read_text().splitlines()))
    assert [row["failure"] for row in rows] == ["", "too near a fold", "", ""]
    assert [float(row["overlap"]) for row in rows if row["overlap"]] == pytest.approx([1 / 2, 3 / 4, 4 / 5])
    stored = json.loads((tmp_path / "rows.json").read_text())
    assert (stored["format_version"], stored["rows"][1]["overlap"], stored["rows"][1]["phase"]) == (1, None, "failed")


def test_a_parameter_out_of_range_fails_alone_unless_all_are():
    assert sweep("bernoulli", parameter=[0.5, 1.5], snr=1)["phase"].tolist() == ["easy", "failed"]
    with pytest.raises(InputError):
        sweep("bernoulli", parameter=[1.5, 2], snr=1)


def test_an_interrupt_keeps_the_finished_rows():
    def stop_at_two(done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as stop:
        sweep("bernoulli", parameter=[0.1, 0.2, 0.3], snr=[1, 2], progress=stop_at_two)
    assert stop.value.finished["parameter"].tolist() == [0.1, 0.1, 0.2, 0.2]
    assert not stop.value.finished.complete


def test_rows_are_the_same_on_any_workers(cluster):
    def rows(**where):
        return sweep("rademacher", 3, "linear", [0.5, 1, 2], snr=np.linspace(1, 12, 50), **where).columns

    alone = rows()
    for shared in (rows(jobs=2), rows(scheduler=cluster)):
        assert all(np.array_equal(alone[name], shared[name]) for name in alone)
