"""Checking entries, each under limits of time and memory."""

import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

from ...derivations import Entry, Parts
from ...numeric.errors import InputError
from ...numeric.parallel import each
from ..isolation import Isolated, Stopped
from ..outcome import Outcome, Verdict
from ..provers import check
from .catalogue import Target, select, with_dependencies
from .experiment import Effort, Experiment
from .results import Ledger, Result, settle

T = TypeVar("T")
Progress = Callable[[int, int], None]
"""Called with the number of tasks done and their total."""

SECONDS = 120.0
LARGE_SECONDS = 3600.0
MEMORY = 8 * 2**30
_WORTH_A_POOL = 40  # fewer entries are done sooner than workers import SymPy


def verify(
    *targets: Target,
    jobs: int | None = None,
    large: bool = False,
    seed: int = 0,
    timeout: float | None = None,
    progress: Progress | None = None,
) -> Ledger:
    """Check the entries that `targets` name (ids, patterns, files or entries; all by default), and what they use.

    `large` runs laws and simulations at their large sizes. `timeout` is in seconds for each entry.
    """
    start = time.perf_counter()
    asked = select(targets)
    entries = with_dependencies(asked)
    slow_first = sorted(entries, key=lambda entry: not isinstance(entry, Experiment))
    task = partial(_outcome, effort=Effort(large, seed))
    seconds = (LARGE_SECONDS if large else SECONDS) if timeout is None else timeout
    found = dict(zip(slow_first, guarded(task, targets, slow_first, jobs, seconds, progress), strict=True))

    results: dict[str, Result] = {}
    for entry in entries:
        outcome, spent = found[entry]
        outcome = Outcome(Verdict.UNDECIDED, outcome) if isinstance(outcome, str) else outcome
        results[entry.id] = settle(entry, outcome, spent, results)
    return Ledger(targets, asked, results, time.perf_counter() - start)


def _outcome(entry: Entry, effort: Effort) -> Outcome:
    if isinstance(entry, Parts):
        return Outcome(Verdict.DEFINITION, "its parts")
    return entry.run(effort) if isinstance(entry, Experiment) else check(entry)


def guarded(
    task: Callable[[Entry], T],
    targets: Sequence[Target],
    entries: Sequence[Entry],
    jobs: int | None,
    seconds: float,
    progress: Progress | None,
) -> Iterator[tuple[T | str, float]]:
    """`task(entry)`, or the reason why it gave no answer, and the time taken, for entries under `targets`."""
    if not 0 < seconds <= 1e6:
        raise InputError(f"the time limit must be between 0 and a million seconds, not {seconds:g}")
    if any(isinstance(target, Entry) for target in targets) or (jobs is None and len(entries) < _WORTH_A_POOL):
        jobs = 1
    batch = _Batch(task, tuple(targets), seconds)
    try:
        if jobs == 1:
            batch.open(entries)
        with closing(each(batch, [entry.id for entry in entries], jobs)) as answers:
            for done, answer in enumerate(answers, start=1):
                if progress:
                    progress(done, len(entries))
                yield answer
    finally:
        _children.clear()


_children: dict[uuid.UUID, Isolated[Any]] = {}


@dataclass(frozen=True)
class _Batch(Generic[T]):
    """Only ids travel to a worker. It finds the entries once, and keeps one child with warm caches."""

    task: Callable[[Entry], T]
    targets: tuple[Target, ...]
    seconds: float
    key: uuid.UUID = field(default_factory=uuid.uuid4)

    def open(self, entries: Sequence[Entry]) -> Isolated[T | str]:
        _children.clear()
        _children[self.key] = Isolated(partial(_attempt, self.task, {entry.id: entry for entry in entries}), MEMORY)
        return _children[self.key]

    def __call__(self, identifier: str) -> tuple[T | str, float]:
        child = _children.get(self.key) or self.open(with_dependencies(select(self.targets)))
        start = time.perf_counter()
        try:
            answer = child(identifier, seconds=self.seconds)
        except Stopped as reason:
            answer = str(reason)
        return answer, time.perf_counter() - start


def _attempt(task: Callable[[Entry], T], entries: dict[str, Entry], identifier: str) -> T | str:
    try:
        return task(entries[identifier])
    except Exception as error:
        return " ".join(f"crashed: {type(error).__name__}: {error}".split())[:300]
