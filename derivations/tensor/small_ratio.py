"""Section V: the limit α → 0, which the paper derives without rigour and offers as a conjecture.

Its finite steps are checked. (47) and (48) are not, and no other entry uses them.
"""

from typing import Any

import sympy as sp

from .. import capacity, facts
from ..claims import Cited, Claim, Definition, Erratum, Parts
from ..language import (
    And,
    Concave,
    D,
    Inf,
    Lambda,
    Limit,
    Rational,
    Sup,
    chain,
    defined,
    equal,
    log,
    oo,
    relation,
    substitute,
)
from .model import h_n, rho_x, snr
from .mutual_information import limit
from .potential import I_S, I_phi, alpha, cubic, h, inf_sup, latent, moment_S, psi, q_s, q_x, r, r_s, rho_s
from .sum_rule import hypotheses

a, b, theta = sp.symbols("a b theta", nonnegative=True)
"""a and b are values of α, which is a constant elsewhere."""
u = sp.Symbol("u", positive=True)
m_s = latent.member(capacity.prior_mean)()
moments = [equal(moment_S(), rho_s), m_s**2 <= rho_s]


def _output_part(overlap: sp.Expr) -> sp.Expr:
    return I_phi(snr * q_x**2 / 2, overlap) + cubic(q_x)


Psi = defined("Psi", [q_x, q_s, r_s, a], I_S(r_s) - r_s * (rho_s - q_s) / 2 + a * _output_part(q_s))
Psi_star = defined("Psi_*", [a], Inf(inf_sup(Psi(q_x, q_s, r_s, a)), q_x, 0, rho_x))
conjectured = Inf(_output_part(m_s**2), q_x, 0, rho_x)

scaled_value = Definition("tensor/scaled-formula", "The variational formula, times α.", Psi_star(a).definition)

scaled_potential = Claim(
    "tensor/scaled-potential",
    "Ψ is α·ψ, and is affine in α.",
    And(
        equal(Psi(q_x, q_s, r_s, alpha), alpha * psi(q_x, q_s, r_s, snr)),
        equal(D(Psi(q_x, q_s, r_s, a), a), _output_part(q_s)),
    ),
)

# The model of Figure 1 at λ = 12: a Gaussian latent and φ(z) = z, for which both informations are logarithms.
_latent = log(1 + r_s) / 2 - r_s * (1 - q_s) / 2
_gain = 6 * q_x**2 * (1 - q_s)
_output = log(1 + _gain) / 2 + (1 - q_x) ** 2 * (1 + 2 * q_x)
_square = [q_x <= 1, q_s <= 1]


def _highest(ratio: Any) -> Sup:
    return Sup(_latent + ratio * _output, r_s, 0, oo)


def _example(ratio: Any) -> Inf:
    return Inf(Inf(_highest(ratio), q_s, 0, 1), q_x, 0, 1)


_trial = Claim(
    "tensor/gaussian-example/trial",
    "For the model of Figure 1 at λ = 12: any (q_x, q_s) bounds Ψ* from above, and any r_s its supremum from below.",
    And(relation(_example(a), "<=", _highest(a)), relation(_highest(a), ">=", _highest(a).body)),
    given=_square,
)

_low = Claim(
    "tensor/gaussian-example/low",
    "For the model of Figure 1 at λ = 12, Ψ*(0) ≤ 0 and Ψ*(1000) ≤ 7.",
    And(relation(_example(0), "<=", 0), relation(_example(1000), "<=", 7)),
    steps=[
        relation(substitute(_highest(0), {q_s: 0}), "<=", 0),
        relation(substitute(_highest(1000), {q_x: 1, q_s: Rational(999, 1000)}), "<=", 7),
    ],
    uses=[
        _trial.at(a=0, q_x=0, q_s=0, r_s=0),
        _trial.at(a=1000, q_x=1, q_s=Rational(999, 1000), r_s=0),
        capacity.log_tangent.at(z=(1 + r_s) / 1000),
    ],
)

_everywhere = Claim(
    "tensor/gaussian-example/everywhere",
    "For the model of Figure 1 at λ = 12 and α = 1, one of r_s = 0 and r_s = 1 gives Ψ ≥ 1/100.",
    relation(_highest(1), ">=", Rational(1, 100)),
    given=_square,
    steps=[log(1 + _gain) >= _gain / 7, _output >= (1 - q_s) / 10],
    uses=[_trial.at(a=1, r_s=0), _trial.at(a=1, r_s=1)],
    held=[q_x, q_s],
)

_high = Claim(
    "tensor/gaussian-example/high",
    "For the model of Figure 1 at λ = 12, Ψ*(1) ≥ 1/100.",
    relation(_example(1), ">=", Rational(1, 100)),
    uses=[_everywhere],
)

gaussian_example = Parts(
    "tensor/gaussian-example",
    "Bounds on Ψ* for the model of Figure 1, which show that it is not convex.",
    [_trial, _low, _everywhere, _high],
)

shape = Erratum(
    "tensor/scaled-formula-shape",
    "Ψ* is said to be convex, but as an infimum of affine functions it is concave.",
    relation(Psi_star(theta * b + (1 - theta) * a), "<=", theta * Psi_star(b) + (1 - theta) * Psi_star(a)),
    counterexample={
        I_S: Lambda(r, log(1 + r) / 2),
        I_phi: Lambda((r, q_s), log(1 + r * (1 - q_s)) / 2),
        rho_s: 1,
        rho_x: 1,
        snr: 12,
        a: 0,
        b: 1000,
        theta: Rational(1, 1000),
    },
    corrected=Claim(
        "tensor/scaled-formula-shape/corrected",
        "Ψ* is concave.",
        Concave(Psi_star(a), a, 0, oo),
        steps=[
            Concave(Sup(Psi(q_x, q_s, r_s, a), r_s, 0, oo), a, 0, oo),
            Concave(inf_sup(Psi(q_x, q_s, r_s, a)), a, 0, oo),
        ],
    ),
    given=[theta <= 1],
    uses=[_low, _high],
    note="Section V calls Ψ* convex in α. As an infimum of affine functions it is concave. The counterexample is the "
    "model of Figure 1, with a Gaussian latent and φ(z) = z, which like that figure lies outside (H1) and (H2); a and "
    "b are values of α. The paper wants Ψ* to be differentiable almost everywhere, which concavity gives as well, so "
    "the conjecture (48) is not affected. The continuity at α = 0 that it also infers follows from neither shape, but "
    "from Ψ* ≥ 0 and tensor/small-ratio-ceiling.",
)

_latent_part = Sup(Psi(q_x, m_s**2, r_s, 0), r_s, 0, oo)

at_zero = Claim(
    "tensor/scaled-formula-at-zero",
    "At α = 0, Ψ* is 0, and (q_s, r_s) = (m_s², 0) reaches it.",
    chain(Psi_star(0), "=", _latent_part, "=", Psi(q_x, m_s**2, 0, 0), "=", 0),
    given=moments,
    steps=[equal(_latent_part, 0), chain(0, "<=", Psi_star(0), "<=", _latent_part)],
    uses=[capacity.below_the_tangent, facts.no_information_without_signal],
    note="m_1 and m_2 of S are its mean m_s and its second moment. Every q_s below m_s² reaches 0 too, so q_s*(0) is "
    "a choice.",
)

by_theorem_1 = Claim(
    "tensor/scaled-limit",
    "Theorem 1, in terms of Ψ*.",
    equal(Limit(h_n), Psi_star(alpha) / alpha),
    given=hypotheses,
    steps=[equal(h(snr), Psi_star(alpha) / alpha)],
    uses=[limit],
    held=[snr],
)

_CONJECTURE = "Section V of the tensor paper, where it is a conjecture with a non-rigorous derivation"
_small_ratio_limit = Limit(Psi_star(1 / u) * u, u)

hopital = Cited(
    "tensor/eq-47",
    "Conjecture: L'Hôpital's rule gives the limit α → 0, written with α = 1/u.",
    equal(_small_ratio_limit, Limit(D(Psi_star(a), a, at=1 / u), u)),
    _CONJECTURE,
    uses=[by_theorem_1, at_zero, shape],
    note="The paper assumes that the right side exists. Its formula for Ψ*′ assumes an envelope theorem.",
)

conjecture = Cited(
    "tensor/eq-48",
    "Conjecture: as α → 0 the information is that of an i.i.d. spike with side information.",
    equal(_small_ratio_limit, conjectured),
    _CONJECTURE,
    given=moments,
    uses=[hopital],
    note="Its derivation also assumes that (q_s*, r_s*) tends to (m_s², 0). One direction is "
    "tensor/small-ratio-ceiling, and tensor/figure-3/limit tests the equality.",
)

one_direction = Claim(
    "tensor/small-ratio-ceiling",
    "Half of the conjecture holds at every α: the right side of (48) bounds the variational formula from above.",
    relation(h(snr), "<=", conjectured),
    given=moments,
    steps=[
        relation(Sup(psi(q_x, m_s**2, r_s, snr), r_s, 0, oo), "<=", _output_part(m_s**2)),
        relation(inf_sup(psi(q_x, q_s, r_s, snr)), "<=", _output_part(m_s**2)),
    ],
    uses=[capacity.below_the_tangent],
    held=[snr],
    note="Not in the paper.",
)
