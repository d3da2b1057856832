"""Section II-B: the fixed point with no information, and where it loses its stability."""

from typing import Any

import sympy as sp

from .. import facts, iid
from ..claims import Cited, Claim, Erratum, Parts
from ..language import (
    And,
    D,
    E,
    Equivalent,
    Family,
    ForAll,
    Implies,
    Named,
    Z,
    constant,
    equal,
    function,
    information,
    log,
    mmse,
    substitute,
)
from .model import rho_x, snr
from .potential import I_phi, activated, alpha, latent, q_s, q_x, r, r_s, rho_s

VARIABLES = q_x, q_s, r_s
mu = sp.Symbol("mu", real=True)


def iteration(order: int, prior: Family, output: Family, moment_s: Any = rho_s, moment_x: Any = rho_x) -> list[Any]:
    """The next (q_x, q_s, r_s): the right sides of the three equations of tensor/stationarity."""
    scalar_snr = iid.scalar_snr(q_x, snr, sp.Integer(order))
    return [
        moment_x - output.member(mmse)(scalar_snr, q_s),
        moment_s - prior.member(mmse)(r_s),
        -2 * alpha * D(output.member(information)(scalar_snr, q_s), q_s),
    ]


def characteristic(step: list[Any], eigenvalue: Any) -> Any:
    """det(eigenvalue − J), for the Jacobian J of `step` at (0, 0, 0)."""
    origin = dict.fromkeys(VARIABLES, sp.S.Zero)
    entries = sp.Matrix(3, 3, lambda i, j: sp.Symbol(f"J_{i + 1}{j + 1}"))
    slopes = [substitute(D(part, variable), origin) for part in step for variable in VARIABLES]
    named = {entry: Named(entry, slope) for entry, slope in zip(entries.flat(), slopes, strict=True)}
    return (eigenvalue * sp.eye(3) - entries).det().xreplace(named)


no_feedback = Claim(
    "tensor/no-signal-no-latent-snr",
    "At r = 0 the output channel tells nothing about the latent, whatever q_s is.",
    equal(D(I_phi(0, q_s), q_s), 0),
    uses=[facts.no_information_without_signal],
)

nilpotent = Claim(
    "tensor/zero-jacobian",
    "At order 3, every eigenvalue of the Jacobian J at the all-zero fixed point is 0, for any prior and activation.",
    equal(characteristic(iteration(3, latent, activated), mu), mu**3),
    uses=[no_feedback],
    note="J is that of (q_x, q_s, r_s) ↦ the right sides of tensor/stationarity, and the left side is det(μ − J). "
    "J is nilpotent but not 0: q_s still feeds q_x. The two informations are taken to be smooth at the origin.",
)

mean_x, mean_s, kappa = constant("m_x"), constant("m_s"), constant("kappa")
higher = function("R", [q_s], nonnegative=True)

mehler = Cited(
    "cited/mehler",
    "What V alone explains of φ is a power series in q_s, whose coefficients are squares.",
    equal(rho_x - activated.member(mmse)(0, q_s), mean_x**2 + kappa**2 * q_s + q_s**2 * higher(q_s)),
    source="Mehler's formula. m_x is E φ(T) and κ is E Tφ(T)/ρ_s, for T ~ N(0, ρ_s); "
    "R sums the squares of the higher Hermite coefficients.",
    given=[q_s <= rho_s],
)

_next_x, _next_s, _next_snr = (substitute(part, {q_x: sp.S.Zero}) for part in iteration(3, latent, activated))

_other_equations = [
    q_s <= rho_s,
    equal(q_s, _next_s),
    equal(r_s, _next_snr),
    equal(latent.member(mmse)(0), rho_s - mean_s**2),
    Implies(q_s > 0, kappa**2 + higher(q_s) > 0),
]
_HYPOTHESES = "The hypotheses are the other two fixed-point equations, the meaning of m_s, and that φ is not constant."

when_uninformed = Claim(
    "tensor/zero-fixed-point/mean/corrected",
    "For a φ that is not constant, q_x = 0 is a fixed point exactly when E S = 0 and E φ(T) = 0; then q_s = r_s = 0.",
    And(
        Equivalent(equal(_next_x, 0), And(equal(mean_s, 0), equal(mean_x, 0))),
        Implies(equal(_next_x, 0), And(equal(q_s, 0), equal(r_s, 0))),
    ),
    given=_other_equations,
    steps=[equal(r_s, 0), equal(q_s, mean_s**2)],
    uses=[no_feedback, mehler],
    note=_HYPOTHESES,
)

among_odd = Claim(
    "tensor/zero-fixed-point/among-odd",
    "For an odd φ that is not zero, q_x = 0 is a fixed point exactly when the prior is centred.",
    Equivalent(equal(_next_x, 0), equal(mean_s, 0)),
    given=[*_other_equations, equal(mean_x, 0)],
    uses=[when_uninformed],
    note=f"{_HYPOTHESES} Of an odd φ only m_x = E φ(T) = 0 is used.",
)

# Quadratic activations φ(z) = a + b·z + c·z², with ρ_s = 1, are enough to refute both readings of the sentence.
a, b, c, m = sp.symbols("a b c m", real=True)
_given_v = a + b * m * Z + c * (m**2 * Z**2 + 1 - m**2)
"""E[φ | V], at the q_s = m² that q_x = 0 forces. Z stands for V."""
_exists = equal(E(_given_v**2), 0)
_quadratic = [m**2 <= 1, b**2 + c**2 > 0]


def _reading(fault: str) -> str:
    return (
        f"Section II-B gives a necessary and sufficient condition for a fixed point with q_x = 0. {fault} Read as a "
        "condition on the prior, among odd φ, the sentence is right; in general it needs E S = 0 and E φ(T) = 0. No "
        "theorem or figure is touched. The statement refuted is that for φ(z) = a + b·z + c·z², E S = m and ρ_s = 1: "
        "unbounded, like that section's own examples."
    )


zero_fixed_point = Parts(
    "tensor/zero-fixed-point",
    "The condition of Section II-B for a fixed point with q_x = 0 is right among odd activations, but not in general.",
    [
        among_odd,
        Erratum(
            "tensor/zero-fixed-point/mean",
            "E X = 0 is not sufficient: with φ(z) = z and E S = 1/2, W alone gives the overlap 1/4.",
            Equivalent(_exists, equal(E(a + b * Z + c * Z**2), 0)),
            counterexample={a: 0, b: 1, c: 0, m: sp.Rational(1, 2)},
            corrected=when_uninformed,
            kind="hypothesis",
            given=_quadratic,
            note=_reading("If the condition is E X = 0, it is not sufficient."),
        ),
        Erratum(
            "tensor/zero-fixed-point/odd",
            "An odd φ and a centred prior are not necessary: φ(z) = z² − 1 has the fixed point too.",
            Equivalent(_exists, And(equal(a, 0), equal(c, 0), equal(m, 0))),
            counterexample={a: -1, b: 0, c: 1, m: 0},
            corrected=Claim(
                "tensor/zero-fixed-point/odd/corrected",
                "For a quadratic φ, the fixed point with q_x = 0 exists exactly when E S = 0 and E φ(T) = 0.",
                Equivalent(_exists, And(equal(a + c, 0), equal(m, 0))),
                given=_quadratic,
            ),
            kind="hypothesis",
            given=_quadratic,
            note=_reading("If the condition is an odd φ with a centred prior, it is not necessary."),
        ),
    ],
)

normal, linear, sign = Family("N"), Family("linear", q_s), Family("sign", q_s)

_SHANNON = "Shannon, A mathematical theory of communication (1948)."

gaussian_channel = Cited(
    "cited/gaussian-channel",
    "The information of a standard Gaussian signal.",
    equal(normal.member(information)(r), log(1 + r) / 2),
    source=_SHANNON,
)

linear_channel = Cited(
    "cited/gaussian-channel-given-v",
    "The information of the linear activation, which given V is Gaussian with variance 1 − q_s.",
    equal(linear.member(information)(r, q_s), log(1 + r * (1 - q_s)) / 2),
    source=_SHANNON,
    given=[q_s <= 1],
)

sheppard = Cited(
    "cited/sheppard",
    "The signs of two standard Gaussians with correlation q_s have the covariance (2/π)·arcsin q_s.",
    equal(sign.member(mmse)(0, q_s), 1 - 2 / sp.pi * sp.atan(q_s / sp.sqrt(1 - q_s**2))),
    source="Sheppard, Phil. Trans. R. Soc. A 192 (1899).",
    given=[q_s < 1],
)

first_slope = Cited(
    "cited/mmse-initial-slope",
    "With no side information, the mmse starts to fall at the rate Var(X)²; here for sign at q_s = 0.",
    equal(D(sign.member(mmse)(r, 0), r, at=0), -(sign.member(mmse)(0, 0) ** 2)),
    source="Guo, Wu, Shamai and Verdú, IEEE Trans. Inf. Theory 57 (2011); it is (50) at r = q = 0.",
)


def _threshold(name: str, output: Family, gain: Any, steps: list[Any], *uses: Cited) -> list[Claim]:
    step = iteration(2, normal, output, 1, 1)
    informed, error, latent_error = output.member(information), output.member(mmse), normal.member(mmse)
    cubic = mu**3 - snr * mu**2 - snr * alpha * gain
    at_one, threshold = cubic.subs(mu, 1), 1 / (1 + gain * alpha)
    polynomial = Claim(
        f"tensor/matrix-threshold/{name}-jacobian",
        f"The characteristic polynomial of the Jacobian at the origin, with the {name} activation.",
        equal(characteristic(step, mu), cubic),
        steps=[
            equal(D(informed(0, q_s), q_s), 0),
            equal(D(informed(0, q_s), q_s, 2, at=0), 0),
            equal(D(normal.member(information)(r), r), 1 / (2 + 2 * r)),
            equal(latent_error(r), 1 / (1 + r)),
            equal(D(latent_error(r), r, at=0), -1),
            *steps,
            equal(D(error(r, 0), r, at=0), -1),
            equal(2 * D(D(informed(r, q_s), r, at=0), q_s, at=0), D(error(0, q_s), q_s, at=0)),
        ],
        uses=[facts.i_mmse, facts.no_information_without_signal, gaussian_channel, *uses],
    )
    crossing = Claim(
        f"tensor/matrix-threshold/{name}",
        f"With the {name} activation, the largest real eigenvalue of the Jacobian passes 1 exactly at the threshold.",
        And(
            Implies(And(snr < threshold, mu >= 1), cubic > 0),
            Equivalent(equal(at_one, 0), equal(snr, threshold)),
            Implies(snr > threshold, at_one < 0),
        ),
        uses=[polynomial],
    )
    return [polynomial, crossing]


_linear_steps = [
    ForAll(equal(2 * D(linear.member(information)(r, q_s), r), (1 - q_s) / (1 + r * (1 - q_s))), q_s, 0, 1),
    ForAll(equal(linear.member(mmse)(r, q_s), (1 - q_s) / (1 + r * (1 - q_s))), q_s, 0, 1),
    equal(D(linear.member(mmse)(0, q_s), q_s, at=0), -1),
]
_sign_steps = [equal(D(sign.member(mmse)(0, q_s), q_s, at=0), -2 / sp.pi)]

matrix_thresholds = Parts(
    "tensor/matrix-threshold",
    "At order 2 with a Gaussian latent, q = 0 loses its stability at 1/(1 + α) for linear and 1/(1 + 4α/π²) for sign.",
    [
        *_threshold("linear", linear, 1, _linear_steps, linear_channel),
        *_threshold("sign", sign, 4 / sp.pi**2, _sign_steps, sheppard, first_slope),
    ],
    note="The paper does not print these values; it only recalls that the threshold falls as α grows. The Jacobian has "
    "no negative entry, so its largest eigenvalue is real. That no jump comes earlier is tested, in "
    "tensor/matrix-transition.",
)
