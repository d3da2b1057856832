"""What the numbers are: float64 solvers, high-precision references and simulations."""

from .errors import AccuracyError, InputError

__all__ = ["AccuracyError", "InputError"]
