"""What an expression is a function of. That decides which rules may pass over it without looking inside."""

from functools import lru_cache
from operator import or_
from typing import Any, NamedTuple

import sympy as sp

from ....derivations.language.brackets import Bracket, Expectation, LogPartition, Named
from ....derivations.language.layers import Partial
from ....derivations.language.variables import Noise, Sample, Side, Signal
from ....numeric.errors import InputError


class Dependence(NamedTuple):
    sample: bool = False
    """Holds a sample that no bracket averages over."""
    signal: bool = False
    noise: bool = False
    side: bool = False
    posteriors: frozenset[Any] = frozenset()
    """Depends on the observations of these."""

    @property
    def random(self) -> bool:
        return any(self)

    def __or__(self, other: "Dependence") -> "Dependence":
        return Dependence._make(map(or_, self, other))


@lru_cache(maxsize=50_000)
def dependence(expression: Any) -> Dependence:
    match expression:
        case Sample():
            return Dependence(sample=True)
        case Signal():
            return Dependence(signal=True)
        case Noise():
            return Dependence(noise=True)
        case Side():
            return Dependence(side=True)
        case Named():
            return dependence(expression.body)
        case Partial():
            return dependence(expression.body)._replace(signal=True, noise=True, side=True)
        case LogPartition():
            return Dependence(posteriors=frozenset([expression.model]))
        case Bracket():
            return dependence(expression.body)._replace(sample=False) | dependence(expression.model.log_partition)
        case Expectation():
            if dependence(expression.body).sample:
                raise InputError(f"{expression} holds a sample that is outside every Gibbs bracket")
            return _joint(expression.fixed)
    found = _joint(expression.args)
    if found.posteriors and _varies_posterior(expression, found.posteriors):
        # Not a function of one set of observations, so of the signal and the noise themselves.
        return found._replace(signal=True, noise=True)
    return found


def _joint(parts: Any) -> Dependence:
    found = Dependence()
    for part in parts:
        found |= dependence(part)
    return found


def _varies_posterior(expression: Any, posteriors: frozenset[Any]) -> bool:
    """Whether this is a sum, an integral or the like over a parameter of a posterior."""
    if isinstance(expression, sp.Add | sp.Mul | sp.Pow | sp.Function) and not hasattr(expression, "bound_symbols"):
        return False
    if isinstance(expression, sp.Sum):
        return any(posterior.free_symbols & set(expression.variables) for posterior in posteriors)
    return True
