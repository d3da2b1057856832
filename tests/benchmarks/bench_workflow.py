"""Whole commands: start-up, the ledger, the prover, sweeps, figures and the report."""

import subprocess
import sys
import tempfile
from pathlib import Path

import sympy as sp
from harness import Row, command, timed

from rankone.derivations import Claim
from rankone.verify import prove, verify

CUBIC = "a^3 - 3q^2 a + 2q^3 = (a - q)^2 (a + 2q)"
BY_HAND = (
    "from sympy import *; a, q = symbols('a q'); assert simplify(a**3 - 3*q**2*a + 2*q**3 - (a-q)**2*(a+2*q)) == 0"
)


def seconds(*arguments, repeats=3):
    return timed(lambda: command(*arguments), repeats)[0]


def script(text):
    return timed(lambda: subprocess.run([sys.executable, "-c", text], check=True))[0]


def claims(count):
    a, b = sp.symbols("a b", real=True)
    return [Claim(f"bench/{i}", "", (i + 1) * a**2 + b**2 / (i + 1) + i >= 2 * a * b) for i in range(count)]


def rows():
    scipy_starts = script("import scipy.integrate, scipy.optimize")
    yield Row("`--help`, beside importing SciPy", seconds("--help"), baseline_seconds=scipy_starts)
    solve = "solve", "--prior", "bernoulli:0.02", "--snr", 900
    yield Row("`solve`, beside importing SciPy", seconds(*solve), baseline_seconds=scipy_starts)
    yield Row("`prove` an identity, beside a SymPy script", seconds("prove", CUBIC), baseline_seconds=script(BY_HAND))
    yield Row("the same in Python", timed(lambda: prove(CUBIC))[0])
    for identifier in ("matrix/envelope", "tensor/eq-43", "tensor/theorem-1"):
        yield Row(f"`verify {identifier}`, with all it uses", seconds("verify", identifier, repeats=1))
    yield Row("`verify`, the whole ledger", seconds("verify", repeats=1))
    for count in (50, 500):
        yield Row(f"{count} claims of a user, in Python", timed(lambda count=count: verify(*claims(count)), 1)[0])
    with tempfile.TemporaryDirectory() as folder:
        for points in (100_000, 1_000_000):
            sweep = "sweep", "--prior", "bernoulli:0.02", "--snr", f"1:2000:{points}", "-o", Path(folder, "rows.csv")
            yield Row(f"`sweep` of {points:,} points to CSV", seconds(*sweep, repeats=1))
        diagram = "sweep", "--prior", "community", "--parameter", "0.001:0.5:2000", "-o", Path(folder, "rows.csv")
        one, two = (seconds(*diagram, "--jobs", jobs, repeats=1) for jobs in (1, 2))
        yield Row("`sweep` of 2,000 models on two workers, beside one", two, baseline_seconds=one)
        yield Row("`figures`, all six", seconds("figures", "-o", folder, repeats=1))
