"""Section II: the spiked tensor with a generative prior.

The proofs about Gibbs brackets use two things only of (2): that X is bounded, and that its sites are exchangeable.
A cited theorem about X, and so whatever rests on one, is about the spike (2) under (H1) and (H2).
"""

import sympy as sp

from ..claims import Definition
from ..language import (
    Bounded,
    E,
    Exchangeable,
    Named,
    Posterior,
    Side,
    X,
    constant,
    equal,
    function,
    hidden,
    n,
    overlap,
    site_sum,
    sites,
    sqrt,
    tensor_channel,
    x,
)

snr = sp.Symbol("lambda", positive=True)
p = constant("p", integer=True, positive=True)
i, j, k, l, i1, i2, i3, j1, j2, j3 = sites("i j k l i1 i2 i3 j1 j2 j3")

S, s = hidden("S", "s")
W = Side("W")
phi = function("varphi", [sp.Symbol("z", real=True)])
phi_max = constant("varphi_max", nonnegative=True)
"""‖φ‖∞."""
rho_x = constant("rho_x", nonnegative=True)

bounded = Bounded(X, phi_max)
exchangeable = Exchangeable(X)
"""Because the rows of W are independent and alike."""

X3, x3 = (vector[i1] * vector[i2] * vector[i3] for vector in (X, x))
Q = Named("Q", overlap(x, X))

observed = Posterior([tensor_channel(snr / n**2, 3)], label=[n, snr])
h_n = Named(sp.Function("h_n")(snr), observed.information / n)
"""I(X; Y | W) / n."""
tensor_mmse = Named(sp.Function("MMSE_n")(snr), E(site_sum((X3 - observed.gibbs(x3)) ** 2, i1, i2, i3)) / n**3)

observations = Definition(
    "tensor/eq-1",
    "The observed tensor, for i ≤ j ≤ k.",
    equal(Side("Y")[i, j, k], observed.channels[0].observation(i, j, k)),
)

generative_prior = Definition(
    "tensor/eq-2",
    "The spike, from the latent vector S and the known matrix W.",
    equal(X[i], phi(site_sum(W[i, l] * S[l], l, size=p) / sqrt(p))),
)

tensor_error = Definition("tensor/eq-5", "The tensor-MMSE.", tensor_mmse.definition)
