"""Lemma 6: coupling leaves the information per variable as it is"""

from typing import Any

import sympy as sp

from ..claims import Cited, Claim, Erratum
from ..language import (
    And,
    Coupling,
    ForAll,
    Law,
    Liminf,
    Limit,
    Limsup,
    Nonincreasing,
    X,
    arbitrary,
    between,
    chain,
    constant,
    equal,
    function,
    n,
    relation,
    substitute,
)
from ..language.variables import renamed
from .branches import limit, limit_exists
from .coupling import L, Lambda, eigenvalues, is_admissible
from .interpolation import (
    Other,
    diagonal_at_most_one,
    forms,
    fourth,
    free_energy,
    moments,
    noise_of,
    path,
    remainder,
    ring,
    rows,
    size,
    slack,
    square,
    t,
    trace,
)
from .model import I, M, bounded, discrete
from .potential import noise

decoupled, connected = Coupling("Lambda^0"), Coupling("Lambda^c")
"""The matrices for w = 0 and w = L/2. Like Λ, they change with n and L."""
is_ring = [*discrete, is_admissible]
margin = M**4 * (L + 1) / noise


def _pair(first: Any, second: Any) -> dict[Any, Any]:
    """Two other matrices, with their noises, in the place of Λ and Λ′."""
    return {Lambda: first, Other: second, noise_of(Lambda): noise_of(first), noise_of(Other): noise_of(second)}


_swapped = _pair(Other, Lambda)
_diagonals = [diagonal_at_most_one(Lambda), diagonal_at_most_one(Other)]
_ordered_forms = ForAll(forms <= 0, t, 0, 1)
_comparable = [*_diagonals, _ordered_forms, rows, renamed(rows, _swapped)]
_independent = [moments, square**2 <= fourth, fourth <= M**4]

monotone = Claim(
    "matrix/lemma-6/monotone",
    "If qᵀΛq ≤ qᵀΛ′q along the path, the free energy rises along it, up to O(1) as n grows.",
    Nonincreasing(path.free_entropy - size * slack * t, t, 0, 1),
    given=[bounded, *_diagonals, _ordered_forms],
    uses=[remainder],
    held=[n, L, noise],
)

_start, _end = (substitute(path.free_entropy, {t: time}) for time in (0, 1))

free_energies = Claim(
    "matrix/lemma-6/free-energies",
    "If qᵀΛq ≤ qᵀΛ′q along the path, the free energy of Λ is the larger, up to O(1) as n grows.",
    chain(
        ring(Lambda).free_entropy, "=", _end, "<=", _start + size * slack, "=", ring(Other).free_entropy + size * slack
    ),
    given=monotone.given,
    uses=[monotone],
    held=[n, L, noise],
)

order = Claim(
    "matrix/lemma-6/order",
    "If qᵀΛq ≤ qᵀΛ′q along the path, the information of Λ is the larger, up to O(1) as n grows.",
    ring(Other).information <= ring(Lambda).information + margin,
    given=[bounded, *_comparable, *_independent],
    steps=[relation(trace, ">=", 0), renamed(trace, _swapped) <= size],
    uses=[free_energies, free_energy, free_energy.at(_swapped)],
    held=[n, L, noise],
)

_steps = _pair(Lambda, decoupled), _pair(connected, Lambda)

circulant = Cited(
    "cited/circulant-matrices",
    "The three matrices are stochastic, and their quadratic forms are in the order of their eigenvalues.",
    And(*(renamed(part, pair) for pair in _steps for part in _comparable)),
    source="the spectral theorem: symmetric circulant matrices have the Fourier modes as a common orthogonal basis",
    given=is_ring,
    uses=[eigenvalues],
)

independence = Cited(
    "cited/independent-squares",
    "The mean of a product of independent squares is the product of their means.",
    And(*_independent),
    source="independence, and Jensen's inequality for v² ≤ E S⁴",
    given=discrete,
)

ordering = Claim(
    "matrix/lemma-6/ordering",
    "The informations rise from w = 0 to w = L/2, up to O(1) as n grows.",
    chain(
        ring(decoupled).information,
        "<=",
        ring(Lambda).information + margin,
        "<=",
        ring(connected).information + 2 * margin,
    ),
    given=is_ring,
    uses=[circulant, independence, *(order.at(pair) for pair in _steps)],
    note="The paper's O(1) is written out here, and grows with L. Lemma 6 lets n grow first, so that does not matter.",
    held=[n, L, noise],
)

copies = Erratum(
    "matrix/lemma-6/copies",
    "The decoupled ring is L + 1 copies of the model, not L.",
    printed=equal(ring(decoupled).information, L * I(n, noise)),
    counterexample={X: Law({0: 1, 1: 1}), decoupled: 1, L: 0, n: 1, noise: 1},
    corrected=Cited(
        "matrix/lemma-6/copies/corrected",
        "For w = 0 the information is (L + 1)·I(S; W). For w = L/2 it is that of one system of size n(L + 1).",
        And(
            equal(ring(decoupled).information, (L + 1) * I(n, noise)),
            equal(ring(connected).information, I(size, noise)),
        ),
        source="the additivity of mutual information over independent blocks; (5) with Λ = 1/(L + 1) is (1)",
        given=discrete,
    ),
    note="The end of the proof of Lemma 6 says that the information for w = 0 is L times I(S; W). The ring has L + 1 "
    "blocks, so the factor is L + 1, which is what the proof divides by. The lemma stands.",
)

window = constant("w", integer=True, nonnegative=True)
entropy = constant("H", nonnegative=True)
I_seeded = function("I_seeded", [n, L, noise], smooth=False)
"""I_{w,L}(S; W)."""
per_variable = I_seeded(n, L, noise) / size
_seed = (2 * window + 1) * entropy / (L + 1)

seed = Cited(
    "cited/seed",
    "Revealing the 2w + 1 blocks of the seed changes the information by no more than their entropy.",
    between(-size * _seed, I_seeded(n, L, noise) - ring(Lambda).information, size * _seed),
    source="the chain rule; the paper calls it an easy argument",
    given=is_ring,
)

_lowest, _highest = I(n, noise) / n - 4 * slack - _seed, I(size, noise) / size + 4 * slack + _seed

sandwich = Claim(
    "matrix/lemma-6/sandwich",
    "Per variable, the seeded ring lies between the plain models of sizes n and n(L + 1).",
    between(_lowest, per_variable, _highest),
    given=is_ring,
    uses=[ordering, copies, seed],
    held=[n, L, noise],
)

subsequence = Cited(
    "cited/subsequence",
    "The sizes n(L + 1) give the same limit as all sizes.",
    equal(Limit(I(size, noise) / size), limit(noise)),
    source="a subsequence of a convergent sequence has its limit",
    given=[limit_exists.statement],
)

_upper, _lower = Limsup(per_variable), Liminf(per_variable)

at_fixed_length = Claim(
    "matrix/lemma-6/fixed-length",
    "As n grows at a fixed L, only the seed sets the ring apart from the plain model.",
    chain(limit(noise) - _seed, "<=", _lower, "<=", _upper, "<=", limit(noise) + _seed),
    given=is_ring,
    steps=[_upper <= Limsup(_highest), _lower >= Liminf(_lowest)],
    uses=[sandwich, limit_exists, subsequence],
    held=[n, L, noise],
)

_sequence = arbitrary("u", [L], smooth=False)
_centre, _radius = sp.symbols("c r", real=True)
_bounds = _centre - _radius / (L + 1), _centre + _radius / (L + 1)

squeeze = Claim(
    "fact/squeeze",
    "A sequence within O(1/L) of a number tends to it.",
    equal(Limit(_sequence(L), L), _centre),
    given=[ForAll(between(_bounds[0], _sequence(L), _bounds[1]), L)],
    steps=[Liminf(_sequence(L), L) >= Liminf(_bounds[0], L), Limsup(_sequence(L), L) <= Limsup(_bounds[1], L)],
    held=[_centre, _radius],
)

_squeezed = {_centre: limit(noise), _radius: _seed * (L + 1)}

lemma_6 = Claim(
    "matrix/lemma-6",
    "The coupled and the original system have the same information per variable.",
    And(*(equal(Limit(inner, L), Limit(I(n, noise) / n)) for inner in (_upper, _lower))),
    given=is_ring,
    uses=[
        at_fixed_length,
        limit_exists,
        *(squeeze.at({_sequence: sp.Lambda(L, inner), **_squeezed}) for inner in (_upper, _lower)),
    ],
    held=[n, noise],
    note="The window w is fixed as L grows. The lemma also says that the inner limit exists; the argument does not "
    "show that at a fixed L once there is a seed, so it is taken both as an upper and as a lower limit.",
)
