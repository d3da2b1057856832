"""Figures 1 and 2 of the matrix paper."""

from typing import TYPE_CHECKING

import numpy as np

from ...numeric import Model, critical_point, sweep
from ...numeric.arguments import Array
from ..plots import COLOURS
from ..plots.sweeps import draw_curve, draw_thresholds, legend
from .figure import Panels, PaperFigure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

NOISES = 0.0008, 0.0012, 0.00125, 0.0015


def potentials(figure: "Figure") -> Panels:
    model = Model("bernoulli:0.02", order=2)
    errors = np.linspace(0, model.second_moment, 401)
    curves = [model.potential(model.second_moment - errors, 1 / noise) for noise in NOISES]
    axes = figure.subplots(2, 2, sharex=True)
    for ax, noise, curve in zip(axes.flat, NOISES, curves, strict=True):
        ax.plot(errors, curve, color=COLOURS[0])
        minima = [point for point in model.solve(noise=noise).fixed_points if point.stable]
        best, *others = sorted(minima, key=lambda point: point.potential)
        ax.plot(best.error, best.potential, "ko", label="global minimum", clip_on=False)
        for point in others:
            ax.plot(point.error, point.potential, "kx", markersize=8, label="local minimum", clip_on=False)
        ax.set_title(f"Δ = {noise}", fontsize="medium")
        ax.spines[["top", "right"]].set_visible(False)
        ax.locator_params(nbins=4)
    legend(axes[0, 1])
    figure.supxlabel("E", fontsize="medium")
    figure.supylabel(r"$i_{\mathrm{RS}}(E;\,\Delta)$", fontsize="medium")
    return {
        "potential": {
            "noise": np.repeat(NOISES, errors.size),
            "error": np.tile(errors, len(NOISES)),
            "potential": np.concatenate(curves),
        }
    }


def phase_diagrams(figure: "Figure") -> Panels:
    left, right = figure.subplots(1, 2)
    bernoulli = _diagram(left, "bernoulli", np.arange(1, 101) / 2000, 0.02, np.linspace(0.0005, 0.002, 301), 0.14)
    community = _diagram(right, "community", np.arange(4, 201) / 400, 0.05, np.linspace(0.5, 2.2, 341), 0.5)
    left.set(title="Spiked Wigner model", xlim=(0, 0.05), ylim=(0, 0.005))
    right.set(title="Two communities", xlim=(0, 0.5), ylim=(0, 4))
    legend(right, loc="lower right", ncols=2)
    return {**bernoulli, **community}


def _diagram(ax: "Axes", name: str, densities: Array, inset_density: float, noises: Array, inset_left: float) -> Panels:
    critical = critical_point(name)
    thresholds = sweep(name, parameter=np.sort(np.append(densities, critical.parameter * (1 - 1e-4))))
    draw_thresholds(ax, thresholds.lines, "parameter", "noise", ("information", "amp", "spectral"))
    ax.plot(critical.parameter, 1 / critical.snr, "ko", markersize=5, label="critical point")
    ax.set(xlabel="density ρ", xscale="linear", yscale="linear")

    curve = sweep(f"{name}:{inset_density}", noise=noises)
    inset = ax.inset_axes((inset_left, 0.58, 0.42, 0.34))
    draw_curve(inset, curve.lines[0], "noise", "mmse", marks=False)
    inset.set_title(f"ρ = {inset_density}: MMSE, and AMP dashed", fontsize="x-small")
    inset.set(xlabel="", ylabel="")
    inset.set_xlabel("Δ", fontsize="x-small", labelpad=0)
    inset.tick_params(labelsize="x-small")
    inset.locator_params(nbins=3)
    return {name: thresholds.columns, f"{name}-inset": curve.columns}


FIGURES = (
    PaperFigure(
        "matrix/figure-1",
        "The potential of the Bernoulli prior with ρ = 0.02. As the noise grows, a second minimum appears, becomes "
        "the global one, and is left alone. The paper does not give its fourth noise; 0.0015 is our choice.",
        (7.5, 5),
        potentials,
    ),
    PaperFigure(
        "matrix/figure-2",
        "Thresholds in the plane of density and noise. Between the AMP and information thresholds lies the hard "
        "phase, shaded in the insets. For two communities the AMP and spectral thresholds are both Δ = 1.",
        (10.5, 4.6),
        phase_diagrams,
    ),
)
