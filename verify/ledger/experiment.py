"""Entries that are checked by running the numerical code: laws, simulations and sampled claims."""

from collections.abc import Callable
from dataclasses import dataclass

from ...derivations import Entry
from ..outcome import Outcome


@dataclass(frozen=True)
class Effort:
    """How hard an experiment tries."""

    large: bool = False
    seed: int = 0


@dataclass(frozen=True, eq=False, repr=False)
class Experiment(Entry):
    statement: str
    """What is held against what, in words."""
    run: Callable[[Effort], Outcome]
