"""Hypothesis as a seeded search that returns what it found, for use outside a test."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from itertools import count
from typing import TypeVar

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.errors import Unsatisfiable
from hypothesis.strategies import SearchStrategy

T = TypeVar("T", bound=Hashable)

# A long run spends most of its cases on small changes to earlier ones; short runs cover more ground.
_RUN_LENGTH = 10
_BARREN_RUNS = 5
_SHRINK_STEPS = 150
_SETTINGS = hypothesis.settings(
    hypothesis.settings.get_profile("default"),
    max_examples=_RUN_LENGTH,
    database=None,
    deadline=None,
    derandomize=False,
    phases=(Phase.generate, Phase.shrink),
    report_multiple_bugs=False,
    # With every check suppressed, those small changes would begin at the first case.
    suppress_health_check=[
        HealthCheck.data_too_large,
        HealthCheck.differing_executors,
        HealthCheck.filter_too_much,
        HealthCheck.nested_given,
        HealthCheck.too_slow,
    ],
    verbosity=Verbosity.quiet,
)


class _Found(Exception):
    pass


class _Enough(BaseException):
    """Not an Exception, which Hypothesis would take for a failing case."""


def search(strategy: SearchStrategy[T], fails: Callable[[T], bool], cases: int, seed: int) -> T | None:
    """The simplest failing case that shrinking reaches, or None if `cases` distinct ones hold.

    `fails` sees no case twice. A case that it rejects with `hypothesis.assume` is not counted.
    """
    verdicts: dict[tuple[int, str], bool] = {}
    simplest: list[T] = []

    def attempt(case: T) -> None:
        nonlocal cases
        key = hash(case), repr(case)  # not the case itself, which would keep every model's tables alive
        if key not in verdicts:
            verdicts[key] = fails(case)
        if verdicts[key]:
            cases = cases if simplest else len(verdicts) + _SHRINK_STEPS
            simplest[:] = [case]
        if len(verdicts) >= cases:
            raise _Enough
        if verdicts[key]:
            raise _Found

    test = _SETTINGS(hypothesis.given(strategy)(attempt))
    barren = 0
    with suppress(_Found, _Enough):
        for run in count():
            before = len(verdicts)
            with suppress(Unsatisfiable):
                hypothesis.seed(f"{seed}/{run}")(test)()
            barren = barren + 1 if len(verdicts) == before else 0
            if barren == _BARREN_RUNS:
                break
    return simplest[0] if simplest else None
