"""Channel universality: any regular output channel acts like Gaussian noise of its inverse Fisher information."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..arguments import Array
from ..errors import AccuracyError, InputError
from . import arrays
from .coupled_theory import matrix_model
from .instances import Instance, Seed
from .likelihood import typed_likelihood
from .symmetric import Symmetric, entry_count

RTOL = 1e-6
STEP = 1e-7
"""Of the difference quotient in y, in standard deviations of the effective noise."""
SAMPLING_NODES, MAX_NODES = 2**13, 2**22
INPUT_LEVELS = 129
"""A draw at y mixes the laws at the two nearest levels, which is exact to first order in their spacing."""
MASS_SLACK = 1e-3
ROWS_AT_ONCE = 32


class OutputChannel:
    """P_out(w | y), for y = xᵢxⱼ/√n: a formula in w and y, or a function of two arrays.

    It is a probability if `outputs` lists the values of w, and otherwise a density on `support`, by default the reals.
    """

    def __init__(
        self,
        likelihood: str | Callable[[Array, Array], Array],
        outputs: Sequence[float] | None = None,
        support: tuple[float, float] | None = None,
    ) -> None:
        self.likelihood = typed_likelihood(likelihood) if isinstance(likelihood, str) else likelihood
        self.outputs = None if outputs is None else np.unique(arrays.finite(outputs, "the outputs", (len(outputs),)))
        if support and outputs is not None:
            raise InputError("give the outputs of a discrete channel or the support of a density, not both")
        self.support = support = support or (-math.inf, math.inf)
        if not support[0] < support[1]:
            raise InputError(f"the support must run upwards, not from {support[0]} to {support[1]}")

    @cached_property
    def effective_noise(self) -> float:
        """Δ, the inverse of the Fisher information at y = 0, to 1e-6 relative."""
        count, before = SAMPLING_NODES, math.nan
        while count <= MAX_NODES:
            rule = self._rule(count)
            information = self._information(*rule, self._step)
            if self.outputs is not None or abs(information - before) <= RTOL / 4 * information:
                self._require_mass(*rule, 0.0, RTOL)
                self._require_regular(*rule, information)
                return 1 / information
            count, before = 3 * count, information  # tripled, so that no edge of a cell stays an edge of the grid
        raise AccuracyError("the Fisher information of this channel does not settle: is the density smooth in w?")

    def score(self, w: Array) -> Array:
        """∂ log P_out(w | y)/∂y at y = 0."""
        with np.errstate(all="ignore"):
            return self._slope(w, self._step) / self._at(w, 0.0)

    def transmit(self, signal: Any, seed: Seed = 0) -> Symmetric:
        """Draw the outputs for a signal. A density is drawn on a grid of 8,192 points."""
        signal = arrays.numbers(signal, "the signal")
        signal, random = arrays.finite(signal, "the signal", (signal.size,)), np.random.default_rng(seed)
        outputs, (nodes, weights) = Symmetric.empty(len(signal), 2), self._rule(SAMPLING_NODES)
        extremes = signal.min(), signal.max()
        ends = np.outer(extremes, extremes) / math.sqrt(len(signal))
        levels, spacing = np.linspace(ends.min(), ends.max(), INPUT_LEVELS, retstep=True)
        laws = np.cumsum([self._require_mass(nodes, weights, level, MASS_SLACK) for level in levels], axis=1)
        stacked = (laws / laws[:, -1:] + np.arange(INPUT_LEVELS)[:, None]).ravel()
        for row, slab in enumerate(outputs.slabs()):
            place = (signal[row] * signal[: row + 1] / math.sqrt(len(signal)) - levels[0]) / (spacing or 1)
            level = np.clip(np.floor(place + random.random(row + 1)), 0, INPUT_LEVELS - 1)
            slab[:] = nodes[stacked.searchsorted(level + random.random(row + 1), "right") % len(nodes)]
        return outputs

    def instance(self, outputs: Any, prior: Any, signal: Any = None) -> Instance:
        """The Gaussian problem that a symmetric matrix of outputs is equivalent to: its scores, at snr 1/Δ."""
        model, noise = matrix_model(prior), self.effective_noise
        if isinstance(outputs, Symmetric) and outputs.order == 2:
            rows = [slab[:-1] for slab in outputs.slabs()]
        else:
            rows = [row[:index] for index, row in enumerate(arrays.symmetric(outputs, 2))]
        scores = Symmetric.empty(len(rows), 2)
        for start in range(0, len(rows), ROWS_AT_ONCE):
            some = rows[start : start + ROWS_AT_ONCE]
            found = math.sqrt(noise) * self._checked_score(np.concatenate(some, dtype=float))
            # The diagonal is left out: it holds a vanishing share of the information, and users fill it as they please.
            found = np.insert(found, np.cumsum([len(row) for row in some]), 0)
            scores.entries[entry_count(start, 2) :][: len(found)] = found
        return Instance(scores, model, 1 / noise, signal=signal)

    def _checked_score(self, w: Array) -> Array:
        if self.outputs is None:
            scores, possible = self.score(w), (self.support[0] <= w) & (w <= self.support[1])
        else:
            nearest = ((self.outputs[1:] + self.outputs[:-1]) / 2).searchsorted(w)
            scores, possible = self._output_scores[nearest], np.abs(w - self.outputs[nearest]) <= 1e-6 * np.abs(w)
        if (wrong := ~(possible & np.isfinite(scores))).any():
            raise InputError(f"the array holds {w[wrong][0]:g}, which this channel does not put out")
        return scores

    @cached_property
    def _output_scores(self) -> Array:
        return self.score(np.asarray(self.outputs))

    def _at(self, w: Array, y: float) -> Array:
        with np.errstate(all="ignore"):
            values = np.broadcast_to(np.asarray(self.likelihood(w, np.asarray(y)), float), w.shape)
        return np.where(np.isnan(values), 0, values)  # ∞/∞ in a far tail; if it matters, the mass is refused

    def _slope(self, w: Array, step: float) -> Array:
        return (self._at(w, step) - self._at(w, -step)) / (2 * step)

    def _information(self, nodes: Array, weights: Array, step: float) -> float:
        density = self._at(nodes, 0.0)
        seen = density > 1e-200
        with np.errstate(all="ignore"):
            return float(np.sum(weights[seen] * self._slope(nodes[seen], step) ** 2 / density[seen]))

    @cached_property
    def _step(self) -> float:
        rule = self._rule(SAMPLING_NODES)
        self._require_mass(*rule, 0.0, MASS_SLACK)
        for step in np.geomspace(1e-18, 1e12, 31).tolist():
            if (information := self._information(*rule, step)) * step**2 > STEP**2:
                return STEP / math.sqrt(information)
        raise InputError("the channel has no Fisher information at y = 0, so it has no effective noise")

    def _require_regular(self, nodes: Array, weights: Array, information: float) -> None:
        """For a regular channel, and only then, the squared Hellinger distance grows as the information says."""
        step = 1e-3 / math.sqrt(information or 1)
        for y in (-step, step):
            roots = [np.sqrt(np.abs(self._at(nodes, point))) for point in (0.0, y)]
            if not abs(4 * weights @ (roots[1] - roots[0]) ** 2 / step**2 - information) < 0.1 * information:
                raise InputError("the channel is not smooth in y at 0, or its outputs move with y: it has no Δ")

    def _require_mass(self, nodes: Array, weights: Array, y: float, slack: float) -> Array:
        masses = weights * self._at(nodes, y)
        if masses.min() < 0 or not abs(masses.sum() - 1) <= slack:
            fault = (
                "is negative"
                if masses.min() < 0
                else f"has the total mass {masses.sum():.{1 - round(math.log10(slack))}g}"
            )
            hint = "a larger size keeps y nearer to 0" if y else "check its factor, and its outputs or support"
            raise InputError(f"the channel is not a probability law: at y = {y:.3g} it {fault}; {hint}")
        return masses

    def _rule(self, count: int) -> tuple[Array, Array]:
        """Nodes and weights for sums over w."""
        if self.outputs is not None:
            return self.outputs, np.ones_like(self.outputs)
        return self._stretched(*self._bulk, 22, count)

    @cached_property
    def _bulk(self) -> tuple[float, float]:
        """The median and the spread of w at y = 0."""
        nodes, weights = self._stretched(float(np.clip(0, *self.support)), 1e-12, 56, 2**17)
        masses = np.cumsum(weights * np.nan_to_num(np.abs(self._at(nodes, 0.0)), posinf=0))
        low, median, high = np.interp(masses[-1] * np.array([0.25, 0.5, 0.75]), masses, nodes)
        return median, (high - low) or 1.0

    def _stretched(self, centre: float, scale: float, reach: float, count: int) -> tuple[Array, Array]:
        """The midpoint rule in u, where w = centre + scale·sinh u, so that heavy tails are reached."""
        low, high = np.clip(np.arcsinh((np.array(self.support, float) - centre) / scale), -reach, reach)
        width = (high - low) / count
        u = low + width * (np.arange(count) + 0.5)
        return centre + scale * np.sinh(u), scale * width * np.cosh(u)
