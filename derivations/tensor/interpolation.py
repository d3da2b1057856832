"""Section III: the interpolating problem, along a path and at a fixed R."""

from typing import Any

import sympy as sp

from ..claims import Claim, Definition, Parts
from ..language import (
    And,
    D,
    E,
    Named,
    Noise,
    Posterior,
    Side,
    arbitrary,
    equal,
    exp,
    n,
    overlap,
    site_sum,
    sorted_sum,
    sqrt,
    tensor_channel,
    x,
)
from .model import Q, i1, i2, i3, j, s, snr, x3

t, epsilon = sp.symbols("t epsilon", nonnegative=True)
R = sp.Symbol("R", positive=True)
path = arbitrary("R", [t, epsilon])
"""R(t, ε). Pick one with `claim.at({path: Lambda((t, epsilon), ...)})`."""
slope = D(path(t, epsilon), t)

Zt = Noise("Ztilde")
Y, Yt = Side("Y"), Side("Ytilde")


def interpolating(time: Any, strength: Any, *label: Any) -> Posterior:
    """The posterior given the tensor at snr λ(1 − time), and the vector at snr λ·strength/2."""
    channels = [tensor_channel(snr * (1 - time) / n**2, 3), tensor_channel(snr * strength / 2, 1, Zt)]
    return Posterior(channels, label=label or [time, strength])


def on_path(time: Any, perturbation: Any) -> Posterior:
    return interpolating(time, path(time, perturbation), time, perturbation)


def i_n(posterior: Posterior) -> Named:
    return Named(sp.Function("i_n")(*posterior.label), posterior.information / n)


def f_n(posterior: Posterior) -> Named:
    return Named(sp.Function("f_n")(*posterior.label), posterior.free_entropy / n)


def hamiltonian(strength: Any, y: Any, y_tilde: Any) -> Any:
    """(12) and (32) as printed, for observations y at the sites i1, i2, i3 and y_tilde at the site j."""
    tensor = snr * (1 - t) / (2 * n**2) * x3**2 - sqrt(snr * (1 - t)) / n * y * x3
    vector = snr * strength / 4 * x[j] ** 2 - sqrt(snr * strength / 2) * y_tilde * x[j]
    return sorted_sum(tensor, i1, i2, i3) + site_sum(vector, j)


def observations(posterior: Posterior) -> tuple[Any, Any]:
    """Y at the sites i1, i2, i3 and Ỹ at the site j, in terms of the signal and the noise."""
    tensor, vector = posterior.channels
    return Named(Y[i1, i2, i3], tensor.observation(i1, i2, i3)), Named(Yt[j], vector.observation(j))


def self_overlap(posterior: Posterior) -> Named:
    """‖⟨x⟩‖² / n."""

    def mean(site: Any) -> Any:
        return posterior.gibbs(x[site])

    return Named(sp.Function("q")(*posterior.label), overlap(mean, mean))


along, fixed = on_path(t, epsilon), interpolating(t, R)
on_the_path = [t <= 1, path(t, epsilon) > 0]
G = Named(sp.Function("G")(t, R), E(fixed.gibbs(Q)) ** 2)


def _posterior(number: int, posterior: Posterior) -> Definition:
    weight = exp(-sp.Function("H")(s) - posterior.log_partition)
    return Definition(
        f"tensor/eq-{number}",
        "The posterior of the latent vector, as a Gibbs distribution.",
        equal(sp.Function("dP")(s, Y, Yt), sp.Function("dP_S")(s) * weight),
    )


def _hamiltonian(number: int, posterior: Posterior, strength: Any) -> Parts:
    defined = equal(sp.Function("H")(s), hamiltonian(strength, Y[i1, i2, i3], Yt[j]))
    definition = Definition(f"tensor/eq-{number}/definition", "The Hamiltonian, in terms of the observations.", defined)
    agrees = Claim(
        f"tensor/eq-{number}/likelihood",
        f"The Hamiltonian ({number}) is the one that Bayes' rule gives for the two channels.",
        equal(hamiltonian(strength, *observations(posterior)), posterior.hamiltonian),
        given=[t <= 1, strength > 0],
    )
    return Parts(f"tensor/eq-{number}", "The interpolating Hamiltonian.", [definition, agrees])


_INDEX_SET = "The paper writes the sorted triples as a subset of [n], for [n]³."

channels = Definition(
    "tensor/eq-8",
    "The observations along the path.",
    And(*(y.definition for y in observations(along))),
    note=_INDEX_SET,
)

information = Definition(
    "tensor/eq-9",
    "The normalised mutual information: the mean log-ratio of the likelihood to the evidence.",
    equal(i_n(along), along.information.body / n),
    note="The paper writes it both as I(X; Y, Ỹ | W) and as I(S; Y, Ỹ | W). Given W the likelihood depends on S "
    "through X alone, so each is this one mean, and their equality is not checked apart.",
)

posterior = _posterior(10, along)

partition_function = Definition(
    "tensor/eq-11",
    "The partition function.",
    equal(exp(along.log_partition), sp.Function("E_prior")(exp(-sp.Function("H")(s)))),
)

path_hamiltonian = _hamiltonian(12, along, path(t, epsilon))

bracket = Definition(
    "tensor/eq-13",
    "The Gibbs bracket: the mean under (10).",
    equal(
        along.gibbs(sp.Function("g")(s)),
        sp.Function("E_prior")(sp.Function("g")(s) * exp(-sp.Function("H")(s) - along.log_partition)),
    ),
)

free_entropy = Definition("tensor/eq-14", "The average free entropy.", f_n(along).definition)

fixed_channels = Definition(
    "tensor/eq-30", "The observations at a fixed R.", And(*(y.definition for y in observations(fixed))), note=_INDEX_SET
)

fixed_posterior = _posterior(31, fixed)

fixed_hamiltonian = _hamiltonian(32, fixed, R)

vector_field = Definition("tensor/eq-33", "The vector field of the adaptive path.", G.definition)
