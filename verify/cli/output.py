"""What every command needs in order to speak: a console, JSON, progress and exit statuses."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rich.console import Console


class Status(IntEnum):
    FINE = 0
    FALSE = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    INTERRUPTED = 130


def console() -> "Console":
    """Standard output, on which users' text stays text."""
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False)


def print_json(answer: dict[str, Any]) -> None:
    print(json.dumps(answer, indent=2, allow_nan=False))


@dataclass(frozen=True)
class Bar:
    update: Callable[..., None]

    def __call__(self, count: int = 1) -> None:
        self.update(advance=count)

    def reach(self, done: int, total: int) -> None:
        self.update(completed=done, total=total)


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Bar]:
    """A bar on standard error, if that is a terminal. Call it to advance it."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    errors = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as bar:
        yield Bar(partial(bar.update, bar.add_task(description, total=total)))
