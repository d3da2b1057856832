"""Appendix E: the derivative of the variational formula."""

from typing import Any

import sympy as sp

from .. import capacity, facts
from ..claims import Cited, Claim, Erratum, Parts
from ..language import (
    And,
    D,
    ForAll,
    Implies,
    Inf,
    Lambda,
    Minimised,
    Sup,
    between,
    chain,
    defined,
    equal,
    factorial,
    function,
    oo,
    proposition,
    relation,
)
from .model import rho_x, snr
from .potential import (
    I_S,
    I_phi,
    alpha,
    cubic,
    h,
    k,
    order_k,
    potential,
    psi,
    psi_k,
    q,
    q_s,
    q_x,
    r,
    r_s,
    rho_s,
)

y = sp.Symbol("y", real=True)
other_x, other_s = sp.symbols("q'_x q'_s", nonnegative=True)

I_star = defined("I^*_S", [y], Sup(I_S(r_s) + y * r_s, r_s, 0, oo))
f = defined("f", [q_x, q_s, snr], Sup(psi(q_x, q_s, r_s, snr), r_s, 0, oo))
is_differentiable = proposition("h is differentiable at {}")(snr)

dI_phi = D(I_phi(r, q_s), r, at=snr * q_x**2 / 2)
is_least = Minimised(f(q, q_s, snr), q, 0, rho_x, q_x)
"""q_x minimises f(·, q_s, λ) on [0, ρ_x]."""
tensor_error = rho_x**3 - q_x**3


def slope(a: Any, b: Any) -> Any:
    """∂f/∂λ at (q_x, q_s) = (a, b)."""
    return D(f(a, b, y), y, at=snr)


def is_minimiser(a: Any, b: Any) -> Any:
    """(a, b) is in Q*_{x,s}(λ)."""
    return And(between(0, a, rho_x), between(0, b, rho_s), equal(f(a, b, snr), h(snr)))


def is_optimal(a: Any) -> Any:
    """a is in Q*_x(λ)."""
    return And(between(0, a, rho_x), equal(Inf(f(a, q_s, snr), q_s, 0, rho_s), h(snr)))


inner_supremum = Claim(
    "tensor/eq-123",
    "The supremum over r_s is a Legendre transform.",
    equal(f(q_x, q_s, snr), I_star((q_s - rho_s) / 2) / alpha + I_phi(snr * q_x**2 / 2, q_s) + cubic(q_x)),
    uses=[potential],
)

corner = Claim(
    "tensor/envelope-corner",
    "Step 1 of Appendix E: the value of f at (0, 0), and its lower bound by the Legendre transform.",
    And(
        equal(f(0, 0, snr), I_star(-rho_s / 2) / alpha + snr / 12 * rho_x**3),
        relation(f(q_x, q_s, snr), ">=", I_star((q_s - rho_s) / 2) / alpha),
    ),
    uses=[potential, facts.no_information_without_signal, capacity.information_is_nonnegative],
    note="The arrow after this display is labelled q_s < 0, which stands for q_s < ρ_s.",
)

partial_slope = Claim(
    "tensor/eq-124",
    "The partial derivative in λ of f, the supremum of the potential over r_s.",
    equal(D(f(q_x, q_s, snr), snr), q_x**2 / 2 * dI_phi + (rho_x - q_x) ** 2 * (rho_x + 2 * q_x) / 12),
    uses=[inner_supremum],
)

optimality = Claim(
    "tensor/eq-125",
    "The first-order condition in q_x holds inside [0, ρ_x] and at both its ends.",
    equal(q_x * dI_phi, q_x / 2 * (rho_x - q_x)),
    given=[is_least],
    uses=[potential, facts.i_mmse, facts.mmse_is_nonnegative],
)

upper_end = Claim(
    "tensor/envelope-upper-end",
    "After (125): the derivative of f in q_x at q_x = ρ_x.",
    equal(D(f(q_x, q_s, snr), q_x, at=rho_x), snr * rho_x * D(I_phi(r, q_s), r, at=snr * rho_x**2 / 2)),
    uses=[potential],
    note="Before (125), a minimum is taken over q_x*, which stands for q_x.",
)

slope_at_optimum = Claim(
    "tensor/eq-43/slope",
    "Where q_x is optimal, the slope in λ is a twelfth of the tensor error.",
    chain(D(f(q_x, q_s, snr), snr), "=", q_x**2 / 4 * (rho_x - q_x) + cubic(q_x) / snr, "=", tensor_error / 12),
    given=[is_least],
    uses=[partial_slope, optimality],
)

slope_at_any_order = Claim(
    "tensor/eq-43/order-k",
    "At order k, where q_x is optimal, the slope in λ is (ρ^k − q^k)/(2·k!).",
    equal(D(psi_k(q_x, q_s, r_s, snr), snr), (rho_x**k - q_x**k) / (2 * factorial(k))),
    given=[k >= 2, Minimised(psi_k(q, q_s, r_s, snr), q, 0, rho_x, q_x)],
    uses=[order_k, facts.i_mmse, facts.mmse_is_nonnegative],
)

slope_at_minimiser = Claim(
    "tensor/envelope-slope",
    "At every minimiser of f, the slope in λ is a twelfth of the tensor error.",
    equal(slope(q_x, q_s), tensor_error / 12),
    given=[is_minimiser(q_x, q_s)],
    steps=[is_least],
    uses=[slope_at_optimum],
    held=[snr, q_x, q_s],
)

best_s = function("s^*", [q_x, snr], smooth=False)
left, right = ([function(f"q^{side}_{name}", [snr], smooth=False)(snr) for name in "xs"] for side in "-+")

attained = Cited(
    "cited/weierstrass",
    "For each q_x, the infimum of f over q_s is attained.",
    And(
        between(0, best_s(q_x, snr), rho_s), equal(f(q_x, best_s(q_x, snr), snr), Inf(f(q_x, q_s, snr), q_s, 0, rho_s))
    ),
    source="the extreme value theorem, on the compact set that step 1 of Appendix E finds",
    given=[q_x <= rho_x],
)

envelope_theorem = Cited(
    "cited/envelope-theorem",
    "The slopes of h to the left and to the right are those of f at two minimisers; if h′ exists, it is f's at any.",
    And(
        is_minimiser(*left),
        is_minimiser(*right),
        Implies(equal(slope(*left), slope(*right)), is_differentiable),
        Implies(And(is_differentiable, is_minimiser(q_x, q_s)), equal(D(h(snr), snr), slope(q_x, q_s))),
    ),
    source="the tensor paper's reference [39], Corollary 4",
    note="Step 1 of Appendix E, that f is continuous on a compact set which holds its minimisers, is trusted with it.",
)

derivative = Claim(
    "tensor/eq-43/derivative",
    "Where h is differentiable, h′ is a twelfth of the tensor error.",
    equal(D(h(snr), snr), tensor_error / 12),
    given=[is_differentiable, is_optimal(q_x)],
    steps=[is_minimiser(q_x, best_s(q_x, snr))],
    uses=[attained, envelope_theorem.at(q_s=best_s(q_x, snr)), slope_at_minimiser.at(q_s=best_s(q_x, snr))],
    held=[snr, q_x],
)

envelope = Parts("tensor/eq-43", "h′(λ) = (ρ³ − q*³)/12.", [slope_at_optimum, derivative, slope_at_any_order])

is_unique = ForAll(Implies(is_optimal(q), equal(q, q_x)), q)
"""Nothing but q_x is in Q*_x(λ)."""

projection = Claim(
    "tensor/envelope-projection",
    "The first coordinate of a minimiser of f is in Q*_x(λ).",
    is_optimal(other_x),
    given=[is_minimiser(other_x, other_s)],
)

nonempty = Claim(
    "tensor/proposition-4/nonempty",
    "Q*_x(λ) has an element.",
    is_optimal(left[0]),
    uses=[envelope_theorem, projection.at({other_x: left[0], other_s: left[1]})],
)

singleton = Claim(
    "tensor/proposition-4/singleton",
    "Where h is differentiable, Q*_x(λ) has only one element.",
    equal(q_x, other_x),
    given=[is_differentiable, is_optimal(q_x), is_optimal(other_x)],
    uses=[derivative, derivative.at(q_x=other_x)],
)

differentiable = Claim(
    "tensor/proposition-4/differentiable",
    "Where Q*_x(λ) has only one element, h is differentiable.",
    is_differentiable,
    given=[is_unique],
    held=[snr],
    steps=[equal(left[0], q_x), equal(right[0], q_x)],
    uses=[
        envelope_theorem,
        *(projection.at({other_x: a, other_s: b}) for a, b in (left, right)),
        *(slope_at_minimiser.at(q_x=a, q_s=b) for a, b in (left, right)),
    ],
)

proposition_4 = Parts(
    "tensor/proposition-4",
    "h is differentiable exactly where its minimiser in q_x is unique, with the derivative (43).",
    [nonempty, singleton, differentiable],
    uses=[envelope],
    note="Suprema are taken to be finite. Case (ii) of Appendix E, where f is +∞ at q_s = ρ_s, is trusted with step 1.",
)

_slopes_agree = ForAll(ForAll(Implies(is_minimiser(q, r), equal(slope(q, r), slope(q_x, q_s))), r), q)
_two_minimisers = [is_minimiser(q_x, q_s), is_minimiser(other_x, other_s)]

one_slope = Erratum(
    "tensor/envelope-singleton",
    "Appendix E has Q*_{x,s} for Q*_x: equal slopes at all minimisers of f do not make q_s unique.",
    printed=And(equal(q_x, other_x), equal(q_s, other_s)),
    given=[*_two_minimisers, _slopes_agree],
    counterexample={
        I_S: Lambda(r, 0),
        I_phi: Lambda((r, q), 0),
        rho_x: 1,
        rho_s: 1,
        alpha: 1,
        snr: 1,
        q_x: 1,
        q_s: 0,
        other_x: 1,
        other_s: 1,
    },
    steps=[equal(h(snr), 0), ForAll(ForAll(equal(f(q, r, snr), cubic(q)), r, 0, rho_s), q)],
    corrected=Claim(
        "tensor/envelope-singleton/corrected",
        "Two minimisers have the same slope exactly when they have the same q_x.",
        sp.Equivalent(equal(slope(q_x, q_s), slope(other_x, other_s)), equal(q_x, other_x)),
        given=_two_minimisers,
        uses=[slope_at_minimiser, slope_at_minimiser.at(q_x=other_x, q_s=other_s)],
    ),
    note="Step 2 of Appendix E ends by saying that the slopes at all minimisers of f agree only if Q*_{x,s} is a "
    "singleton. It should say Q*_x, as step 3 and Proposition 4 do, and they stand. In the counterexample S = 1 and "
    "φ = 1, so that both informations vanish and every q_s is optimal.",
)
