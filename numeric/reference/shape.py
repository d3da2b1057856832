"""What the quadrature needs to know of an activation: where it is smooth, how steep, and its symmetries."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..activations import Activation
from ..errors import AccuracyError
from .precision import Number, mp, number

EXTENT = 20
"""Standard deviations of the argument, on either side."""
BREAKPOINT_BITS = 1_200
MAX_SPANS = 1_500
DENSITY = 2_000
"""Points per standard deviation at which φ is searched for narrow bumps."""
_NODES = np.polynomial.chebyshev.chebpts1(16)
_TO_SERIES = np.linalg.inv(np.polynomial.chebyshev.chebvander(_NODES, 15))


class Span(NamedTuple):
    """An interval from which the nearest singularity of φ is about its own width away, or on which φ hardly counts."""

    low: Number
    high: Number
    steepness: float
    """The largest |φ′|; exactly 0 if φ is constant."""
    value: Number
    """φ at a point inside."""
    decay: float = math.inf
    """The nats that each node of a Gauss rule gains against the singularities of φ."""
    faintness: float = 0
    """By how many nats φ varies less here than overall."""


class Shape:
    def __init__(self, activation: Activation, variance: Fraction) -> None:
        self.rough = activation
        with mp.workprec(BREAKPOINT_BITS):
            self.function, breakpoints = activation.precise(mp)
            self.deviation = mp.sqrt(number(variance))
            edge = EXTENT * self.deviation
            self.breakpoints = [point for point in breakpoints if abs(point) < edge]
            tiny = mp.ldexp(self.deviation, -BREAKPOINT_BITS // 2)
            leaps = [abs(self.function(x + tiny) - self.function(x - tiny)) for x in self.breakpoints]
        with mp.workprec(256):
            edges = [-edge, *self.breakpoints, edge]
            grid = [self.deviation * (step + mp.pi / 10) / 2 for step in range(-2 * EXTENT, 2 * EXTENT)]
            samples = [
                (x, self.function(x)) for x in grid + [(a + mp.pi * b) / (1 + mp.pi) for a, b in pairwise(edges)]
            ]
            self.scale = max(abs(value) * mp.exp(-((x / self.deviation) ** 2) / 4) for x, value in samples)
            """About the root mean square of φ."""
            noise = mp.ldexp(self.scale, -200)
            mirrored = [(value, self.function(-x)) for x, value in samples]
            self.even = all(abs(a - b) <= noise + mp.ldexp(abs(a), -200) for a, b in mirrored)
            self.odd = all(abs(a + b) <= noise + mp.ldexp(abs(a), -200) for a, b in mirrored)
            self.jumps = any(leap > mp.ldexp(self.scale, -60) for leap in leaps)
            self.spans: list[Span] = []
            for low, high in pairwise(edges):
                for span in self._split(low, high):
                    self.spans.append(span)
                    if len(self.spans) > MAX_SPANS:
                        raise AccuracyError(f"the activation {activation} has too much detail for the references")
        self.steps = not any(span.steepness for span in self.spans)

    def _hides_detail(self, middle: Number, radius: Number, base: float, series: Any) -> bool:
        """Whether a dense grid, in float64, shows a bump that fell between the nodes of the series."""
        if radius < 1e-6 * self.deviation:
            return False
        grid = np.linspace(-1, 1, math.ceil(2 * DENSITY * radius / self.deviation) + 64)[1:-1]
        values = self.rough(float(middle) + float(radius) * grid)
        allowed = 100 * np.abs(series[-2:]).max() + 1e-11 * (np.abs(series).sum() + abs(base) + float(self.scale))
        return bool(np.any(np.abs(values - base - np.polynomial.chebyshev.chebval(grid, series)) > allowed))

    def _split(self, low: Number, high: Number) -> Iterator[Span]:
        """Halve an interval until a short Chebyshev series decays fast enough, given how much the interval weighs."""
        middle, radius = (low + high) / 2, (high - low) / 2
        values = [self.function(middle + radius * node) for node in _NODES.tolist()]
        variation = max(values) - min(values)
        shape = np.array([float((value - values[0]) / (variation or 1)) for value in values])
        series = _TO_SERIES @ shape
        seen = not self._hides_detail(middle, radius, float(values[0]), float(variation) * series)
        if seen and not variation:
            yield Span(low, high, 0.0, values[0])
            return
        slopes = np.abs(np.diff(shape) / np.diff(_NODES))
        tail = np.abs(series[-2:]).max()
        distance = max(abs(middle) - radius, 0) / self.deviation
        faintness = max(float(mp.log(self.scale / variation)), 0) if seen else 0
        depth = faintness + float(distance**2 / 2 - mp.log(min(radius / self.deviation, 1)))
        even_slope = slopes.max() < 1 or radius < 2 * self.deviation
        if depth > 120 or (seen and even_slope and tail < math.exp(-17 * (1 - depth / 120))):
            decay = max(-math.log(tail) / 8.5, 0.5) if tail > 1e-14 else 8
            yield Span(low, high, float(variation / radius * slopes.max()), values[0], decay, faintness)
        else:
            yield from self._split(low, middle)
            yield from self._split(middle, high)
