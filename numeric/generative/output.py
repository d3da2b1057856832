"""The output channel Y = √r·f(√q·V + √(1 − q)·U) + Z with V known, in the units of a `Shape`."""

import math
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..arguments import Array
from ..errors import AccuracyError
from ..float64.chebyshev import EPSILON
from .curved import CurvedRows
from .panels import SEPARATE, Panels, integrate, normal, sums
from .posteriors import row_integrals
from .rows import Places
from .shape import Shape
from .shared import shared_integrals

TOLERANCE = 1e-11
"""For the estimated error of one panel, as a share of the whole integral."""
LEAST_SNR = 1e-90
LEAST_ERROR = 1e-180
LEAST_EVEN_OVERLAP = 1e-12
MAX_SNR = 1e13
MAX_HEIGHT = 1e30
"""A rarer step is a strong signal even near the least snr."""
POINTS_AT_ONCE = 8
AROUND = np.array([-13, -6, 6, 13])
"""Edges about a breakpoint, in units of s."""


class Output(NamedTuple):
    information: Array
    """I(U; Y | V)."""
    mmse: Array
    """Of f."""
    overlap: Array
    """E E[f|Y, V]²."""
    fisher: Array
    """The Fisher information of Y about ω, which is −2·∂I/∂q."""


class OutputChannel:
    def __init__(self, shape: Shape, closed_form: bool = True) -> None:
        self.shape = shape
        lines = shape.lines if closed_form else None
        self._straight = lines is not None
        self.steps = lines is not None and not lines[1].any()
        self.linear = self._straight and not shape.breakpoints.size
        self.jumps = bool(shape.jumps.any())

    def __call__(self, r: Array, q: Array, v: Array) -> Output:
        """At flat arrays. v = 1 − q is given apart, since either may be tiny."""
        shape = self.shape
        if shape.constant:
            return Output(0 * r, 0 * r, 0 * r + shape.mean**2, 0 * r)
        if self.linear:
            shrink = 1 / (1 + r * v)
            return Output(np.log1p(r * v) / 2, v * shrink, shape.mean**2 + q + v * (r * v * shrink), r * shrink)
        if self.steps and shape.height > MAX_HEIGHT:
            raise AccuracyError("the activation varies too far out in the tail of its argument for float64")
        if r.max(initial=0) > MAX_SNR:
            raise AccuracyError("the snr is too high for float64 with this activation")

        # Below the floors each quantity is a power of r, of v or of q.
        snr, error = np.maximum(r, LEAST_SNR), np.maximum(v, LEAST_ERROR)
        near = np.maximum(q, LEAST_EVEN_OVERLAP * (q > 0)) if shape.even else q
        information, mmse, overlap, latent = self._integrals(snr, near, error)
        faint, narrow = r / snr, (v / error) ** (0.5 if self.jumps else 1)
        with np.errstate(divide="ignore", invalid="ignore"):
            fisher = np.where(r > 0, latent / error * faint / (narrow if self.jumps else 1), 0)
        if shape.even:
            fisher = fisher * (q / np.maximum(near, LEAST_EVEN_OVERLAP))
        mmse = mmse * narrow
        overlap = np.where(mmse < overlap, shape.second_moment - mmse, overlap)
        # A mean of 0 is found only to rounding, which would show in an overlap that is tiny.
        faintest = r * (shape.height**2 / 4 if self.steps else 1) + q < 1e-12
        overlap = np.where(faintest, shape.mean**2 + shape.slope**2 * q + r, overlap)
        return Output(information * faint * narrow, mmse, overlap, fisher)

    def is_noiseless(self, r: float) -> bool:
        """Whether f takes a few values only, which this r tells apart without fail."""
        if not self.steps or self.shape.lines is None:
            return False
        return math.sqrt(r) * np.diff(np.unique(self.shape.lines[0])).min(initial=np.inf) > SEPARATE

    def _integrals(self, r: Array, q: Array, v: Array) -> Array:
        """On shared nodes where that serves, and else row by row."""
        values, apart = np.empty((4, r.size)), np.ones(r.size, bool)
        for i in range(0 if self._straight else r.size):
            if (found := shared_integrals(self.shape, r[i], q[i], v[i], self._tolerance(np.sqrt(r[i])))) is not None:
                values[:, i], apart[i] = found, False
        left, step = np.flatnonzero(apart), POINTS_AT_ONCE * (16 if self.steps else 1)
        for part in (left[i : i + step] for i in range(0, left.size, step)):
            values[:, part] = self._over_v(r[part], q[part], v[part])
        return values

    def _over_v(self, r: Array, q: Array, v: Array) -> Array:
        """The means over V of what `_of_rows` gives, by point."""
        gain, spread, result = np.sqrt(r), np.sqrt(v), np.empty((4, r.size))
        if (blind := q == 0).any():
            zero = np.zeros(blind.sum())
            result[:, blind] = self._of_rows(Places(gain[blind], spread[blind], zero, zero), lambda _: zero)
        if blind.all():
            return result
        gain, spread, deviation = gain[~blind], spread[~blind], np.sqrt(q[~blind])
        anchors, fold = self._anchors, 2 if self.shape.odd or self.shape.even else 1
        known = np.zeros((4, gain.size))

        def integrand(panels: Panels) -> Array:
            point, anchor = (part.repeat(panels.nodes.shape[1]) for part in np.divmod(panels.owner, anchors.size))
            places = Places(gain[point], spread[point], anchors[anchor], panels.nodes.ravel())
            density = fold * normal((places.anchor + places.offset) / deviation[point]) / deviation[point]
            weight = density * panels.weights.ravel() + 1e-300

            def fair_share(values: Array) -> Array:
                """A row of little weight needs little accuracy."""
                with np.errstate(over="ignore"):
                    return np.maximum(known, sums(point, weight * values, gain.size))[:, point] / (100 * weight)

            return (density * self._of_rows(places, fair_share)).reshape(4, *panels.nodes.shape)

        def allowed(by_cell: Array) -> Array:
            known[:] = by_cell.reshape(4, gain.size, -1).sum(-1)
            error = self._tolerance(gain) * known + 1e-300
            # A small posterior mean is known only to the rounding of the values that it averages.
            error[2:] += 8 * EPSILON * np.sqrt(np.abs(known[2:] * [np.ones(gain.size), known[0]]))
            return error.repeat(anchors.size, 1)

        cells = self._cells(deviation, spread, fold == 2)
        by_cell = integrate(integrand, cells, gain.size * anchors.size, allowed)
        result[:, ~blind] = by_cell.reshape(4, gain.size, -1).sum(-1)
        return result

    @cached_property
    def _anchors(self) -> Array:
        return np.union1d(self.shape.breakpoints, [0.0])

    def _cells(self, deviation: Array, spread: Array, half: bool) -> Panels:
        """Panels in ω, as offsets from the nearest anchor. A point and an anchor together own each."""
        shape, anchors = self.shape, self._anchors[:, None]
        deviation, spread = deviation[:, None, None], spread[:, None, None]
        limit, narrow = shape.reach * deviation, spread < 0.05 * deviation
        middles = np.pad((anchors[1:] + anchors[:-1]) / 2, ((1, 1), (0, 0)), constant_values=(-np.inf, np.inf))
        # Unless s is small, ω has digits enough, and the anchor 0 takes all of it in fewer panels.
        low = np.where(narrow, middles[:-1], np.where(anchors == 0, -np.inf, np.inf))
        high = np.where(narrow, middles[1:], np.inf)
        low, high = (np.clip(end, 0 if half else -limit, limit) - anchors for end in (low, high))

        widths = np.diff(shape.edges)
        finest = np.minimum(widths[1:], widths[:-1])
        features = np.where((finest < deviation) & (finest > spread), shape.edges[1:-1], 0) - anchors
        around = np.where(narrow, spread * AROUND, low)
        breaks = np.where(spread < deviation / 2, shape.breakpoints, 0) - anchors
        tails = np.where(deviation > spread / 4, limit * np.array([-0.4, 0.4]), 0) - anchors
        parts = low, high, tails, -anchors, features, breaks, around if shape.breakpoints.size else low
        edges = np.concatenate([np.broadcast_to(part, (*low.shape[:2], part.shape[-1])) for part in parts], -1)
        return Panels.between(np.clip(edges, low, high).reshape(low.size, -1))

    def _tolerance(self, gain: Any) -> Any:
        """The signal is known to rounding only. √r magnifies that."""
        return TOLERANCE + 4 * EPSILON * gain * (1 + abs(self.shape.mean))

    def _of_rows(self, places: Places, fair_share: Callable[[Array], Array]) -> Array:
        if not self._straight:
            return row_integrals(CurvedRows(self.shape, places), self._tolerance(places.gain), fair_share)
        # These two need SciPy, which other activations need not wait for.
        from .steps import step_integrals
        from .straight import StraightRows

        if self.steps:
            return step_integrals(self.shape, places)
        return row_integrals(StraightRows(self.shape, places), self._tolerance(places.gain), fair_share)
