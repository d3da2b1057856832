"""What the numbers are: float64 solvers, high-precision references and simulations."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import AccuracyError, InputError

if TYPE_CHECKING:
    from .activations import Activation, activation
    from .family import critical_point
    from .generative import output_information
    from .model import Model
    from .priors import Mixture, Prior, Uniform, prior
    from .sweeps import sweep

__all__ = [
    "AccuracyError",
    "Activation",
    "InputError",
    "Mixture",
    "Model",
    "Prior",
    "Uniform",
    "activation",
    "critical_point",
    "output_information",
    "prior",
    "sweep",
]

_HOMES = {
    ".activations": ("Activation", "activation"),
    ".family": ("critical_point",),
    ".generative": ("output_information",),
    ".model": ("Model",),
    ".priors": ("Mixture", "Prior", "Uniform", "prior"),
    ".sweeps": ("sweep",),
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `rankone --help` does not wait for NumPy."""
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(home, __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
