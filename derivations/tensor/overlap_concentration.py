"""Appendix C: the overlap concentrates around its expectation (Proposition 5)."""

import sympy as sp

from ..claims import Claim, Parts
from ..language import function, log, n, relation
from .fluctuations import total
from .hypotheses import regular
from .interpolation import t
from .model import Q, snr
from .thermal_fluctuations import a, b, over_the_interval

delta, M = sp.symbols("delta M", positive=True)
C = function("C", [snr, M], nonnegative=True)
constant_is_nonnegative = Claim("tensor/overlap-constant", "C is not negative.", relation(C(snr, M), ">=", 0))
overlap_concentrates = Claim(
    "tensor/eq-66",
    "The overlap concentrates, on average over R.",
    relation(over_the_interval(total(Q)), "<=", C(snr, M) * (1 / (delta**2 * n) - log(a) / n + delta / (a - delta))),
    given=[*regular, t <= 1, delta < a, a < 1, a < b, b < M],
)
proposition_5 = Parts("tensor/proposition-5", "Concentration of the overlap.", [overlap_concentrates])
