"""Section II: the potential, its fixed-point equations, and its form at any order."""

import sympy as sp

from .. import facts, iid
from ..claims import Claim, Definition, Erratum, Parts
from ..language import (
    D,
    Equivalent,
    Family,
    Inf,
    Or,
    Sup,
    constant,
    defined,
    equal,
    factorial,
    information,
    mmse,
    oo,
    second_moment,
)
from .model import rho_x, snr

alpha = constant("alpha", positive=True)
rho_s = constant("rho_s", nonnegative=True)
q, q_x, q_s, r, r_s = sp.symbols("q q_x q_s r r_s", nonnegative=True)
k = iid.k

latent = Family("S")
"""The prior P_S."""
activated = Family("varphi", q_s)
"""The law of φ(√(ρ_s − q_s)·U + √q_s·V) when V is known."""
I_S, mmse_S, moment_S = map(latent.member, (information, mmse, second_moment))
I_phi, mmse_phi, moment_phi = map(activated.member, (information, mmse, second_moment))


def cubic(q: sp.Expr) -> sp.Expr:
    return snr / 12 * (rho_x - q) ** 2 * (rho_x + 2 * q)


latent_part = I_S(r_s) / alpha - r_s * (rho_s - q_s) / (2 * alpha)
psi = defined("psi", [q_x, q_s, r_s, snr], latent_part + I_phi(snr * q_x**2 / 2, q_s) + cubic(q_x))
psi_tilde = defined("psitilde", [r, r_s, q_s], I_S(r_s) + alpha * I_phi(r, q_s) - r_s * (rho_s - q_s) / 2)
psi_k = defined(
    "psi_k",
    [q_x, q_s, r_s, snr],
    latent_part + I_phi(iid.scalar_snr(q_x, snr, k), q_s) + iid.penalty(q_x, snr, k, rho_x),
)


def inf_sup(body: sp.Expr) -> Inf:
    """The infimum over q_s in [0, ρ_s] of the supremum over r_s ≥ 0."""
    return Inf(Sup(body, r_s, 0, oo), q_s, 0, rho_s)


h = defined("h", [snr], Inf(inf_sup(psi(q_x, q_s, r_s, snr)), q_x, 0, rho_x))
"""The right side of (4)."""

potential = Definition(
    "tensor/eq-3",
    "The potential of a tensor with a generative prior.",
    psi(q_x, q_s, r_s, snr).definition,
    note="I_S(r) is I(S; √r·S + Z), and I_φ(r, q_s) is I(U; √r·φ(√(ρ_s − q_s)·U + √q_s·V) + Z̃ | V). "
    "For the printed domain, see tensor/potential-domain.",
)


def _stationary(name: str, variable: sp.Symbol, equation: sp.Basic, *uses: Claim) -> Claim:
    statement = Equivalent(equal(D(psi(q_x, q_s, r_s, snr), variable), 0), equation)
    return Claim(
        f"tensor/stationarity/{name}",
        f"The potential is stationary in {variable} exactly where its fixed-point equation holds.",
        statement,
        uses=[potential, *uses],
    )


stationarity = Parts(
    "tensor/stationarity",
    "The stationary points of the potential are the solutions of three fixed-point equations.",
    [
        _stationary(
            "signal", q_x, Or(equal(q_x, 0), equal(q_x, rho_x - mmse_phi(snr * q_x**2 / 2, q_s))), facts.i_mmse
        ),
        _stationary("latent-overlap", q_s, equal(r_s, -2 * alpha * D(I_phi(snr * q_x**2 / 2, q_s), q_s))),
        _stationary("latent-snr", r_s, equal(q_s, rho_s - mmse_S(r_s)), facts.i_mmse),
    ],
)

order_k = Erratum(
    "tensor/order-k",
    "The potential at order k has k·q^k for (k − 1)·q^k, so that at k = 3 it is not (3).",
    printed=equal(snr / (2 * factorial(k)) * (rho_x**k + k * q_x**k - k * q_x ** (k - 1) * rho_x), cubic(q_x)),
    given=[equal(k, 3), q_x <= rho_x],
    counterexample={k: 3, snr: 12, rho_x: 1, q_x: 1},
    corrected=Claim(
        "tensor/order-k/corrected",
        "With (k − 1)·q^k, the polynomial of the order-k potential is that of (3) at k = 3.",
        equal(iid.penalty(q_x, snr, sp.Integer(3), rho_x), cubic(q_x)),
    ),
    note="After Theorem 2, the potential at order k has k·q^k for (k − 1)·q^k, and so is not (3) at k = 3. The "
    "tensor-MMSE ρ^k − q^k stated there is that of the corrected potential, and the results at order 3 stand. The "
    "paper writes r for k, and in that sentence says rank for order.",
)

glm_potential = Definition(
    "tensor/eq-16", "The potential of the generalised linear model.", psi_tilde(r, r_s, q_s).definition
)

from_glm = Claim(
    "tensor/eq-25",
    "The potential is that of the generalised linear model, plus a cubic.",
    equal(
        psi(q, q_s, r_s, snr),
        psi_tilde(snr * q**2 / 2, r_s, q_s) / alpha + snr / 12 * rho_x**3 - snr / 4 * q**2 * rho_x + snr / 6 * q**3,
    ),
    uses=[potential, glm_potential],
)
