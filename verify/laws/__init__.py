"""Laws that every solver must obey, and the Hypothesis strategies that they are crossed with."""

from .errors import excess, mismatch
from .law import Law, Survey, law
from .strategies import choices, decimals, discrete_priors, models, priors, snrs, snrs_near

__all__ = [
    "Law",
    "Survey",
    "choices",
    "decimals",
    "discrete_priors",
    "excess",
    "law",
    "mismatch",
    "models",
    "priors",
    "snrs",
    "snrs_near",
]
