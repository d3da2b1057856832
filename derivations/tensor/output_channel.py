"""Appendix A: the shape of the potential in the snr of the output channel (Lemma 2)."""

from typing import Any

from .. import capacity, facts
from ..claims import Cited, Claim, Definition, Erratum, Parts
from ..language import (
    And,
    Concave,
    D,
    Lambda,
    Limit,
    Lipschitz,
    Nondecreasing,
    Sup,
    chain,
    equal,
    function,
    oo,
    relation,
)
from .free_entropy import moments_converge, square
from .model import bounded, phi_max, rho_x
from .potential import I_S, I_phi, alpha, inf_sup, moment_phi, psi_tilde, q_s, r, r_s, rho_s

power_is_bounded = rho_x <= phi_max**2
"""All that Lemma 2 needs of φ being bounded."""

power_bound = Claim(
    "tensor/power-bound",
    "The power of the spike is at most ‖φ‖∞².",
    chain(rho_x, "=", Limit(square), "<=", phi_max**2),
    given=[bounded],
    uses=[moments_converge],
)

output_power = Cited(
    "cited/sum-of-gaussians",
    "√(ρ_s − q_s)·U + √q_s·V is N(0, ρ_s) whatever q_s is, so φ of it has the second moment ρₓ.",
    equal(moment_phi(q_s), rho_x),
    source="the law of a sum of independent Gaussians",
    given=[q_s <= rho_s],
)


glm = function("Phi", [r], inf_sup(psi_tilde(r, r_s, q_s)))

glm_defined = Definition("tensor/linear-model-formula", "A name for inf sup ψ̃, as a function of r.", glm.definition)


def _shapes(curve: Any, constant: Any) -> Any:
    return And(Nondecreasing(curve, r, 0, oo), Concave(curve, r, 0, oo), Lipschitz(curve, r, 0, oo, constant))


output_slope = Claim(
    "tensor/lemma-2/slope",
    "The display after (50): the slope of I_φ is at most half the power.",
    chain(0, "<=", D(I_phi(r, q_s), r), "<=", moment_phi(q_s) / 2, "<=", phi_max**2 / 2),
    given=[q_s <= rho_s, power_is_bounded],
    uses=[facts.i_mmse, facts.mmse_is_nonnegative, facts.mmse_is_bounded, output_power],
    note="Of φ being bounded, the lemma needs only ρₓ ≤ ‖φ‖∞². The second moment is that of φ(√(ρ_s − q_s)·U + "
    "√q_s·V).",
)

output_shape = Claim(
    "tensor/lemma-2/information",
    "I_φ is nonnegative, and in r it is nondecreasing, concave and Lipschitz.",
    And(relation(I_phi(r, q_s), ">=", 0), _shapes(I_phi(r, q_s), phi_max**2 / 2)),
    given=[q_s <= rho_s, power_is_bounded],
    uses=[output_slope, capacity.information_bends, capacity.information_is_nonnegative],
    note="That I_φ is continuous and twice differentiable is dominated convergence, which is not checked.",
)

_supremum = Sup(psi_tilde(r, r_s, q_s), r_s, 0, oo)

separation = Claim(
    "tensor/lemma-2/separation",
    "In the supremum of ψ̃ over r_s, the term with r comes outside.",
    equal(_supremum, alpha * I_phi(r, q_s) + Sup(I_S(r_s) - r_s * (rho_s - q_s) / 2, r_s, 0, oo)),
    given=[q_s <= rho_s],
)

supremum_shape = Claim(
    "tensor/lemma-2/supremum",
    "The supremum of ψ̃ over r_s is nondecreasing, concave and Lipschitz in r.",
    _shapes(_supremum, alpha * phi_max**2 / 2),
    given=[q_s <= rho_s, power_is_bounded],
    uses=[output_slope, capacity.information_bends],
)

glm_shape = Claim(
    "tensor/lemma-2/infimum",
    "inf sup ψ̃ is nondecreasing, concave and Lipschitz in r.",
    _shapes(glm(r), alpha * phi_max**2 / 2),
    given=[power_is_bounded],
    uses=[glm_defined, supremum_shape],
)

potential_range = Erratum(
    "tensor/lemma-2/range",
    "ψ̃ is said to take its values in [0, ∞), but it can be negative.",
    relation(psi_tilde(r, r_s, q_s), ">=", 0),
    counterexample={I_S: Lambda(r, 0), I_phi: Lambda((r, q_s), 0), rho_s: 1, alpha: 1, r: 1, r_s: 1, q_s: 0},
    corrected=Claim(
        "tensor/lemma-2/range/corrected",
        "ψ̃ is real, and its supremum over r_s is nonnegative.",
        And(relation(psi_tilde(r, r_s, q_s), ">=", -r_s * rho_s / 2), relation(_supremum, ">=", 0)),
        given=[q_s <= rho_s],
        steps=[chain(_supremum, ">=", psi_tilde(r, 0, q_s), ">=", 0)],
        uses=[capacity.information_is_nonnegative],
    ),
    given=[q_s <= rho_s],
    note="Lemma 2 says that ψ̃ takes its values in [0, ∞). It takes real values; it is its supremum over r_s that is "
    "nonnegative. In the counterexample S = 1 and φ = 1, so that both informations vanish. No proof uses the "
    "sign of ψ̃, and the rest of the lemma stands.",
)

lemma_2 = Parts(
    "tensor/lemma-2",
    "The output information, and the potential built on it, are nondecreasing, concave and Lipschitz in r.",
    [output_slope, output_shape, separation, supremum_shape, glm_shape, potential_range],
)
