"""The figures of the two papers, recomputed."""

from . import matrix, tensor
from .figure import PaperFigure

FIGURES = {figure.name: figure for figure in (*matrix.FIGURES, *tensor.FIGURES)}

__all__ = ["FIGURES", "PaperFigure"]
