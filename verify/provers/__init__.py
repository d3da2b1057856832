"""The provers: what decides whether a statement holds."""

from typing import TYPE_CHECKING

from ..outcome import Outcome

if TYPE_CHECKING:
    from ...derivations import Entry

__all__ = ["check"]


def check(entry: "Entry") -> Outcome:
    """The verdict on a claim, an erratum, a definition or a cited theorem, taking what it uses as true."""
    from . import entries  # SymPy, z3 and Arb come with it

    return entries.check(entry)
