"""Priors with a density."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from ..arguments import Array
from ..errors import InputError
from ..exact import Real, exact
from .base import Prior
from .mixture import MAX_SIZE
from .text import typed


@dataclass(frozen=True, init=False, repr=False)
class Uniform(Prior):
    """The density 1/(high − low) between `low` and `high`."""

    low: Fraction
    high: Fraction

    def __init__(self, low: Real, high: Real) -> None:
        object.__setattr__(self, "low", exact(low, "A of uniform:A,B"))
        object.__setattr__(self, "high", exact(high, "B of uniform:A,B"))
        if self.low >= self.high:
            raise InputError(f"uniform:A,B needs A < B, not {self}")
        if max(-self.low, self.high, 1 / (self.high - self.low)) > MAX_SIZE:
            raise InputError("uniform:A,B must lie within ±1e50 and be at least 1e-50 wide")

    @cached_property
    def mean(self) -> float:
        return float((self.low + self.high) / 2)

    @cached_property
    def variance(self) -> Fraction:
        return (self.high - self.low) ** 2 / 12

    @cached_property
    def second_moment(self) -> Fraction:
        return self.variance + (self.low + self.high) ** 2 / 4

    @cached_property
    def symmetric(self) -> bool:
        return self.centred

    @property
    def entropy(self) -> float:
        return math.inf

    def affine(self, scale: Real = 1, shift: Real = 0) -> "Uniform":
        factor, offset = exact(scale, "the scale"), exact(shift, "the shift")
        return Uniform(*sorted(factor * end + offset for end in (self.low, self.high)))

    def sample(self, size: int | tuple[int, ...], seed: int | np.random.Generator | None = None) -> Array:
        return np.random.default_rng(seed).uniform(float(self.low), float(self.high), size)

    def __str__(self) -> str:
        return f"uniform:{typed(self.low)},{typed(self.high)}"

    def __repr__(self) -> str:
        return f"prior({str(self)!r})"


@dataclass(frozen=True, repr=False)
class Distribution(Prior):
    """factor·T + offset, with T drawn from a frozen continuous distribution of `scipy.stats`."""

    frozen: Any
    factor: float = 1.0
    offset: float = 0.0

    def __post_init__(self) -> None:
        if not self.factor or not 0 < self.frozen.var() < math.inf:
            raise InputError(f"a prior needs a finite, positive variance, which {self} has not")

    @cached_property
    def mean(self) -> float:
        """SciPy's, which is taken for 0 where it is no more than rounding."""
        mean = self.factor * float(self.frozen.mean()) + self.offset
        return mean if abs(mean) > 1e-15 * math.sqrt(self.variance) else 0.0

    @cached_property
    def variance(self) -> Fraction:
        return exact(self.factor**2 * float(self.frozen.var()), "the variance")

    @cached_property
    def second_moment(self) -> Fraction:
        return self.variance + exact(self.mean, "the mean") ** 2

    @cached_property
    def symmetric(self) -> bool:
        """Judged from the quantiles."""
        tails = np.geomspace(1e-6, 0.5, 40)
        middles = self.factor * (self.frozen.ppf(tails) + self.frozen.isf(tails)) / 2 + self.offset
        return self.centred and bool(np.abs(middles).max() < 1e-9 * math.sqrt(self.variance))

    @property
    def entropy(self) -> float:
        return math.inf

    def affine(self, scale: Real = 1, shift: Real = 0) -> "Distribution":
        factor, offset = float(exact(scale, "the scale")), float(exact(shift, "the shift"))
        return Distribution(self.frozen, factor * self.factor, factor * self.offset + offset)

    def sample(self, size: int | tuple[int, ...], seed: int | np.random.Generator | None = None) -> Array:
        return self.factor * self.frozen.rvs(size, random_state=np.random.default_rng(seed)) + self.offset

    def __str__(self) -> str:
        arguments = [*map(str, self.frozen.args), *(f"{key}={value}" for key, value in self.frozen.kwds.items())]
        text = f"{self.frozen.dist.name}({', '.join(arguments)})"
        return text if (self.factor, self.offset) == (1, 0) else f"{self.factor}·{text} + {self.offset}"

    def __repr__(self) -> str:
        return f"<prior {self}>"
