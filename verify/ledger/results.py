"""Verdicts, once what each entry rests on is taken into account."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...derivations import Entry, Erratum, Parts
from ..outcome import Outcome, Verdict
from .catalogue import Target, with_dependencies

# Strongest first: a conclusion is as strong as the weakest thing under it.
_SUPPORT = (Verdict.PROVED, Verdict.CERTIFIED, Verdict.TESTED, Verdict.UNDECIDED)
_AMONG_PARTS = (
    *(Verdict.DEFINITION, Verdict.PROVED, Verdict.CERTIFIED, Verdict.TESTED),
    *(Verdict.CITED, Verdict.ERRATUM, Verdict.UNDECIDED, Verdict.FAILED),
)


@dataclass(frozen=True, repr=False)
class Result:
    entry: Entry
    verdict: Verdict
    method: str
    """One line on how the verdict was reached, or why none was."""
    outcome: Outcome
    """What the entry's own check found, taking all that it uses as true."""
    support: Verdict
    """The strongest verdict that something proved from this entry can have."""
    seconds: float

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def passed(self) -> bool:
        return self.verdict not in {Verdict.FAILED, Verdict.UNDECIDED}

    def __repr__(self) -> str:
        return f"<{self.id}: {self.verdict}>"

    def _repr_html_(self) -> str:
        from ..report import card

        return card(self)


def settle(entry: Entry, outcome: Outcome, seconds: float, results: Mapping[str, Result]) -> Result:
    """The result of `entry`, from its own outcome and the results of what it uses."""
    verdict, method = outcome.verdict, outcome.method
    if isinstance(entry, Parts):
        verdicts = [results[part.id].verdict for part in entry.parts]
        verdict = max(verdicts, key=_AMONG_PARTS.index, default=Verdict.UNDECIDED)
        method = "its parts: " + (", ".join(f"{count} {name}" for name, count in Counter(verdicts).items()) or "none")
    if isinstance(entry, Erratum) and results[entry.corrected.id].verdict is Verdict.FAILED:
        verdict, method = Verdict.FAILED, "the corrected form is false too"

    own = Verdict.UNDECIDED if verdict is Verdict.FAILED else verdict if verdict in _SUPPORT else Verdict.PROVED
    weakest = max(
        (results[used.id] for used in entry.used), key=lambda used: _SUPPORT.index(used.support), default=None
    )
    if weakest is None or _SUPPORT.index(weakest.support) <= _SUPPORT.index(own):
        return Result(entry, verdict, method, outcome, own, seconds)
    if verdict in _SUPPORT or weakest.support is Verdict.UNDECIDED:
        state = weakest.support if weakest.passed else weakest.verdict
        verdict, method = weakest.support, f"{method}; but it uses {weakest.id} ({state})"
    # Those who use an erratum use its corrected form, which is none the weaker for a numerical counterexample.
    support = results[entry.corrected.id].support if isinstance(entry, Erratum) and verdict is Verdict.ERRATUM else None
    return Result(entry, verdict, method, outcome, support or weakest.support, seconds)


class Ledger:
    """The results of a run. Iterating gives those that were asked for; `ledger[id]` also has what they use."""

    def __init__(
        self, targets: Sequence[Target], asked: Sequence[Entry], results: dict[str, Result], seconds: float
    ) -> None:
        self.targets = targets
        self._asked = [results[entry.id] for entry in asked]
        self.results = results
        self.seconds = seconds

    def __iter__(self) -> Iterator[Result]:
        return iter(self._asked)

    def __len__(self) -> int:
        return len(self._asked)

    def __getitem__(self, identifier: str) -> Result:
        return self.results[identifier]

    def __repr__(self) -> str:
        return f"<Ledger: {self.summary}>"

    def _repr_html_(self) -> str:
        from ..report import table

        return table(self)

    def html(self) -> str:
        """The report: one self-contained page."""
        from ..report import render

        return render(self)

    @property
    def passed(self) -> bool:
        return all(result.passed for result in self)

    @property
    def counts(self) -> dict[Verdict, int]:
        return {verdict: sum(result.verdict is verdict for result in self) for verdict in Verdict}

    @property
    def summary(self) -> str:
        return ", ".join(f"{count} {verdict}" for verdict, count in self.counts.items() if count)

    def with_parts(self, identifier: str) -> list[Result]:
        """An entry, then its parts or its corrected form, and theirs."""
        entry = self[identifier].entry
        inner = entry.parts if isinstance(entry, Parts) else [entry.corrected] if isinstance(entry, Erratum) else []
        return [self[identifier], *(result for part in inner for result in self.with_parts(part.id))]

    def once_corrected(self, identifier: str) -> Verdict:
        """An entry's verdict, with each erratum in it replaced by its corrected form."""
        leaves = [result for result in self.with_parts(identifier) if not isinstance(result.entry, Parts | Erratum)]
        return max((result.verdict for result in leaves), key=_AMONG_PARTS.index, default=Verdict.UNDECIDED)

    def under(self, identifier: str) -> list[Result]:
        """All that an entry uses, directly or not."""
        return [self[entry.id] for entry in with_dependencies(self[identifier].entry.used)]

    def users(self, identifier: str) -> list[str]:
        """The entries of this run that use an entry directly."""
        return self._users.get(identifier, [])

    @cached_property
    def _users(self) -> dict[str, list[str]]:
        return _inverse({name: [used.id for used in result.entry.used] for name, result in self.results.items()})

    def rests_on(self, identifier: str) -> list[Result]:
        """What is taken on trust under an entry."""
        return [result for result in self.under(identifier) if result.outcome.verdict is Verdict.CITED]

    def repaired_by(self, identifier: str) -> list[str]:
        """The errata whose corrected forms an entry needs, apart from its own."""
        needed = (result.id.removesuffix("/corrected") for result in self.under(identifier) if _corrects(result.id))
        return [erratum for erratum in needed if not f"{erratum}/".startswith(f"{identifier}/")]

    def touches(self, identifier: str) -> list[str]:
        """The entries of this run that need an erratum's corrected form."""
        return self._touched.get(identifier, [])

    @cached_property
    def _touched(self) -> dict[str, list[str]]:
        return _inverse({result.id: self.repaired_by(result.id) for result in self})

    def record(self, identifier: str) -> dict[str, Any]:
        """One result as plain data, as `--json` prints it."""
        result = self[identifier]
        entry, outcome = result.entry, result.outcome
        record: dict[str, Any] = {
            "id": entry.id,
            "verdict": result.verdict,
            "title": entry.title,
            "method": result.method,
            "uses": [used.id for used in entry.used],
            "rests_on": [cited.id for cited in self.rests_on(identifier)],
            "seconds": round(result.seconds, 3),
        }
        if isinstance(entry, Erratum):
            record |= {"kind": entry.kind, "corrected": entry.corrected.id, "touches": self.touches(identifier)}
        evidence = {
            "note": entry.note or None,
            "conditions": list(outcome.conditions) or None,
            "counterexample": dict(outcome.counterexample) or None,
            "samples": outcome.samples,
            "worst_error": outcome.worst_error,
        }
        return record | {key: value for key, value in evidence.items() if value is not None}


def _corrects(identifier: str) -> bool:
    return identifier.endswith("/corrected")


def _inverse(edges: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    inverse: dict[str, list[str]] = {}
    for source, targets in edges.items():
        for target in dict.fromkeys(targets):
            inverse.setdefault(target, []).append(source)
    return inverse
