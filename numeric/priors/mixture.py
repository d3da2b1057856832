"""Finite mixtures of atoms and Gaussians, held exactly."""

import math
import operator
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..arguments import Array
from ..errors import InputError
from ..exact import Real, exact
from .base import Prior
from .text import typed

MAX_COMPONENTS = 2_000
MAX_SIZE = 10**50
MAX_DENOMINATOR = 10**3_000
MIN_WEIGHT = Fraction(1, 10**100)


class Component(NamedTuple):
    """N(value, variance) with probability `weight`; an atom if the variance is 0."""

    value: Fraction
    weight: Fraction
    variance: Fraction = Fraction(0)


@dataclass(frozen=True, init=False, repr=False)
class Mixture(Prior):
    """X = √scale · T, with T drawn from the components.

    Build one from rows (value, weight) or (value, weight, variance). Weights count in proportion to their sum.

    The common factor keeps square roots exact: the community prior has the values 1 − ρ and −ρ, and the
    scale 1/(ρ(1 − ρ)). Components are distinct and sorted, and their weights are positive and sum to 1.
    """

    components: tuple[Component, ...]
    scale: Fraction = Fraction(1)
    name: str | None = field(default=None, compare=False)
    """The text of a named prior."""

    def __init__(self, components: Iterable[Iterable[Real]], scale: Real = 1, name: str | None = None) -> None:
        factor = exact(scale, "the scale")
        if factor <= 0:
            raise InputError(f"the scale must be positive, not {typed(factor)}")
        object.__setattr__(self, "components", _tidy(components))
        object.__setattr__(self, "scale", factor)
        object.__setattr__(self, "name", name)
        squares = [factor * square for value, _, variance in self.components for square in (value**2, variance)]
        if any(square and not Fraction(1, MAX_SIZE**2) <= square <= MAX_SIZE**2 for square in squares):
            raise InputError("values and standard deviations of a prior must be 0 or between 1e-50 and 1e50 in size")

    def unscaled_moment(self, power: int, central: bool = False) -> Fraction:
        """E T^power, or E (T − E T)^power. That of X is scale^(power/2) times this."""
        # In integers over common denominators: fractions would reduce every product.
        (values, unit), (weights, total), (variances, square) = self._integers
        if central:
            mean = sum(map(operator.mul, values, weights))
            values, unit = [value * total - mean for value in values], unit * total
        moments = 0
        for value, weight, variance in zip(values, weights, variances, strict=True):
            before, moment = 0, 1
            for n in range(power):
                before, moment = moment, square * (value * moment + n * variance * unit**2 * before)
            moments += weight * moment
        return Fraction(moments, total * (unit * square) ** power)

    @cached_property
    def _integers(self) -> list[tuple[list[int], int]]:
        columns = list(zip(*self.components, strict=True))
        units = [math.lcm(*(entry.denominator for entry in column)) for column in columns]
        return [([e.numerator * (u // e.denominator) for e in c], u) for c, u in zip(columns, units, strict=True)]

    @cached_property
    def mean(self) -> float:
        return math.sqrt(self.scale) * float(self.unscaled_moment(1))

    @cached_property
    def variance(self) -> Fraction:
        return self.second_moment - self.scale * self.unscaled_moment(1) ** 2

    @cached_property
    def second_moment(self) -> Fraction:
        return self.scale * self.unscaled_moment(2)

    @cached_property
    def symmetric(self) -> bool:
        return set(self.components) == {(-value, weight, variance) for value, weight, variance in self.components}

    @cached_property
    def discrete(self) -> bool:
        return not any(component.variance for component in self.components)

    @property
    def entropy(self) -> float:
        return self.label_entropy if self.discrete else math.inf

    @cached_property
    def label_entropy(self) -> float:
        """The entropy of the weights."""
        return math.fsum(w * math.log1p((1 - w) / w) for _, w, _ in self.components)

    def arrays(self) -> tuple[Array, Array, Array]:
        """The values, weights and variances of the components of X, as floats."""
        values, weights, variances = np.array(self.components, float).T
        return values * math.sqrt(self.scale), weights, variances * float(self.scale)

    def affine(self, scale: Real = 1, shift: Real = 0) -> "Mixture":
        """The law of scale·X + shift. Beside an irrational √scale of the mixture, the shift is kept to 60 digits."""
        factor, offset = exact(scale, "the scale"), exact(shift, "the shift")
        top, bottom = self.scale.as_integer_ratio()
        offset *= Fraction(math.isqrt(top * bottom * 10**120), top * 10**60)
        return Mixture([(factor * v + offset, w, factor**2 * s) for v, w, s in self.components], self.scale)

    def sample(self, size: int | tuple[int, ...], seed: int | np.random.Generator | None = None) -> Array:
        random = np.random.default_rng(seed)
        values, weights, variances = self.arrays()
        drawn = random.choice(len(weights), size, p=weights)
        if self.discrete:
            return values[drawn]
        return values[drawn] + np.sqrt(variances[drawn]) * random.standard_normal(size)

    def __str__(self) -> str:
        """Text that `prior` reads back."""
        if self.name:
            return self.name
        entries = [f"{typed(v)}{f'~{typed(s)}' if s else ''}={typed(w)}" for v, w, s in self.components]
        if self.scale != 1:
            entries.append(f"scale={typed(self.scale)}")
        return ("discrete:" if self.discrete else "mixture:") + ",".join(entries)

    def __repr__(self) -> str:
        return f"prior({str(self)!r})"


def _tidy(rows: Iterable[Any]) -> tuple[Component, ...]:
    weights: dict[tuple[Fraction, Fraction], Fraction] = defaultdict(Fraction)
    denominator = 1
    for row in rows:
        cells = list(row) if isinstance(row, Iterable) and not isinstance(row, str) else [row]
        if len(cells) not in (2, 3):
            raise InputError(f"a component is (value, weight) or (value, weight, variance), not {str(row)[:40]}")
        value, weight, variance = Component(*map(exact, cells, ("a value", "a weight", "a variance")))
        if min(weight, variance) < 0:
            what = "weight" if weight < 0 else "variance"
            raise InputError(f"the {what} at the value {typed(value)} is negative")
        denominator = math.lcm(denominator, value.denominator, weight.denominator, variance.denominator)
        if denominator > MAX_DENOMINATOR:
            raise InputError("the numbers of a prior need a common denominator of at most 3,000 digits: round them")
        if weight:
            weights[value, variance] += weight
        if len(weights) > MAX_COMPONENTS:
            raise InputError(f"a prior may have at most {MAX_COMPONENTS:,} components")
    if not weights:
        raise InputError("a prior needs a value of positive weight")
    total = sum(weights.values())
    if min(weights.values()) < MIN_WEIGHT * total:
        raise InputError("a weight must be 0 or at least 1e-100 of the total")
    return tuple(sorted(Component(value, weight / total, variance) for (value, variance), weight in weights.items()))
