"""Appendix A: the derivatives of the informations of the two scalar channels."""

import sympy as sp

from ..claims import Claim, Erratum, Parts
from ..language import And, D, E, Law, Side, Z, arbitrary, at_signal, chain, equal, hidden, scalar_channel, sqrt
from .interpolation import Zt
from .model import S, s

r, r_s = sp.symbols("r r_s", positive=True)
q, rho = sp.symbols("q rho", nonnegative=True)
U, u = hidden("U", "u")
activation = arbitrary("varphi", [sp.Symbol("z", real=True)], smooth=False)

output = activation(sqrt(rho - q) * u + sqrt(q) * Side("V"))
true_output = at_signal(output)
outer = scalar_channel(r, output, Zt)
"""Its information is I_φ(r, q; ρ). Nothing below needs U and V to be Gaussian."""

_miss = true_output - output

likelihood_ratio = Claim(
    "tensor/output-information",
    "The display before (49): its exponent is H(U) − H(u), so its right side is the information.",
    equal(-r / 2 * _miss**2 - sqrt(r) * _miss * Zt, at_signal(outer.hamiltonian) - outer.hamiltonian),
    given=[q <= rho],
)

output_slope = Claim(
    "tensor/eq-49",
    "I-MMSE for the output channel.",
    chain(
        D(outer.information, r),
        "=",
        E(outer.gibbs(_miss**2)) / 2 - E(outer.gibbs(output) * Zt) / (2 * sqrt(r)),
        "=",
        E(true_output**2 - outer.gibbs(output) ** 2) / 2,
        ">=",
        0,
    ),
    given=[q <= rho],
    steps=[chain(E(true_output**2 - outer.gibbs(output) ** 2), "=", E((true_output - outer.gibbs(output)) ** 2))],
)

output_nishimori = Claim(
    "tensor/output-nishimori",
    "After (49): Nishimori's identity and Jensen's inequality, for the posterior mean of the output.",
    chain(
        E(true_output * outer.gibbs(output)),
        "=",
        E(outer.gibbs(output) ** 2),
        "<=",
        E(outer.gibbs(output**2)),
        "=",
        E(true_output**2),
    ),
    given=[q <= rho],
)

output_curvature = Claim(
    "tensor/eq-50",
    "The information of the output channel is concave in r.",
    chain(D(outer.information, r, 2), "=", -E(outer.gibbs((output - outer.gibbs(output)) ** 2) ** 2) / 2, "<=", 0),
    given=[q <= rho],
)

latent = scalar_channel(r_s, s)
_mean = latent.gibbs(s)
_moments = E(S**2) / 2 - E(S * _mean) + E(latent.gibbs(s**2)) / 2
_noise_term = E(Z * _mean) / (2 * sqrt(r_s))
_half_mmse = E((S - _mean) ** 2) / 2

latent_information = Claim(
    "tensor/latent-information",
    "The display before (51): the information through the partition function, whose exponent is −H.",
    And(
        equal(latent.information, r_s * E(S**2) / 2 - latent.free_entropy),
        equal(r_s * S * s + sqrt(r_s) * Z * s - r_s * s**2 / 2, -latent.hamiltonian),
    ),
)

latent_slope = Parts(
    "tensor/eq-51",
    "I-MMSE for the latent channel.",
    [
        Erratum(
            "tensor/eq-51/middle",
            "In the middle member of (51), the term in Z has the wrong sign.",
            chain(D(latent.information, r_s), "=", _moments + _noise_term, "=", _half_mmse),
            counterexample={S: Law({1: 1, -1: 1}), r_s: sp.Rational(1, 4)},
            corrected=Claim(
                "tensor/eq-51/middle/corrected",
                "The slope of the latent information, before and after integrating by parts.",
                chain(D(latent.information, r_s), "=", _moments - _noise_term, "=", _half_mmse),
            ),
            note="The middle member of (51) adds E Z⟨s⟩/(2√r_s), where it should subtract it. The two ends of (51), "
            "which are all that Lemma 3 uses, are equal as printed.",
        ),
        Claim(
            "tensor/eq-51/ends",
            "The slope of the latent information is half the mmse.",
            chain(D(latent.information, r_s), "=", _half_mmse, ">=", 0),
        ),
    ],
)

latent_curvature = Claim(
    "tensor/eq-52",
    "The information of the latent channel is concave.",
    chain(D(latent.information, r_s, 2), "=", -E(latent.gibbs((s - _mean) ** 2) ** 2) / 2, "<=", 0),
)
