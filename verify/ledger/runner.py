"""Checking entries, each under limits of time and memory."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from typing import Any, Generic, TypeVar

from ...derivations import Entry, Parts
from ...numeric.errors import InputError
from ...numeric.parallel import worker_count
from ..outcome import Outcome, Verdict
from ..provers import check
from .catalogue import Target, select, with_dependencies
from .experiment import Effort, Experiment
from .pool import shared_out
from .results import Ledger, Result, settle

T = TypeVar("T")
Progress = Callable[[int, int], None]
"""Called with the number of tasks done and their total."""

SECONDS = 120.0
LARGE_SECONDS = 3600.0
_WORTH_A_POOL = 40  # fewer entries are done sooner by one worker, whose caches they share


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
    # Claims share far more work than experiments do, so it is experiments that an idle worker should take over.
    queue = sorted(entries, key=lambda entry: isinstance(entry, Experiment))
    task = partial(_outcome, effort=Effort(large, seed))
    seconds = (LARGE_SECONDS if large else SECONDS) if timeout is None else timeout
    found = dict(zip(queue, guarded(task, targets, queue, jobs, seconds, progress), strict=True))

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
) -> list[tuple[T | str, float]]:
    """`task(entry)`, or the reason why it gave no answer, and the time taken, for entries under `targets`."""
    if not 0 < seconds <= 1e6:
        raise InputError(f"the time limit must be between 0 and a million seconds, not {seconds:g}")
    workers = worker_count(1 if jobs is None and len(entries) < _WORTH_A_POOL else jobs, len(entries))
    by_id = _ById(task, targets, entries)
    found = {}
    with closing(shared_out(by_id, [entry.id for entry in entries], workers, seconds)) as answers:
        for identifier, answer, spent in answers:
            found[identifier] = answer, spent
            if progress:
                progress(len(found), len(entries))
    return [found[entry.id] for entry in entries]


class _ById(Generic[T]):
    """Only ids travel to a worker. One that is forked has the entries already, and any other finds them again."""

    def __init__(self, task: Callable[[Entry], T], targets: Sequence[Target], entries: Sequence[Entry] = ()) -> None:
        self._task, self._targets = task, targets
        self._entries = {entry.id: entry for entry in entries or with_dependencies(select(targets))}

    def __call__(self, identifier: str) -> T:
        return self._task(self._entries[identifier])

    def __reduce__(self) -> tuple[Any, ...]:
        return _ById, (self._task, self._targets)
