"""Calls in a child process, so that a hang, a crash or a runaway allocation ends only the child."""

import faulthandler
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.util import Finalize
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

T = TypeVar("T")

# A forked child starts in milliseconds with SymPy already imported, but only Linux forks safely.
_CONTEXT: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
_ORPHAN_GRACE = 2.0


class Stopped(Exception):
    """The call gave no answer."""


class TimedOut(Stopped):
    pass


class Crashed(Stopped):
    pass


class Isolated(Generic[T]):
    """`function`, called in a child that lives on between calls, and is replaced when it dies.

    Arguments, results and exceptions cross by pickle. What the function prints is dropped. `memory`
    is how many bytes the child may add to what it starts with; only Linux enforces it.
    """

    def __init__(self, function: Callable[..., T], memory: int | None = None) -> None:
        self._function = function
        self._memory = memory
        self._child: Any = None

    def __call__(self, *arguments: Any, seconds: float) -> T:
        try:
            self.send(*arguments, seconds=seconds)
        except BaseException:
            self.close()
            raise
        return self.receive()

    def send(self, *arguments: Any, seconds: float) -> None:
        """Start a call, whose result `receive` waits for."""
        if self._child is None:
            self._start()
        with suppress(ConnectionError):  # `receive` says how the child died
            self.pipe.send((arguments, seconds))
        self._seconds, self._deadline = seconds, time.monotonic() + seconds

    @property
    def seconds_left(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    def receive(self) -> T:
        child = self._child
        try:
            if not self.pipe.poll(self.seconds_left):
                raise TimedOut(f"ran out of time after {self._seconds:g} s")
            returned, value = self.pipe.recv()
        except (EOFError, ConnectionError):
            child.join(1)
            status = child.exitcode or 0
            self.close()
            raise Crashed(f"crashed: {signal.strsignal(-status) if status < 0 else f'exit status {status}'}") from None
        except BaseException:
            self.close()
            raise
        if not returned:
            raise value
        return value

    def _start(self) -> None:
        self.pipe, theirs = _CONTEXT.Pipe()
        self._child = _CONTEXT.Process(target=_serve, args=(self._function, self._memory, theirs, self.pipe))
        self._child.start()
        theirs.close()
        # Runs before multiprocessing waits for its children at exit, in a pool's worker too.
        self._stop = Finalize(self, _kill, (self._child, self.pipe), exitpriority=10)

    def close(self) -> None:
        if self._child is not None:
            self._stop()
            self._child = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def first_ready(busy: Collection[Isolated[T]]) -> Isolated[T]:
    """Wait for one of these to answer, die or run out of time."""
    urgent = min(busy, key=lambda call: call.seconds_left)
    ready = wait([call.pipe for call in busy], urgent.seconds_left)
    return next((call for call in busy if call.pipe in ready), urgent) if urgent.seconds_left else urgent


def _kill(child: Any, pipe: Any) -> None:
    child.kill()
    child.join()
    pipe.close()


def _serve(function: Callable[..., Any], memory: int | None, pipe: Any, parents_end: Any) -> None:
    parents_end.close()  # or the parent's death would never reach us as the end of the pipe
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    silence = sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: SIM115 (open for the child's life)
    for stream in (1, 2):
        os.dup2(silence.fileno(), stream)
    if memory is not None and sys.platform == "linux":
        import resource

        present = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        ceiling = resource.getrlimit(resource.RLIMIT_AS)[1]
        wanted = present + memory
        resource.setrlimit(resource.RLIMIT_AS, (wanted if ceiling < 0 else min(wanted, ceiling), ceiling))
    while True:
        try:
            arguments, seconds = pipe.recv()
        except EOFError:
            return
        # If the parent is killed, nobody else would stop a call that hangs.
        faulthandler.dump_traceback_later(seconds + _ORPHAN_GRACE, exit=True, file=silence)
        try:
            reply = True, function(*arguments)
        except MemoryError:
            reply = False, Crashed("ran out of memory")
        except Exception as error:
            reply = False, error
        faulthandler.cancel_dump_traceback_later()
        pipe.send(reply)
