"""Pictures, drawn with Matplotlib."""

from .drawing import COLOURS, draw, plot_format
from .studies import series, study_plot
from .sweeps import plot_sweep

__all__ = ["COLOURS", "draw", "plot_format", "plot_sweep", "series", "study_plot"]
