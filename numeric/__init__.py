"""What the numbers are: float64 solvers, high-precision references and simulations."""

from .activations import Activation, activation
from .errors import AccuracyError, InputError
from .family import critical_point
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
    "prior",
    "sweep",
]
