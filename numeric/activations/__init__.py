"""Activations: the φ of a generative prior X = φ(WS/√p)."""

from .base import Activation
from .named import NAMED, activation
from .piecewise import PiecewiseLinear

__all__ = ["NAMED", "Activation", "PiecewiseLinear", "activation"]
