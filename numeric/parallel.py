"""Independent tasks on this machine's cores or on a Dask cluster."""

import warnings
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, closing
from typing import Any, TypeVar

from .errors import InputError

T = TypeVar("T")

MAX_JOBS = 512
CONNECT_SECONDS = 5


def each(
    task: Callable[[Any], T], items: Iterable[Any], jobs: int | None = 1, scheduler: str | None = None
) -> Generator[T, None, None]:
    """`task(item)` for each item, in the order of the items, as the results come.

    `jobs` is the number of worker processes, with None for one a core. `scheduler` is the address of a
    Dask cluster, which then does the work instead.
    """
    items = list(items)
    workers = worker_count(jobs, len(items))
    if scheduler is None and workers == 1:
        yield from map(task, items)
        return

    import joblib

    with ExitStack() as stack:
        if scheduler is not None:
            workers = -1
            client = stack.enter_context(_connect(scheduler))
            stack.enter_context(joblib.parallel_config("dask", client=client))
        stack.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", ".*You could benefit from adjusting the input task iterator")
        pool: Any = joblib.Parallel(workers, return_as="generator", batch_size=1)  # pyright: ignore[reportArgumentType]
        yield from stack.enter_context(closing(pool(joblib.delayed(task)(item) for item in items)))


def worker_count(jobs: int | None, tasks: int) -> int:
    """How many processes to share the tasks among: `jobs`, or for None one a core, but none that would be idle."""
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"jobs must be between 1 and {MAX_JOBS}, not {jobs}")
    if jobs is None and tasks > 1:
        from joblib import cpu_count

        jobs = cpu_count()
    return max(1, min(jobs or 1, tasks))


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('a scheduler needs the Dask extra: pip install ".[dask]" in a clone of rankone') from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    try:
        client.wait_for_workers(1, timeout=12 * CONNECT_SECONDS)
    except TimeoutError:
        client.close()
        raise InputError(f"the Dask scheduler at {address} has no workers") from None
    return client
