"""The ledger on a terminal."""

from collections.abc import Iterable

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from ...derivations import Erratum, Parts
from ..ledger.catalogue import book
from ..ledger.results import Ledger, Result
from ..ledger.statement import statement_of
from ..outcome import Step, Verdict
from .output import Status, console

_STYLES = {
    Verdict.PROVED: "green",
    Verdict.CERTIFIED: "green",
    Verdict.TESTED: "cyan",
    Verdict.ERRATUM: "yellow",
    Verdict.CITED: "magenta",
    Verdict.DEFINITION: "dim",
    Verdict.UNDECIDED: "bold yellow",
    Verdict.FAILED: "bold red",
}
_VERDICT_WIDTH = max(map(len, Verdict)) + 1


def status_of(ledger: Ledger) -> Status:
    return Status.FINE if ledger.passed else Status.FALSE if ledger.counts[Verdict.FAILED] else Status.UNDECIDED


def print_ledger(ledger: Ledger) -> None:
    out = console()
    results = list(ledger)
    width = max(len(result.id) for result in results)
    for previous, result in zip([results[0], *results], results, strict=False):
        if book(previous.id) != book(result.id) and "/" in result.id:
            out.print()
        _print_row(out, result, width, _qualifier(ledger, result))
    for result in results:
        if not result.passed:
            out.print()
            _print_row(out, result, 0)
            _print_lines(out, [result.method, *_counterexample(result)])
    out.print(f"\n{len(ledger)} checked in {ledger.seconds:.1f} s: {ledger.summary}", style="bold", soft_wrap=True)


def print_result(ledger: Ledger, identifier: str) -> None:
    out = console()
    result = ledger[identifier]
    entry = result.entry
    out.print(Text.assemble((entry.id, "bold"), "  ", entry.title))
    _print_steps(out, statement_of(entry))
    if entry.note:
        _print_steps(out, [Step("note", entry.note)])
    kind = f" ({entry.kind})" if isinstance(entry, Erratum) else ""
    out.print(Text.assemble("\n", (f"{result.verdict}{kind}", _STYLES[result.verdict]), ": ", result.method))
    for number, step in enumerate(result.outcome.steps, start=1):
        out.print(Padding(f"{number}. {step.words}", (0, 0, 0, 2), expand=False))
        _print_lines(out, [step.text] if step.text else [], indent=7)
    _print_lines(out, [*(f"provided that {condition}" for condition in result.outcome.conditions)])
    _print_lines(out, _counterexample(result))
    if isinstance(entry, Erratum):
        out.print("\nCorrected", style="bold")
        _print_steps(out, statement_of(entry.corrected), gap=False)

    direct = [ledger[used.id] for used in entry.used]
    lists = {
        "Parts" if isinstance(entry, Parts) else "Uses": direct,
        "Through these": [below for below in ledger.under(identifier) if below not in direct],
        "Taken on trust": ledger.rests_on(identifier),
    }
    for heading, results in lists.items():
        if results:
            out.print(f"\n{heading}", style="bold")
            for other in results:
                _print_row(out, other, max(len(other.id) for other in results))


def _qualifier(ledger: Ledger, result: Result) -> str:
    outcome = result.outcome
    remarks = [f"{outcome.samples:,} cases"] if outcome.samples else []
    if outcome.worst_error is not None:
        remarks.append(f"worst error {outcome.worst_error:.1e}")
    if cited := ledger.rests_on(result.id):
        remarks.append(f"rests on {len(cited)} cited")
    return f" [{', '.join(remarks)}]" if remarks else ""


def _print_row(out: Console, result: Result, width: int, qualifier: str = "") -> None:
    verdict = Text(f"{result.verdict:<{_VERDICT_WIDTH}}", _STYLES[result.verdict])
    title = Text(result.entry.title)
    if out.is_terminal:
        title.truncate(max(out.width - _VERDICT_WIDTH - width - len(qualifier) - 2, 20), overflow="ellipsis")
    out.print(Text.assemble(verdict, f"{result.id:<{width}}  ", title, (qualifier, "dim")), soft_wrap=True)


def _print_steps(out: Console, steps: Iterable[Step], gap: bool = True) -> None:
    for index, step in enumerate(steps):
        out.print(Text.assemble("\n" * (gap and not index), (f"  {step.words}: ", "bold"), step.text), soft_wrap=True)


def _print_lines(out: Console, lines: Iterable[str], indent: int = 2) -> None:
    for line in lines:
        out.print(" " * indent + line, soft_wrap=True)


def _counterexample(result: Result) -> list[str]:
    values = ", ".join(f"{name} = {value}" for name, value in result.outcome.counterexample.items())
    return [f"counterexample: {values}"] if values else []
