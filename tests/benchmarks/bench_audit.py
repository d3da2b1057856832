"""Audits of a fast function and of a large table, beside a check of the same points by `quad`."""

import json
import math
import tempfile
from pathlib import Path

import numpy as np
from harness import Row, command, timed
from scipy.integrate import quad

from rankone.numeric import Model, prior
from rankone.verify.audit import audit

GALLERY = Path(__file__).parents[2] / "docs" / "examples" / "gallery.py"
ROWS = 1_000_000


def plain_mmse(snr):
    def integrand(z):
        return math.exp(-z * z / 2) * (1 - math.tanh(snr + math.sqrt(snr) * z))

    return quad(integrand, -math.inf, math.inf)[0] / math.sqrt(2 * math.pi)


def plain_check(path, sample=2_000):
    """The time to load a table and to check each row by `quad`, scaled up from a sample of the rows."""
    loading, table = timed(lambda: np.loadtxt(path, delimiter=","), 1)
    checking, _ = timed(lambda: [plain_mmse(snr) for snr in table[:: len(table) // sample, 0]], 1)
    return loading + checking * len(table) / sample


def rows():
    channel = "--prior", "rademacher", "--quantity", "mmse", "--json"
    for job, name, subject, passes in (
        ("audit a right scalar-channel function", "mmse", "rademacher", True),
        ("audit a faulty scalar-channel function", "mmse_by_subtraction", "rademacher", False),
        ("audit a faulty order-3 solver", "tensor_mmse_from_an_uninformed_start", Model("gaussian:0.2,1", 3), False),
    ):
        seconds, report = timed(lambda name=name, subject=subject: audit(f"{GALLERY}:{name}", subject, "mmse"), 1)
        assert report.passed is passes
        yield Row(f"{job}, {report.points:,} points", seconds)
    yield Row("`rankone audit` of the right function", timed(lambda: command("audit", f"{GALLERY}:mmse", *channel))[0])

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "results.csv"
        for count, style in ((ROWS // 10, "%.18e"), (ROWS, "%.18e"), (ROWS, "%.5g")):
            snr = np.geomspace(1e-3, 60, count)
            np.savetxt(path, np.c_[snr, prior("rademacher").mmse(snr)], fmt=style, delimiter=",", header="snr,mmse")
            seconds, output = timed(lambda: command("audit", path, *channel), 1)
            assert json.loads(output)["points"] == count
            yield Row(f"`rankone audit` of {count:,} rows printed as {style}", seconds, None, plain_check(path))
