"""The output channel Y = √r·f(√q·V + √(1 − q)·U) + Z with V known, in the units of a `Shape`."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arguments import Array
from ..errors import AccuracyError
from ..float64.chebyshev import EPSILON
from .curved import CurvedRows
from .panels import UNRESOLVED, Panels, integrate, normal, sums
from .rows import Places, Rows
from .shape import Shape
from .weak import are_weak, weak_integrals

TOLERANCE = 1e-12
"""For the estimated error of one panel, as a share of the whole integral."""
LEAST_SNR = 1e-90
LEAST_ERROR = 1e-180
LEAST_EVEN_OVERLAP = 1e-12
MAX_SNR = 1e13
POINTS_AT_ONCE = 8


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
        self._straight = closed_form and shape.lines is not None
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
        if r.max(initial=0) > MAX_SNR:
            raise AccuracyError("the snr is too high for float64 with this activation")

        # Below the floors each quantity is a power of r, of v or of q.
        snr, error = np.maximum(r, LEAST_SNR), np.maximum(v, LEAST_ERROR)
        near = np.maximum(q, LEAST_EVEN_OVERLAP * (q > 0)) if shape.even else q
        step = POINTS_AT_ONCE * (8 if self._straight else 1)
        parts = [self._over_v(*(x[i : i + step] for x in (snr, near, error))) for i in range(0, r.size, step)]
        information, mmse, overlap, latent = np.hstack([np.empty((4, 0)), *parts])
        faint, narrow = r / snr, (v / error) ** (0.5 if self.jumps else 1)
        with np.errstate(divide="ignore", invalid="ignore"):
            fisher = np.where(r > 0, latent / error * faint / (narrow if self.jumps else 1), 0)
        if shape.even:
            fisher = fisher * (q / np.maximum(near, LEAST_EVEN_OVERLAP))
        mmse = mmse * narrow
        overlap = np.where(mmse < overlap, shape.second_moment - mmse, overlap)
        # A mean of 0 is found only to rounding, which would show in an overlap that is tiny.
        overlap = np.where(r + q < 1e-12, shape.mean**2 + shape.slope**2 * q + r, overlap)
        return Output(information * faint * narrow, mmse, overlap, fisher)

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
            return (self._tolerance(gain) * known + 1e-300).repeat(anchors.size, 1)

        cells = self._cells(deviation, spread, fold == 2)
        by_cell = integrate(integrand, cells, gain.size * anchors.size, allowed)
        result[:, ~blind] = by_cell.reshape(4, gain.size, -1).sum(-1)
        return result

    @cached_property
    def _anchors(self) -> Array:
        return np.union1d(self.shape.breakpoints, [0.0])

    def _cells(self, deviation: Array, spread: Array, half: bool) -> Panels:
        """Panels in ω, as offsets from the nearest anchor. A point and an anchor together own one."""
        shape, anchors = self.shape, self._anchors
        deviation, spread = deviation[:, None, None], spread[:, None, None]
        limit = shape.reach * deviation
        middles = np.concatenate([[-np.inf], (anchors[1:] + anchors[:-1]) / 2, [np.inf]])
        # Without narrow features, the cell of 0 takes all: fewer panels, and ω has digits enough.
        wide = spread > 0.05 * deviation
        own = (anchors == 0)[:, None]
        low = np.where(wide, np.where(own, -np.inf, np.inf), middles[:-1, None])
        high = np.where(wide, np.inf, middles[1:, None])
        low, high = (np.clip(end, 0 if half else -limit, limit) - anchors[:, None] for end in (low, high))

        widths = np.diff(shape.edges)
        finest = np.minimum(widths[1:], widths[:-1])
        features = np.where((finest < deviation) & (finest > spread), shape.edges[1:-1], 0) - anchors[:, None]
        breaks = np.isin(anchors, shape.breakpoints)[:, None] & (spread < deviation)
        around = shape.breakpoints[:, None] * wide[..., None] + spread[..., None] * np.array([-13, -6, 0, 6, 13])
        around = np.where(breaks | (wide & (spread < deviation)), around.reshape(spread.size, 1, -1), low)
        shape3 = (spread.size, anchors.size)
        parts = [
            np.broadcast_to(part, (*shape3, part.shape[-1]))
            for part in (low, high, -anchors[:, None], features, around)
        ]
        return Panels.between(np.clip(np.concatenate(parts, -1), low, high).reshape(spread.size * anchors.size, -1))

    def _tolerance(self, gain: Array) -> Array:
        """The signal is known to rounding only, and √r magnifies that."""
        return TOLERANCE + 4 * EPSILON * gain * (1 + abs(self.shape.mean))

    def _of_rows(self, places: Places, fair_share) -> Array:
        """By row: the information, the mmse and the overlap of f, and E E[u|y]²."""
        rows = self._rows(places)
        values = np.zeros((4, rows.count))
        r = places.gain**2

        def in_units_of_f(values: Array) -> Array:
            return np.array([values[0], values[1] / r, rows.mean**2 + values[2] / r, values[3]])

        weak = are_weak(rows.atoms, rows.count)
        if weak.any():
            values[:, weak] = weak_integrals(rows.atoms, np.flatnonzero(weak))
        if not (sharp := np.flatnonzero(~weak)).size:
            return in_units_of_f(values)

        def integrand(panels: Panels) -> Array:
            y = panels.nodes
            density, latent, mean, variance = rows.posterior(sharp[panels.owner], y)
            gained = -((y - mean) ** 2 + variance) / 2 - np.log(np.sqrt(2 * np.pi) * density + 1e-300)
            return density * np.array([gained, variance, mean * mean, latent * latent, np.ones_like(y)])

        def allowed(integrals: Array) -> Array:
            values[:, sharp] = integrals[:4]
            whole = in_units_of_f(values)
            size = np.maximum(whole, np.minimum(fair_share(whole), 1e8 * whole.max(1, keepdims=True)))
            size[1:3] *= r
            size[0] += 1e-3  # the information is a difference of terms of order 1
            return np.vstack([self._tolerance(places.gain[sharp]) * size[:, sharp] + 1e-300, np.full(sharp.size, 1e-7)])

        integrals = integrate(integrand, rows.outputs(sharp), sharp.size, allowed)
        if np.abs(integrals[4] - 1).max() > 1e-5:  # a peak that no node saw
            raise AccuracyError(UNRESOLVED)
        values[:, sharp] = integrals[:4]
        return in_units_of_f(values)

    def _rows(self, places: Places) -> Rows:
        if not self._straight:
            return CurvedRows(self.shape, places)
        from .straight import StraightRows  # SciPy, which a linear or a curved activation need not wait for

        return StraightRows(self.shape, places)
