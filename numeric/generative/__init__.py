"""Generative priors X = φ(WS/√p), in float64."""

from .information import OutputInformation, output_information
from .solver import branches, potential, signal, state_evolution

__all__ = ["OutputInformation", "branches", "output_information", "potential", "signal", "state_evolution"]
