"""Reference values to any number of digits, by mpmath. They share no integration or search with the float solvers."""

from fractions import Fraction
from typing import Any

from ..errors import InputError
from ..model import Model
from ..priors import Prior
from ..results import Channel, Solution, Thresholds
from . import solver
from .channels import channel_of
from .landscape import Landscape, independent
from .precision import bits_for, exported, private
from .progress import watching

__all__ = ["channel", "solve", "thresholds", "watching"]

MAX_DIGITS = 100


def channel(prior: Prior, snr: Fraction, digits: int) -> Channel[Any]:
    with private():
        information, mmse, overlap, _ = channel_of(prior)(snr, bits_for(digits))
        return exported(Channel(information, mmse, overlap), digits)


def solve(model: Model, snr: Fraction, digits: int) -> Solution[Any]:
    with private():
        return solver.solve(model, _landscape(model, digits), snr, digits)


def thresholds(model: Model, digits: int) -> Thresholds[Any]:
    with private():
        return solver.thresholds(model, _landscape(model, digits), digits)


def _landscape(model: Model, digits: int) -> Landscape:
    if digits > MAX_DIGITS:
        raise InputError(f"only the scalar channel goes beyond {MAX_DIGITS} digits")
    return independent(model)
