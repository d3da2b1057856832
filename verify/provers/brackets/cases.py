"""Small concrete problems in which an expression can be evaluated by brute force."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from random import Random
from typing import Any

import sympy as sp

from ....derivations.language.brackets import Bounded, Exchangeable, n
from ....derivations.language.channels import Channel
from ....derivations.language.laws import Law
from ....derivations.language.variables import Known, Noise, Sample, Side, Signal, Variable
from .outcomes import outcomes

SHAPES = ((3, 2), (2, 2), (1, 2), (2, 1), (2, 3), (3, 1), (4, 1), (2, 2))
"""Numbers of outcomes and of sites. The first is rich enough to tell most false identities from true ones."""
MAX_SITES = 6


def cases(nodes: Sequence[Any], hypotheses: Sequence[Any], random: Random) -> Iterator[dict[Any, Any]]:
    """Sizes, free sites, laws and arrays for the nodes. Other parameters are left to the caller."""
    whole = sp.Tuple(*nodes, *hypotheses)
    entries = sorted(whole.atoms(Variable), key=sp.default_sort_key)
    ranks: dict[Any, int] = {}
    for entry in entries:
        array = (entry.signal if isinstance(entry, Sample) else entry).array
        ranks[array] = max(ranks.get(array, 0), len(entry.indices))
    indices = {index for entry in entries for index in entry.indices}
    free = whole.free_symbols
    ends = [limit[2] for part in whole.atoms(sp.Sum) for limit in part.limits] + [c.size for c in whole.atoms(Channel)]
    exchangeable = [hypothesis.args[0] for hypothesis in hypotheses if isinstance(hypothesis, Exchangeable)]
    least = max([1, *(int(site) for site in (*indices, *ends) if site.is_Integer)])
    if least > MAX_SITES:
        return
    for count, size in SHAPES:
        size = max(size, least)
        case: dict[Any, Any] = {end: sp.Integer(size) for end in sorted({n, *ends} & free, key=str)}
        case |= {site: sp.Integer(random.randint(1, size)) for site in sorted(indices & free - set(case), key=str)}
        case |= {a: _array(a, rank, size, random) for a, rank in ranks.items() if isinstance(a, Known | Noise)}
        case |= _law(
            {a: r for a, r in ranks.items() if isinstance(a, Signal | Side)}, count, size, exchangeable, random
        )
        for signal, bound in (hypothesis.args for hypothesis in hypotheses if isinstance(hypothesis, Bounded)):
            if bound.is_Symbol:
                case[bound] = max(case.get(bound, 0), largest(signal, case))
        yield case


def _array(array: Any, rank: int, size: int, random: Random) -> Any:
    if rank:
        return sp.Tuple(*(_array(array, rank - 1, size, random) for _ in range(size)))
    return sp.Rational(random.choice((1, 2, 3, 4, 5) if array.is_nonnegative else (-4, -3, -2, -1, 1, 2, 3, 5)), 4)


def _law(ranks: dict[Any, int], count: int, size: int, exchangeable: Sequence[Any], random: Random) -> dict[Any, Law]:
    """One joint law. With side information, all outcomes but the last look alike."""
    if not ranks:
        return {}
    count += any(isinstance(array, Side) for array in ranks)
    usual = {array: _array(array, rank, size, random) for array, rank in ranks.items() if isinstance(array, Side)}
    weights: dict[Any, int] = {}
    while len(weights) < count:
        last = len(weights) == count - 1
        values = {
            a: usual[a] if a in usual and not last else _array(a, rank, size, random) for a, rank in ranks.items()
        }
        for array in exchangeable:
            if ranks.get(array):
                first, other = values[array][0], values[array][-1]
                values[array] = sp.Tuple(first if count - len(weights) > 2 else other, *[other] * (size - 1))
        weight = random.choice((1, 2, 3, 4, 5, 20))
        for order in permutations(range(size)) if exchangeable else [()]:
            moved = [
                sp.Tuple(*(v[k] for k in order)) if a in exchangeable and ranks[a] else v for a, v in values.items()
            ]
            weights[sp.Tuple(*moved) if len(ranks) > 1 else moved[0]] = weight
    return {sp.Tuple(*ranks) if len(ranks) > 1 else next(iter(ranks)): Law(weights)}


def largest(signal: Any, case: Any) -> Any:
    """The sup norm of a signal under its law."""
    return max(abs(value) for outcome in outcomes(case) for value in sp.flatten([outcome.values[signal]]))


def is_exchangeable(signal: Any, case: Any) -> bool:
    law: dict[Any, Any] = {}
    for outcome in outcomes(case):
        law[outcome.values[signal]] = law.get(outcome.values[signal], 0) + outcome.probability
    vectors = [value for value in law if isinstance(value, sp.Tuple)]
    return all(law.get(sp.Tuple(*moved)) == law[value] for value in vectors for moved in permutations(value))
