"""The allowance and the findings of one search for a proof."""

import time
from dataclasses import dataclass, field
from typing import Any

from .encoding import Encoder
from .preparation import Preparation
from .reasons import Proof
from .solver import THOROUGH, Point, Solver


class Exhausted(Exception):
    """The search has used up its allowance."""


@dataclass
class Search:
    """What all the contexts of one proof share."""

    prepare: Preparation
    encoder: Encoder
    queries: int
    """How many more may be put to z3."""
    deadline: float
    """On the clock of this process's CPU time."""
    effort: int = THOROUGH
    """How hard z3 tries on a goal that no tactic has reduced."""
    held: frozenset[Any] = frozenset()
    """Symbols at whose other values no fact is tried."""
    solver: Solver = field(init=False)
    room: int | None = None
    """How many more tactics may be nested; None between searches."""
    depth: int = 0
    is_aside: bool = False
    cuts: int = 0
    """How often a search has stopped for want of room."""
    contradiction: Proof | None = None
    """Facts that were found to contradict each other, or the hypotheses."""
    vouching: dict[str, Proof] = field(default_factory=dict)
    """For a fact whose hypotheses have quantifiers, the proof of those."""
    guesses: list[Point] = field(default_factory=list)
    """Points at which z3 thought the goal false."""

    def __post_init__(self) -> None:
        self.solver = Solver(self.encoder, self.deadline)

    def spend(self) -> None:
        self.queries -= 1
        if self.queries < 0 or time.process_time() > self.deadline:
            raise Exhausted
