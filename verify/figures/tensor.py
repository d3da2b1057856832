"""Figures 1 to 4 of the tensor paper."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ...numeric import sweep
from ...numeric.sweeps import Sweep
from ..plots import COLOURS
from ..plots.sweeps import draw_curves, draw_line, draw_map, legend
from .figure import Panels, PaperFigure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SNRS = np.arange(1, 601) / 50


def linear_maps(figure: "Figure") -> Panels:
    panels = {}
    alphas = np.append(1e-12, np.arange(1, 101) / 10)
    for ax, latent in zip(figure.subplots(1, 2), ("gaussian", "rademacher"), strict=True):
        grid = sweep(latent, 3, "linear", alphas, snr=SNRS[2::3])
        draw_map(ax, grid, "alpha", "mmse")
        ax.set_title(f"{latent.title()} latent", fontsize="medium")
        legend(ax, loc="upper right")
        panels[latent] = grid.columns
    return panels


def sign_curves(figure: "Figure") -> Panels:
    curves = sweep("gaussian", 3, "sign", [1e-12, 0.5, 1, 2, 5], snr=SNRS)
    limit = sweep("rademacher", 3, snr=SNRS)
    _with_limit(figure.subplots(), curves, limit, "Sign activation, Gaussian latent")
    return {"sign": curves.columns, "limit": limit.columns}


def asymmetric_curves(figure: "Figure") -> Panels:
    panels = {}
    for ax, p in zip(figure.subplots(1, 2, sharey=True), (0.6, 0.7), strict=True):
        curves = sweep(f"rademacher:{p}", 3, "linear", [1e-12, 0.5, 1, 2, 5], snr=SNRS)
        limit = sweep(f"rademacher:{p}", 3, "linear", 0, snr=SNRS)
        _with_limit(ax, curves, limit, f"Linear activation, P(S = 1) = {p}")
        panels |= {f"p{p}": curves.columns, f"p{p}-limit": limit.columns}
    return panels


def matrix_curves(figure: "Figure") -> Panels:
    left, right = figure.subplots(1, 2, sharey=True)
    snrs = np.arange(1, 801, dtype=float)
    generative = sweep("sparse-rademacher:0.05", 2, "linear", [1e-12, 0.1, 0.5, 1, 2], snr=snrs)
    plain = sweep("sparse-rademacher:0.05", 2, snr=snrs)
    draw_curves(left, generative, "alpha", "mmse")
    draw_line(right, plain.lines[0], "snr", "mmse", color=COLOURS[0])
    right.spines[["top", "right"]].set_visible(False)
    right.set_xlabel(left.get_xlabel())
    left.set_title("Linear activation, sparse Rademacher latent", fontsize="medium")
    right.set_title("The same prior, i.i.d.", fontsize="medium")
    legend(left)
    return {"generative": generative.columns, "iid": plain.columns}


def _with_limit(ax: "Axes", curves: Sweep, limit: Sweep, title: str) -> None:
    wide: dict[str, Any] = {"color": "#C8C8C8", "linewidth": 6, "solid_capstyle": "butt"}
    draw_line(ax, limit.lines[0], "snr", "mmse", label="limit α → 0", **wide)
    draw_curves(ax, curves, "alpha", "mmse")
    ax.set_title(title, fontsize="medium")
    legend(ax)


FIGURES = (
    PaperFigure(
        "tensor/figure-1",
        "The MMSE at order 3 with the linear activation. It is 1 below the white line and jumps across it. With the "
        "Rademacher latent and α up to about 0.7, a second jump, to near-exact recovery, lies above the snr shown.",
        (10.5, 4.2),
        linear_maps,
    ),
    PaperFigure(
        "tensor/figure-2",
        "The MMSE at order 3. The jump moves to lower snr as α grows, and at α = 1e-12 the curve lies on that of "
        "the i.i.d. Rademacher prior. The other values of α are our choice, here and in the next two figures.",
        (7, 4.2),
        sign_curves,
    ),
    PaperFigure(
        "tensor/figure-3",
        "The MMSE at order 3 with a latent that is not centred. The grey curves solve the limit problem (48).",
        (10.5, 4.2),
        asymmetric_curves,
    ),
    PaperFigure(
        "tensor/figure-4",
        "The MMSE at order 2 for ρ = 0.05. It leaves its maximum by a jump with the i.i.d. prior, and continuously "
        "with the generative one up to α = 1. At α = 2 that has a jump too, which the paper does not mention.",
        (10.5, 4.2),
        matrix_curves,
    ),
)
