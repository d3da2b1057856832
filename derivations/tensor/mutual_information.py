"""Sections II-A and II-C: the mutual information (Theorem 1), and the idea of its proof."""

from typing import Any

from ..claims import Claim, Erratum, Parts
from ..language import And, Lambda, Limit, equal, relation
from .lower_bound import lower_bound
from .model import h_n, rho_x, snr
from .output_channel import glm, glm_defined
from .potential import I_S, I_phi, alpha, cubic, h, inf_sup, psi, psi_tilde, q_s, q_x, r, r_s, rho_s
from .sum_rule import glm_theorem, hypotheses, linear_model
from .upper_bound import upper_bound

limit = Claim(
    "tensor/eq-4",
    "The mutual information per site tends to the variational formula.",
    equal(Limit(h_n), h(snr)),
    given=hypotheses,
    uses=[upper_bound, lower_bound],
    held=[snr],
    note="Suprema are taken to be finite. For a latent prior of infinite entropy the one over r_s is +∞ at q_s = ρ_s. "
    "The infimum over q_s passes over that point, but the check does not cover it.",
)

theorem_1 = Parts(
    "tensor/theorem-1",
    "The replica formula for the mutual information of a tensor with a generative prior.",
    [limit],
    note="Deduced for n/p = α at every n, as in the sentence before the theorem; its statement has n/p → α.",
)

_roots_are_real = And(relation(rho_s - q_s, ">=", 0), relation(r_s, ">=", 0))

domain = Erratum(
    "tensor/potential-domain",
    "Theorem 1 lets (q_x, q_s, r_s) range over [0, ∞)² × [0, ρ_s], where √(ρ_s − q_s) need not be real.",
    _roots_are_real,
    counterexample={rho_s: 1, q_s: 2, r_s: 0},
    corrected=Claim(
        "tensor/potential-domain/corrected",
        "On [0, ∞) × [0, ρ_s] × [0, ∞), the range that (4) uses, the roots in (3) are real.",
        _roots_are_real,
        given=[q_s <= rho_s],
    ),
    given=[r_s <= rho_s],
    note="Theorem 1 gives ψ(q_x, q_s, r_s) the domain [0, ∞)² × [0, ρ_s], which is that of ψ̃ in (16), whose "
    "arguments come in another order. It should be [0, ∞) × [0, ρ_s] × [0, ∞). Formula (4) uses the right "
    "ranges, and stands.",
)

_strength = snr * r / 2

_displayed = inf_sup(I_S(r_s) / alpha + I_phi(_strength, q_s) - r_s * (rho_s - q_s) / (2 * alpha))

glm_scaled = Claim(
    "tensor/linear-model-scaled",
    "The formula that Section II-C displays, with r for R(1), is that of (17).",
    equal(_displayed, glm(_strength) / alpha),
    uses=[glm_defined],
)

glm_formula = Claim(
    "tensor/linear-model-display",
    "The display of Section II-C, with r for R(1): the information at the far end of the path.",
    equal(Limit(linear_model(_strength)), _displayed),
    given=hypotheses,
    uses=[glm_theorem.at(r=_strength), glm_scaled],
    held=[snr, r],
)


def _missing(term: Any) -> Any:
    return equal(psi(q_x, q_s, r_s, snr) - psi_tilde(snr * q_x**2 / 2, r_s, q_s) / alpha, term)


missing_term = Erratum(
    "tensor/missing-term",
    "Section II-C has (ρₓ + q²) for (ρₓ − q)² in what the interpolation must supply.",
    _missing(snr / 12 * (rho_x + q_x**2) * (rho_x + 2 * q_x)),
    counterexample={
        I_S: Lambda(r, 0),
        I_phi: Lambda((r, q_s), 0),
        rho_x: 1,
        rho_s: 1,
        alpha: 1,
        snr: 12,
        q_x: 1,
        q_s: 1,
        r_s: 0,
    },
    corrected=Claim("tensor/missing-term/corrected", "ψ is ψ̃/α plus λ/12·(ρₓ − q)²(ρₓ + 2q).", _missing(cubic(q_x))),
    note="The proof sketch of Section II-C asks the interpolation for λ/12·(ρₓ + q²)(ρₓ + 2q). The term is λ/12·(ρₓ "
    "− q)²(ρₓ + 2q), as in (3) and in the sentence before; nothing rests on the slip. In the counterexample S = "
    "1 and φ = 1, so that both informations vanish.",
)
