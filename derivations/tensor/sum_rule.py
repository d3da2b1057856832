"""Section III-A: the two ends of the path, and the sum rule (Proposition 1)."""

from typing import Any

import sympy as sp

from ..claims import Cited, Claim, Definition, Parts
from ..language import (
    Abs,
    D,
    E,
    ForAll,
    Integral,
    Lambda,
    Limit,
    Lipschitz,
    Named,
    O,
    Posterior,
    Sup,
    arbitrary,
    between,
    chain,
    equal,
    function,
    n,
    o,
    oo,
    tensor_channel,
)
from .free_entropy import moments_converge, perturbation, slope_is_bounded, start, steepest
from .hypotheses import regular
from .information_slope import information_rate, path_error
from .interpolation import Zt, along, epsilon, i_n, on_path, path, slope, t
from .model import Q, bounded, exchangeable, h_n, phi_max, rho_x, snr
from .output_channel import glm, glm_shape, power_bound
from .potential import alpha, r

hypotheses = [exchangeable, *regular]
"""The model (2), with (H1) and (H2)."""
large_model = [*hypotheses, n >= 3]
reach, K = sp.symbols("R_max K", nonnegative=True)
"""A bound on R(1, ε), and a Lipschitz constant."""
drift = snr * phi_max**2 / 2 * epsilon
"""The bound on the O(ε) of (15)."""
starts_at_epsilon = equal(path(0, epsilon), epsilon)


def over_time(integrand: Any) -> Any:
    return Integral(integrand, (t, 0, 1))


def linear_model(strength: Any) -> Named:
    """I(X; √strength·X + Z̃ | W) / n."""
    posterior = Posterior([tensor_channel(strength, 1, Zt)], label=[strength])
    return Named(sp.Function("i_GLM")(strength), posterior.information / n)


first_end = Claim(
    "tensor/eq-15",
    "At t = 0 the problem is (1), but for a perturbation of order ε.",
    equal(i_n(on_path(0, epsilon)), h_n + O(epsilon, drift)),
    given=[starts_at_epsilon, bounded, exchangeable],
    steps=[equal(i_n(on_path(0, epsilon)), i_n(start))],
    uses=[perturbation],
    held=[n, snr, epsilon],
)

_miss = linear_model(r) - glm(r) / alpha

glm_theorem = Cited(
    "cited/generalised-linear-model",
    "At a fixed snr, the information of the generalised linear model tends to its replica formula.",
    equal(Limit(linear_model(r)), glm(r) / alpha),
    source="the tensor paper's reference [35], Corollary 1",
    given=regular,
)

_g = arbitrary("g", [r, n], smooth=False)

equicontinuity = Cited(
    "cited/arzela-ascoli",
    "Functions with a common Lipschitz constant that vanish at each point do so uniformly on a bounded range.",
    equal(Limit(Sup(Abs(_g(r, n)), r, 0, K)), 0),
    source="the Arzelà-Ascoli theorem",
    given=[ForAll(Lipschitz(_g(r, n), r, 0, oo, phi_max**2), n, 1), ForAll(equal(Limit(_g(r, n)), 0), r, 0, oo)],
)

glm_is_gentle = Claim(
    "tensor/linear-model-lipschitz",
    "The error of the replica formula of the generalised linear model is Lipschitz in the snr, uniformly in n.",
    Lipschitz(_miss, r, 0, oo, phi_max**2),
    given=[bounded],
    steps=[
        Lipschitz(linear_model(r), r, 0, oo, phi_max**2 / 2),
    ],
    uses=[glm_shape, power_bound],
)

_worst = function("e", [n, K], Sup(Abs(_miss), r, 0, K))
glm_error = _worst(n, snr * reach / 2)

glm_error_defined = Definition(
    "tensor/linear-model-error",
    "The largest error of the replica formula of the generalised linear model, up to the snr K.",
    _worst.definition,
)

glm_is_uniform = Claim(
    "tensor/linear-model-uniform",
    "The replica formula of the generalised linear model holds uniformly on bounded ranges of the snr.",
    equal(Limit(glm_error), 0),
    given=hypotheses,
    steps=[equal(Limit(_miss), 0)],
    uses=[
        glm_error_defined,
        glm_theorem,
        glm_is_gentle,
        equicontinuity.at({_g: Lambda((r, n), _miss), K: snr * reach / 2}),
    ],
    held=[snr, reach],
    note="(17) needs this, as its snr λ·R(1, ε)/2 moves with n and ε. The paper takes it for granted.",
)

_last = snr * path(1, epsilon) / 2

last_end = Claim(
    "tensor/eq-17",
    "At t = 1 only the generalised linear model is left.",
    chain(i_n(on_path(1, epsilon)), "=", linear_model(_last), "=", o(glm_error) + glm(_last) / alpha),
    given=[path(1, epsilon) > 0, path(1, epsilon) <= reach, *hypotheses],
    uses=[glm_is_uniform, glm_error_defined],
    held=[snr, reach, epsilon],
    note="Φ(r) is inf sup ψ̃ at the snr r. The o(1) depends on R(1, ε) only through a bound R_max on it.",
)

_cube = over_time(E(along.gibbs(Q**3)) - rho_x**3)
_line = over_time(slope * (rho_x - E(along.gibbs(Q))))
_change = over_time(D(i_n(along), t))
error = function("d", [n, snr, steepest, reach], path_error + glm_error)
_error = error(n, snr, steepest, reach)

error_defined = Definition("tensor/sum-rule-error", "The bound on the o(1) of (18).", error.definition)

error_is_small = Claim(
    "tensor/sum-rule-remainder",
    "The o(1) of the sum rule vanishes, as those of (17) and (60) do.",
    equal(Limit(_error), 0),
    given=hypotheses,
    uses=[error_defined, moments_converge, glm_is_uniform],
    held=[snr, steepest, reach],
)

_path = [ForAll(path(t, epsilon) > 0, t, 0, 1), ForAll(slope_is_bounded, t, 0, 1)]

fundamental_theorem = Claim(
    "tensor/fundamental-theorem",
    "Before Proposition 1: the two ends differ by the integral of the derivative.",
    equal(i_n(on_path(0, epsilon)), i_n(on_path(1, epsilon)) - _change),
    given=_path[:1],
    held=[n, snr, epsilon],
)

integrated_rate = Claim(
    "tensor/integrated-rate",
    "The integral of (60) along the path.",
    between(-path_error, _change - snr / 12 * _cube - snr / 4 * _line, path_error),
    given=[*_path, *large_model],
    uses=[information_rate],
    held=[n, snr, epsilon, steepest],
)

sum_rule = Claim(
    "tensor/eq-18",
    "The sum rule: the information, from the far end of the path and the overlaps along it.",
    equal(h_n, O(epsilon, drift) + o(_error) + glm(_last) / alpha - snr / 12 * _cube - snr / 4 * _line),
    given=[starts_at_epsilon, *_path, path(1, epsilon) <= reach, *large_model],
    uses=[first_end, last_end, fundamental_theorem, integrated_rate, error_defined, error_is_small],
    held=[n, snr, epsilon, reach, steepest],
    note="Φ(r) is inf sup ψ̃ at the snr r. Checked for n ≥ 3. The paper's o(1) is to be independent of ε in all of "
    "[0, ∞); here it depends on a bound R_max on R(1, ε), as the theorem behind (17) gives no more. Both uses "
    "of the sum rule have ε ≤ 2, so nothing is lost.",
)

proposition_1 = Parts("tensor/proposition-1", "The sum rule of the adaptive interpolation.", [sum_rule])
