"""The normal form of an expression in expectations and Gibbs brackets."""

from collections.abc import Iterable, Sequence
from typing import Any

import sympy as sp

from ....derivations.language.brackets import Exchangeable, Expectation, n
from ....derivations.language.variables import Signal
from .reading import normalised
from .rules import partitions


def normal_form(expression: Any, given: Sequence[Any] = ()) -> Any:
    """An equal expression: a polynomial in canonical means, sums and brackets, with coefficients in the parameters.

    The equality holds for every n and every joint law of the signal and the side information under which the means
    exist, at positive snr. Functions that are not polynomials stay in place, around normal arguments. Of `given`,
    only `Exchangeable` hypotheses are used.
    """
    result = normalised(sp.sympify(expression, strict=True))
    for signal in (hypothesis.args[0] for hypothesis in given if isinstance(hypothesis, Exchangeable)):
        moments = {atom: _at_first_sites(atom, signal) for atom in result.atoms(Expectation, sp.Sum)}
        result = normalised(result.xreplace({atom: value for atom, value in moments.items() if value is not None}))
    return result


def _at_first_sites(atom: Any, signal: Any) -> Any:
    """A moment of an exchangeable signal at numbered sites, or its sum over all sites, in terms of X₁, X₂, ..."""
    mean, limits = (atom.function, atom.limits) if isinstance(atom, sp.Sum) else (atom, ())
    if not isinstance(mean, Expectation) or mean.fixed or any(limit[1:] != (1, n) for limit in limits):
        return None
    powers = mean.body.as_powers_dict()
    if not all(isinstance(entry, Signal) and entry.array == signal and len(entry.indices) == 1 for entry in powers):
        return None

    def moment(exponents: Iterable[Any]) -> Any:
        ascending = sorted(exponents, key=sp.default_sort_key)
        return Expectation(sp.Mul(*(signal[site] ** power for site, power in enumerate(ascending, start=1))))

    indices, exponents = [entry.indices[0] for entry in powers], list(powers.values())
    if not all(exponent.is_Integer for exponent in map(sp.S, exponents)):
        return None
    if not limits:
        return moment(exponents) if all(index.is_Integer for index in indices) else None
    if set(indices) != {limit[0] for limit in limits}:
        return None
    # A pattern of ties with more blocks than sites has no tuples, so its moment need not exist.
    return sp.Add(
        *(
            sp.Mul(*(n - k for k in range(len(blocks)))) * moment(sum(exponents[k] for k in block) for block in blocks)
            for blocks in partitions(len(indices))
        )
    )
