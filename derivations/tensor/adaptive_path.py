"""Section III-C: the differential equation of the adaptive path (Lemma 1)."""

from typing import Any

import sympy as sp

from ..claims import Cited, Claim, Definition, Parts
from ..language import (
    And,
    D,
    E,
    ForAll,
    Integral,
    Lambda,
    Lipschitz,
    Named,
    Nondecreasing,
    Nonincreasing,
    X,
    arbitrary,
    between,
    chain,
    equal,
    exp,
    function,
    n,
    oo,
    relation,
    site_sum,
    sqrt,
    substitute,
    x,
)
from .free_entropy import square
from .interpolation import R, epsilon, interpolating, path, self_overlap, slope, t
from .model import Q, bounded, exchangeable, i, j, phi_max, rho_x, snr
from .nishimori import covariance

nu, ceiling = sp.Symbol("nu", positive=True), sp.Symbol("B", nonnegative=True)
tau, r = sp.symbols("tau r", nonnegative=True)
_solution = function("R_n", [t, epsilon, n, snr], nonnegative=True)


def solution(time: Any = t, start: Any = epsilon) -> Named:
    """The adaptive path. As Remark 1 says, it depends on n."""
    return Named(sp.Function("R")(time, start), _solution(time, start, n, snr))


def mean_overlap(time: Any, strength: Any) -> Any:
    return E(interpolating(time, strength).gibbs(Q))


_field = function("G", [t, r, n, snr], mean_overlap(t, r) ** 2)

field_defined = Definition(
    "tensor/vector-field", "(33) as a function, with its dependence on n and λ.", _field.definition
)


def field(time: Any, strength: Any) -> Named:
    return Named(sp.Function("G")(time, strength), _field(time, strength, n, snr))


speed = D(solution(), t)
_is_lipschitz = ForAll(ForAll(between(0, D(field(t, r), r), 4 * snr * phi_max**6 * n), r, 0, oo), t, 0, 1)
_solves = And(equal(solution(0), epsilon), equal(speed, field(t, solution())))
_rival = [
    equal(path(0, epsilon), epsilon),
    ForAll(path(t, epsilon) >= 0, t, 0, 1),
    ForAll(equal(slope, field(t, path(t, epsilon))), t, 0, 1),
]
_is_the_same = equal(path(t, epsilon), solution())

_SOURCE = "the Cauchy-Lipschitz theorem, with its smooth dependence on the initial value"

picard = Cited(
    "cited/cauchy-lipschitz",
    "A nonnegative field that is Lipschitz in R, uniformly in t, has a nonnegative solution on all of [0, 1].",
    _solves,
    _SOURCE,
    given=[t <= 1, _is_lipschitz],
)

picard_unique = Cited(
    "cited/cauchy-lipschitz-uniqueness",
    "A field that is Lipschitz in R, uniformly in t, has only one solution from each starting point.",
    _is_the_same,
    _SOURCE,
    given=[t <= 1, _is_lipschitz, *_rival],
)

_rise = snr * mean_overlap(t, r) / n * site_sum(E(substitute(covariance, {R: r}) ** 2), i, j)

field_is_lipschitz = Claim(
    "tensor/lipschitz-field",
    "(36) holds down to R = 0, so G is Lipschitz in R with one constant for all t.",
    _is_lipschitz,
    given=[bounded],
    steps=[
        ForAll(chain(D(field(t, r), r), "=", _rise, "<=", 4 * snr * phi_max**6 * n), t, 0, 1),
        ForAll(_rise >= 0, t, 0, 1),
    ],
    uses=[field_defined],
    held=[n, snr],
)

existence = Claim(
    "tensor/eq-34/existence",
    "R′ = G(t, R) has a solution on [0, 1] from each ε ≥ 0.",
    _solves,
    given=[t <= 1, bounded],
    uses=[picard, field_is_lipschitz],
    held=[n, snr, t, epsilon],
)

uniqueness = Claim(
    "tensor/eq-34/uniqueness",
    "R′ = G(t, R) has only one solution from each ε ≥ 0.",
    _is_the_same,
    given=[t <= 1, bounded, *_rival],
    uses=[picard_unique, field_is_lipschitz],
    held=[n, snr, t, epsilon],
)

equation = Parts("tensor/eq-34", "The differential equation of the adaptive path.", [existence, uniqueness])

_posterior = interpolating(t, r)
_gibbs = _posterior.gibbs
_sample, _signal = site_sum(x[j] ** 2, j), site_sum(X[j] ** 2, j)

overlap_range = Claim(
    "tensor/mean-overlap-range",
    "The display after (36): the mean overlap lies between 0 and E X₁².",
    chain(
        *(0, "<=", E(self_overlap(_posterior)), "=", mean_overlap(t, r)),
        *("<=", E(_gibbs(sqrt(_sample) * sqrt(_signal))) / n, "<=", sqrt(E(_gibbs(_sample)) * E(_signal)) / n),
        *("=", E(_signal) / n, "=", square),
    ),
    given=[t <= 1, exchangeable],
    steps=[relation(E(_gibbs((sqrt(_sample) - sqrt(_signal)) ** 2)), ">=", 0)],
    held=[n, snr, t, r],
)

adapted_overlap = mean_overlap(t, solution())

adapted_speed = Claim(
    "tensor/adaptive-equation",
    "Along the path, R′ is the square of the mean overlap.",
    equal(speed, adapted_overlap**2),
    given=[t <= 1, bounded],
    uses=[existence, field_defined],
    held=[n, snr, t, epsilon],
)

speed_limit = Claim(
    "tensor/adaptive-speed",
    "A bound B on E X₁² bounds the mean overlap along the adaptive path, and B² bounds R′.",
    And(between(0, adapted_overlap, ceiling), between(0, speed, ceiling**2)),
    given=[t <= 1, square <= ceiling, bounded, exchangeable],
    uses=[adapted_speed, overlap_range.at({r: solution()})],
    held=[n, snr, t, epsilon],
)

path_range = Claim(
    "tensor/adaptive-range",
    "A bound B on E X₁² keeps the adaptive path between ε and ε + t·B².",
    between(epsilon, solution(), epsilon + t * ceiling**2),
    given=[t <= 1, square <= ceiling, bounded, exchangeable],
    steps=[Nondecreasing(solution(), t, 0, 1), Nonincreasing(solution() - t * ceiling**2, t, 0, 1)],
    uses=[existence, speed_limit],
    held=[n, snr, epsilon, ceiling],
)

is_large = square <= rho_x + nu
"""The paper's "n large enough". It holds from some n on, whatever ε is, as E X₁² tends to ρₓ."""

bounded_speed = Claim(
    "tensor/lemma-1/speed",
    "For large n the adaptive path has 0 ≤ R′ ≤ (ρₓ + ν)².",
    between(0, speed, (rho_x + nu) ** 2),
    given=[t <= 1, is_large, bounded, exchangeable],
    uses=[speed_limit.at({ceiling: rho_x + nu})],
    held=[n, snr, t, epsilon, nu],
    note="The lemma's δ is ν. E X₁² ≤ ρₓ + ν holds for all large n, by cited/moments-of-the-spike.",
)

_y = sp.Symbol("y", real=True)
_F = arbitrary("F", [t, _y])


def _growth(vector_field: Any, curve: Any) -> Any:
    return Integral(D(vector_field(tau, _y), _y, at=curve(tau, epsilon)), (tau, 0, t))


_sensitivity = D(path(t, epsilon), epsilon)

any_flow = Claim(
    "fact/liouville",
    "Liouville's formula for any smooth flow on the line: differentiate the equation in ε, and solve what results.",
    equal(_sensitivity, exp(_growth(_F, path))),
    given=[
        t <= 1,
        ForAll(equal(path(0, epsilon), epsilon), epsilon),
        ForAll(ForAll(equal(slope, _F(t, path(t, epsilon))), t, 0, 1), epsilon),
    ],
    # A function with the Lipschitz constant 0 is constant, and has the derivative 0.
    steps=[
        Lipschitz(path(0, epsilon) - epsilon, epsilon, 0, oo, 0),
        ForAll(Lipschitz(slope - _F(t, path(t, epsilon)), epsilon, 0, oo, 0), t, 0, 1),
        Lipschitz(_sensitivity * exp(-_growth(_F, path)), t, 0, 1, 0),
        chain(_sensitivity * exp(-_growth(_F, path)), "=", D(path(0, epsilon), epsilon), "=", 1),
    ],
)

sensitivity = D(solution(), epsilon)

liouville = Claim(
    "tensor/eq-37",
    "Liouville's formula for the adaptive path.",
    equal(sensitivity, exp(_growth(field, solution))),
    given=[t <= 1, bounded],
    uses=[existence, any_flow.at({_F: Lambda((t, r), field(t, r)), path: Lambda((t, epsilon), solution())})],
    held=[n, snr],
)

expansion = Claim(
    "tensor/eq-35",
    "The adaptive path grows at least as fast as its starting point ε does.",
    relation(sensitivity, ">=", 1),
    given=[t <= 1, bounded],
    steps=[relation(_growth(field, solution), ">=", 0)],
    uses=[liouville, field_is_lipschitz],
    held=[n, snr, epsilon],
)

lemma_1 = Parts(
    "tensor/lemma-1",
    "The adaptive path exists, is unique, has a bounded speed, and stretches ε.",
    [equation, bounded_speed, expansion],
    note="That R(t, ·) is then a diffeomorphism is the inverse function theorem. Only (35) is used.",
)
