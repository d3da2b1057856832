"""A `Plot` on Matplotlib axes."""

from pathlib import Path
from typing import TYPE_CHECKING

from ...numeric.errors import InputError
from ..outcome import Plot

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COLOURS = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"
"""Okabe and Ito's palette, which colour-blind readers can tell apart."""
MARKERS = "os^Dv<>"
DASHES = "-", "--", "-.", ":"
FORMATS = "png", "svg", "pdf"
MOST_MARKERS = 70


def draw(plot: Plot, ax: "Axes") -> None:
    """Series whose labels agree up to the first comma share a colour, as do "overlap" and "overlap, theory"."""
    families = list(dict.fromkeys(series.label.split(",")[0] for series in plot.series))
    handles = []
    for label, x, y, errors in plot.series:
        family = families.index(label.split(",")[0])
        colour = COLOURS[family % len(COLOURS)]
        if errors is None:
            style = {"linestyle": DASHES[family % len(DASHES)], "marker": "_" if len(x) == 1 else "", "markersize": 30}
            handles += ax.plot(x, y, color=colour, linewidth=1.4, **style)
        else:
            shown = slice(None, None, -(-len(x) // MOST_MARKERS))
            style = {"fmt": MARKERS[family % len(MARKERS)], "markersize": 4, "elinewidth": 0.8, "capsize": 1.5}
            handles.append(ax.errorbar(x[shown], y[shown], errors[shown], color=colour, **style))
    ax.set_xlabel(plot.x_label, parse_math=False)
    ax.set_ylabel(plot.y_label, parse_math=False)
    if all(float(x).is_integer() for series in plot.series for x in series.x):
        ax.locator_params("x", integer=True)
    ax.spines[["top", "right"]].set_visible(False)
    labels = [series.label for series in plot.series]
    legend = ax.legend(handles, labels, frameon=False, fontsize="small", loc="upper left", bbox_to_anchor=(1, 1))
    for text in legend.get_texts():
        text.set_parse_math(False)


def plot_format(path: str | Path) -> str:
    if (suffix := Path(path).suffix.lower().lstrip(".")) not in FORMATS:
        raise InputError(f"a plot is written to a .png, .svg or .pdf file, not to {path}")
    return suffix
