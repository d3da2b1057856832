"""The named mixtures. A line added here reaches every command, solver and law."""

from collections.abc import Callable
from typing import Any, NamedTuple

Rows = list[tuple[Any, Any, Any]]


class Named(NamedTuple):
    """A mixture with one parameter, a probability. Its formulas work in any arithmetic."""

    parameter: str
    components: Callable[[Any], Rows]
    """Rows of value, weight and variance."""
    scale: Callable[[Any], Any] = lambda _: 1
    default: str | None = None
    between: tuple[str, str] = ("0.001", "0.5")
    """Where to look for a critical point."""


NAMED = {
    "rademacher": Named("P", lambda p: [(-1, 1 - p, 0), (1, p, 0)], default="1/2", between=("0.501", "0.99")),
    "bernoulli": Named("RHO", lambda rho: [(0, 1 - rho, 0), (1, rho, 0)], between=("0.001", "0.99")),
    "sparse-rademacher": Named("RHO", lambda rho: [(-1, rho / 2, 0), (0, 1 - rho, 0), (1, rho / 2, 0)]),
    "gauss-bernoulli": Named("RHO", lambda rho: [(0, 1 - rho, 0), (0, rho, 1)]),
    "community": Named(
        "RHO", lambda rho: [(-rho, 1 - rho, 0), (1 - rho, rho, 0)], scale=lambda rho: 1 / (rho * (1 - rho))
    ),
}
