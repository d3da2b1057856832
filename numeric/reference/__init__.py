"""Reference values to any number of digits, by mpmath. They share no integration or search with the float solvers."""

from fractions import Fraction
from typing import Any

from ..priors import Prior
from ..results import Channel
from .channels import channel_of
from .precision import bits_for, exported


def channel(prior: Prior, snr: Fraction, digits: int) -> Channel[Any]:
    information, mmse, overlap, _ = channel_of(prior)(snr, bits_for(digits))
    return exported(Channel(information, mmse, overlap), digits)
