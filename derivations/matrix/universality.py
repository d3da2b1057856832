"""Sections 1.1 and 2: channel universality, the two-community graph and the planted clique"""

from collections.abc import Sequence
from typing import Any

import sympy as sp

from ..claims import Cited, Claim, Definition, Parts
from ..language import And, D, E, Equivalent, Z, equal, exp, log, sqrt

w, y, mu = sp.symbols("w y mu", real=True)
p, rho, n, m, Delta = sp.symbols("p rho n m Delta", positive=True)


def score(law: Any) -> Any:
    """∂ log P(w | y)/∂y at y = 0, for a `law` in this module's w and y."""
    return D(log(law), y, at=0)


def fisher_information(law: Any, outputs: Sequence[Any]) -> Any:
    """1/Δ for a channel with these outputs."""
    return sum(law.subs({w: output, y: 0}) * score(law.subs(w, output)) ** 2 for output in outputs)


universality = Cited(
    "matrix/universality",
    "An output channel acts like Gaussian noise",
    "If log P(w | y) has three derivatives in y at 0, the second and third bounded, then I(S; W) is within O(√n) of "
    "the information in Gaussian noise whose variance Δ is the inverse of the Fisher information at y = 0.",
    source="Krzakala et al. (2016), as quoted in Section 1.1",
)

gaussian_channel = Claim(
    "matrix/universality/gaussian",
    "Gaussian noise of variance Δ is its own effective noise.",
    equal(E(score(exp(-((sqrt(Delta) * Z - y) ** 2) / (2 * Delta))) ** 2), 1 / Delta),
)

first, second = sqrt((1 - rho) / rho), -sqrt(rho / (1 - rho))
within_first = p + mu * (1 - rho) / (rho * sqrt(n))
within_second = p + mu * rho / (sqrt(n) * (1 - rho))
between = p - mu / sqrt(n)
link = p + mu * y
graph_noise = p * (1 - p) / mu**2

graph = Parts(
    "matrix/community-graph",
    "The balanced graph with two communities",
    [
        Definition(
            "matrix/community-graph/links",
            "The probabilities of a link within the first community, within the second, and between them.",
            sp.Tuple(within_first, within_second, between),
        ),
        Claim(
            "matrix/community-graph/prior",
            "The community prior has mean 0 and variance 1.",
            And(equal(rho * first + (1 - rho) * second, 0), equal(rho * first**2 + (1 - rho) * second**2, 1)),
            given=[rho < 1],
        ),
        Claim(
            "matrix/community-graph/channel",
            "Every link has the probability p + μy, with y = sᵢsⱼ/√n.",
            And(
                equal(link.subs(y, first**2 / sqrt(n)), within_first),
                equal(link.subs(y, second**2 / sqrt(n)), within_second),
                equal(link.subs(y, first * second / sqrt(n)), between),
            ),
            given=[rho < 1],
        ),
        Claim(
            "matrix/community-graph/balance",
            "Both communities have the mean degree pn.",
            And(
                equal(rho * within_first + (1 - rho) * between, p),
                equal(rho * between + (1 - rho) * within_second, p),
            ),
            given=[rho < 1],
        ),
        Claim(
            "matrix/community-graph/noise",
            "The effective noise of that channel is Δ = p(1 − p)/μ².",
            equal(fisher_information(w * link + (1 - w) * (1 - link), [0, 1]), 1 / graph_noise),
            given=[p < 1, sp.Ne(mu, 0)],
        ),
    ],
)

clique_contrast = (1 - p) * rho * sqrt(n)
clique_noise = graph_noise.subs(mu, clique_contrast)

planted_clique = Parts(
    "matrix/planted-clique",
    "The sizes at which a planted clique is found",
    [
        Claim(
            "matrix/planted-clique/contrast",
            "With μ = (1 − p)ρ√n, the small community is a clique but for a share (1 − p)ρ of its links.",
            equal(within_first.subs(mu, clique_contrast), 1 - (1 - p) * rho),
            note="The paper calls it a clique, in the limit of small ρ.",
        ),
        Claim(
            "matrix/planted-clique/spectral",
            "Δ < 1, where AMP and spectral methods succeed, is a clique of more than √(np/(1 − p)) nodes.",
            Equivalent(clique_noise < 1, rho * n > sqrt(n * p / (1 - p))),
            given=[p < 1],
        ),
        Claim(
            "matrix/planted-clique/information",
            "Δ < 1/(4ρ|log ρ|) is a clique of more than 4p|log ρ|/(1 − p) nodes.",
            Equivalent(clique_noise < 1 / (-4 * rho * log(rho)), rho * n > -4 * p * log(rho) / (1 - p)),
            given=[p < 1, rho < 1],
        ),
        Claim(
            "matrix/planted-clique/logarithm",
            "For a clique of m² nodes, |log ρ| is within 2m of log n: to leading order, the size is 4p·log(n)/(1 − p).",
            And(log(n) - 2 * m <= -log(m**2 / n), -log(m**2 / n) <= log(n)),
            given=[m >= 1],
        ),
    ],
    note="This is the algebra alone. That the thresholds still hold when ρ vanishes with n is the paper's speculation.",
)

spectral_threshold = Cited(
    "matrix/spectral-threshold",
    "The top eigenvector finds the signal exactly below Δ = v²",
    "An eigenvalue of W leaves the bulk, and its eigenvector correlates with the signal, if and only if Δ < v². "
    "For the Bernoulli prior that is Δ < ρ², and for two communities Δ < 1.",
    source="Baik et al. (2005), as Section 2 quotes it for its two examples",
)

small_fraction_law = Cited(
    "matrix/small-fraction-law",
    "The threshold of a small community",
    "As ρ → 0, Δ_Opt for two communities is asymptotic to 1/(4ρ|log ρ|).",
    source="Section 2, which gives this limit without a derivation",
)
