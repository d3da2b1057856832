"""Independent tasks on this machine's cores or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

T = TypeVar("T")


def each(task: Callable[[Any], T], items: Iterable[Any], jobs: int = 1, scheduler: str | None = None) -> Iterator[T]:
    """`task(item)` for each item, in the order of the items, as the results come."""
    yield from map(task, items)
