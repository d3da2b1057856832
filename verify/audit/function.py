"""A user's function, run in a child process so that nothing it does can reach the audit."""

import math
import os
import subprocess
import time
from collections.abc import Callable
from typing import Any, Self

from ...numeric import InputError
from ..isolation import Crashed, Isolated, Stopped, TimedOut
from .host import Answer, Host

MEMORY = 8 * 2**30
LOADING_SECONDS = 30.0


class UserFunction:
    """A callable, or "FILE.py:NAME". With `noise` it takes Δ = 1/snr; with `drawn`, a prior or model first."""

    def __init__(self, source: Callable[..., Any] | str, timeout: float, noise: bool, drawn: bool) -> None:
        self.name = source if isinstance(source, str) else getattr(source, "__name__", type(source).__name__)
        self.noise = noise
        self.seconds = 0.0
        """Spent in calls that returned."""
        self.stops = 0
        """Calls that hung or crashed."""
        self._timeout = self._patience = timeout
        self._slowest = 0.0
        self._child = Isolated(Host(source, drawn), MEMORY)
        self._sweeper: subprocess.Popen[bytes] | None = None
        self._loaded = False
        self.takes_subject = False

    def __enter__(self) -> Self:
        self._load()
        return self

    def __exit__(self, *_: object) -> None:
        self._child.close()
        if self._sweeper is not None:
            self._sweeper.communicate()
        self._sweeper, self._loaded = None, False

    def __call__(self, subject: Any, snr: float) -> Answer:
        if not self._loaded:
            self._load()
        argument = 1 / snr if self.noise else snr
        start = time.perf_counter()
        try:
            answer = self._child("call", subject if self.takes_subject else None, argument, seconds=self._patience)
        except TimedOut:
            answer = Answer(math.nan, "timeout", f"gave no answer within {self._patience:.2g} s")
            # The finding is made; further hangs only outline it, and are not worth the whole wait.
            self._patience = min(self._timeout, max(0.5, 20 * self._slowest))
        except Crashed as crash:
            answer = Answer(math.nan, "crash", str(crash))
        else:
            elapsed = time.perf_counter() - start
            self.seconds += elapsed
            self._slowest = max(self._slowest, elapsed)
            return answer
        self.stops += 1
        self.__exit__()
        return answer

    def _load(self) -> None:
        try:
            if os.name == "posix":
                self._sweeper = _sweeper(self._child("lead_group", seconds=LOADING_SECONDS))
            self.takes_subject = self._child("load", seconds=max(LOADING_SECONDS, self._timeout))
            self._loaded = True
        except BaseException as error:
            self.__exit__()
            if isinstance(error, Stopped):
                raise InputError(f"loading {self.name} {error}") from None
            raise


def _sweeper(group: int) -> "subprocess.Popen[bytes]":
    """Ends the child and all that the function has started, once its input closes: also if the audit is killed."""
    command = ["/bin/sh", "-c", f"read _; kill -s KILL -- -{group:d}"]
    quiet = subprocess.DEVNULL
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True)
