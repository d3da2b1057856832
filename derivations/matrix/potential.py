"""Section 1.2: the replica symmetric potential and state evolution."""

import sympy as sp

from .. import facts, iid
from ..claims import Claim, Definition, Parts
from ..language import (
    D,
    Equivalent,
    Minimised,
    Named,
    arbitrary,
    chain,
    defined,
    equal,
    free_entropy,
    function,
    information,
    mmse,
    second_moment,
    substitute,
)

error = sp.Symbol("E", nonnegative=True)
noise = sp.Symbol("Delta", positive=True)
snr = iid.snr
"""1/Δ."""
t = sp.Symbol("t", integer=True, nonnegative=True)
v = Named("v", second_moment())

effective_snr = defined("Sigma^-2", [error, noise], (v - error) / noise)
i_RS = defined(
    "i_RS", [error, noise], ((v - error) ** 2 + v**2) / (4 * noise) - free_entropy(effective_snr(error, noise))
)
iterate = function("E", [t, noise], smooth=False)
"""Eᵗ."""

potential = Definition("matrix/eq-2", "The replica symmetric potential.", i_RS(error, noise).definition)

state_evolution = Definition(
    "matrix/eq-4",
    "State evolution.",
    equal(iterate(t + 1, noise), mmse(effective_snr(iterate(t, noise), noise))) & equal(iterate(0, noise), v),
)

order_two = Claim(
    "matrix/order-2",
    "The potential is the general one at order 2, with q = v − E and λ = 1/Δ.",
    chain(
        i_RS(error, noise),
        "=",
        information(effective_snr(error, noise)) + error**2 / (4 * noise),
        "=",
        substitute(iid.potential, {iid.k: 2, iid.rho: v, iid.q: v - error, snr: 1 / noise}),
    ),
    given=[error <= v],
    uses=[potential, iid.defined, facts.information_from_free_entropy],
)

is_fixed = equal(error, mmse(effective_snr(error, noise)))

slope = Claim(
    "matrix/slope",
    "The slope of the potential is proportional to the step that state evolution takes.",
    equal(D(i_RS(error, noise), error), (error - mmse(effective_snr(error, noise))) / (2 * noise)),
    given=[error <= v],
    uses=[potential, facts.free_entropy_slope],
)

stationarity = Claim(
    "matrix/stationarity",
    "The stationary points of the potential are the fixed points of state evolution.",
    Equivalent(equal(D(i_RS(error, noise), error), 0), is_fixed),
    given=[error <= v],
    uses=[slope, state_evolution],
)

branch = arbitrary("E_*", [snr])
other = sp.Symbol("E'", nonnegative=True)
at_fixed_point = Claim(
    "matrix/envelope/fixed-point",
    "At a fixed point, the slope in 1/Δ is a quarter of the matrix error.",
    equal(D(i_RS(error, 1 / snr), snr), (v**2 - (v - error) ** 2) / 4),
    given=[error <= v, substitute(is_fixed, {noise: 1 / snr})],
    uses=[potential, facts.free_entropy_slope],
)
along_branch = Claim(
    "matrix/envelope/branch",
    "Along a smooth branch of fixed points, the total derivative in 1/Δ is a quarter of the matrix error.",
    equal(D(i_RS(branch(snr), 1 / snr), snr), (v**2 - (v - branch(snr)) ** 2) / 4),
    given=[branch(snr) <= v, substitute(is_fixed, {error: branch(snr), noise: 1 / snr})],
    uses=[potential, facts.free_entropy_slope],
)
at_minimum = Claim(
    "matrix/envelope/minimum",
    "At a minimum over [0, v], inside or at an end, the slope in 1/Δ is a quarter of the matrix error.",
    at_fixed_point.statement,
    given=[Minimised(i_RS(other, 1 / snr), other, 0, v, error)],
    uses=[potential, facts.free_entropy_slope, facts.mmse_is_nonnegative],
)
envelope = Parts(
    "matrix/envelope", "d i_RS/dΔ⁻¹ = (v² − (v − E)²)/4 at the optimum.", [at_fixed_point, along_branch, at_minimum]
)
