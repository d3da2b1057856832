"""Proof of Corollaries 3 and 5: the errors, and the performance of AMP"""

from ..claims import Cited, Claim, Erratum, Parts
from ..language import (
    Abs,
    And,
    E,
    Equivalent,
    ForAll,
    Implies,
    Liminf,
    Limit,
    Limsup,
    Rational,
    Spiked,
    X,
    equal,
    function,
    n,
    relation,
    site_sum,
    sqrt,
    x,
)
from .branches import Delta_RS, amp_is_optimal, least, least_slope, limit, matrix_error, one_singularity, scenario
from .fixed_points import Delta_AMP, E_inf, E_star, ends, stationary_minimum
from .information_bounds import floor
from .model import I, M, Mmmse, N, Vmmse, discrete, errors_defined, i, i_mmse, j, moments, observed, slope
from .potential import iterate, noise, t, v
from .theorem import everywhere, hypotheses
from .transitions import any_prior, two_scales_law

_gibbs = observed.gibbs
is_regular = relation(noise, "!=", Delta_RS)
is_easy = (noise < Delta_AMP) | (noise > Delta_RS)

slopes_converge = Cited(
    "cited/griffiths",
    "The slopes of concave functions converge to that of their limit, where it has one.",
    equal(Limit(slope(I(n, noise)) / n), slope(least(noise))),
    source="Rockafellar, Convex Analysis (1970), Theorem 25.7",
    note="I is concave in 1/Δ, and by Section 1.3 the least potential is analytic on either side of Δ_RS.",
    given=[*scenario, is_regular, ForAll(equal(limit(noise), least(noise)), noise)],
)

_rate = slope(I(n, noise)) / n

rate_converges = Claim(
    "matrix/corollary-3/slope",
    "The slope of I(S; W)/n in 1/Δ tends to a quarter of the matrix error at argmin i_RS.",
    equal(Limit(_rate), matrix_error(E_star(noise)) / 4),
    given=[*hypotheses, is_regular],
    uses=[slopes_converge, everywhere, least_slope],
)

matrix_mmse = Claim(
    "matrix/corollary-3/matrix",
    "With one transition and E S ≠ 0, the matrix-MMSE tends to v² − (v − argmin i_RS)² away from Δ_RS.",
    equal(Limit(Mmmse(n, noise)), matrix_error(E_star(noise))),
    given=[*hypotheses, is_regular],
    steps=[
        Limsup(Mmmse(n, noise)) <= Limsup(4 * _rate + 4 * M**4 / n),
        Liminf(Mmmse(n, noise)) >= Liminf(4 * _rate - 4 * M**4 / n),
    ],
    uses=[rate_converges, i_mmse.at(N=n)],
    held=[noise, n],
    note="The corollary prints neither hypothesis. They come from the deduction of Theorem 1.",
)

nishimori = Claim(
    "matrix/nishimori",
    "The Nishimori identity that the proof of Corollary 3 quotes.",
    equal(E(X[i] * X[j] * _gibbs(x[i] * x[j])), E(_gibbs(x[i] * x[j]) ** 2)),
)

_overlap = site_sum(X[i] * x[i], i, size=N) / N

two_errors = Claim(
    "matrix/two-errors",
    "Up to O(1/n), the matrix-MMSE is at most v² − (v − Vmmse)².",
    Mmmse(N, noise) <= matrix_error(Vmmse(N, noise)) + M**4 / N,
    given=discrete,
    steps=[
        equal(Vmmse(N, noise), v - E(_gibbs(_overlap))),
        relation(E(_gibbs((_overlap - E(_gibbs(_overlap))) ** 2)), ">=", 0),
    ],
    uses=[errors_defined, moments],
    held=[N, noise],
)

amp_error = function("mse_AMP", [n, t, noise], smooth=False)(n, t, noise)

amp_vector_error = Cited(
    "cited/amp-vector-error",
    "At step t, the vector error of AMP tends to Eᵗ. Like that of any estimate, it is at least the MMSE.",
    And(equal(Limit(amp_error), iterate(t, noise)), Vmmse(n, noise) <= amp_error),
    source="Bayati and Montanari (2011); Javanmard and Montanari (2013); Deshpande et al. (2015)",
    given=discrete,
)

late_steps = Claim(
    "matrix/corollary-3/late-steps",
    "A bound on the vector error of every step holds in the limit.",
    floor <= E_inf(noise),
    given=[ForAll(floor <= iterate(t, noise), t)],
    steps=[floor <= Limsup(iterate(t, noise), t)],
    uses=[ends],
    held=[noise],
)

_vector = Vmmse(n, noise)

at_most_amp = Claim(
    "matrix/corollary-3/upper",
    "The vector-MMSE is at most the error of AMP.",
    Limsup(_vector) <= E_inf(noise),
    given=discrete,
    steps=[Limsup(_vector) <= Limsup(amp_error), Limsup(_vector) <= iterate(t, noise)],
    uses=[amp_vector_error, late_steps.at({floor: Limsup(_vector)})],
    held=[noise],
)

_floor = v - sqrt(Abs(v**2 + M**4 / n - Mmmse(n, noise)))

at_least_argmin = Claim(
    "matrix/corollary-3/lower",
    "With one transition and E S ≠ 0, the vector-MMSE is at least argmin i_RS in the limit, away from Δ_RS.",
    Liminf(_vector) >= E_star(noise),
    given=[*hypotheses, is_regular],
    steps=[_vector >= _floor, Liminf(_vector) >= Liminf(_floor)],
    uses=[two_errors.at(N=n), matrix_mmse, stationary_minimum],
    held=[noise],
)

signs = Spiked("rademacher")
_vector_of_signs = function("Vmmse_pm", [n, noise], smooth=False)(n, noise)

symmetry = Cited(
    "cited/sign-symmetry",
    "For the ±1 prior, s and −s are equally likely given W. So the posterior mean is 0, and the vector-MMSE is 1.",
    equal(_vector_of_signs, 1),
    source="Bayes' rule: (1) does not change when s changes sign",
)

signs_example = Claim(
    "matrix/corollary-3/signs",
    "For the ±1 prior at Δ = 1/2, the potential is least at an E below 0.39.",
    signs.at(noise=Rational(1, 2)).error < Rational(39, 100),
)

vector_mmse = Erratum(
    "matrix/corollary-3/vector",
    "For a symmetric prior, the vector-MMSE does not tend to argmin i_RS.",
    printed=equal(Limit(_vector_of_signs), signs.at(noise=noise).error),
    given=[noise < signs.noise_threshold("amp")],
    counterexample={noise: Rational(1, 2)},
    steps=[Liminf(_vector_of_signs) >= 1, Limsup(_vector_of_signs) <= 1],
    uses=[symmetry, signs_example],
    corrected=Claim(
        "matrix/corollary-3/vector/corrected",
        "With one transition and E S ≠ 0, the vector-MMSE tends to argmin i_RS below Δ_AMP and above Δ_RS.",
        equal(Limit(_vector), E_star(noise)),
        given=[*hypotheses, is_easy],
        uses=[at_most_amp, at_least_argmin, amp_is_optimal, one_singularity],
        held=[noise],
    ),
    kind="hypothesis",
    note="Corollary 3 says that below Δ_AMP the vector-MMSE tends to argmin i_RS. For the ±1 prior it is 1 at every "
    "n, since s and −s cannot be told apart; Δ_AMP = 1 is taken as the paper means it, with a vanishing bias. That "
    "bias cannot be removed here. The statement holds with E S ≠ 0 and one transition, and the matrix-MMSE and "
    "Theorem 1 stand.",
)

corollary_3 = Parts(
    "matrix/corollary-3", "The limits of the matrix-MMSE and the vector-MMSE.", [matrix_mmse, vector_mmse]
)

corollary_5 = Erratum(
    "matrix/corollary-5",
    "With two transitions, AMP can be trapped above Δ_RS.",
    printed=Equivalent(
        equal(any_prior.at(noise=noise).amp_gap, 0),
        (noise < any_prior.noise_threshold("amp", 1)) | (noise > any_prior.noise_threshold("information", 1)),
    ),
    given=[any_prior.most_fixed_points <= 3],
    counterexample={X: two_scales_law, noise: Rational(2, 25)},
    corrected=Claim(
        "matrix/corollary-5/corrected",
        "With one transition, E S ≠ 0 and Δ ≠ Δ_RS, AMP reaches both errors if and only if Δ < Δ_AMP or Δ > Δ_RS.",
        And(
            Equivalent(equal(E_inf(noise), E_star(noise)), is_easy),
            Equivalent(equal(matrix_error(E_inf(noise)), Limit(Mmmse(n, noise))), is_easy),
            Implies(is_easy, equal(E_inf(noise), Limit(_vector))),
        ),
        given=[*hypotheses, is_regular],
        uses=[amp_is_optimal, matrix_mmse, vector_mmse, ends, stationary_minimum],
        held=[noise],
    ),
    kind="hypothesis",
    note="Corollary 5 says that AMP is optimal if and only if Δ < Δ_AMP or Δ > Δ_RS. A prior with at most three "
    "stationary points can have two transitions, and then this fails: at Δ = 0.08 if Δ_RS is the first, as here, and "
    "at Δ = 0.01 if it is the second (matrix/one-transition/example). Its vector part also fails for symmetric "
    "priors, as that of Corollary 3 does. It holds with one transition, which the paper means to assume, and "
    "E S ≠ 0. At Δ_RS itself the argmin is not unique, and nothing is claimed.",
)
