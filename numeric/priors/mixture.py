"""Finite mixtures of atoms and Gaussians, held exactly."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from .base import Prior


class Component(NamedTuple):
    """N(value, variance) with probability `weight`; an atom if the variance is 0."""

    value: Fraction
    weight: Fraction
    variance: Fraction = Fraction(0)


@dataclass(frozen=True)
class Mixture(Prior):
    """X = √scale · T, with T drawn from the components.

    The common factor keeps square roots exact: the community prior has the values 1 − ρ and −ρ, and the
    scale 1/(ρ(1 − ρ)). Components are distinct and sorted, and their weights are positive and sum to 1.
    """

    components: tuple[Component, ...]
    scale: Fraction = Fraction(1)
