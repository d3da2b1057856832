"""Section IV: the tensor-MMSE (Theorem 2)."""

import sympy as sp

from ..claims import Cited, Claim, Parts
from ..language import (
    And,
    D,
    ForAll,
    Implies,
    Liminf,
    Limit,
    Limsup,
    chain,
    equal,
    n,
    proposition,
    relation,
    substitute,
)
from .envelope import derivative, differentiable, is_differentiable, is_optimal, is_unique, nonempty, singleton
from .model import h_n, rho_x, snr, tensor_mmse
from .mutual_information import hypotheses, limit
from .nishimori import i_mmse, repeated_sites, second_derivative
from .potential import h, q_x

mu = sp.Symbol("mu", positive=True)
h_at_mu = substitute(h_n, {snr: mu})
is_mostly_differentiable = proposition("h is differentiable at all but countably many λ")()

concave_limits = Cited(
    "cited/limits-of-concave-functions",
    "A limit of concave functions is differentiable off a countable set, and there the derivatives converge too.",
    And(is_mostly_differentiable, Implies(is_differentiable, equal(Limit(D(h_n, snr)), D(h(snr), snr)))),
    source="convex analysis, which Section IV of the tensor paper invokes without a reference",
    given=[ForAll(ForAll(relation(D(h_at_mu, mu, 2), "<=", 0), n), mu), ForAll(equal(Limit(h_at_mu), h(mu)), mu)],
)

converging = Claim(
    "tensor/concave-limit",
    "Before (46): each hₙ is concave by (45), and they tend to h by Theorem 1.",
    concave_limits.statement,
    given=hypotheses,
    uses=[concave_limits, second_derivative, limit],
    held=[n],
)

limit_of_slopes = Claim(
    "tensor/eq-46",
    "Where h is differentiable, the slopes of hₙ tend to its slope.",
    chain(Limit(D(h_n, snr)), "=", D(h(snr), snr), "=", (rho_x**3 - q_x**3) / 12),
    given=[*hypotheses, is_differentiable, is_optimal(q_x)],
    uses=[converging, derivative],
    held=[n, snr, q_x],
)

_slack = 12 * repeated_sites.bound

limit_of_errors = Claim(
    "tensor/eq-7",
    "Where q* is the only element of Q*_x(λ), the tensor-MMSE tends to ρₓ³ − q*³.",
    equal(Limit(tensor_mmse), rho_x**3 - q_x**3),
    given=[*hypotheses, is_optimal(q_x), is_unique],
    steps=[
        is_differentiable,
        relation(Limsup(tensor_mmse), "<=", Limsup(12 * D(h_n, snr) + _slack)),
        relation(Liminf(tensor_mmse), ">=", Liminf(12 * D(h_n, snr) - _slack)),
    ],
    uses=[differentiable, i_mmse, limit_of_slopes],
    held=[n, snr, q_x],
)

few_exceptions = Claim(
    "tensor/theorem-2/exceptions",
    "h is differentiable off a countable set; by Proposition 4, that is where Q*_x(λ) is a singleton.",
    is_mostly_differentiable,
    given=hypotheses,
    uses=[converging],
    held=[n, snr],
)

theorem_2 = Parts(
    "tensor/theorem-2",
    "The asymptotic tensor-MMSE, at all but countably many λ.",
    [few_exceptions, limit_of_errors],
    uses=[nonempty, singleton],
    note="Deduced, like Theorem 1, for n/p = α at every n; the statement has n/p → α.",
)
