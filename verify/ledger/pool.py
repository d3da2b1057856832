"""Sharing a list of tasks among isolated workers, so that neighbours in the list meet the same warm caches."""

import gc
import os
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack
from functools import cache, partial
from typing import TypeVar

from ..isolation import Isolated, Stopped, first_ready

T = TypeVar("T")

MEMORY = 8 * 2**30
_THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def shared_out(
    task: Callable[[str], T], names: Sequence[str], workers: int, seconds: float
) -> Generator[tuple[str, T | str, float], None, None]:
    """Each name with `task(name)`, or the reason why that gave no answer, and the time taken, as they finish.

    A worker has a stretch of the list to itself. When that is done, it takes half of the longest that is left.
    """
    with ExitStack() as stack:
        children = [stack.enter_context(Isolated(partial(_attempt, task), MEMORY)) for _ in range(workers)]
        stretches = {child: deque[str]() for child in children}
        stretches[children[0]].extend(names)
        running: dict[Isolated[T | str], tuple[str, float]] = {}

        def employ(child: Isolated[T | str]) -> None:
            own, longest = stretches[child], max(stretches.values(), key=len)
            if not own:
                own.extendleft([longest.pop() for _ in range((len(longest) + 1) // 2)])
            if own:
                running[child] = own[0], time.perf_counter()
                child.send(own.popleft(), seconds=seconds)

        for child in children:
            employ(child)
        while running:
            name, start = running.pop(child := first_ready(running))
            try:
                answer = child.receive()
            except Stopped as reason:
                answer = str(reason)
            spent = time.perf_counter() - start
            employ(child)
            yield name, answer, spent


def _attempt(task: Callable[[str], T], name: str) -> T | str:
    _settle_in()
    try:
        return task(name)
    except Exception as error:
        return " ".join(f"crashed: {type(error).__name__}: {error}".split())[:300]
    finally:
        # What outlives a task is in a cache, so the collector need look at it only once.
        gc.collect()
        gc.freeze()


@cache
def _settle_in() -> None:
    """A worker has one core, and what it was born with is no garbage."""
    from threadpoolctl import threadpool_limits

    os.environ.update(dict.fromkeys(_THREAD_COUNTS, "1"))  # for the libraries that are not loaded yet
    threadpool_limits(1)
    gc.freeze()
    gc.set_threshold(100_000)
