"""Each figure's data, held against the paper's caption."""

import csv

import numpy as np
import pytest

from rankone.verify.figures import FIGURES
from rankone.verify.plots.canvas import blank


def panels(name):
    return FIGURES[name].draw(blank())


def curves(columns):
    return [
        {name: column[columns["alpha"] == alpha] for name, column in columns.items()}
        for alpha in np.unique(columns["alpha"])
    ]


def largest_drop(columns):
    """Its size against the MMSE's range, and the snr just before it."""
    drops = -np.diff(columns["mmse"])
    return drops.max() / columns["mmse"].max(), columns["snr"][drops.argmax()]


@pytest.mark.parametrize(("kind", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")])
def test_matrix_1_is_written_with_its_data(rankone, tmp_path, kind, start):
    assert rankone("figures", "matrix-1", "-o", tmp_path, "--format", kind).status == 0
    assert (tmp_path / f"matrix-1.{kind}").read_bytes().startswith(start)
    rows = list(csv.reader((tmp_path / "matrix-1-potential.csv").read_text().splitlines()))
    potentials = np.array(rows[1:], float)[:, 2].reshape(4, -1)
    assert [(np.diff(np.sign(np.diff(curve))) > 0).sum() for curve in potentials] == [1, 2, 2, 1]
    assert [curve.argmin() > curve.size / 2 for curve in potentials] == [False, False, True, True]


def test_matrix_2():
    data = panels("matrix-2")
    for name, critical in [("bernoulli", 0.0414), ("community", 0.2113)]:
        assert data[name]["parameter"][data[name]["kind"] == "spinodal"].max() == pytest.approx(critical, abs=1e-4)
        assert "hard" in data[f"{name}-inset"]["phase"]


def test_tensor_1():
    for columns in panels("tensor-1").values():
        jumps = [largest_drop(curve)[1] for curve in curves(columns)]
        assert jumps == sorted(jumps, reverse=True)
        assert jumps[0] == pytest.approx(8.73, abs=0.06)


def test_tensor_2():
    data = panels("tensor-2")
    assert curves(data["sign"])[0]["mmse"] == pytest.approx(data["limit"]["mmse"], rel=1e-8)
    assert largest_drop(data["limit"])[1] == pytest.approx(7.07, abs=0.02)


def test_tensor_3():
    data = panels("tensor-3")
    assert largest_drop(data["p0.6-limit"])[0] > 0.1 > largest_drop(data["p0.7-limit"])[0]


def test_tensor_4():
    data = panels("tensor-4")
    assert largest_drop(data["iid"])[0] > 0.1
    assert [largest_drop(curve)[0] > 0.1 for curve in curves(data["generative"])] == [False] * 4 + [True]


def test_an_unknown_figure_is_refused(refused):
    assert "matrix-1" in refused("figures", "matrix-9")
