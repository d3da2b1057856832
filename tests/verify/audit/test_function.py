"""Whatever a user's function does, the audit ends in a report, and leaves nothing behind."""

import json
import multiprocessing
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from rankone.numeric import AccuracyError
from rankone.verify.audit import audit

pytestmark = pytest.mark.usefixtures("brief")

HEADER = "import ctypes, decimal, math, os, signal, subprocess, sys\nimport numpy as np\n"
RANKONE = Path(sys.executable).with_name("rankone")
GAUSSIAN = "--prior", "gaussian", "--quantity", "mmse"


@pytest.fixture
def saved(tmp_path):
    def save(body, parameters="snr", top=""):
        path = tmp_path / "mine.py"
        path.write_text(f"{HEADER}{top}\ndef mmse({parameters}):\n    {body}\n")
        return f"{path}:mmse"

    return save


@pytest.mark.parametrize(
    "body",
    [
        "return math.exp(-math.log1p(snr))",
        "return 1 / (1 + snr[:, None]).sum(axis=1)",
        "return [1 / (1 + entry) for entry in snr]",
        "return 1 / (1 + decimal.Decimal(snr))",
        "np.exp(1000.0); return 1 / (1 + snr)",
    ],
)
def test_scalars_arrays_and_warnings(saved, body):
    assert audit(saved(body), "gaussian", "mmse").passed


@pytest.mark.parametrize(
    ("misdeed", "kind", "words"),
    [
        ("raise ValueError('no convergence')", "exception", "ValueError: no convergence (mine.py, line 5)"),
        ("sys.exit(3)", "exception", "SystemExit"),
        ("raise KeyboardInterrupt", "exception", "KeyboardInterrupt"),
        ("input()", "exception", "EOFError"),
        ("return math.nan", "not-a-number", "nan"),
        ("return None", "not-a-number", "None"),
        ("return 0.5, 1e-9", "not-a-number", "(0.5, 1e-09)"),
        ("return 1j", "not-a-number", "1j"),
        ("os._exit(7)", "crash", "exit status 7"),
        ("os.kill(os.getpid(), signal.SIGKILL)", "crash", "Killed"),
        ("exec('while True: pass')", "timeout", "no answer"),
        ("ctypes.PyDLL(None).sleep(100)", "timeout", "no answer"),
    ],
)
def test_trouble_is_a_finding(rankone, saved, misdeed, kind, words):
    before = set(multiprocessing.active_children())
    solver = saved(f"if snr >= 20: {misdeed}\n    return 1 / (1 + snr)")
    result = rankone("audit", solver, *GAUSSIAN, "--timeout", "0.5", "--snr", "1:20", "--json")
    (finding,) = result.json["findings"]
    assert (result.status, finding["kind"], finding["snr"], finding["value"]) == (1, kind, 20, None)
    assert words in finding["message"]
    assert result.json["good"][0]["high"] >= 10
    assert set(multiprocessing.active_children()) <= before


def test_both_sides_of_a_crash_are_explored(saved):
    report = audit(saved("return os._exit(1) if snr == 1 else 1 / (1 + snr)"), "gaussian", "mmse")
    below, above = report.good
    assert (below.low, above.high) == report.snr


def test_a_function_that_always_crashes_is_given_up(saved):
    report = audit(saved("os._exit(1)"), "gaussian", "mmse")
    assert (report.findings[0].kind, report.good, report.points) == ("crash", (), 6)


def soon(condition):
    return any(condition() or time.sleep(0.05) for _ in range(400))


def ended(pid):
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def starting_a_process(record):
    return f"print(os.getpid(), subprocess.Popen(['sleep', '100']).pid, file=open({str(record)!r}, 'w'), flush=True)"


def test_what_the_function_starts_is_ended(saved, tmp_path):
    record = tmp_path / "pids"
    assert audit(saved("return 1 / (1 + snr)", top=starting_a_process(record)), "gaussian", "mmse").passed
    assert soon(lambda: all(map(ended, record.read_text().split())))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_stopping_the_audit_ends_the_function(saved, tmp_path, stop):
    record = tmp_path / "pids"
    solver = saved(starting_a_process(record) + "; ctypes.PyDLL(None).sleep(100)")
    command = [RANKONE, "audit", solver, *GAUSSIAN, "--timeout", "100"]
    # A test run in the background would hand down an ignored SIGINT.
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        assert soon(lambda: record.exists() and record.read_text())
        process.send_signal(stop)
        assert process.wait(60) in {130, -signal.SIGKILL}
    assert soon(lambda: all(map(ended, record.read_text().split())))


def test_printing_does_not_reach_the_json_and_no_file_is_left(saved, tmp_path):
    (tmp_path / "helper.py").write_text("ONE = 1\n")
    noisy = "print('step'); os.write(1, b'raw'); os.write(2, b'raw'); return ONE / (1 + snr)"
    solver = saved(noisy, top="from helper import ONE\nprint('hello')\nif __name__ == '__main__': sys.exit(1)")
    command = [RANKONE, "audit", solver, *GAUSSIAN, "--json"]
    result = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, check=True)
    assert (json.loads(result.stdout)["passed"], result.stderr) == (True, "")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["helper.py", "mine.py"]


def test_a_lambda_reaches_a_child_that_is_not_forked(monkeypatch):
    monkeypatch.setattr("rankone.verify.isolation._CONTEXT", multiprocessing.get_context("spawn"))
    assert audit(lambda snr: 1 / (1 + snr), "gaussian", "mmse").passed


def test_a_spent_budget_is_no_pass():
    with pytest.raises(AccuracyError, match="budget"):
        audit(lambda snr: time.sleep(0.02) or 1 / (1 + snr), "gaussian", "mmse", budget=0.05)


def test_the_text_report(rankone, gallery):
    result = rankone("audit", f"{gallery.path}:mmse_by_subtraction", "--prior", "rademacher", "--quantity", "MMSE")
    assert result.status == 1
    for words in (
        "snr from 0.0001 to 100",
        "rtol 1e-06",
        "Good for",
        "At snr 50.0",
        "2.40425251881651",
        "cancellation",
    ):
        assert words in result.out


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--quantity", "entropy"], "choose among"),
        (["--quantity", "amp_overlap"], "give an order"),
        (["--snr", "5"], "LOW:HIGH"),
        (["--snr", "5:1"], "must rise"),
        (["--snr", "-1:1"], "negative"),
        (["--rtol", "0"], "rtol"),
        (["--rtol", "nan"], "finite"),
        (["--timeout", "0"], "timeout"),
        (["--columns", "1,2"], "table"),
        (["--activation", "sign"], "--order"),
    ],
)
def test_bad_options(refused, saved, options, words):
    assert words in refused("audit", saved("return 0"), *GAUSSIAN, *options)


def test_files_that_give_no_function(refused, saved):
    assert "it defines mmse" in refused("audit", saved("return 0") + "2", *GAUSSIAN)
    assert "name the function" in refused("audit", saved("return 0").removesuffix(":mmse"), *GAUSSIAN)
    assert "no such file" in refused("audit", "absent.py:mmse", *GAUSSIAN)
    assert "SyntaxError" in refused("audit", saved("return )"), *GAUSSIAN)
    assert "SystemExit" in refused("audit", saved("return 0", top="sys.exit()"), *GAUSSIAN)
    assert "crashed" in refused("audit", saved("return 0", top="os._exit(1)"), *GAUSSIAN)
    assert "takes (snr, rho)" in refused("audit", saved("return 0", parameters="snr, rho"), *GAUSSIAN)
