"""Proof of Lemma 7: coupled state evolution, and the potential of a profile"""

from collections.abc import Callable
from typing import Any

import sympy as sp

from .. import facts
from ..claims import Claim, Definition, Erratum, Parts
from ..language import (
    And,
    ByInduction,
    Coupling,
    D,
    Equivalent,
    ForAll,
    Implies,
    Known,
    Lambda,
    Law,
    Rational,
    Sum,
    X,
    arbitrary,
    between,
    equal,
    free_entropy,
    function,
    mmse,
    proposition,
)
from .coupling import L, mu, w
from .fixed_points import mmse_falls
from .potential import error, i_RS, noise, t, v

d, nu, first, last = sp.symbols("d nu a b", integer=True)
Profile = Callable[[Any], Any]

kernel = arbitrary("Lambda", [d], smooth=False)
"""Λ_μν, as a function of ν − μ."""
profile, lower = (arbitrary(name, [mu], smooth=False) for name in ("E", "E'"))
sums_to_one = equal(Sum(kernel(d), (d, -w, w)), 1)


def smoothed(errors: Profile, block: Any = mu) -> Any:
    return Sum(kernel(d) * errors(block + d), (d, -w, w))


def block_snr(errors: Profile, block: Any = mu) -> Any:
    """Σ_μ(E; Δ)⁻²."""
    return (v - smoothed(errors, block)) / noise


def block_potential(errors: Profile, block: Any = mu) -> Any:
    """One term of the sum over μ that the paper displays."""
    pairs = Sum(kernel(d) * (v - errors(block)) * (v - errors(block + d)), (d, -w, w))
    return pairs / (4 * noise) - free_entropy(block_snr(errors, block))


_iterate = function("E", [t, mu], smooth=False)
_in_seed = proposition("block {} is in the seed")(mu)

recursion = Definition(
    "matrix/eq-6",
    "State evolution on the ring, with the seed {−w − 1, ..., w − 1}.",
    And(
        Implies(_in_seed, equal(_iterate(t, mu), 0)),
        Implies(
            ~_in_seed,
            equal(_iterate(t + 1, mu), mmse(block_snr(lambda block: _iterate(t, block)))) & equal(_iterate(0, mu), v),
        ),
    ),
)

seed_positions = Claim(
    "matrix/eq-6/seed",
    "The seed is the same set in (6) and in the proof of Lemma 7, since its negative half wraps round the ring.",
    Equivalent(
        between(-w - 1, mu, w - 1) | between(-w - 1, mu - (L + 1), w - 1),
        between(0, mu, w - 1) | between(L - w, mu, L),
    ),
    given=[between(0, mu, L)],
)

monotone = Claim(
    "matrix/eq-6/monotone",
    "A step of (6) keeps two profiles in their order.",
    mmse(block_snr(lower)) <= mmse(block_snr(profile)),
    given=[ForAll(kernel(d) >= 0, d, -w, w), ForAll(lower(nu) <= profile(nu), nu)],
    steps=[smoothed(lower) <= smoothed(profile)],
    uses=[mmse_falls],
    note="This is the step from which the paper concludes that the profiles fall with t, and so converge.",
)

_flat = (L + 1) * block_potential(lambda _: error)

constant_term = Erratum(
    "matrix/coupled-potential/constant",
    "The constant left out of the coupled potential is not (2w + 1)Lv²/(4Δ).",
    printed=equal(_flat + (2 * w + 1) * L * v**2 / (4 * noise), (L + 1) * i_RS(error, noise)),
    given=[sums_to_one, error <= v],
    counterexample={X: Law({1: 1}), kernel: Lambda(d, Rational(1, 3)), L: 2, w: 1, noise: 1, error: 0},
    corrected=Claim(
        "matrix/coupled-potential/constant/corrected",
        "With the constant (L + 1)v²/(4Δ), a flat profile has the potential (L + 1)·i_RS.",
        equal(_flat + (L + 1) * v**2 / (4 * noise), (L + 1) * i_RS(error, noise)),
        given=[sums_to_one, error <= v],
    ),
    note="The proof of Lemma 7 gives the replica potential of the ring up to a constant (2w + 1)Lv²/(4Δ). For a flat "
    "profile to have the potential (L + 1)·i_RS, the constant must be (L + 1)v²/(4Δ). Only differences of the "
    "potential are used, so the lemma stands.",
)

_term = arbitrary("u", [mu], smooth=False)

_telescoped = equal(Sum(_term(mu - 1) - _term(mu), (mu, first, last)), _term(first - 1) - _term(last))

telescope = Claim(
    "fact/telescoping-sum",
    "A sum of differences of neighbours leaves its two ends.",
    _telescoped,
    given=[first <= last],
    steps=[ByInduction(_telescoped.subs(last, nu), nu, first)],
    held=[first],
)

left, right = sp.symbols("E_left E_right", nonnegative=True)


def shift_change(errors: Profile, low: Any = first, high: Any = last) -> Any:
    """i_{w,L}(𝒮(E)) − i_{w,L}(E), over the blocks from `low` to `high`."""
    return Sum(block_potential(lambda block: errors(block - 1)) - block_potential(errors), (mu, low, high))


def is_flat(errors: Profile, block: Any, level: Any) -> Any:
    """The profile has this level throughout the window of the block."""
    return ForAll(equal(errors(block + d), level), d, -w, w)


flat_window = Claim(
    "matrix/coupled-potential/flat-window",
    "Where the profile is flat, a block has the uncoupled potential.",
    equal(block_potential(profile), i_RS(error, noise) - v**2 / (4 * noise)),
    given=[sums_to_one, error <= v, is_flat(profile, mu, error)],
    steps=[
        equal(smoothed(profile), smoothed(lambda _: error)),
        equal(smoothed(profile), error),
        equal(profile(mu), error),
    ],
    held=[mu, w, error, noise],
)

is_saturated = [
    first <= last,
    left <= v,
    right <= v,
    is_flat(profile, first - 1, left),
    is_flat(profile, last, right),
    ForAll(block_snr(profile) >= 0, mu),
]

telescoping = Claim(
    "matrix/coupled-potential/telescoping",
    "Shifting a saturated profile changes the potential by the difference of i_RS at its two ends.",
    equal(shift_change(profile), i_RS(left, noise) - i_RS(right, noise)),
    given=[sums_to_one, *is_saturated],
    uses=[
        telescope.at({_term: Lambda(mu, block_potential(profile))}),
        flat_window.at({mu: first - 1, error: left}),
        flat_window.at({mu: last, error: right}),
    ],
    held=[first, last, left, right, w, noise],
    note="The sum runs over any range beyond which the profile is flat: there the shift changes no term.",
)

# The gradient sums over the whole ring, so here Λ is any symmetric matrix, and the blocks are numbered from 1.
_matrix, _errors, _direction = Coupling("Lambda"), Known("E"), Known("h")
_m, _k = sp.symbols("mu nu", integer=True, positive=True)
_step = sp.Symbol("epsilon", real=True)


def _over_ring(term: Any, block: Any) -> Any:
    return Sum(term, (block, 1, L + 1))


def _snr(errors: Profile) -> Any:
    return (v - _over_ring(_matrix[_m, _k] * errors(_k), _k)) / noise


def _moved(block: Any) -> Any:
    return _errors[block] + _step * _direction[block]


_pairs = _over_ring(_matrix[_m, _k] * (v - _moved(_m)) * (v - _moved(_k)), _k) / (4 * noise)
_potential = _over_ring(_pairs - free_entropy(_snr(_moved)), _m)
_pull = _over_ring(_matrix[_m, _k] * _direction[_k], _k)

gradient = Claim(
    "matrix/coupled-potential/stationarity/corrected",
    "The gradient of the coupled potential is Λ(E − mmse)/(2Δ), which vanishes wherever (6) holds.",
    equal(D(_potential, _step), _over_ring(_pull * (_moved(_m) - mmse(_snr(_moved))), _m) / (2 * noise)),
    given=[ForAll(_snr(_moved) >= 0, _m, 1, L + 1)],
    steps=[
        equal(
            D(_over_ring(free_entropy(_snr(_moved)), _m), _step),
            -_over_ring(_pull * (v - mmse(_snr(_moved))), _m) / (2 * noise),
        )
    ],
    uses=[facts.free_entropy_slope],
    note="It is stated as the derivative at the profile E + εh, in any direction h.",
)

r, ripple = sp.symbols("r delta", positive=True)
_own_noise = (v - mmse(r)) / r
"""The Δ at which mmse(r) is a fixed point of (4)."""
_three = sp.symbols("E_0:3", real=True)
_rippled = (mmse(r) + ripple, mmse(r) - ripple, mmse(r))
_connected = sum((v - a) * (v - b) for a in _three for b in _three) / (12 * noise)
_connected -= 3 * free_entropy((v - sum(_three) / 3) / noise)

rippled = Claim(
    "matrix/coupled-potential/ripple",
    "For L = 2 and w = 1, where Λ = 1/3, a fixed point of (4) with a ripple (δ, −δ, 0) on it is stationary.",
    And(*(equal(D(_connected, entry), 0) for entry in _three)),
    given=[equal(noise * r, v - mmse(r)), *map(equal, _three, _rippled)],
    uses=[facts.free_entropy_slope],
)

stationarity = Erratum(
    "matrix/coupled-potential/stationarity",
    "A stationary point of the coupled potential need not solve (6).",
    printed=equal(_rippled[0], mmse((v - sum(_rippled) / 3) / _own_noise)),
    given=[between(0, entry, v) for entry in _rippled],
    counterexample={X: Law({0: 1, 1: 1}), r: Rational(1, 4), ripple: Rational(1, 20)},
    corrected=gradient,
    kind="hypothesis",
    uses=[rippled],
    note="The proof of Lemma 7 says that stationarity of the coupled potential is precisely (6). The gradient is Λ "
    "times the residual of (6), so that needs an invertible Λ, which neither the connected ring nor every triangle "
    "has. The counterexample is the stationary profile of matrix/coupled-potential/ripple. The proof uses only that "
    "(6) implies stationarity, and stands.",
)

coupled_potential = Parts(
    "matrix/coupled-potential",
    "The potential of the ring, in the proof of Lemma 7.",
    [constant_term, flat_window, telescoping, rippled, stationarity],
)
