"""What a proof draws on, and how that is told."""

from collections.abc import Iterable
from typing import Any, NamedTuple

ALGEBRA, ARITHMETIC, HYPOTHESES = "exact algebra", "real arithmetic (z3)", "the hypotheses"


class Reason(NamedTuple):
    name: str
    """Of a fact, a step or a rule."""
    statement: Any = None
    """What it gave here, if that can be written down."""


Proof = frozenset[Reason]
GOAL = Reason("the goal")


def names(proof: Proof) -> set[str]:
    return {reason.name for reason in proof}


def listed(found: Iterable[str]) -> str:
    """Facts first, then rules, then the means of calculation."""
    found = set(found)
    told = sorted(found - {HYPOTHESES}, key=lambda name: (name in (ALGEBRA, ARITHMETIC), "/" not in name, name))
    told = told or [HYPOTHESES if found else ALGEBRA]
    return told[0] if len(told) == 1 else f"{', '.join(told[:-1])} and {told[-1]}"
