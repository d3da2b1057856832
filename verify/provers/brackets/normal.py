"""The normal form of an expression in expectations and Gibbs brackets."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import sympy as sp

from ....derivations.language.brackets import Exchangeable, Expectation, n, site_sum, sites
from ....derivations.language.variables import Signal, Variable
from .reading import normalised


def normal_form(expression: Any, given: Sequence[Any] = ()) -> Any:
    """An equal expression: a polynomial in canonical means, sums and brackets, with coefficients in the parameters.

    The equality holds for every n and every joint law of the signal and the side information under which the means
    exist, at positive snr. Functions that are not polynomials stay in place, around normal arguments. Of `given`,
    only `Exchangeable` hypotheses are used.
    """
    result = normalised(sp.sympify(expression, strict=True))
    for hypothesis in given:
        if isinstance(hypothesis, Exchangeable):
            means = [mean for mean in result.atoms(Expectation) if _at_numbered_sites(mean, hypothesis.args[0])]
            result = normalised(result.xreplace({mean: _averaged_over_sites(mean) for mean in means}))
    return result


def _at_numbered_sites(mean: Expectation, signal: Any) -> bool:
    entries = mean.atoms(Variable)
    numbered = all(len(entry.indices) == 1 and entry.indices[0].is_Integer for entry in entries)
    return numbered and all(isinstance(entry, Signal) and entry.array == signal for entry in entries)


def _averaged_over_sites(mean: Expectation) -> Any:
    """E f(X₁, X₂, ...) as the average of E f(Xᵢ, Xⱼ, ...) over distinct sites."""
    entries = sorted(mean.atoms(Signal), key=str)
    indices = [sites(f"i{k}").as_dummy() for k in range(len(entries))]
    moved = mean.xreplace({entry: entry[index] for entry, index in zip(entries, indices, strict=True)})
    distinct = sp.Mul(*(1 - sp.KroneckerDelta(a, b) for a, b in combinations(indices, 2)))
    return site_sum(distinct * moved, *indices) / sp.Mul(*(n - k for k in range(len(entries))))
