"""Curves and phase diagrams: one model or a family of them, over a grid."""

from .compute import Interrupted, sweep
from .result import Sweep

__all__ = ["Interrupted", "Sweep", "sweep"]
