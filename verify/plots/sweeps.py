"""Sweeps as curves and phase diagrams, with jumps drawn as jumps."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from ...numeric.arguments import Array
from ...numeric.errors import InputError
from ...numeric.results import Thresholds
from ...numeric.sweeps.result import KINDS, QUANTITIES, Line, Sweep
from .drawing import COLOURS, DASHES

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_CURVES = 7
PHASES = {"impossible": "#DDDDDD", "hard": "#E69F00", "easy": "#B5DDF4"}
_AXES = {"snr": "snr λ", "noise": "noise Δ", "alpha": "α", "mmse": "MMSE", "amp_mmse": "MSE of AMP"}
_THRESHOLD_STYLES: dict[str, dict[str, Any]] = {
    "information": {"color": COLOURS[0], "linestyle": "-", "label": "information threshold"},
    "amp": {"color": COLOURS[1], "linestyle": "--", "label": "AMP threshold"},
    "spinodal": {"color": COLOURS[2], "linestyle": ":", "label": "spinodal"},
    "spectral": {"color": "black", "linestyle": "-.", "label": "spectral threshold", "linewidth": 1},
}


def check_drawable(quantity: str, varied: Collection[str], solves: bool) -> None:
    """Refuse a plot of `quantity` over the grids named in `varied`, if there can be none."""
    if quantity not in (*QUANTITIES, "phase"):
        raise InputError(f"the quantity must be one of {', '.join(QUANTITIES)} or phase, not {quantity!r}")
    if not varied or {"parameter", "alpha"} <= set(varied):
        raise InputError("a plot needs a grid of the snr or noise, or of one of alpha and the parameter, or both")
    if quantity == "phase" and not (solves and len(varied) == 2):
        raise InputError("a plot of the phase needs a grid of the snr or noise, and one of alpha or the parameter")


def plot_sweep(sweep: Sweep, quantity: str = "mmse", ax: "Axes | None" = None) -> "Axes":
    """Draw what suits the sweep: a curve, a few curves, a map, or the lines of a phase diagram."""
    outer = [name for name in sweep.lines[0].place if len({line.place[name] for line in sweep.lines}) > 1]
    inner = [sweep.axis] if sweep.axis and sweep.lines[0].columns[sweep.axis].size > 1 else []
    check_drawable(quantity, outer + inner, sweep.axis is not None)
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.gca()
    if not outer:
        draw_curve(ax, sweep.lines[0], inner[0], quantity)
    elif sweep.axis is None:
        draw_thresholds(ax, sweep.lines, outer[0], "snr")
    elif not inner:
        _draw_across(ax, sweep, outer[0], sweep.axis, quantity)
    elif len(sweep.lines) <= MOST_CURVES and quantity != "phase":
        draw_curves(ax, sweep, outer[0], quantity)
    else:
        draw_map(ax, sweep, outer[0], quantity)
    ax.set_title(sweep.model[:90], fontsize="medium", parse_math=False)
    legend(ax)
    return ax


def draw_curve(ax: "Axes", line: Line, axis: str, quantity: str, marks: bool = True) -> None:
    """One model: the optimum, what AMP reaches where that differs, the hard phase and the thresholds."""
    x, columns = line.columns[axis], line.columns
    label = _label(quantity)
    draw_line(ax, line, axis, quantity, color=COLOURS[0], label=label)
    if f"amp_{quantity}" in columns and (columns["phase"] == "hard").any():
        draw_line(ax, line, axis, f"amp_{quantity}", color=COLOURS[1], linestyle="--", label="AMP")
        order = np.argsort(x)
        shade = {"color": PHASES["hard"], "alpha": 0.15, "linewidth": 0, "transform": ax.get_xaxis_transform()}
        ax.fill_between(x[order], 0, 1, where=columns["phase"][order] == "hard", label="hard phase", **shade)
    for kind in ("information", "amp") if marks and line.thresholds else ():
        if inside := [at for at in _on(axis, getattr(line.thresholds, kind)) if x.min() <= at <= x.max()]:
            style: dict[str, Any] = _THRESHOLD_STYLES[kind] | {"linestyle": "", "marker": "^" if kind == "amp" else "v"}
            ax.plot(inside, [0] * len(inside), transform=ax.get_xaxis_transform(), clip_on=False, **style)
    _frame(ax, axis, x, quantity)


def draw_curves(ax: "Axes", sweep: Sweep, outer: str, quantity: str) -> None:
    axis = str(sweep.axis)
    for index, line in enumerate(sweep.lines):
        style = {"color": COLOURS[index % len(COLOURS)], "linestyle": DASHES[index % 3]}
        draw_line(ax, line, axis, quantity, label=f"{_label(outer)} = {line.place[outer]:g}", **style)
    _frame(ax, axis, sweep.lines[0].columns[axis], quantity)


def draw_line(ax: "Axes", line: Line, axis: str, quantity: str, **style: Any) -> None:
    x = line.columns[axis]
    _broken(ax, x, line.columns[quantity], _passed(line, axis, quantity), **style)


def draw_map(ax: "Axes", sweep: Sweep, outer: str, quantity: str) -> None:
    from matplotlib.colors import ListedColormap

    axis = str(sweep.axis)
    y = np.sort(sweep.lines[0].columns[axis])
    lines = sorted((line for line in sweep.lines if line.columns[axis].size == y.size), key=lambda l: l.place[outer])
    x = np.array([line.place[outer] for line in lines])
    values = np.array([line.columns[quantity][np.argsort(line.columns[axis])] for line in lines]).T
    if quantity == "phase":
        codes = np.select([values == phase for phase in PHASES], list(range(len(PHASES))), np.nan)
        colours = ListedColormap(list(PHASES.values()))
        ax.pcolormesh(x, y, codes, cmap=colours, vmin=0, vmax=len(PHASES) - 1, rasterized=True)
        for phase in (phase for phase in PHASES if (values == phase).any()):
            ax.fill([], [], color=PHASES[phase], label=phase)
    else:
        mesh = ax.pcolormesh(x, y, values, cmap="cividis", rasterized=True)
        ax.figure.colorbar(mesh, ax=ax, label=_label(quantity))
    over = {} if quantity == "phase" else {"color": "white"}
    draw_thresholds(ax, lines, outer, axis, ("information", "amp"), **over)
    ax.set(xlim=(x[0], x[-1]), ylim=(y[0], y[-1]), yscale=_scale(y))


def draw_thresholds(
    ax: "Axes", lines: Sequence[Line], outer: str, axis: str, kinds: Sequence[str] = KINDS, **over: Any
) -> None:
    """The n-th threshold of a kind is joined to the next model's, unless one is born or ends between them."""
    lines = sorted(lines, key=lambda line: line.place[outer])
    x = np.array([line.place[outer] for line in lines])
    drawn: list[float] = []
    for kind in kinds:
        found = [_on(axis, getattr(line.thresholds, kind, [])) for line in lines]
        for rank in range(max(map(len, found))):
            y = np.array([values[rank] if rank < len(values) else np.nan for values in found])
            style = _THRESHOLD_STYLES[kind] | over | ({"label": None} if rank else {})
            stretch = np.cumsum([0, *(not _continues(*pair, rank) for pair in pairwise(found))])
            _broken(ax, x, y, stretch, connect=False, **style)
        drawn += [value for values in found for value in values]
    _frame(ax, outer, x, axis)
    if drawn and max(drawn) > 100 * min(drawn):
        ax.set_yscale("log")


def _continues(these: list[float], those: list[float], rank: int) -> bool:
    if len(these) == len(those) or rank >= min(len(these), len(those)):
        return True
    few, many = sorted((these, those), key=len)
    return bool(np.abs(np.log(many) - np.log(few[rank])).argmin() == rank)


def legend(ax: "Axes", **options: Any) -> None:
    if ax.get_legend_handles_labels()[0]:
        on_map = any(line.get_color() == "white" for line in ax.lines)
        look = {"facecolor": "#555555", "labelcolor": "white"} if on_map else {"edgecolor": "none", "framealpha": 0.9}
        ax.legend(fontsize="small", **look, **options)


def _draw_across(ax: "Axes", sweep: Sweep, outer: str, axis: str, quantity: str) -> None:
    """One snr, many models."""
    branch = np.concatenate([_passed(line, axis, quantity) for line in sweep.lines])
    _broken(ax, sweep[outer], sweep[quantity], branch, color=COLOURS[0])
    _frame(ax, outer, sweep[outer], quantity)


def _passed(line: Line, axis: str, quantity: str) -> Any:
    """How many of the quantity's jumps lie below each point's snr."""
    with np.errstate(divide="ignore"):
        snrs = line.columns[axis] ** (1.0 if axis == "snr" else -1.0)
    return np.searchsorted(_jumps(line.thresholds, quantity), snrs)


def _jumps(thresholds: Thresholds[float] | None, quantity: str) -> list[float]:
    """A transition that the optimum and AMP make at the same snr is continuous."""
    if thresholds is None or quantity == "mutual_information":
        return []
    own = thresholds.amp if quantity.startswith("amp_") else thresholds.information
    return sorted(set(own) - (set(thresholds.amp) & set(thresholds.information)))


def _broken(ax: "Axes", x: Array, y: Array, branch: Any, connect: bool = True, **style: Any) -> None:
    """A line that is cut wherever `branch` changes, with a thin dotted drop across each cut."""
    order = np.argsort(x)
    x, y = x[order], y[order]
    cuts = np.flatnonzero(np.diff(branch[order])) + 1
    style.setdefault("linewidth", 1.7)
    ax.plot(np.insert(x, cuts, np.nan), np.insert(y, cuts, np.nan), **style)
    if connect:
        ax.vlines((x[cuts - 1] + x[cuts]) / 2, y[cuts - 1], y[cuts], style["color"], ":", linewidth=0.9)


def _on(axis: str, snrs: Sequence[float]) -> list[float]:
    return [1 / snr if axis == "noise" else snr for snr in snrs]


def _frame(ax: "Axes", x_name: str, x: Array, y_name: str) -> None:
    ax.set(xlabel=_label(x_name), ylabel=_label(y_name), xscale=_scale(x))
    ax.spines[["top", "right"]].set_visible(False)


def _label(name: str) -> str:
    return _AXES.get(name, name.replace("_", " "))


def _scale(points: Array) -> str:
    """Logarithmic for a grid whose middle point lies far below the middle of its range."""
    low, middle, high = np.quantile(points, [0, 0.5, 1])
    return "log" if low > 0 and middle - low < 0.25 * (high - low) else "linear"
