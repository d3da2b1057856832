"""Which scalar channel a prior has."""

from functools import lru_cache

from ..errors import InputError
from ..priors import Mixture, Prior, Uniform
from .mixture import MixtureChannel
from .scalar import ScalarChannel
from .uniform import UniformChannel


@lru_cache(maxsize=16)
def channel_of(prior: Prior) -> ScalarChannel:
    if isinstance(prior, Mixture):
        return MixtureChannel(prior)
    if isinstance(prior, Uniform):
        return UniformChannel(prior)
    raise InputError(f"digits need a mixture or a uniform prior: SciPy knows the density of {prior} in float64 only")
