"""The kinds of proof rule. A module in `rules/` adds one by decorating a function; the name is what proofs cite.

Every statement that a rule gives must be true wherever its terms are defined, so a side condition is either
checked with the context, or put in front as an implication.
"""

import pkgutil
from collections.abc import Callable
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


class Rules:
    def __init__(self) -> None:
        self._rules: list[tuple[int, str, Callable[..., Any]]] = []

    def add(self, name: str, rank: int = 5) -> Callable[[F], F]:
        """Rules of lower rank are tried first."""

        def register(rule: F) -> F:
            self._rules.append((rank, name, rule))
            return rule

        return register

    def __iter__(self) -> Any:
        _load()
        return ((name, rule) for _, name, rule in sorted(self._rules, key=lambda entry: entry[:2]))

    def __call__(self, *arguments: Any) -> tuple[tuple[str, Any], ...]:
        """All that the rules yield, each with its rule's name."""
        return tuple((name, found) for name, rule in self for found in rule(*arguments))


@cache
def _load() -> None:
    for module in pkgutil.iter_modules([str(Path(__file__).with_name("rules"))]):
        import_module(f"{__package__}.rules.{module.name}")


_atoms, _pairs = Rules(), Rules()
ATOM_RULES, PAIR_RULES = lru_cache(maxsize=50_000)(_atoms), lru_cache(maxsize=50_000)(_pairs)
LEMMAS, CONSEQUENCES, SHORTCUTS, TACTICS = Rules(), Rules(), Rules(), Rules()

about_atoms = _atoms.add
"""`rule(atom)` yields what is always true of an atom of the normal form."""
about_pairs = _pairs.add
"""`rule(first, second)` yields what is always true of two atoms of the same kind."""
lemmas = LEMMAS.add
"""`rule(goal, context)` yields true statements that may help with a goal which the facts alone do not give."""
consequences = CONSEQUENCES.add
"""`rule(statement)` yields what follows from a shape or a proposition, when that is a hypothesis or a fact."""
shortcut = SHORTCUTS.add
"""`rule(goal, context)` returns a proof or None, as a tactic does. It is asked before z3, so it must not search."""
tactic = TACTICS.add
"""`rule(goal, context)` proves the goal from smaller ones by `context.prove`, and returns the proof or None."""
