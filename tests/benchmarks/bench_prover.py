"""The prover, beside what SymPy and z3 do alone."""

import sympy as sp
import z3
from harness import Row, command, timed
from sympy.core.cache import clear_cache

from rankone.verify import prove

MMSE_SLOPE = "diff(E((X - gibbs(x))^2), r) = -E((gibbs(x^2) - gibbs(x)^2)^2)"


def proving(statement, *given):
    seconds, decision = timed(lambda: prove(statement, given), repeats=1)  # a repeat would be remembered
    assert decision, decision
    return seconds


def simplifying(text):
    def run():
        clear_cache()
        assert sp.simplify(sp.sympify(text)) == 0

    return timed(run, repeats=1)[0]


def cauchy_schwarz(size):
    a, b = ([f"{letter}_{k}" for k in range(size)] for letter in "ab")
    norms = (" + ".join(f"{u}^2" for u in vector) for vector in (a, b))
    statement = "({}) * ({}) >= ({})^2".format(*norms, " + ".join(map("*".join, zip(a, b, strict=True))))
    u, v = z3.Reals(a), z3.Reals(b)
    solver = z3.Solver()
    solver.set(timeout=5_000)
    solver.add(sum(p * p for p in u) * sum(q * q for q in v) < sum(p * q for p, q in zip(u, v, strict=True)) ** 2)
    baseline, answer = timed(solver.check, repeats=1)
    gave_up = "" if answer == z3.unsat else ", which gives up"
    return Row(f"prove: Cauchy-Schwarz in {size} dimensions, beside z3{gave_up}", proving(statement), None, baseline)


def rows():
    prove("x^2 + 1 > 0")  # starts the child process, which later calls share
    for name, left, right in [
        ("a cubic identity", "(p - q)^2*(p + 2*q)", "p^3 - 3*q^2*p + 2*q^3"),
        ("a polynomial identity of degree 16", "(a + b + c + d)^16", "((a + b)^2 + 2*(a + b)*(c + d) + (c + d)^2)^8"),
        ("a fourth derivative", "diff(tanh(x), x, 4)", "8*tanh(x)*(2 - 3*tanh(x)^2)/cosh(x)^2"),
    ]:
        baseline = simplifying(f"{left} - ({right})")
        yield Row(f"prove: {name}, beside sympy.simplify", proving(f"{left} = {right}"), None, baseline)
    yield from map(cauchy_schwarz, (2, 5))
    yield Row("prove: the slope of the mmse", proving(MMSE_SLOPE))
    yield Row("prove: the slope of the mmse, command line", timed(lambda: command("prove", MMSE_SLOPE))[0])
    yield Row("verify: one id, command line", timed(lambda: command("verify", "tensor/eq-43"), repeats=1)[0])
