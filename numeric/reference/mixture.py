"""The scalar channel of a finite mixture of atoms and Gaussians.

Given its component C, the signal is Gaussian and all is known in closed form. What remains is the doubt about C.
Its integrands are no larger than the second largest of the components' densities of Y, so they live where two
components compete: at high snr, in a narrow window around each decision boundary.
"""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from heapq import nlargest
from itertools import pairwise
from typing import Any, NamedTuple

from ..priors import Mixture
from .precision import Number, fraction, mp, mpfr, number, size
from .quadrature import Panel, integrate
from .scalar import Scalar, ScalarChannel


class _Bell(NamedTuple):
    """One component's share of the density of Y, and the posterior of X within it."""

    centre: Any
    height: Any
    """The logarithm of the share is height − bend·(y − centre)²."""
    bend: Any
    value: Any
    """The posterior mean is value + pull·(y − centre)."""
    pull: Any
    variance: Any

    def log(self, y: Any) -> Any:
        return self.height - self.bend * (y - self.centre) ** 2

    def slope(self, y: Any) -> Any:
        return 2 * self.bend * (self.centre - y)


class MixtureChannel(ScalarChannel):
    def __init__(self, prior: Mixture) -> None:
        super().__init__(prior)
        self.components, self.scale = prior.components, prior.scale
        self.symmetric = prior.symmetric
        values = sorted({component.value for component in prior.components})
        squares = [(b - a) ** 2 for a, b in pairwise(values)] + [v for _, _, v in prior.components if v]
        self.spread = prior.scale * max([(values[-1] - values[0]) ** 2, *squares])
        self.detail = prior.scale * min(squares, default=Fraction(0))

    def entropy(self) -> Number:
        """H(C)."""
        return mp.fsum(number(w) * mp.log1p(number((1 - w) / w)) for _, w, _ in self.components)

    def limit(self) -> Scalar:
        if any(variance for _, _, variance in self.components):
            return super().limit()
        return Scalar(self.entropy(), mp.zero, number(self.variance + self.squared_mean), mp.zero)

    def integrals(self, snr: Number, bits: int) -> tuple[Number, Number, Number]:
        scale = number(self.scale)
        snr *= scale
        rows = [(number(weight), number(variance)) for _, weight, variance in self.components]
        information = mp.fsum(w * mp.log1p(snr * v) for w, v in rows if v) / 2
        mmse, rate = (mp.fsum(w * (v / (1 + snr * v)) ** power for w, v in rows if v) for power in (1, 2))
        if len(rows) > 1:
            entropy, lost = self.entropy(), 4
            while True:
                doubt, between, excess = self._doubt(snr, bits + lost)
                total = information + entropy - doubt
                if total > mp.ldexp(doubt, -lost):
                    break
                lost = 2 * lost + size(doubt / abs(total or doubt))
            information, mmse, rate = total, mmse + between, rate + excess
        return information, scale * mmse, scale**2 * rate

    def _doubt(self, snr: Number, bits: int) -> list[Number]:
        """H(C|Y), and what the doubt about C adds to E Var(X|Y) and to E Var(X|Y)²."""
        widest = snr * number(max(variance for _, _, variance in self.components))
        # A faint pair of components can still matter, by its distance or its width.
        slack = 2 * size(self.spread / self.detail) + 2 * size(widest) + len(self.components).bit_length() + 16
        with mpfr.context(precision=max(bits + slack, mp.prec - 32)):
            bells = self._bells(mpfr.mpfr(fraction(snr)))
            panels, peak = _mesh(bells, bits * math.log(2), (bits + slack) * math.log(2), self.symmetric)
            factor = mp.exp(number(peak)) / mp.sqrt(2 * mp.pi) * (1 + self.symmetric)
            return [factor * number(total) for total in integrate(panels, bits)]

    def _bells(self, snr: Any) -> list[_Bell]:
        root, origin = mpfr.sqrt(snr), 0 if self.symmetric else self.components[0].value
        bells = []
        for value, weight, variance in self.components:
            x, w, v = map(mpfr.mpfr, (value - origin, weight, variance))
            width = 1 + snr * v
            height = mpfr.log(w / mpfr.sqrt(width))
            bells.append(_Bell(root * x, height, 1 / (2 * width), x, root * v / width, v / width))
        return bells


def _mesh(bells: list[_Bell], nats: float, depth: float, symmetric: bool) -> tuple[list[Panel], Any]:
    """Panels that cover the second largest density down to e^−depth of its peak, and the logarithm of that peak.

    Branch and bound: an interval is halved until it is negligible or smooth, and it keeps only the bells it needs.
    """
    lowest = min(bell.height for bell in bells)
    reaches = [mpfr.sqrt((depth + bell.height - lowest) / bell.bend) for bell in bells]
    reach = max(reaches) + max(bell.centre for bell in bells) - min(bell.centre for bell in bells)
    high = max(bell.centre for bell in bells) + reach
    low = 0 if symmetric else min(bell.centre for bell in bells) - reach
    radius, peak = (high - low) / 2, -math.inf
    intervals, smooth = [(low + radius, bells)], []
    while intervals:
        logs = [[bell.log(middle) for bell in near] for middle, near in intervals]
        peak = max(peak, *(nlargest(2, row)[1] for row in logs))
        halves = []
        for (middle, near), row in zip(intervals, logs, strict=True):
            tops = [bell.log(min(max(bell.centre, middle - radius), middle + radius)) for bell in near]
            ranked = [entry for entry in zip(row, tops, near, strict=True) if entry[1] > peak - depth]
            if len(ranked) < 2:
                continue
            ranked.sort(key=lambda entry: -entry[0])
            kept = [bell for _, _, bell in ranked]
            if _is_smooth(ranked, middle, radius, nats, peak):
                smooth.append((kept, middle, radius, nlargest(2, tops)[1]))
            else:
                halves += [(middle - radius / 2, kept), (middle + radius / 2, kept)]
        intervals, radius = halves, radius / 2
    return [Panel(_integrand(near, peak), y, half) for near, y, half, top in smooth if top > peak - depth], peak


def _is_smooth(ranked: Sequence[tuple[Any, Any, _Bell]], middle: Any, radius: Any, nats: float, peak: Any) -> bool:
    """No rival of the leading bell is steep, and none can cancel it at a complex y within two radii."""
    lead_log, _, lead = ranked[0]
    lead_slope = lead.slope(middle)
    for log, top, bell in ranked[1:]:
        slope = bell.slope(middle)
        if radius * (abs(slope) + 2 * bell.bend * radius) > nats / 3 + min(max(peak - top, 0), nats) / 2:
            return False
        swing = 2 * radius * (abs(slope - lead_slope) + 2 * radius * abs(bell.bend - lead.bend))
        if swing > mpfr.hypot(lead_log - log, math.pi):
            return False
    return True


def _integrand(bells: Sequence[_Bell], peak: Any) -> Callable[[Any], tuple[Any, Any, Any]]:
    """The three integrands over e^peak. Moments are taken about the leading bell, so that none of them cancels."""
    exp, log1p = mpfr.exp, mpfr.log1p
    (lead_centre, lead_height, lead_bend, lead_value, lead_pull, lead_variance), *rivals = bells

    def integrand(y: Any) -> tuple[Any, Any, Any]:
        z = y - lead_centre
        lead_log, lead_mean = lead_height - lead_bend * z * z, lead_value + lead_pull * z
        odds = surprise = first = second = wider = wider_squared = 0
        for centre, height, bend, value, pull, variance in rivals:
            z = y - centre
            log = height - bend * z * z - lead_log
            share = exp(log)
            gap = value + pull * z - lead_mean if pull else value - lead_mean
            odds += share
            surprise -= share * log
            first += (moment := share * gap)
            second += moment * gap
            if variance != lead_variance:
                wider += (moment := share * (variance - lead_variance))
                wider_squared += moment * (variance - lead_variance)
        total, density = 1 + odds, exp(lead_log - peak)
        between = second - first * first / total
        within = lead_variance + wider / total
        excess = between * (2 * within + between / total) - (wider_squared - wider * wider / total)
        return density * (total * log1p(odds) + surprise), density * between, density * excess

    return integrand
