"""The rules of the calculus: Gaussian integration by parts, Nishimori's identity, and the counting of sorted tuples."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise, permutations
from math import comb, factorial, prod
from typing import Any

from sympy.utilities.iterables import multiset_partitions

from ....derivations.language.brackets import LogPartition
from ....derivations.language.variables import Noise
from .graphs import Factor, Factors, Label, collected, renamed
from .terms import (
    DELTA,
    OPEN,
    SAMPLE,
    SIGNAL,
    SUM,
    Kind,
    Polynomial,
    add,
    constant,
    flat,
    label,
    mapped,
    monomial,
    scaled,
    site,
    unused,
)

Response = Callable[[Any], tuple[Polynomial, Sequence[Label]]]
"""For a channel, −∂H/∂Z = √snr · feature, and the labels that stand for the subscripts of Z in it."""


def integrate_by_parts(factors: Factors, response: Response, fixed: Sequence[Any] = ()) -> Polynomial:
    """A polynomial with the same mean and no noise, by E[Z·f] = E[∂f/∂Z]. Noises in `fixed` are not averaged."""
    random = [factor for factor, _ in factors if factor.labels[0] == OPEN]
    noise = next((factor for factor in random if _is_noise(factor) and factor.head.value not in fixed), None)
    if noise is None or any(map(_hides_noise, random)):
        return monomial(factors)
    rest = list(collected([*factors, (noise, -1)]))
    derivative = add([*_through_noise(rest, noise), *_through_posteriors(rest, noise, response)])
    return mapped(derivative, lambda product: integrate_by_parts(product, response, fixed))


def _is_noise(factor: Factor) -> bool:
    return factor.head.kind is Kind.ARRAY and isinstance(factor.head.value, Noise)


def _hides_noise(factor: Factor) -> bool:
    what = factor.head
    opaque = what.kind is Kind.FUNCTION and not isinstance(what.value, LogPartition)
    return opaque and bool(what.depends.noise or what.depends.posteriors)


def _through_noise(factors: Factors, noise: Factor) -> Iterator[Polynomial]:
    """The terms of ∂/∂Z that act on other entries of the same noise."""
    mine = noise.labels[2:]
    for other, power in factors:
        if other.head != noise.head or other.labels[0] != OPEN or len(other.labels) != len(noise.labels):
            continue
        rest = list(collected([*factors, (other, -1)]))
        if other == noise:
            yield monomial(rest, power)
            continue
        # Two tuples name one entry if a permutation matches them; tuples with repeats are matched several times.
        for theirs in permutations(other.labels[2:]):
            matched = _equal(zip(mine, theirs, strict=True))
            for weight, ties in _patterns(mine, _once_per_entry):
                yield monomial(rest + matched + ties, power * weight, within_range=True)


def _through_posteriors(factors: Factors, noise: Factor, response: Response) -> Iterator[Polynomial]:
    """The terms of ∂/∂Z that act on the weight of each replica, on its normalisation, and on ln 𝒵."""
    fresh = unused([*factors, (noise, 1)])

    def pulled(others: Factors, replica: Label, weight: Any) -> Iterator[Polynomial]:
        for channel in replica.colour.value.channels:
            if (channel.noise.array, channel.order) == (noise.head.value, len(noise.labels) - 2):
                polynomial, slots = response(channel)
                names = {SAMPLE: replica, **dict(zip(slots, noise.labels[2:], strict=True))}
                for term, coefficient in polynomial.items():
                    yield monomial(others + renamed(flat(term, fresh + 1), names), weight * coefficient)

    for replica in _replicas(factors):
        yield from pulled(factors, replica, 1)
        yield from pulled(factors, Label(replica.colour, fresh), -1)
    for factor, power in factors:
        if factor.labels[0] == OPEN and isinstance(factor.head.value, LogPartition):
            yield from pulled([*factors, (factor, -1)], label(factor.head.value.model, fresh), power)


def _replicas(factors: Factors) -> set[Label]:
    return {factor.labels[1] for factor, _ in factors if factor.labels[0] == OPEN and factor.labels[1].number >= 0}


def exchange_signal(factors: Factors) -> Factors:
    """A product with the same mean, by Nishimori's identity: given the observations, the signal is one more replica.

    It is left alone if it still holds noise, which is not observed, or mixes posteriors.
    """
    random = [factor for factor, _ in factors if factor.labels[0] == OPEN]
    replicas = _replicas(factors)
    observed = {posterior for factor in random for posterior in factor.head.depends.posteriors}
    posteriors = observed | {replica.colour.value for replica in replicas}
    if len(posteriors) != 1 or any(factor.head.depends.noise or factor.head.depends.signal for factor in random):
        return factors
    if len(replicas) == 1 and not observed and all(factor.labels[1] != SIGNAL for factor in random):
        old, new = replicas.pop(), SIGNAL  # a moment of the prior, whatever the channel
    else:
        old, new = SIGNAL, label(posteriors.pop(), unused(factors))
    return [(factor.renamed({old: new}) if factor.labels[0] == OPEN else factor, power) for factor, power in factors]


def sum_over(summand: Polynomial, indices: Sequence[Any], bounds: Any, strict: bool) -> Polynomial | None:
    """The sum over sorted tuples, as full sums with some indices tied. None unless the summand is symmetric.

    By Burnside's lemma it is the mean, over the permutations, of the sum over the tuples that each one fixes.
    Taking these with their signs leaves the tuples without repeats.
    """
    written = [site(index, summed=True) for index in indices]
    if any(_swapped(summand, a, b) != summand for a, b in pairwise(written)):
        return None

    def cycles(length: int) -> Fraction:
        return Fraction(factorial(length - 1) * (-1 if strict else 1) ** (length - 1))

    def closed(factors: Factors) -> Polynomial:
        summed = [label(bounds, unused(factors) + k) for k in range(len(written))]
        product = renamed(factors, dict(zip(written, summed, strict=True))) + [(constant(SUM, s), 1) for s in summed]
        return add(monomial(product + ties, weight) for weight, ties in _patterns(summed, cycles))

    return scaled(mapped(summand, closed), Fraction(1, factorial(len(written))))


def _swapped(polynomial: Polynomial, a: Label, b: Label) -> Polynomial:
    return mapped(polynomial, lambda factors: monomial(renamed(factors, {a: b, b: a})))


def partitions(size: int) -> Any:
    """The ways to split 0, ..., size − 1 into blocks."""
    return multiset_partitions(size) if size else [[]]


def _patterns(sites: Sequence[Label], weight: Callable[[int], Fraction]) -> Iterator[tuple[Fraction, Factors]]:
    """For each partition of the sites, the product of its blocks' weights, and deltas that tie each block."""
    for blocks in partitions(len(sites)):
        ties = _equal((sites[block[0]], sites[other]) for block in blocks for other in block[1:])
        yield prod((weight(len(block)) for block in blocks), start=Fraction(1)), ties


def _equal(pairs: Any) -> Factors:
    return [(constant(DELTA, a, b), 1) for a, b in pairs]


@cache
def _once_per_entry(size: int) -> Fraction:
    """Weights whose sum over the partitions of m equal sites is 1/m!: the cumulants of that sequence."""
    smaller = (comb(size - 1, k - 1) * _once_per_entry(k) / factorial(size - k) for k in range(1, size))
    return Fraction(1, factorial(size)) - sum(smaller)
