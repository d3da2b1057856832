"""A way to watch a long computation."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_watcher: ContextVar[Callable[[], object]] = ContextVar("watcher", default=lambda: None)


@contextmanager
def watching(callback: Callable[[], object]) -> Iterator[None]:
    """Within the block, `callback()` is called after each integral of the references."""
    token = _watcher.set(callback)
    try:
        yield
    finally:
        _watcher.reset(token)


def advance() -> None:
    _watcher.get()()
