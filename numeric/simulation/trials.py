"""Seeded repetitions of an experiment."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from ..arguments import whole_number
from ..parallel import each
from .memory import require

T = TypeVar("T")

MAX_TRIALS = 10_000_000
"""Exact posteriors are drawn in groups. Other trials are a task each."""
MAX_TASKS = 10_000


@dataclass(frozen=True)
class Trials:
    """How many instances to draw, and where. The results depend on `count` and `seed` alone."""

    count: int = 8
    seed: int = 0
    jobs: int = 1
    scheduler: str | None = None
    progress: Callable[[int, int], None] | None = None
    """Is told how many tasks are done, and how many there are."""

    def __post_init__(self) -> None:
        whole_number(self.count, "the number of trials", 1, MAX_TRIALS)
        whole_number(self.seed, "the seed", 0, 2**128)

    def run(self, task: Callable[[np.random.Generator], T], footprint: int = 0) -> list[T]:
        """`task` once a trial, each with a random stream of its own. `footprint` is its memory in bytes."""
        whole_number(self.count, "the number of trials", 1, MAX_TASKS)
        if (workers := min(self.jobs, self.count)) > 1 and self.scheduler is None:
            require(workers * footprint, np.uint8, f"running {workers} trials at once")
        return self.map(partial(_trial, task), [self.stream(index) for index in range(self.count)])

    def stream(self, index: int) -> np.random.SeedSequence:
        return np.random.SeedSequence(self.seed, spawn_key=[index])

    def map(self, task: Callable[[Any], T], items: Sequence[Any]) -> list[T]:
        results = []
        report = self.progress or (lambda done, total: None)
        report(0, len(items))
        for result in each(task, items, self.jobs, self.scheduler):
            results.append(result)
            report(len(results), len(items))
        return results


def _trial(task: Callable[[np.random.Generator], T], stream: np.random.SeedSequence) -> T:
    # The rounding of a threaded BLAS call depends on the number of threads, and so would on the number of workers.
    with _libraries().limit(limits=1, user_api="blas"):
        return task(np.random.default_rng(stream))


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
