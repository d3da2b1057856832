"""The channel Y = √r·φ(√q·V + σ·U) + Z of a generative prior, in which V is known and q + σ² = E S²."""

from abc import ABC, abstractmethod
from fractions import Fraction
from typing import NamedTuple

from .precision import Number, mp, number


class Response(NamedTuple):
    """I_φ(r, q) and its derivatives. Moments of X = φ and of U are those of the posterior."""

    information: Number
    error: Number
    """E Var X, which is 2·∂I/∂r."""
    overlap: Number
    """E ⟨X⟩²."""
    evidence: Number
    """E ⟨U⟩²/σ², which is −2·∂I/∂q. At a fixed point, the latent snr is α times this."""
    rate: Number
    """∂overlap/∂r = E (Var X)²."""
    cross: Number
    """∂overlap/∂q = ∂evidence/∂r = E Cov(X, U)²/σ²."""
    latent_rate: Number
    """∂evidence/∂q = E (Var U − 1)²/σ⁴."""


class Output(ABC):
    centred: bool
    """E φ = 0 when nothing is known."""
    odd: bool
    even: bool = False
    jumps: bool = False
    steps: bool = False
    """φ is constant between its jumps."""
    constant: bool = False
    exact: bool = False
    """The response is in closed form, so that bits cost nothing."""
    saturation: float
    """Once the evidence grows more slowly than r to this power, r counts as infinite."""
    longest_step: float

    @abstractmethod
    def __call__(self, r: Number, known: Number, unknown: Number, bits: int) -> Response:
        """The response at q = `known` and σ² = `unknown`."""


class AffineOutput(Output):
    """φ(x) = intercept + slope·x, for which everything is Gaussian."""

    exact = True
    saturation = 1e-30
    longest_step = 16

    def __init__(self, intercept: Fraction, slope: Fraction) -> None:
        self.intercept, self.slope = intercept, slope
        self.centred = self.odd = not intercept
        self.constant = not slope

    def __call__(self, r: Number, known: Number, unknown: Number, bits: int) -> Response:
        square = number(self.slope**2)
        variance = square * unknown
        share = 1 / (1 + r * variance)
        error, evidence = variance * share, r * square * share
        overlap = number(self.intercept**2) + square * known + r * variance * error
        return Response(mp.log1p(r * variance) / 2, error, overlap, evidence, error**2, square * share**2, evidence**2)
