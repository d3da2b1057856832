"""Appendix C: the fluctuations of the overlap, through those of 𝓛 (Lemma 6)."""

from typing import Any

from ..claims import Claim, Definition, Erratum, Parts
from ..language import Abs, And, D, E, Law, Rational, X, chain, equal, n, relation, site_sum, sqrt, x
from .free_entropy import observable
from .interpolation import R, Zt, fixed, self_overlap, t
from .model import Q, bounded, i, j, phi_max, snr
from .nishimori import covariance

gibbs, L, q = fixed.gibbs, observable(R), self_overlap(fixed)
mean = gibbs(x[j])
amplitude, weight = sqrt(snr * R / 2), sqrt(snr / (2 * R)) / 2


def thermal(observable: Any) -> Any:
    return E(gibbs((observable - gibbs(observable)) ** 2))


def total(observable: Any) -> Any:
    return E(gibbs((observable - E(gibbs(observable))) ** 2))


def identity(name: str, title: str, *members: Any, note: str = "") -> Claim:
    """All the members are equal, for t in [0, 1] and R > 0."""
    links = [part for member in members for part in ("=", member)][1:]
    return Claim(f"tensor/{name}", title, chain(*links), given=[t <= 1], note=note)


response = thermal(L) - E(gibbs(D(L, R))) / n
squared_covariances = site_sum(E(covariance**2), i, j)

observable_defined = Definition("tensor/eq-67", "The derivative of the Hamiltonian in R, per site.", L.definition)

mean_of_observable = identity("eq-68", "𝓛 has the mean of −λQ/4.", E(gibbs(L)), -snr / 4 * E(gibbs(Q)))

linearity = identity(
    "eq-71",
    "The mean of 𝓛, term by term.",
    E(gibbs(L)),
    site_sum(snr / 4 * E(gibbs(x[j] ** 2)) - snr / 2 * E(mean * X[j]) - weight * E(mean * Zt[j]), j) / n,
)

_with_overlap = gibbs(Q * x[j])

linearity_with_overlap = identity(
    "eq-72",
    "The mean of Q𝓛, term by term.",
    E(gibbs(Q * L)),
    site_sum(
        snr / 4 * E(gibbs(Q * x[j] ** 2)) - snr / 2 * E(_with_overlap * X[j]) - weight * E(_with_overlap * Zt[j]), j
    )
    / n,
)

by_parts = identity(
    "eq-73",
    "Integration by parts in Z̃ⱼ, for the last term of (71).",
    E(mean * Zt[j]),
    amplitude * E(gibbs(x[j] ** 2)) - amplitude * E(mean**2),
)

by_parts_with_overlap = identity(
    "eq-74",
    "Integration by parts in Z̃ⱼ, for the last term of (72).",
    E(_with_overlap * Zt[j]),
    amplitude * E(gibbs(Q * x[j] ** 2)) - amplitude * E(_with_overlap * mean),
)


def _proof_of_68(divisor: Any) -> Any:
    first = snr / (2 * n) * site_sum(E(mean**2) / 2 - E(mean * X[j]), j)
    second = -snr / (4 * n) * site_sum(E(mean * X[j]) / divisor, j)
    return chain(E(gibbs(L)), "=", first, "=", second, "=", -snr / 4 * E(gibbs(Q)))


proof_of_68 = Erratum(
    "tensor/mean-of-observable",
    "The display after (74) divides by n twice.",
    _proof_of_68(n),
    counterexample={n: 2, X: Law({1: 1}), snr: 1, R: 1, t: Rational(1, 2)},
    corrected=Claim(
        "tensor/mean-of-observable/corrected", "The mean of 𝓛, from (71) and (73).", _proof_of_68(1), given=[t <= 1]
    ),
    given=[t <= 1],
    note="The third member of the display after (74) divides by n twice. Its two ends, which are (68), are equal as "
    "printed. The counterexample is φ = 1.",
)

mixed_moment = identity(
    "eq-75",
    "The mean of Q𝓛, through the overlap alone.",
    E(gibbs(Q * L)),
    snr / (2 * n) * site_sum(E(_with_overlap * mean) / 2 - E(_with_overlap * X[j]), j),
    snr / (2 * n) * site_sum(E(gibbs(Q) * gibbs(x[j] * X[j])) / 2 - E(_with_overlap * X[j]), j),
    snr / 2 * (E(gibbs(Q) ** 2) / 2 - E(gibbs(Q**2))),
    note="The paper's sums run to n_v, which stands for n.",
)

_covariance_with_overlap = E(gibbs((Q - E(gibbs(Q))) * (L - E(gibbs(L)))))

covariance_with_overlap = identity(
    "covariance-with-overlap",
    "After (75): the covariance of Q and 𝓛.",
    _covariance_with_overlap,
    E(gibbs(Q * L)) - E(gibbs(Q)) * E(gibbs(L)),
    snr / 4 * (E(gibbs(Q) ** 2) - 2 * E(gibbs(Q**2)) + E(gibbs(Q)) ** 2),
    -snr / 4 * (thermal(Q) + total(Q)),
)

covariance_bound = Claim(
    "tensor/covariance-bound",
    "After (75): the covariance of Q and 𝓛, bounded on both sides.",
    chain(snr / 4 * total(Q), "<=", -_covariance_with_overlap, "<=", sqrt(total(Q) * total(L))),
    given=[t <= 1],
    uses=[covariance_with_overlap],
)

total_fluctuations = Claim(
    "tensor/eq-70",
    "λQ/4 fluctuates no more than 𝓛 does.",
    relation(snr**2 / 16 * total(Q), "<=", total(L)),
    given=[t <= 1],
    uses=[covariance_bound],
)

_pair, _means = X[i] * X[j], gibbs(x[i]) * mean

thermal_by_sites = identity(
    "eq-76", "The thermal variance of Q, site by site.", thermal(Q), site_sum(E(_pair * covariance), i, j) / n**2
)

quenched_by_sites = identity(
    "eq-77",
    "The mean square gap between ⟨Q⟩ and the self-overlap q = ‖⟨x⟩‖²/n, site by site.",
    E((gibbs(Q) - q) ** 2),
    site_sum(E(_pair * _means) - 2 * E(X[i] * gibbs(x[i]) * mean**2) + E(_means**2), i, j) / n**2,
    site_sum(E(_pair * _means) - E(_means**2), i, j) / n**2,
)

_connected = E(gibbs(Q * L)) - E(gibbs(Q) * gibbs(L))

derivative_of_68 = Claim(
    "tensor/eq-78",
    "The derivative of (68) in R, in both of its forms.",
    And(
        equal(-n * thermal(L) + E(gibbs(D(L, R))), n * snr / 4 * _connected),
        equal(-snr / 4 * _connected, response),
    ),
    given=[t <= 1],
)

_noise_term = E(gibbs(Q) * mean * Zt[j])

product_of_means = identity(
    "eq-79",
    "The mean of ⟨Q⟩⟨𝓛⟩, term by term.",
    E(gibbs(Q) * gibbs(L)),
    site_sum(snr / 4 * E(gibbs(Q) * gibbs(x[j] ** 2)) - snr / 2 * E(gibbs(Q) * mean * X[j]) - weight * _noise_term, j)
    / n,
)

_from_the_mean = amplitude * E(gibbs(Q) * gibbs(x[j] ** 2)) - 2 * amplitude * E(gibbs(Q) * mean**2)

by_parts_with_two_brackets = identity(
    "stein-with-two-brackets",
    "After (79): integration by parts in Z̃ⱼ, for its last term.",
    _noise_term,
    amplitude * E(_with_overlap * mean) + _from_the_mean,
    amplitude * E(gibbs(Q) * gibbs(x[j] * X[j])) + _from_the_mean,
)

product_by_overlaps = identity(
    "eq-80",
    "The mean of ⟨Q⟩⟨𝓛⟩, through overlaps.",
    E(gibbs(Q) * gibbs(L)),
    snr / (2 * n) * site_sum(E(gibbs(Q) * mean**2) - Rational(3, 2) * E(gibbs(Q) * gibbs(x[j] * X[j])), j),
    snr / 2 * E(gibbs(Q) * q) - 3 * snr / 4 * E(gibbs(Q) ** 2),
)

response_by_sites = identity(
    "eq-81",
    "The left side of (78) is a sum of squared covariances.",
    -snr / 4 * _connected,
    snr**2 / 8 * (E(gibbs(Q**2)) - E(gibbs(Q) ** 2) + E(gibbs(Q) * q) - E(gibbs(Q) ** 2)),
    snr**2 / 8 * (thermal(Q) - E((gibbs(Q) - q) ** 2)),
    snr**2 / (8 * n**2) * site_sum(E(_pair * gibbs(x[i] * x[j])) - 2 * E(_pair * _means) + E(_means**2), i, j),
    snr**2 / (8 * n**2) * squared_covariances,
)

pair_nishimori = Claim(
    "tensor/nishimori-for-pairs",
    "After (81): the signal as a replica, at two sites.",
    And(
        equal(E(_pair * gibbs(x[i] * x[j])), E(gibbs(x[i] * x[j]) ** 2)),
        equal(E(_pair * _means), E(gibbs(x[i] * x[j]) * _means)),
    ),
    given=[t <= 1],
)

thermal_by_covariances = Claim(
    "tensor/eq-82",
    "The thermal variance of Q is bounded by the posterior covariances.",
    chain(
        thermal(Q),
        "<=",
        phi_max**2 / n**2 * site_sum(E(Abs(covariance)), i, j),
        "<=",
        phi_max**2 * sqrt(squared_covariances / n**2),
    ),
    given=[t <= 1, bounded],
    steps=[
        relation(site_sum(E(_pair * covariance), i, j), "<=", phi_max**2 * site_sum(E(Abs(covariance)), i, j)),
    ],
)

response_is_positive = Claim(
    "tensor/response-is-positive",
    "(78) with (81): what stands under the root in (69) is a sum of squares.",
    chain(response, "=", snr**2 / (8 * n**2) * squared_covariances, ">=", 0),
    given=[t <= 1],
)

thermal_fluctuations = Claim(
    "tensor/eq-69",
    "The thermal variance of the overlap, through the response of 𝓛.",
    relation(snr / 4 * thermal(Q), "<=", phi_max**2 / sqrt(2) * sqrt(response)),
    given=[t <= 1, bounded],
    uses=[response_is_positive, thermal_by_covariances],
)

lemma_6 = Parts(
    "tensor/lemma-6",
    "The link between the fluctuations of 𝓛 and of Q.",
    [mean_of_observable, thermal_fluctuations, total_fluctuations],
)
