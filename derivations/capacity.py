"""Bounds on the information of the scalar channel, for any prior and any side information."""

import sympy as sp

from . import facts
from .claims import Claim, Definition
from .language import (
    D,
    E,
    Nondecreasing,
    Nonincreasing,
    X,
    Z,
    equal,
    function,
    information,
    log,
    mmse,
    oo,
    relation,
    scalar_channel,
    second_moment,
    sqrt,
    x,
)

r, higher, power = sp.symbols("r r' P", nonnegative=True)
a, b = sp.symbols("a b", real=True)
z = sp.Symbol("z", positive=True)
_gibbs = scalar_channel(r).gibbs
_estimate = a * (sqrt(r) * X + Z) + b
prior_mean = function("m_1", [], E(X))

mean_defined = Definition("fact/mean", "The mean of the prior.", prior_mean.definition)

log_tangent = Claim("fact/log-tangent", "The logarithm lies below its tangent at 1.", log(z) <= z - 1)

information_rises = Claim(
    "fact/information-nondecreasing",
    "The information grows with the snr.",
    information(r) <= information(higher),
    given=[r <= higher],
    steps=[Nondecreasing(information(r), r, 0, oo)],
    uses=[facts.i_mmse, facts.mmse_is_nonnegative],
)

information_is_nonnegative = Claim(
    "fact/information-nonnegative",
    "The information is never negative.",
    relation(information(r), ">=", 0),
    uses=[information_rises.at({r: 0, higher: r}), facts.no_information_without_signal],
)

information_bends = Claim(
    "fact/information-curvature",
    "The second derivative of the information is minus half the mean square of the posterior variance.",
    relation(D(information(r), r, 2), "<=", 0),
    steps=[equal(D(information(r), r, 2), -E(_gibbs((x - _gibbs(x)) ** 2) ** 2) / 2)],
    uses=[facts.information_defined],
)

affine_estimate = Claim(
    "fact/affine-estimate",
    "No estimate a·Y + b does better than the posterior mean.",
    mmse(r) <= (1 - a * sqrt(r)) ** 2 * second_moment() - 2 * b * (1 - a * sqrt(r)) * prior_mean() + a**2 + b**2,
    steps=[equal(E((X - _estimate) ** 2), mmse(r) + E((_gibbs(x) - _estimate) ** 2))],
    uses=[facts.mmse_defined, facts.second_moment_defined, mean_defined],
)


def _stays_below(ceiling: sp.Expr) -> Nonincreasing:
    return Nonincreasing(information(r) - ceiling, r, 0, oo)


_slope_and_start = [facts.i_mmse, facts.no_information_without_signal]
_variance = second_moment() - prior_mean() ** 2

below_the_tangent = Claim(
    "fact/information-below-variance",
    "The information is at most half the snr times the variance.",
    information(r) <= r * _variance / 2,
    steps=[_stays_below(r * _variance / 2)],
    uses=[*_slope_and_start, affine_estimate.at(a=0, b=prior_mean())],
)

capacity = Claim(
    "fact/capacity",
    "No input of power at most P carries more information than a Gaussian one of that power.",
    information(r) <= log(1 + r * power) / 2,
    given=[second_moment() <= power],
    steps=[mmse(r) <= power / (1 + r * power), _stays_below(log(1 + r * power) / 2)],
    uses=[*_slope_and_start, affine_estimate.at(a=sqrt(r) * power / (1 + r * power), b=0)],
)
