"""The capacity of the Gaussian channel, from the I-MMSE relation."""

import sympy as sp

from rankone.derivations import Claim, Erratum, facts
from rankone.derivations.language import (
    Concave,
    D,
    E,
    Integral,
    Law,
    X,
    Z,
    chain,
    equal,
    information,
    log,
    mmse,
    oo,
    scalar_channel,
    second_moment,
    sqrt,
    x,
)

r, snr = sp.symbols("r snr", nonnegative=True)
a = sp.Symbol("a", real=True)
gibbs = scalar_channel(r).gibbs
Y = sqrt(r) * X + Z
power = second_moment()
definitions = [facts.mmse_defined, facts.second_moment_defined]

no_better_estimate = Claim(
    "channel/linear-estimate",
    "No multiple of Y estimates X better than the posterior mean does.",
    chain(mmse(r), "<=", E((X - a * Y) ** 2), "=", (1 - a * sqrt(r)) ** 2 * power + a**2),
    steps=[equal(E((X - a * Y) ** 2), mmse(r) + E((gibbs(x) - a * Y) ** 2))],
    uses=definitions,
)

gaussian_is_hardest = Claim(
    "channel/gaussian-is-hardest",
    "The mmse is at most that of a Gaussian of the same power.",
    mmse(r) <= power / (1 + r * power),
    uses=[no_better_estimate.at(a=sqrt(r) * power / (1 + r * power)), facts.second_moment_is_nonnegative],
)

capacity = Claim(
    "channel/capacity",
    "No input carries more information than a Gaussian one.",
    chain(
        information(snr),
        "=",
        Integral(mmse(r), (r, 0, snr)) / 2,
        "<=",
        Integral(power / (1 + r * power), (r, 0, snr)) / 2,
        "=",
        log(1 + snr * power) / 2,
    ),
    given=[power > 0],
    steps=[equal(Integral(D(information(r), r), (r, 0, snr)), Integral(mmse(r), (r, 0, snr)) / 2)],
    uses=[facts.i_mmse, facts.no_information_without_signal, gaussian_is_hardest],
)

concave = Claim(
    "channel/concave",
    "The information is concave in the snr.",
    Concave(information(r), r, 0, oo),
    steps=[equal(D(information(r), r, 2), -E(gibbs((x - gibbs(x)) ** 2) ** 2) / 2)],
    uses=[facts.information_defined],
)

slip = Erratum(
    "channel/slip",
    "A made-up slip, to show how one is recorded: the bound 1/(1 + r) lacks its hypothesis of unit power.",
    printed=mmse(r) <= 1 / (1 + r),
    counterexample={r: sp.Rational(1, 4), X: Law({-2: 1, 2: 1})},
    corrected=Claim(
        "channel/slip/corrected",
        "The mmse of a signal of at most unit power is at most 1/(1 + r).",
        mmse(r) <= 1 / (1 + r),
        given=[power <= 1],
        uses=[gaussian_is_hardest, facts.second_moment_is_nonnegative],
    ),
    kind="hypothesis",
)
