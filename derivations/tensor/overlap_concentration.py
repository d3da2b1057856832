"""Appendix C: the overlap concentrates around its expectation (Proposition 5)."""

from ..claims import Claim, Definition, Parts
from ..language import Rational, equal, function, log, n, relation
from .convexity import quenched
from .fluctuations import L, thermal, total, total_fluctuations
from .free_entropy_concentration import polynomial_grows
from .hypotheses import regular
from .interpolation import t
from .model import Q, phi_max, snr
from .quenched_fluctuations import (
    C_L,
    M,
    absorption,
    parameters,
    quenched_concentration,
    quenched_constant,
    rate,
    within_M,
)
from .thermal_fluctuations import a, b, observable_concentrates, over_the_interval

integrated = Claim(
    "tensor/eq-110",
    "The integral of (70).",
    relation(snr**2 / 16 * over_the_interval(total(Q)), "<=", over_the_interval(total(L))),
    given=[t <= 1, a < b],
    uses=[total_fluctuations],
    held=parameters,
)

two_kinds = Claim(
    "tensor/thermal-and-quenched",
    "After (110): the fluctuations of 𝓛 are the thermal and the quenched ones.",
    equal(over_the_interval(total(L)), over_the_interval(thermal(L)) + over_the_interval(quenched)),
    given=[t <= 1],
)

_weight, _factor = snr * phi_max**2 / 4, M / 2 + Rational(3, 2)
thermal_absorbed = absorption("proposition-6", (log(b / a) / 2 + 1) / n, _factor)

C = function("C", [snr, M], 16 / snr**2 * (_weight * _factor + C_L(snr, M)))
overlap_constant = Definition("tensor/overlap-constant", "The constant of (66).", C.definition)

constant_is_nonnegative = Claim(
    "tensor/overlap-constant-is-nonnegative",
    "The constant of (66) is not negative.",
    relation(C(snr, M), ">=", 0),
    uses=[overlap_constant, quenched_constant, polynomial_grows.at(R=2 * M)],
)

overlap_concentrates = Claim(
    "tensor/eq-66",
    "The overlap is near its expectation, on average over R.",
    relation(over_the_interval(total(Q)), "<=", C(snr, M) * rate),
    given=[*regular, t <= 1, *within_M],
    uses=[
        thermal_absorbed.at(v=over_the_interval(thermal(L)), c=_weight),
        *(overlap_constant, integrated, two_kinds, observable_concentrates, quenched_concentration),
    ],
    held=parameters,
    note="It holds for every n. The constant also depends on α, as that of (113) does.",
)

proposition_5 = Parts("tensor/proposition-5", "Concentration of the overlap.", [overlap_concentrates])
