"""After Theorem 1: the upper bound on the information, by Guerra's interpolation

The paper quotes this bound. It is derived here, because the quoted form lacks a term.
"""

import sympy as sp

from ..claims import Cited, Claim, Erratum
from ..language import (
    D,
    E,
    Law,
    Limsup,
    Noise,
    Nonincreasing,
    Posterior,
    Rational,
    X,
    chain,
    equal,
    information,
    n,
    relation,
    site_sum,
    substitute,
    tensor_channel,
    x,
)
from .branches import least, least_value, limit, limit_exists
from .fixed_points import E_star, stationary_minimum
from .model import I, M, N, discrete, i, information_defined, moments, power, squared_power
from .potential import error, i_RS, noise, order_two, v

t, m = sp.symbols("t m", nonnegative=True)


def _vector_channel(snr: sp.Expr) -> sp.Basic:
    return tensor_channel(snr, 1, noise=Noise("Z'"), size=N)


path = Posterior([tensor_channel(t / (N * noise), 2, size=N), _vector_channel((1 - t) * m / noise)], label=[t])
entrywise = Posterior([_vector_channel(m / noise)], label=[m / noise])

_rate = D(path.information, t) / N
_spread = E(path.gibbs((site_sum(X[i] * x[i], i, size=N) / N - m) ** 2))
_diagonal = site_sum(E(X[i] ** 4 - path.gibbs(X[i] ** 2 * x[i] ** 2)), i, size=N) / N**2
_steepest = ((v - m) ** 2 + 2 * M**4 / N) / (4 * noise)

rate = Claim(
    "matrix/upper-bound/rate",
    "On the path from N scalar channels of snr m/Δ to the matrix, I/N rises at most at (v − m)²/(4Δ) + O(1/N).",
    _rate <= _steepest,
    given=[t <= 1, *discrete],
    steps=[
        equal(_rate, (squared_power - 2 * m * power + m**2 - _spread + _diagonal) / (4 * noise)),
        _diagonal <= M**4 / N,
        relation(_spread, ">=", 0),
    ],
    uses=[moments],
    held=[t, m, N, noise],
)

_start, _end = (substitute(path.information, {t: time}) / N for time in (0, 1))

interpolated = Claim(
    "matrix/upper-bound/interpolation",
    "Per variable, the matrix holds at most (v − m)²/(4Δ) + O(1/N) more information than the scalar channels.",
    chain(I(N, noise) / N, "=", _end, "<=", _start + _steepest, "=", entrywise.information / N + _steepest),
    given=discrete,
    steps=[Nonincreasing(path.information / N - _steepest * t, t, 0, 1)],
    uses=[rate, information_defined],
    held=[m, N, noise],
)

additivity = Cited(
    "cited/independent-channels",
    "N independent entries, each seen through a scalar channel of its own, give N times the information of one.",
    equal(entrywise.information, N * information(m / noise)),
    source="the additivity of mutual information over independent pairs",
    given=discrete,
)

_excess = M**4 / (2 * noise * n)
_matched = {N: n, m: v - error}

upper_bound = Erratum(
    "matrix/upper-bound",
    "At finite n, I(S; W)/n can exceed the least potential.",
    printed=I(n, noise) / n <= i_RS(error, noise),
    given=[error <= v],
    counterexample={X: Law({0: 1, 1: 1}), n: 1, noise: 1, error: Rational(1, 4)},
    corrected=Claim(
        "matrix/upper-bound/corrected",
        "If |S| ≤ M, then I(S; W)/n is at most the potential at any E, plus M⁴/(2Δn).",
        I(n, noise) / n <= i_RS(error, noise) + _excess,
        given=[*discrete, error <= v],
        uses=[interpolated.at(_matched), additivity.at(_matched), order_two],
        held=[n, error, noise],
    ),
    note="After Theorem 1, and again in its proof, I(S; W)/n ≤ min i_RS is quoted for all n. In the model (1), whose "
    "diagonal is observed, it holds only up to O(1/n); the counterexample exceeds the potential at one E, and so its "
    "minimum. Only the limit is used, and Theorem 1 stands.",
)

below = Claim(
    "matrix/upper-bound/limit",
    "The limit of I(S; W)/n is at most the least potential.",
    limit(noise) <= least(noise),
    given=discrete,
    steps=[
        I(n, noise) / n <= least(noise) + _excess,
        Limsup(I(n, noise) / n) <= Limsup(least(noise) + _excess),
    ],
    uses=[upper_bound.corrected.at({error: E_star(noise)}), stationary_minimum, least_value, limit_exists],
    held=[noise],
)
