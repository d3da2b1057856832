"""Gauss–Legendre quadrature over x with every error bounded, at one snr or as a Taylor model in the snr.

There are three errors: components left out beyond their windows, the quadrature itself, and the end of the series.
Tolerances only steer the work. Whatever they are, each error is bounded and added to the result.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

from flint import arb, arb_poly, arb_series, ctx

from .balls import Undecided, magnitude, precision, within
from .integrands import Integrands
from .law import Law, Part
from .posterior import Bell, Sizes, bell, localise, relative, sizes

MAX_DEPTH = 1_000
ELLIPSE = 3.7
"""The Bernstein ellipse with this parameter lies within two half-widths of the centre of its panel."""
BITS_PER_NODE = 3.77


class TooWide(Undecided):
    """The density may vanish for a complex snr in the disc."""


class Disc(NamedTuple):
    """The snr is r₀(1 + z), for real |z| ≤ width. The series is bounded on the complex disc |z| ≤ reach."""

    width: arb
    reach: arb


class _Panel(NamedTuple):
    centre: arb
    half: arb
    members: list[int]
    """The components that are kept, the densest first."""
    nodes: int
    terms: int
    errors: list[arb]


def integrate(
    integrands: Integrands, law: Law, snr: arb, tolerances: Sequence[arb], disc: Disc | None = None
) -> list[Any]:
    """The integrals at `snr` as balls; with a disc, as polynomials in z whose values enclose them."""
    parts = law.parts()
    width = disc.width if disc else arb(0)
    windows, errors = _windows(integrands, parts, (snr * (1 - width)).lower(), (snr * (1 + width)).upper(), tolerances)
    stretches = list(_covered(windows, integrands.least_parts))
    shares = [tolerance / (16 * max(1, len(stretches))) for tolerance in tolerances]
    bells = [bell(part, snr) for part in parts]
    planner = _Planner(integrands, bells, windows, snr, shares, disc)
    panels = [panel for low, high in stretches for panel in planner.panels(low, high)]

    sums: list[Any] = [arb_poly() if disc else arb(0) for _ in tolerances]
    if disc:
        with precision(ctx.prec, max((panel.terms for panel in panels), default=2)):
            bells = [bell(part, arb_series([snr, snr])) for part in parts]
    for panel in panels:
        errors = [a + b for a, b in zip(errors, panel.errors, strict=True)]
        if panel.nodes:
            sums = [a + b for a, b in zip(sums, _sum(integrands, bells, panel), strict=True)]
    return [value + within(error) for value, error in zip(sums, errors, strict=True)]


def _windows(
    integrands: Integrands, parts: Sequence[Part], least_snr: arb, most_snr: arb, tolerances: Sequence[arb]
) -> tuple[list[tuple[arb, arb]], list[arb]]:
    """For each component the range of x outside which it is left out, and bounds on the errors from that.

    Beyond u ≥ 4 deviations the tail bounds grow no faster than u⁶, so either tail is at most its integrand at u.
    """
    farthest = max(part.mean.abs_upper() for part in parts)
    widest = max(part.variance.upper() for part in parts)
    windows, errors = [], [arb(0)] * len(tolerances)
    for mean, weight, variance in parts:
        deviation = (variance + 1 / least_snr).sqrt()
        rarity = ((1 + most_snr * variance).sqrt() / weight).log()
        u, factors = arb(4), ()
        for last in (False, False, True):
            length = 2 * (farthest + widest.sqrt()) + deviation * u if widest > 0 else farthest
            factors = integrands.tail(length, rarity + u * u / 2)
            if not last:
                excess = max((f * weight * len(parts) / t).upper() for f, t in zip(factors, tolerances, strict=True))
                u = (2 * excess.max(3000).log()).sqrt().upper()
        mass = weight * (-u * u / 2).exp()
        errors = [error + mass * factor for error, factor in zip(errors, factors, strict=True)]
        windows.append(((mean - deviation * u).lower(), (mean + deviation * u).upper()))
    return windows, errors


def _covered(windows: Sequence[tuple[arb, arb]], times: int) -> Iterator[tuple[arb, arb]]:
    """The stretches that lie in at least `times` windows."""
    ends = [(low, 1) for low, _ in windows] + [(high, -1) for _, high in windows]
    depth, start = 0, arb(0)
    for x, step in sorted(ends, key=itemgetter(0)):
        depth += step
        if (depth, step) == (times, 1):
            start = x
        elif (depth, step) == (times - 1, -1):
            yield start, x


class _Planner(NamedTuple):
    """Cuts a stretch into panels on which the integrands are proved to be analytic and not too large."""

    integrands: Integrands
    bells: Sequence[Bell]
    windows: Sequence[tuple[arb, arb]]
    snr: arb
    tolerances: Sequence[arb]
    disc: Disc | None

    def panels(self, start: arb, stop: arb) -> Iterator[_Panel]:
        pending = [(start, stop, list(range(len(self.bells))), 0)]
        while pending:
            low, high, members, depth = pending.pop()
            members = [j for j in members if self.windows[j][0] <= high and self.windows[j][1] >= low]
            if panel := self._panel((low + high) / 2, (high - low) / 2, members):
                yield panel
                continue
            middle = ((low + high) / 2).mid()
            if depth > MAX_DEPTH or not low < middle < high:
                raise Undecided("the integrands of the scalar channel could not be bounded")
            pending += [(low, middle, members, depth + 1), (middle, high, members, depth + 1)]

    def _panel(self, centre: arb, half: arb, members: list[int]) -> _Panel | None:
        locals_ = localise([self.bells[j] for j in members], centre)
        ranks = sorted(range(len(members)), key=lambda index: locals_[index].h0.mid(), reverse=True)
        members = [members[index] for index in ranks]
        bells, relatives = [self.bells[j] for j in members], relative([locals_[index] for index in ranks])

        def box(radius: arb, reach: arb) -> Sizes | None:
            return sizes(bells, relatives, centre, radius, self.snr, reach)

        in_x = box(2 * half, self.disc.width if self.disc else arb(0))
        in_z = in_x and self.disc and box(half, self.disc.reach)
        if self.disc and not in_z and not box(arb(0), self.disc.reach * 1.15):
            raise TooWide("no disc of snr was found on which the density has no zero")
        if not in_x or (self.disc and not in_z):
            return None

        # Trefethen, Approximation Theory and Approximation Practice, Theorem 19.3: 64/15·M·ρ^(2−2n)/(ρ² − 1).
        scales = [5 * half * bound for bound in self.integrands.bounds(in_x)]
        nodes = _round_up(self._excess(scales) / BITS_PER_NODE)
        if nodes > ctx.prec / 3:
            return None
        errors = [scale / arb(ELLIPSE) ** (2 * nodes) for scale in scales]
        terms = 0
        if self.disc and in_z:
            ratio = self.disc.width / self.disc.reach
            scales = [2 * half * bound / (1 - ratio) for bound in self.integrands.bounds(in_z)]  # Cauchy's estimate
            terms = 2 + int(self._excess(scales) * 0.7 / -float(ratio.log()))
            errors = [error + scale * ratio**terms for error, scale in zip(errors, scales, strict=True)]
        return _Panel(centre, half, members, nodes, terms, errors)

    def _excess(self, sizes: Sequence[arb]) -> int:
        """The bits by which the sizes exceed the tolerances."""
        bits = max(magnitude(size / tolerance) for size, tolerance in zip(sizes, self.tolerances, strict=True))
        return min(bits, 100 * ctx.prec)


def _round_up(nodes: float) -> int:
    """To one of few counts, whose rules are kept. With no nodes the integral is taken as 0, which the bound covers."""
    if not nodes:
        return 0
    step = 1 << max(1, int(nodes).bit_length() - 4)
    return (int(nodes) // step + 1) * step


def _sum(integrands: Integrands, bells: Sequence[Bell], panel: _Panel) -> list[Any]:
    rule = _rule(panel.nodes, -(ctx.prec // -64) * 64)
    with precision(ctx.prec, panel.terms or 2):
        relatives = relative(localise([bells[j] for j in panel.members], panel.centre))
        rows = [integrands.values(relatives, node * panel.half) for node, _ in rule]
        sums: list[Any] = [
            sum(value * weight for value, (_, weight) in zip(column, rule, strict=True)) * panel.half
            for column in zip(*rows, strict=True)
        ]
    return [arb_poly(series.coeffs()) for series in sums] if panel.terms else sums


@lru_cache(maxsize=256)
def _rule(nodes: int, bits: int) -> list[tuple[arb, arb]]:
    with precision(bits):
        upper = [arb.legendre_p_root(nodes, index, weight=True) for index in range(nodes // 2)]
        return upper + [(-node, weight) for node, weight in upper]
