"""The verdict on one entry of the ledger, taking what it uses as true."""

from collections import Counter
from dataclasses import replace
from typing import Any

import sympy as sp

from ...derivations import Cited, Claim, Definition, Entry, Erratum
from ..outcome import Outcome, Verdict
from .attempt import Contradiction
from .cases import Cases
from .expressions import free
from .judge import judge, refutation
from .preparation import plain
from .problem import Problem
from .theory import Unsupported


def check(entry: Entry) -> Outcome:
    if isinstance(entry, Definition):
        return Outcome(Verdict.DEFINITION, "a definition")
    if isinstance(entry, Cited):
        return Outcome(Verdict.CITED, f"taken from {entry.source}")
    try:
        if isinstance(entry, Erratum):
            return _erratum(entry)
        if isinstance(entry, Claim):
            return judge(problem_of(entry))
    except (Unsupported, Contradiction) as reason:
        return Outcome(Verdict.UNDECIDED, str(reason))
    raise TypeError(f"{entry.id} is a {type(entry).__name__}, which states nothing that could be proved")


def problem_of(claim: Claim) -> Problem:
    problem = Problem.of(claim.statement, claim.given, claim.uses, claim.steps)
    _require_distinct_names(problem)
    return replace(problem, held=frozenset(map(plain, claim.held)))


def _require_distinct_names(problem: Problem) -> None:
    """To SymPy, symbols of one name but other assumptions are unrelated; a reader would take them for one."""
    counts = Counter(symbol.name for symbol in free(problem.whole) if not symbol.is_Dummy)
    if twins := sorted(name for name, count in counts.items() if count > 1):
        raise Unsupported(f"two symbols with different assumptions are both named {twins[0]}")


def _erratum(erratum: Erratum) -> Outcome:
    if texts := [value for value in erratum.counterexample.values() if isinstance(value, str)]:
        raise Unsupported(f"{texts[0]!r} in the counterexample is text: write a number, as in Rational(1, 3)")
    cases = Cases(Problem.of(erratum.printed, erratum.given, erratum.uses, erratum.steps))
    _require_distinct_names(cases.problem)
    symbols = {symbol.name: symbol for symbol in free(cases.whole)}
    case = {_key(key, symbols): plain(sp.sympify(value, strict=True)) for key, value in erratum.counterexample.items()}
    if any(isinstance(key, type) and key.body is not None for key in case):
        return Outcome(Verdict.UNDECIDED, "the counterexample replaces a function that has a definition")
    if cases.refutes(case, by_proof=True):
        found = refutation(cases, case)
        method = found.method.replace("it is false", "false", 1).removesuffix(" in this case")
        return replace(found, verdict=Verdict.ERRATUM, method=f"{method} as printed")
    shown = cases.described(case)
    if cases.decided(cases.problem.statement, case):
        return Outcome(Verdict.FAILED, "the printed form holds in its counterexample", counterexample=shown)
    if any(cases.decided(premise, case) is False for premise in cases.problem.premises) or not cases.is_admitted(case):
        return Outcome(Verdict.FAILED, "its counterexample breaks a hypothesis", counterexample=shown)
    missing = ", ".join(sorted(name for name, symbol in symbols.items() if symbol not in case))
    reason = f"it has no value for {missing}" if missing else cases.obstacle(case)
    return Outcome(Verdict.UNDECIDED, f"its counterexample could not be confirmed: {reason}", counterexample=shown)


def _key(key: Any, symbols: dict[str, Any]) -> Any:
    if isinstance(key, str):
        return symbols.get(key, sp.Symbol(key))
    return key if isinstance(key, type) else plain(sp.sympify(key, strict=True))
