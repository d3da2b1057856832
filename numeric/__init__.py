"""What the numbers are: float64 solvers, high-precision references and simulations."""

from .errors import AccuracyError, InputError
from .family import critical_point
from .model import Model
from .priors import Mixture, Prior, Uniform, prior

__all__ = ["AccuracyError", "InputError", "Mixture", "Model", "Prior", "Uniform", "critical_point", "prior"]
