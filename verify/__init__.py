"""Who is right: provers, laws, the ledger, audits, the report and the command line."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .ledger.mutants import mutate
    from .ledger.results import Ledger
    from .ledger.runner import verify
    from .outcome import Verdict
    from .provers.deciding import Decision, prove

__all__ = ["Decision", "Ledger", "Verdict", "mutate", "prove", "verify"]

# Imported when first asked for, so that the command line starts without SymPy.
_HOMES = {
    "Decision": "provers.deciding",
    "Ledger": "ledger.results",
    "Verdict": "outcome",
    "mutate": "ledger.mutants",
    "prove": "provers.deciding",
    "verify": "ledger.runner",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
