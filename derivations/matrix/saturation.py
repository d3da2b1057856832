"""Lemma 7: threshold saturation"""

from typing import Any

import sympy as sp

from ..claims import Cited, Claim
from ..language import And, ForAll, Implies, Lambda, Liminf, constant, equal, function, substitute
from .branches import Delta_RS, E_good, good_potential, scenario
from .coupled_potential import (
    d,
    first,
    is_saturated,
    kernel,
    last,
    left,
    monotone,
    profile,
    right,
    shift_change,
    stationarity,
    sums_to_one,
    telescoping,
)
from .coupling import L, conditions, is_admissible, mu, w
from .potential import i_RS, noise

_coupled = [*scenario, is_admissible]
_ring = [noise, w, L]
peak = function("E_max", _ring, smooth=False)(*_ring)
"""The largest entry of the profile at which (6) ends."""
stalls = And(noise < Delta_RS, w >= 1, 2 * w <= L, peak > E_good(noise))

_entries = function("Lambda", [d, w], smooth=False)
_saturated = function("E^s", [mu, *_ring], smooth=False)
_from, _to = (function(name, _ring, smooth=False, integer=True)(*_ring) for name in "ab")
_functions = {kernel: Lambda(d, _entries(d, w)), profile: Lambda(mu, _saturated(mu, *_ring))}
_ends = {first: _from, last: _to, left: E_good(noise), right: peak}


def _on_saturated(statement: Any) -> Any:
    for general, particular in _functions.items():
        statement = statement.replace(general, particular)
    return substitute(statement, _ends)


_SKETCH = "the proof sketch of Lemma 7, after Yedla et al. (2014) and Barbier et al. (2016)"
K = function("K", [noise], smooth=False)(noise)

saturated = Cited(
    "cited/saturated-profile",
    "A fixed point that rises above E_good is unimodal, and gives a saturated profile from E_good to its peak.",
    And(*map(_on_saturated, [sums_to_one, *is_saturated]), E_good(noise) >= 0),
    source=_SKETCH,
    given=[*_coupled, stalls],
    uses=[monotone],
)

taylor = Cited(
    "cited/shift-is-small",
    "The profile is stationary wherever the shift moves it, so the potential changes by O(1/w), uniformly in L.",
    _on_saturated(shift_change(profile)) >= -K / w,
    source=_SKETCH,
    given=[*_coupled, stalls],
    uses=[stationarity, conditions],
)

_gap = function("delta", [noise], smooth=False, positive=True)(noise)

basin = Cited(
    "cited/basin",
    "The peak is outside the basin of E_good, so its potential is higher by at least δ = i_RS(E_bad) − i_RS(E_good).",
    i_RS(peak, noise) >= good_potential(noise) + _gap,
    source=_SKETCH,
    given=[*_coupled, stalls],
    note="δ is positive because Δ < Δ_RS. Below Δ_AMP the basin is all of [0, v], and there is no such peak.",
)

narrow = Claim(
    "matrix/lemma-7/narrow-window",
    "Below Δ_RS, only a narrow window can leave the ring above E_good.",
    w * _gap <= K,
    given=[*_coupled, stalls],
    uses=[saturated, taylor, basin, telescoping.at({**_functions, **_ends})],
    held=_ring,
)

Delta_ring = function("Delta_AMP", [w, L], smooth=False)(w, L)
Delta_coupled = constant("Delta_AMP,coup", positive=True)
coupled_threshold = [
    ForAll(ForAll(ForAll(Implies(peak <= E_good(noise), noise <= Delta_ring), noise), L), w),
    equal(Delta_coupled, Liminf(Liminf(Delta_ring, L), w)),
]
"""Δ_{AMP,w,L} is at least every Δ at which the ring ends at or below E_good, and Δ_{AMP,coup} is its lower limit."""

wide = Claim(
    "matrix/lemma-7/wide-window",
    "For any Δ < Δ_RS, a wide enough window has its threshold above Δ.",
    noise <= Delta_ring,
    given=[*_coupled, coupled_threshold[0], noise < Delta_RS, w >= sp.Max(K / _gap, 0) + 1, 2 * w <= L],
    uses=[narrow],
    held=_ring,
)

in_the_limit = Claim(
    "matrix/lemma-7/limit",
    "Δ_AMP,coup is at least every Δ < Δ_RS.",
    noise <= Delta_coupled,
    given=[*_coupled, *coupled_threshold, noise < Delta_RS],
    steps=[noise <= Liminf(Liminf(Delta_ring, L), w)],
    uses=[wide],
    held=[noise],
)

lemma_7 = Claim(
    "matrix/lemma-7",
    "Threshold saturation: with one transition and E S ≠ 0, state evolution on the ring works up to Δ_RS.",
    Delta_coupled >= Delta_RS,
    given=[*_coupled, *coupled_threshold],
    note="The lemma prints neither hypothesis; Sections 1.2 and 1.3 suggest both. Δ_AMP,coup is taken to be finite. "
    "The telescoping sum is proved; the shape of the profile, the O(1/w) estimate and the basin are only sketched in "
    "the paper, and are cited.",
    uses=[in_the_limit.at({noise: (Delta_coupled + Delta_RS) / 2})],
)
