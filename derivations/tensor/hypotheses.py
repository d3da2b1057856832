"""The hypotheses (H1) and (H2), in the form that the concentration bounds use."""

from ..language import Bounded, constant, hidden
from ..language.layers import Generated, Layer
from .model import S, W, X, bounded, p
from .potential import alpha

Xp, xp = hidden("X'", "x'")
Xpp, _ = hidden("X''", "x''")
layer = Layer(W, S, p, X, Xp, Xpp)

slope_max = constant("varphiprime_max", nonnegative=True)
curvature_max = constant("varphiprimeprime_max", nonnegative=True)
latent_max = constant("M_S", nonnegative=True)

generated = Generated(layer, alpha)
norms = [bounded, Bounded(Xp, slope_max), Bounded(Xpp, curvature_max), Bounded(S, latent_max)]
regular = [generated, *norms]
"""(2) at n/p = α, with (H1) and (H2)."""
