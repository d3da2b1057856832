"""Appendix C: the thermal fluctuations of 𝓛 and of the overlap (Proposition 6)."""

from typing import Any

import sympy as sp

from ..claims import Claim, Parts
from ..language import D, E, Integral, X, chain, equal, log, n, overlap, relation, site_sum, sqrt, x
from .fluctuations import L, gibbs, identity, mean, q, response, response_is_positive, thermal, thermal_fluctuations
from .interpolation import R, Zt, f_n, fixed, observations, t
from .model import Q, bounded, j, phi_max, snr

a, b = sp.symbols("a b", positive=True)
on_an_interval = [t <= 1, a < b, bounded]
f, force = f_n(fixed), D(fixed.hamiltonian, R)


def over_the_interval(integrand: Any) -> Any:
    return Integral(integrand, (R, a, b))


first_derivative = identity(
    "eq-83",
    "The derivative of the free entropy in R.",
    D(f, R),
    -E(gibbs(force)) / n,
    -E(gibbs(L)),
    note="∂H/∂R is read as the total derivative, which also acts through the R of Ỹ, as in (111). "
    "The other reading fails: see tensor/eq-83/fixed-observations.",
)

other_reading = identity(
    "eq-83/fixed-observations",
    "With Ỹ held fixed, the derivative of H in R would have the mean zero.",
    E(gibbs(site_sum(snr / 4 * x[j] ** 2 - sqrt(snr / (2 * R)) / 2 * observations(fixed)[1] * x[j], j))),
    0,
)

second_derivative = identity(
    "eq-84",
    "The second derivative of the free entropy in R.",
    D(f, R, 2),
    E(gibbs(L * force)) - E(gibbs(L) * gibbs(force)) - E(gibbs(D(L, R))),
    n * thermal(L) - E(gibbs(D(L, R))),
)

noise_term = sqrt(snr / (2 * R)) / (4 * R) * E(site_sum(mean * Zt[j], j)) / n**2

thermal_by_curvature = identity(
    "eq-85", "The thermal variance of 𝓛, from (84).", thermal(L), D(f, R, 2) / n + noise_term
)

noise_term_bound = Claim(
    "tensor/eq-86",
    "The last term of (85) is of order 1/(Rn), by integration by parts.",
    chain(
        noise_term,
        "=",
        snr / (8 * R) * E(gibbs(site_sum(x[j] ** 2, j)) - site_sum(mean**2, j)) / n**2,
        "<=",
        snr * phi_max**2 / (8 * R * n),
    ),
    given=[t <= 1, bounded],
    note="Before it, the paper lets j run to n_u, which stands for n.",
)

noise_term_integral = Claim(
    "tensor/eq-87",
    "The integral of (86).",
    relation(over_the_interval(noise_term), "<=", snr * phi_max**2 / (8 * n) * log(b / a)),
    given=on_an_interval,
    uses=[noise_term_bound],
    steps=[relation(over_the_interval(noise_term), "<=", over_the_interval(snr * phi_max**2 / (8 * R * n)))],
)

slope_bound = Claim(
    "tensor/eq-88",
    "The free entropy does not decrease with R, and its slope is bounded.",
    chain(
        *(0, "<=", D(f, R), "=", -E(gibbs(L)), "=", snr / 4 * E(gibbs(Q))),
        *("=", snr / (4 * n) * E(site_sum(mean**2, j)), "<=", snr / 4 * phi_max**2),
    ),
    given=[t <= 1, bounded],
)

_curvature = over_the_interval(D(f, R, 2) / n)

fundamental_theorem = Claim(
    "tensor/curvature-integral",
    "Before (88): the fundamental theorem of calculus.",
    equal(_curvature, D(f, R, at=b) / n - D(f, R, at=a) / n),
    given=on_an_interval,
)

curvature_integral = Claim(
    "tensor/curvature-bound",
    "After (88): the integral of the second derivative, by (88) at both ends.",
    relation(_curvature, "<=", snr * phi_max**2 / (4 * n)),
    given=on_an_interval,
    uses=[fundamental_theorem, slope_bound],
)

_thermal_overlap = snr / 4 * over_the_interval(thermal(Q))

_root, _response = over_the_interval(sqrt(response)), over_the_interval(response)

integrated_lemma_6 = Claim(
    "tensor/integral-of-69",
    "Before (89): the integral of (69).",
    relation(_thermal_overlap, "<=", phi_max**2 / sqrt(2) * _root),
    given=on_an_interval,
    uses=[thermal_fluctuations, response_is_positive],
)

cauchy_schwarz_in_r = Claim(
    "tensor/integral-of-the-root",
    "Before (89): Cauchy-Schwarz on [a, b].",
    relation(_root**2, "<=", (b - a) * _response),
    given=on_an_interval,
    uses=[response_is_positive],
)

thermal_overlap_integral = Claim(
    "tensor/eq-89",
    "The thermal variance of the overlap, on average over R.",
    chain(
        _thermal_overlap,
        "<=",
        phi_max**2 * sqrt((b - a) / 2 * _response),
        "=",
        phi_max**2 * sqrt((b - a) / 2 * _curvature),
        "<=",
        phi_max**3 * sqrt(snr * (b - a) / (8 * n)),
    ),
    given=on_an_interval,
    uses=[integrated_lemma_6, cauchy_schwarz_in_r, curvature_integral],
)


def _to_the_mean(vector: Any) -> Any:
    return Q - overlap(lambda site: gibbs(x[site]), vector)


spread = E(gibbs((Q - q) ** 2))

jensen_in_the_bracket = Claim(
    "tensor/eq-90",
    "The spread of Q around the self-overlap, by Jensen's inequality.",
    chain(
        spread,
        "=",
        thermal(Q) + E((gibbs(Q) - q) ** 2),
        "=",
        thermal(Q) + E(gibbs(_to_the_mean(x)) ** 2),
        "<=",
        thermal(Q) + E(gibbs(_to_the_mean(x) ** 2)),
    ),
    given=[t <= 1],
)

swap = identity(
    "eq-91",
    "In the last term of (90), the sample and the signal may change places.",
    thermal(Q) + E(gibbs(_to_the_mean(x) ** 2)),
    thermal(Q) + E(gibbs(_to_the_mean(X) ** 2)),
)

doubling = identity(
    "eq-92", "The two terms of (91) are equal.", thermal(Q) + E(gibbs(_to_the_mean(X) ** 2)), 2 * thermal(Q)
)

spread_integral = Claim(
    "tensor/integral-of-92",
    "After (92): the integral of (90) to (92).",
    relation(over_the_interval(spread), "<=", 2 * over_the_interval(thermal(Q))),
    given=on_an_interval,
    uses=[jensen_in_the_bracket],
)

observable_concentrates = Claim(
    "tensor/proposition-6/observable",
    "The integral over R of the thermal variance of 𝓛 is of order 1/n.",
    relation(over_the_interval(thermal(L)), "<=", snr * phi_max**2 / (4 * n) * (log(b / a) / 2 + 1)),
    given=on_an_interval,
    uses=[noise_term_integral, curvature_integral],
)

overlap_concentrates = Claim(
    "tensor/proposition-6/overlap",
    "On average over R, the overlap is near the self-overlap q = ‖⟨x⟩‖²/n.",
    relation(snr / 4 * over_the_interval(spread), "<=", phi_max**3 * sqrt(snr * (b - a) / (2 * n))),
    given=on_an_interval,
    uses=[thermal_overlap_integral, spread_integral],
)

proposition_6 = Parts(
    "tensor/proposition-6", "The thermal fluctuations of 𝓛 and Q.", [observable_concentrates, overlap_concentrates]
)
