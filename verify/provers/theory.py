"""How a kind of node that SymPy does not know, such as a Gibbs bracket, is taught to the prover.

A module or package in this folder adds a theory by naming an instance `THEORY`.
"""

import pkgutil
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from random import Random
from typing import Any

from ..outcome import Outcome

Case = Mapping[Any, Any]
"""One concrete instance: an exact SymPy number for each symbol, and whatever else a theory needs, such as a prior."""


class Unsupported(Exception):
    """A theory or a rule cannot handle this expression. That is never a verdict."""


class Theory:
    """Override what applies. Nodes arrive with names unfolded and inner derivatives worked out."""

    name = "theory"

    def owns(self, node: Any) -> bool:
        """Whether this expression, or this kind of hypothesis, is one of the theory's."""
        raise NotImplementedError

    def normalise(self, node: Any, hypotheses: Sequence[Any]) -> Any:
        """An equal expression: a polynomial in canonical atoms, each of which `owns` accepts."""
        raise Unsupported

    def derivative(self, node: Any, variable: Any) -> Any:
        """The derivative in a real symbol, as an expression of the language."""
        raise Unsupported

    def conditions(self, node: Any) -> Iterable[Any]:
        """What must hold for the node to be defined, such as snr ≥ 0."""
        return ()

    def facts(self, node: Any) -> Iterable[Any]:
        """Statements that always hold of the node."""
        return ()

    def cases(self, nodes: Sequence[Any], hypotheses: Sequence[Any], random: Random) -> Iterable[Case]:
        """A few instances in which the nodes can be enclosed, cheapest first. Symbols left out are drawn for it."""
        return [{}]

    def enclose(self, node: Any, case: Case, digits: int) -> Any:
        """A ball (`flint.arb`) that contains the value, or the exact SymPy number. `digits` is only an aim."""
        raise Unsupported

    def estimate(self, node: Any, case: Case) -> tuple[float, float] | None:
        """A quick value and its likely error, where enclosing is slow. It only screens cases, and confirms nothing."""
        return None

    def holds(self, hypothesis: Any, case: Case) -> bool:
        """The truth of one of the theory's own kinds of hypothesis."""
        raise Unsupported

    def decide(self, statement: Any, hypotheses: Sequence[Any]) -> Outcome | None:
        """A verdict on a whole claim that mentions the theory, if it has a method of its own. Asked first."""
        return None


@cache
def theories() -> tuple[Theory, ...]:
    names = sorted(module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]))
    modules = [import_module(f"{__package__}.{name}") for name in names]
    return tuple(module.THEORY for module in modules if hasattr(module, "THEORY"))


def owner(node: Any) -> Theory | None:
    return next((theory for theory in theories() if theory.owns(node)), None)
