"""The ledger on a terminal."""

from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from ...derivations import Erratum
from ..ledger.catalogue import book
from ..ledger.mutants import Mutation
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


def status_of(ledger: Ledger, mutation: Mutation | None = None) -> Status:
    if ledger.counts[Verdict.FAILED] or (mutation and mutation.counts["unsound"]):
        return Status.FALSE
    return Status.FINE if ledger.passed and not (mutation and mutation.unfinished) else Status.UNDECIDED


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


def print_mutation(mutation: Mutation) -> None:
    out, counts = console(), mutation.counts
    listed = {
        "Mutants that are still true": mutation.with_fate("true"),
        "False mutants that were proved": mutation.with_fate("unsound"),
    }
    for heading, mutants in listed.items():
        if mutants:
            out.print(f"\n{heading}", style="bold")
            _print_lines(out, [f"{name}, {mutant.change}: {mutant.text}" for name, mutant in mutants])
    _print_lines(out, [f"the mutants of {name} {cause}" for name, cause in mutation.unfinished.items()], indent=0)
    out.print(
        f"\n{counts.total()} mutants of {len(mutation.mutants)} claims: {counts['refuted'] + counts['rejected']} "
        f"rejected ({counts['refuted']} by a counterexample), {counts['true']} still true, "
        f"{counts['unsound']} wrongly proved",
        style="bold",
        soft_wrap=True,
    )


def print_result(ledger: Ledger, identifier: str) -> None:
    """An entry in full, with its parts or its corrected form, and then all that these rest on."""
    out = console()
    shown = ledger.with_parts(identifier)
    for index, result in enumerate(shown):
        out.print("\n" * bool(index), end="")
        _print_in_full(out, result)
    direct = [ledger[used.id] for result in shown for used in result.entry.used]
    trusted = ledger.rests_on(identifier)
    others = [result for result in ledger.under(identifier) if result not in shown and result not in trusted]
    lists = {
        "Uses": [result for result in others if result in direct],
        "Through these": [result for result in others if result not in direct],
        "Taken on trust": trusted,
    }
    for heading, results in lists.items():
        if results:
            out.print(f"\n{heading}", style="bold")
            for other in results:
                _print_row(out, other, max(len(other.id) for other in results))


def _print_in_full(out: Console, result: Result) -> None:
    entry, outcome = result.entry, result.outcome
    out.print(Text.assemble((entry.id, "bold"), "  ", entry.title), soft_wrap=True)
    for line in [*statement_of(entry), *([Step("note", entry.note)] if entry.note else [])]:
        out.print(Text.assemble((f"  {line.words}: ", "bold"), line.text), soft_wrap=True)
    verdict = f"  {result.verdict}" + (f" ({entry.kind})" if isinstance(entry, Erratum) else "")
    out.print(Text.assemble((verdict, _STYLES[result.verdict]), ": ", result.method), soft_wrap=True)
    for number, step in enumerate(outcome.steps, start=1):
        _print_lines(out, [f"{number:2}. {step.words}", *([f"      {step.text}"] if step.text else [])], indent=4)
    _print_lines(out, [*(f"provided that {condition}" for condition in outcome.conditions), *_counterexample(result)])


def _qualifier(ledger: Ledger, result: Result) -> str:
    outcome = result.outcome
    remarks = [f"{outcome.samples:,} cases"] if outcome.samples and outcome.verdict is Verdict.TESTED else []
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


def _print_lines(out: Console, lines: Iterable[str], indent: int = 2) -> None:
    for line in lines:
        out.print(" " * indent + line, soft_wrap=True)


def _counterexample(result: Result) -> list[str]:
    values = ", ".join(f"{name} = {value}" for name, value in result.outcome.counterexample.items())
    return [f"counterexample: {values}"] if values else []
