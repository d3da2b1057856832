"""What a simulation needs to know of the law of one entry of the signal."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..activations import Activation
from ..errors import InputError
from ..model import Model
from .sites import Sites


class Moments(NamedTuple):
    mean: float
    second: float


@lru_cache(maxsize=32)
def moments(model: Model) -> Moments:
    """Of X, in the limit of large p if the prior is generative."""
    power = float(model.prior.second_moment)
    if model.activation is None:
        return Moments(model.prior.mean, power)
    size = np.abs(model.activation(math.sqrt(power) * np.linspace(-3, 3, 61))).max()
    sites, origin = Sites.of(model.activation, math.sqrt(power), 1e-3 * size), np.zeros(1)
    (mean,), (variance,), *_ = sites.posterior(origin, 0, origin, power)
    if not mean**2 + variance > 0:
        raise InputError(f"the activation {model.activation} gives a signal that is always 0")
    return Moments(float(mean), float(mean**2 + variance))


def is_odd(activation: Activation) -> bool:
    points = np.geomspace(1e-3, 1e2, 200) * math.pi
    return bool(np.allclose(activation(-points), -activation(points), rtol=1e-9, atol=0))


def up_to_sign(model: Model) -> bool:
    """Whether X and −X are equally likely, whatever is observed."""
    return model.order % 2 == 0 and model.prior.symmetric and (model.activation is None or is_odd(model.activation))
