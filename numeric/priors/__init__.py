"""Priors: the law of one entry of the signal, or of the latent vector."""

from .base import Prior
from .continuous import Distribution, Uniform
from .mixture import Component, Mixture
from .reading import prior

__all__ = ["Component", "Distribution", "Mixture", "Prior", "Uniform", "prior"]
