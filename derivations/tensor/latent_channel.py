"""Appendix A: the latent information and its Legendre transform (Lemma 3).

The lemma is about any bounded prior, so X stands for its S here.
"""

import sympy as sp

from .. import capacity, facts
from ..claims import Claim, Erratum, Parts
from ..language import (
    And,
    Bounded,
    Concave,
    Convex,
    ForAll,
    Law,
    Liminf,
    Limit,
    Limsup,
    Nondecreasing,
    Sup,
    X,
    between,
    chain,
    defined,
    equal,
    exp,
    information,
    log,
    oo,
    relation,
    second_moment,
    sqrt,
)
from .potential import r, r_s

M_S = sp.Symbol("M_S", positive=True)
y, u = sp.symbols("y u", real=True)
depth, height = sp.symbols("d B", positive=True)
"""The paper's x is called y, and is −d where it is negative."""
support = Bounded(X, M_S)

transform = defined("I^*", [y], Sup(information(r_s) + y * r_s, r_s, 0, oo))

information_shape = Claim(
    "tensor/lemma-3/information",
    "The information of the latent channel is nonnegative, nondecreasing and concave.",
    And(
        relation(information(r_s), ">=", 0),
        Nondecreasing(information(r_s), r_s, 0, oo),
        Concave(information(r_s), r_s, 0, oo),
    ),
    uses=[facts.i_mmse, facts.mmse_is_nonnegative, capacity.information_bends, capacity.information_is_nonnegative],
    note="X stands for the paper's S. That the information is twice differentiable is dominated convergence, which "
    "is not checked.",
)

transform_shape = Claim(
    "tensor/lemma-3/transform",
    "The Legendre transform I* is nonnegative, nondecreasing and convex on (−∞, 0].",
    And(relation(transform(-depth), ">=", 0), Nondecreasing(transform(y), y, -oo, 0), Convex(transform(y), y, -oo, 0)),
    steps=[chain(transform(-depth), ">=", information(0), "=", 0)],
    uses=[facts.no_information_without_signal],
    note="The paper's x is y, and is −d where it is negative.",
)

infinite = Claim(
    "tensor/lemma-3/infinite",
    "For y > 0 the transform is +∞: what it maximises passes any B, at r_s = B/y.",
    relation(information(height / y) + y * (height / y), ">=", height),
    given=[y > 0],
    uses=[capacity.information_is_nonnegative],
)

_entropy_bound = Sup(log(2 * M_S * sqrt(exp(u) / (2 * sp.pi * sp.E))) - depth * exp(u), u)
"""With r_s = exp(u), as the logarithm has no value at r_s = 0."""
_closed_form = log(M_S**2 / (sp.pi * sp.E**2 * depth))
_case = {M_S: 1, depth: 1}


entropy_values = Claim(
    "tensor/lemma-3/values",
    "The supremum in the proof of Lemma 3 is at least each value under it, and at most half the printed closed form.",
    between(_entropy_bound.body, _entropy_bound, _closed_form / 2),
    uses=[capacity.log_tangent.at(z=2 * depth * exp(u))],
    held=[depth, M_S],
)

_maximum = Claim(
    "tensor/lemma-3/closed-form/corrected",
    "The supremum is half the printed value, and is reached at r_s = 1/(2d).",
    equal(_entropy_bound, _closed_form / 2),
    uses=[entropy_values.at(u=-log(2 * depth))],
    held=[depth, M_S],
)

closed_form = Erratum(
    "tensor/lemma-3/closed-form",
    "In the proof of Lemma 3, the value of the supremum lacks a factor 1/2.",
    equal(_entropy_bound, _closed_form),
    counterexample=_case,
    corrected=_maximum,
    uses=[_maximum.at(d=1, M_S=1)],
    note="The last display of Lemma 3's proof gives ln(M²/(π·e²·|x|)) as the value of a supremum. The value is half "
    "of that. Only its being finite is used, and the lemma stands. Here x is −d, and r_s is exp(u).",
)

_ceiling = log(1 + M_S**2 / (2 * depth)) / 2

_quotient = (1 + r_s * M_S**2) / (1 + M_S**2 / (2 * depth))

finite = Erratum(
    "tensor/lemma-3/finite",
    "The differential entropy of S does not bound the information from above: the printed bound on I* fails.",
    relation(transform(-depth), "<=", _entropy_bound),
    counterexample=_case | {X: Law({1: 1, -1: 1})},
    corrected=Claim(
        "tensor/lemma-3/finite/corrected",
        "For y = −d < 0 the transform is finite, by the capacity of the Gaussian channel.",
        ForAll(relation(information(r_s) - depth * r_s, "<=", _ceiling), r_s, 0, oo),
        given=[support],
        steps=[
            second_moment() <= M_S**2,
            information(r_s) <= log(1 + r_s * M_S**2) / 2,
            _quotient - 1 <= 2 * depth * r_s,
            log(_quotient) <= 2 * depth * r_s,
            equal(log(_quotient), log(1 + r_s * M_S**2) - 2 * _ceiling),
        ],
        uses=[capacity.capacity.at(P=M_S**2), capacity.log_tangent.at(z=_quotient), facts.second_moment_defined],
        held=[depth, M_S],
    ),
    kind="gap",
    given=[support],
    uses=[transform_shape.at(d=1), _maximum.at(d=1, M_S=1)],
    note="The last display of Lemma 3's proof bounds I*(x) from above through the differential entropy of S. But I* is "
    "nonnegative, and that bound can be negative, with or without its missing factor 1/2. The capacity bound "
    "I ≤ ln(1 + r·M²)/2 does the job, so the lemma stands. Here x is −d.",
)

at_zero = Claim(
    "tensor/lemma-3/at-zero",
    "At 0 the transform is the limit of the information.",
    chain(transform(0), "=", Sup(information(r_s), r_s, 0, oo), "=", Limit(information(r_s), r_s)),
    steps=[
        relation(information(r), "<=", Liminf(information(r_s), r_s)),
        chain(Limsup(information(r_s), r_s), "<=", transform(0), "<=", Liminf(information(r_s), r_s)),
    ],
    uses=[capacity.information_rises.at({capacity.higher: r_s})],
    note="Checked where the supremum is finite, as it is for a prior of finite entropy.",
)

lemma_3 = Parts(
    "tensor/lemma-3",
    "The latent information is concave, and its transform is convex and finite on (−∞, 0).",
    [information_shape, transform_shape, infinite, finite.corrected, at_zero],
    note="The lemma holds as stated. One display of its proof does not: see tensor/lemma-3/finite.",
)
