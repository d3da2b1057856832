import signal
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

from rankone.numeric import Model, sweep
from rankone.verify.plots import plot_sweep
from rankone.verify.plots.canvas import blank


def gaps(result, label):
    """The intervals of the x axis over which the line with this label is cut."""
    lines = plot_sweep(result, ax=blank().add_subplot()).lines
    x = next(line for line in lines if line.get_label() == label).get_xdata()
    return [(x[cut - 1], x[cut + 1]) for cut in np.flatnonzero(np.isnan(x))]


def test_a_jump_is_a_gap_and_a_continuous_transition_is_not():
    snrs = np.arange(1, 21) / 10
    tie = Model("community:0.05").thresholds().information[0]
    assert 0.6 < tie < 0.7
    assert gaps(sweep("community:0.05", snr=snrs), "MMSE") == [(0.6, 0.7)]
    assert gaps(sweep("community:0.05", snr=snrs), "AMP") == [(1.0, 1.1)]
    assert gaps(sweep("community:0.05", noise=snrs), "AMP") == [(0.9, 1.0)]
    assert gaps(sweep("rademacher", snr=snrs), "MMSE") == []


@pytest.mark.parametrize(
    "grids",
    [
        "--parameter 0.05:0.3:9",
        "--parameter 0.05:0.3:9 --snr 0.8",
        "--parameter 0.05,0.3 --snr 0.1:10:9:log",
        "--parameter 0.05:0.3:9 --noise 0.5:2:9",
        "--parameter 0.05:0.3:9 --snr 0.5:2:9 --quantity phase",
    ],
)
def test_each_shape_of_sweep_is_written_and_drawn(rankone, tmp_path, grids):
    table, plot = tmp_path / "rows.csv", tmp_path / "plot.svg"
    result = rankone("sweep", "--prior", "community", *grids.split(), "-o", table, "--plot", plot, "--json")
    assert result.status == 0
    assert len(table.read_text().splitlines()) == 1 + len(result.json["rows"])
    assert "<svg" in plot.read_text()


def test_a_failed_point_gives_status_3_and_the_file(rankone, tmp_path):
    result = rankone("sweep", "--prior", "gaussian", "--noise", "0:1:3", "-o", tmp_path / "rows.csv")
    assert (result.status, (tmp_path / "rows.csv").read_text().count("failed")) == (3, 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--snr 1:2 --noise 1:2", "either"),
        ("--snr -1:2", "negative"),
        ("--snr 1:2 -o rows.txt", ".csv or .json"),
        ("--snr 1:2 -o rows.csv --plot missing/plot.png", "cannot write"),
        ("--snr 1 --plot plot.png", "needs a grid"),
        ("--snr 1:2 --plot plot.png --quantity mse", "quantity"),
        ("--snr 1:2 --alpha 1:2", "activation"),
    ],
)
def test_bad_input_leaves_no_file(refused, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    assert cause in refused("sweep", "--prior", "gaussian", *arguments.split())
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_keeps_the_finished_rows_and_leaves_no_process(tmp_path):
    announcing = (
        "import signal, rankone.verify.cli.output as output, rankone.verify.cli.main as cli;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "output.Bar.reach = lambda self, done, total: done == 3 and print(flush=True); cli.main()"
    )
    arguments = "sweep --prior bernoulli --parameter 0.01:0.5:5000 --snr 1,2 --jobs 2 -o rows.csv".split()  # noqa: SIM905
    with subprocess.Popen([sys.executable, "-c", announcing, *arguments], cwd=tmp_path, stdout=subprocess.PIPE) as run:
        run.stdout.readline()
        workers = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(signal.SIGINT)
        assert run.wait(60) == 130

    def alive(process):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    deadline = time.monotonic() + 20
    while any(map(alive, workers)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert workers
    assert not any(map(alive, workers))
    assert 6 < len((tmp_path / "rows.csv").read_text().splitlines()) < 10_000
