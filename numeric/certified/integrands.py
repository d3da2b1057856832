"""What is integrated over x: each with its values, a bound in the complex plane, and a bound on its tails.

`tail(length, surprise)` bounds the change in the integrand, per unit of density left out, when components are left
out. `length` bounds |posterior mean| + 2·(posterior deviation) of every component, and `surprise` is log(p/p_j).
A polynomial of weight n in the posterior moments, whose coefficients sum to C in size, changes by at most
(2n + 1)·C·length^n.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from flint import arb

from .posterior import Local, Sizes


class Integrands(NamedTuple):
    values: Callable[[Sequence[Local], arb], tuple[Any, ...]]
    bounds: Callable[[Sizes], tuple[arb, ...]]
    tail: Callable[[arb, arb], tuple[arb, ...]]
    least_parts: int
    """With fewer components than this, the integrands are 0."""


def _confusion(relatives: Sequence[Local], x: arb) -> tuple[Any, ...]:
    rest = first = second = logs = arb(0)
    for h0, h1, h2, m0, m1, _ in relatives[1:]:
        log_odds, mean = h0 + x * (h1 + x * h2), m0 + x * m1
        odds = log_odds.exp()
        weighted = odds * mean
        rest, first, second, logs = odds + rest, weighted + first, weighted * mean + second, odds * log_odds + logs
    h0, h1, h2, _, _, _ = relatives[0]
    density, whole = (h0 + x * (h1 + x * h2)).exp(), rest + 1
    return density * (second - first * first / whole), density * (whole * rest.log1p() - logs)


def _confusion_bounds(sizes: Sizes) -> tuple[arb, ...]:
    rest = first = second = logs = arb(0)
    for odds, log_odds, mean, _ in sizes.others:
        rest, first, second, logs = rest + odds, first + odds * mean, second + odds * mean**2, logs + odds * log_odds
    density = sizes.lead.density
    return density * (second + first**2 / sizes.floor), density * ((1 + rest) * rest / sizes.floor.min(1) + logs)


CONFUSION = Integrands(_confusion, _confusion_bounds, lambda length, surprise: (10 * length**2, 1 + surprise), 2)
"""What it costs not to know the component J: E Var(E[X | J, x] | x), and the entropy H(J | x)."""


def _moments(spread: Any, others: Any) -> tuple[Any, Any, Any, Any]:
    """Σ odds·E (X − lead's mean)^n for n up to 3, from the lead's variance and the others' odds, mean, variance."""
    whole, first, second, third = 1, 0, spread, 0
    for odds, mean, variance in others:
        square = mean * mean + variance
        whole, first = odds + whole, odds * mean + first
        second, third = odds * square + second, odds * (mean * (square + 2 * variance)) + third
    return whole, first, second, third


def _overlap(relatives: Sequence[Local], x: arb) -> tuple[Any, ...]:
    others = (((h0 + (h1 + h2 * x) * x).exp(), m0 + m1 * x, spread) for h0, h1, h2, m0, m1, spread in relatives[1:])
    h0, h1, h2, m0, m1, spread = relatives[0]
    whole, first, second, third = _moments(spread, others)
    share = arb(1) / whole
    first, second, third = first * share, second * share, third * share
    density, mean = (h0 + (h1 + h2 * x) * x).exp() * whole, first + m0 + m1 * x
    variance = second - first * first
    skew, square = third - first * (second + 2 * variance), variance * variance
    return density * (mean * mean), density * square, density * (skew * skew - 2 * square * variance)


def _overlap_bounds(sizes: Sizes) -> tuple[arb, ...]:
    whole, *sums = _moments(sizes.lead.spread, ((size.density, size.mean, size.spread) for size in sizes.others))
    first, second, third = (value / sizes.floor for value in sums)
    density, variance = sizes.lead.density * whole, second + first**2
    skew = third + first * (second + 2 * variance)
    return density * (sizes.lead.mean + first) ** 2, density * variance**2, density * (skew**2 + 2 * variance**3)


OVERLAP = Integrands(_overlap, _overlap_bounds, lambda length, _: (5 * length**2, 36 * length**4, 676 * length**6), 1)
"""q = E κ₁², q′ = E κ₂² and q″ = E[κ₃² − 2κ₂³], where the κ are the posterior cumulants."""
