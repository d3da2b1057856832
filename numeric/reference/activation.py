"""The output channel of any activation, by Gauss–Legendre rules in V and in the argument of φ.

Each rule is laid out in advance for the bits asked, with fewer nodes where less probability lies. The rounds of
`settled` check the result.
"""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

import flint
import numpy as np

from ..activations import Activation
from ..errors import AccuracyError
from ..priors import Mixture
from .arrays import Array, Floats, Wide
from .block import Block, Budget, Posterior
from .mixture import MixtureChannel
from .output import Output, Response
from .precision import FIRST_BITS, SPARE_BITS, Number, fraction, mp, number, size
from .progress import advance
from .shape import Shape, Span

FLOAT_BITS = 40
MAX_BITS = 220
NATS_PER_NODE = 2.4
DEEP = 20
"""From an error of about e^−20 on, that of a step function is integrated around the decision boundaries."""


class ActivationOutput(Output):
    saturation = 0.03
    longest_step = 2

    def __init__(self, activation: Activation, variance: Fraction) -> None:
        self.shape = shape = Shape(activation, variance)
        self.odd, self.even, self.jumps, self.steps = shape.odd, shape.even, shape.jumps, shape.steps
        self.constant = shape.steps and not shape.jumps
        self.centred = False
        mean = 0 if shape.odd else self(mp.zero, mp.zero, number(variance), 120).overlap
        self.centred = mean <= mp.ldexp(shape.scale**2, -220)
        levels = sorted({span.value for span in shape.spans}) if self.steps else []
        self.least_jump = min((b - a for a, b in pairwise(levels)), default=0)

    def __call__(self, r: Number, known: Number, unknown: Number, bits: int) -> Response:
        shape, variance = self.shape, self.shape.deviation**2
        if not unknown and self.jumps:
            whole, zero = self(mp.zero, mp.zero, known, bits), mp.zero
            return Response(zero, zero, whole.overlap + whole.error, mp.inf if r else zero, zero, zero, zero)
        # Below this σ², a continuous φ is straight to all the bits asked, and the response simply scales.
        straight = mp.ldexp(variance, -2 * bits) / (1 + mp.ldexp(r * shape.scale**2, -bits))
        if unknown < straight and not self.jumps:
            response, ratio = self(r, known, straight, bits), unknown / straight
            scaled = {"information": ratio * response.information, "error": ratio * response.error}
            return response._replace(**scaled, rate=ratio**2 * response.rate)
        if self.centred or self.even:  # a mean that symmetry makes small is a difference of large terms
            faint = known / variance + (0 if self.even and known else r * shape.scale**2)
            bits += max(size(1 / faint) // 2 - 4, 0) if faint else 0
        if bits > MAX_BITS:
            raise AccuracyError("this close to a transition, the activation's integrals would need too many digits")
        signal = r * unknown * shape.scale**2 / variance
        numbers = Floats() if bits <= FLOAT_BITS else Wide(bits + 24 + (min(size(1 / signal), bits) if signal else 0))
        with (
            mp.workprec(numbers.precision + size(variance / unknown) + SPARE_BITS),
            flint.ctx.workprec(numbers.precision),
        ):
            response = _Integral(self, numbers, bits, r, mp.sqrt(known), mp.sqrt(unknown)).response()
        advance()
        return response


def _gaussian_order(radius: float, nats: float) -> int:
    """The nodes that a Gauss rule needs for a unit Gaussian on a panel: its error is below (e·radius²/8n)ⁿ."""
    order = 2 + math.ceil(radius)
    while order * math.log(8 * order / (math.e * radius**2)) < nats:
        order += 1
    return order + 1


class _Integral:
    """One evaluation. The argument of φ is ω + σ·U, and the known part ω has the standard deviation `spread`."""

    def __init__(
        self, output: ActivationOutput, numbers: Floats, bits: int, r: Number, spread: Number, sigma: Number
    ) -> None:
        self.shape, self.numbers, self.bits = output.shape, numbers, bits
        self.r, self.spread, self.sigma = r, spread, sigma
        depth = float(r * output.least_jump**2 / 8) if output.steps and r else 0
        self.deep = depth > DEEP
        edge = math.sqrt(2 * bits) * self.shape.deviation
        largest = max(abs(span.value) for span in self.shape.spans if span.low < edge and span.high > -edge)
        growth = 2 * float(mp.log(max(largest / (self.shape.scale or 1), 1)))
        self.nats = bits * math.log(2) + growth + (0 if self.deep else depth) + 3
        self.reach = math.sqrt(2 * self.nats)
        self.budget = Budget(bits)

    def response(self) -> Response:
        means = self._means()
        totals = [mp.zero] * 7
        for group in self._groups(means):
            totals = [a + b for a, b in zip(totals, self._block_sums(group), strict=True)]
        information, error, overlap, evidence, rate, cross, latent_rate = totals
        if self.deep and self.bits >= FIRST_BITS:  # the survey has no use for so small an error
            error = mp.fsum(weight * self._step_error(mean) for mean, weight in means)
        unknown = self.sigma**2
        return Response(
            information, abs(error), overlap, evidence / unknown, rate, cross / unknown, latent_rate / unknown**2
        )

    def _means(self) -> list[tuple[Number, Number]]:
        """Nodes and weights for ω. Panels follow the Gaussian, the spans of φ, and σ near a breakpoint."""
        shape, spread, sigma, number_of = self.shape, self.spread, self.sigma, self.numbers.number
        if not spread:
            return [(mp.zero, mp.one)]
        zone = self.reach * sigma * (1.5 if self.deep else 1)
        cuts = sorted([*(span.high for span in shape.spans), *(point - zone for point in shape.breakpoints), mp.inf])
        folded = shape.even or shape.odd
        left, rule = 0 if folded else -self.reach * spread, []
        while left < self.reach * spread:
            near = any(abs(left - point) <= 1.001 * zone for point in shape.breakpoints)
            right = max(left if near else cuts[bisect_right(cuts, left)], left + (1.8 if near else 2.5) * sigma)
            right = min(right, left + 3 * spread)
            middle, radius = (left + right) / 2, (right - left) / 2
            nats = self.nats - float(max(abs(middle) - radius, 0) / spread) ** 2 / 2
            nodes, weights = self.numbers.rule(math.ceil(max(nats, 0) / NATS_PER_NODE) + 2)
            for node, weight in zip(nodes, weights, strict=True):
                mean = middle + radius * number_of(node)
                rule.append((mean, (1 + folded) * radius * number_of(weight) * mp.npdf(mean, 0, spread)))
            left = right
        return rule

    def _groups(self, means: list[tuple[Number, Number]]) -> Iterator[list[tuple[Number, Number]]]:
        group, width = [], 2 * self.reach * self.sigma
        for entry in means:
            if group and entry[0] - group[0][0] > width:
                yield group
                group = []
            group.append(entry)
        yield group

    def _block_sums(self, group: list[tuple[Number, Number]]) -> list[Number]:
        numbers, centre = self.numbers, group[len(group) // 2][0]
        weight = mp.fsum(weight for _, weight in group)
        offsets = numbers.array((mean - centre) / self.sigma for mean, _ in group)
        weights = numbers.array(share / weight for _, share in group)
        depths = np.array([float(mean / self.spread) ** 2 / 2 if mean else 0 for mean, _ in group])
        nats = max(self.nats - depths.min(), 8)
        reach = math.sqrt(2 * nats)
        low, high = group[0][0] - reach * self.sigma, group[-1][0] + reach * self.sigma
        spans = [span for span in self.shape.spans if span.high > low and span.low < high]
        if not any(span.steepness or span.value != spans[0].value for span in spans):
            return [0, 0, weight * spans[0].value ** 2, 0, 0, 0, 0]

        xi, widths = self._arguments(spans, (low, high), centre, offsets.astype(float), depths)
        base, values = self._values(centre, xi)
        posterior = Posterior(Block(offsets, weights, xi, widths, values), numbers, self.budget)
        means = (base + numbers.number(mean) for mean in posterior.mean_value)
        known = mp.fdot((share, mean**2) for (_, share), mean in zip(group, means, strict=True))

        # Rounding would drown a very faint signal. It is raised to where first order in r is still exact.
        power = self.r * mp.mpf(float(np.ptp(values.astype(float))) / reach) ** 2
        ratio = min(mp.ldexp(power, self.bits), 1)
        root = numbers.array([mp.sqrt(self.r / ratio) if ratio else 0])[0]
        faint = float(-mp.log(min(power / ratio, 1))) if ratio else 0
        checked = [1] if not ratio else [0, 2, 3] if self.deep else [0, 1, 2, 3]
        sums = posterior.sums(root, nats + faint + 6, math.exp(-nats), checked)
        information, error, learnt, evidence, rate, cross, latent_rate = (
            weight * numbers.number(total) / mp.sqrt(2 * mp.pi) for total in sums
        )
        return [ratio * information, error, known + ratio * learnt, ratio * evidence, rate, cross, ratio * latent_rate]

    def _arguments(
        self, spans: list[Span], window: tuple[Number, Number], centre: Number, offsets: Array, depths: Array
    ) -> tuple[Array, Array]:
        """Nodes and weights for (argument − centre)/σ. Panels resolve φ, the law of U and the noise of Y."""
        nodes, widths = [], []
        for span in spans:
            left, right = ((end - centre) / self.sigma for end in (max(span.low, window[0]), min(span.high, window[1])))
            extent = float(right - left) * math.hypot(1, float(mp.sqrt(self.r) * self.sigma) * span.steepness) / 2
            count = math.ceil(extent / (0.35 * self.reach))
            self.budget.spend(40 * count)
            start, radius = self.numbers.array([left, (right - left) / (2 * count)])
            for index in range(count):
                middle = start + (2 * index + 1) * radius
                distances = np.maximum(np.abs(offsets - float(middle)) - float(radius), 0)
                nats = self.nats - (depths + distances**2 / 2).min() + math.log(min(float(2 * radius), 1))
                if nats < 0 and distances.min():
                    continue
                order = max(_gaussian_order(extent / count, nats), (nats - span.faintness) / span.decay + 1)
                rule = self.numbers.rule(math.ceil(order))
                nodes.append(middle + radius * rule[0])
                widths.append(radius * rule[1])
        return np.concatenate(nodes), np.concatenate(widths)

    def _values(self, centre: Number, xi: Array) -> tuple[Number, Array]:
        """φ at one node, and the differences from it at all."""
        shape = self.shape
        if self.bits <= FLOAT_BITS and self.sigma > 1e-3 * shape.deviation:
            values = shape.rough(float(centre) + float(self.sigma) * xi)
            return mp.mpf(float(values[len(xi) // 2])), values - values[len(xi) // 2]
        values = [shape.function(centre + self.sigma * self.numbers.number(node)) for node in xi]
        base = values[len(xi) // 2]
        return base, self.numbers.array(value - base for value in values)

    def _step_error(self, mean: Number) -> Number:
        """Given ω, a step function of its argument has a discrete law."""
        law: dict[Fraction, Number] = defaultdict(int)
        spans = self.shape.spans
        edges = [-mp.inf, *((span.high - mean) / self.sigma for span in spans[:-1]), mp.inf]
        for span, (low, high) in zip(spans, pairwise(edges), strict=True):
            low, high = (-high, -low) if low > 0 else (low, high)
            if high > -21:
                law[fraction(mp.mpf(span.value))] += mp.ncdf(high) - (mp.ncdf(low) if low > -30 else 0)
        rows = [(value, fraction(mp.mpf(weight))) for value, weight in law.items() if weight > 1e-99]
        return MixtureChannel(Mixture(rows)).integrals(self.r, self.bits)[1]
