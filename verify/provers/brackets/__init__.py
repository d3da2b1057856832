"""The calculus of Gibbs brackets: exact normal forms for every n and every prior, and brute force to test them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import TooLarge, Unevaluable
from .normal import normal_form
from .scalar import community_threshold, mmse_derivative, mmse_series
from .theory import Brackets

if TYPE_CHECKING:
    from .brute_force import enclose, estimate

THEORY = Brackets()

__all__ = [
    "TooLarge",
    "Unevaluable",
    "community_threshold",
    "enclose",
    "estimate",
    "mmse_derivative",
    "mmse_series",
    "normal_form",
]


def __getattr__(name: str) -> Any:
    if name in ("enclose", "estimate"):  # they bring NumPy and Arb with them
        return getattr(import_module(".brute_force", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
