"""Reference values to any number of digits, by mpmath. They share no integration or search with the float solvers."""

from fractions import Fraction
from typing import Any

from ..errors import InputError
from ..family import Family
from ..model import Model
from ..priors import Prior
from ..results import Channel, CriticalPoint, Solution, Thresholds
from . import critical, solver
from .channels import channel_of
from .generative import generative, generative_track, has_closed_form
from .landscape import Landscape, independent, independent_track
from .precision import bits_for, exported, private
from .progress import watching
from .track import Track

__all__ = ["channel", "critical_point", "solve", "thresholds", "watching"]

MAX_DIGITS = 100
MAX_ACTIVATION_DIGITS = 30


def channel(prior: Prior, snr: Fraction, digits: int) -> Channel[Any]:
    with private():
        information, mmse, overlap, _ = channel_of(prior)(snr, bits_for(digits))
        return exported(Channel(information, mmse, overlap), digits)


def solve(model: Model, snr: Fraction, digits: int) -> Solution[Any]:
    with private():
        return solver.solve(model, _landscape(model, digits, snr), snr, digits)


def thresholds(model: Model, digits: int) -> Thresholds[Any]:
    with private():
        return solver.thresholds(model, _landscape(model, digits), digits)


def critical_point(family: Family, digits: int) -> CriticalPoint[Any]:
    with private():
        return critical.critical_point(family, lambda model: _landscape(model, digits), _track, digits)


def _track(model: Model) -> Track:
    return independent_track(model) if model.activation is None else generative_track(model)


def _landscape(model: Model, digits: int, snr: Fraction | None = None) -> Landscape:
    if digits > MAX_DIGITS:
        raise InputError(f"only the scalar channel goes beyond {MAX_DIGITS} digits")
    if model.activation is None:
        return independent(model)
    if digits > MAX_ACTIVATION_DIGITS and not has_closed_form(model.activation):
        raise InputError(f"an activation other than linear gives at most {MAX_ACTIVATION_DIGITS} digits")
    return generative(model, snr)
