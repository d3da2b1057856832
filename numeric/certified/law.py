"""A mixture as Arb sees it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from flint import arb

from ..errors import AccuracyError
from ..priors import Mixture, Prior
from .balls import rational


class Part(NamedTuple):
    """N(mean, variance) with probability `weight`."""

    mean: arb
    weight: arb
    variance: arb


@dataclass(frozen=True)
class Law:
    """X = √scale · T, with T from rows (value, weight, variance) that ascend by value.

    The numbers are exact rationals, except where a ball stands for a range of a family's parameter.
    """

    rows: tuple[tuple[Any, Any, Any], ...]
    scale: Any

    @classmethod
    def of(cls, prior: Prior) -> "Law":
        if not isinstance(prior, Mixture):
            raise AccuracyError(f"not certified: the proofs cover discrete priors and Gaussian mixtures, not {prior}")
        rows = tuple((rational(a), rational(w), rational(v)) for a, w, v in prior.components)
        return cls(rows, rational(prior.scale))

    def parts(self) -> list[Part]:
        """The components of X at the present precision."""
        root = arb(self.scale).sqrt()
        return [Part(root * a, arb(w), arb(self.scale * v)) for a, w, v in self.rows]

    def gaussian(self) -> "Law":
        """The Gaussian with the same mean and variance."""
        return Law(((self._centre, 1, self.variance / self.scale),), self.scale)

    def central_moments(self, count: int) -> list[Any]:
        """E (T − E T)^n for n below `count`."""
        totals: list[Any] = [0] * count
        for value, weight, variance in self.rows:
            before, moment = 0, weight
            for n in range(count):
                totals[n] += moment
                before, moment = moment, (value - self._centre) * moment + n * variance * before
        return totals

    @cached_property
    def _centre(self) -> Any:
        return sum(a * w for a, w, _ in self.rows)

    @cached_property
    def squared_mean(self) -> Any:
        return self.scale * self._centre * self._centre

    @cached_property
    def variance(self) -> Any:
        return self.scale * self.central_moments(3)[2]

    @cached_property
    def second_moment(self) -> Any:
        return self.scale * sum(w * (a * a + v) for a, w, v in self.rows)

    @cached_property
    def continuous_weight(self) -> Any:
        """That of the components which are not atoms."""
        return sum(weight for _, weight, variance in self.rows if variance != 0)

    @property
    def exact(self) -> bool:
        return not isinstance(self.second_moment, arb)

    def least_overlap(self, snr: arb) -> arb:
        """That of the best linear estimate, which the posterior mean cannot fall below."""
        return self.squared_mean + snr * self.variance * self.variance / (1 + snr * self.variance)
