"""How a benchmark is timed and reported. A `bench_*.py` module yields `Row`s from its `rows()`."""

import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Row(NamedTuple):
    job: str
    seconds: float
    error: float | None = None
    baseline_seconds: float | None = None
    baseline_error: float | None = None
    target: float | None = None
    """The least ratio of the baseline's time to ours that is aimed for."""


def timed(function, repeats=3):
    """The best time of a few calls, and the result. Build what has a set-up cost inside `function`."""
    best = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        result = function()
        best = min(best, time.perf_counter() - start)
    return best, result


def command(*arguments):
    """The standard output of `rankone` in a new process."""
    program = Path(sys.executable).with_name("rankone")
    return subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, check=True).stdout
