"""The scalar channel Y = √snr·X + Z of a prior, each quantity to its own relative accuracy."""

from abc import ABC, abstractmethod
from fractions import Fraction
from typing import NamedTuple

from ..errors import AccuracyError
from ..priors import Prior
from .precision import SPARE_BITS, Number, mp, number, size
from .progress import advance

LARGEST_BITS = 2_500
"""Of the snr in units of the prior's smallest length. No snr and prior that can be typed come near it."""


class Scalar(NamedTuple):
    information: Number
    mmse: Number
    overlap: Number
    rate: Number
    """E Var(X|Y)², the derivative of the overlap in the snr."""


class ScalarChannel(ABC):
    """A subclass integrates what vanishes at high snr. At low snr, guard bits pay for the subtractions."""

    spread: Fraction
    """The square of the prior's largest length: below an snr of its inverse, a power series holds."""
    detail: Fraction
    """The square of its smallest: above an snr of its inverse, nothing new is resolved."""

    def __init__(self, prior: Prior) -> None:
        self.prior = prior
        self.variance, self.squared_mean = prior.variance, prior.squared_mean

    def __call__(self, snr: Fraction | Number, bits: int) -> Scalar:
        with mp.workprec(bits + SPARE_BITS):
            r, variance = number(snr), number(self.variance)
            if r * number(self.spread) < mp.ldexp(1, -bits - 8):
                learnt = r * variance**2
                return Scalar(r * variance / 2, variance - learnt, number(self.squared_mean) + learnt, variance**2)
            if size(r * number(self.detail)) > LARGEST_BITS:
                return self.limit()
        bits += size(1 / (r * variance))
        with mp.workprec(bits + SPARE_BITS + size(r * number(self.spread))):
            information, mmse, rate = self.integrals(number(snr), bits)
            advance()
            return Scalar(information, mmse, number(self.squared_mean) + (number(self.variance) - mmse), rate)

    def limit(self) -> Scalar:
        """The channel at an snr too high to integrate at, if it has a limit."""
        raise AccuracyError("the scalar snr is too high for the references")

    @abstractmethod
    def integrals(self, snr: Number, bits: int) -> tuple[Number, Number, Number]:
        """The information, the mmse and the rate, at a positive snr."""
