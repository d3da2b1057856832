"""The finite joint law that a concrete case gives to the signals and the side information."""

from collections.abc import Mapping
from itertools import product
from typing import Any, NamedTuple

import sympy as sp

from ....derivations.language.laws import Law
from ....derivations.language.variables import Side
from .errors import Unevaluable


class Outcome(NamedTuple):
    values: Mapping[Any, Any]
    probability: Any

    def agrees(self, other: "Outcome", arrays: Any) -> bool:
        return all(self.values.get(array) == other.values.get(array) for array in arrays)

    def looks_like(self, other: "Outcome") -> bool:
        return self.agrees(other, [array for array in self.values if isinstance(array, Side)])


def outcomes(case: Mapping[Any, Any]) -> list[Outcome]:
    """Arrays whose laws are given apart are independent."""
    independent = []
    for arrays, law in case.items():
        if isinstance(law, Law):
            several = isinstance(arrays, tuple | sp.Tuple)
            independent.append(
                [(dict(zip(arrays, v, strict=True)) if several else {arrays: v}, p) for v, p in law.outcomes]
            )
    return [
        Outcome({array: v for values, _ in draw for array, v in values.items()}, sp.Mul(*(p for _, p in draw)))
        for draw in product(*independent)
    ]


def entry(array: Any, values: Mapping[Any, Any], sites: tuple[int, ...]) -> Any:
    """One exact entry of an array that is given as nested tuples, as a `Lambda`, or as one number for all."""
    if array not in values:
        raise Unevaluable(f"the case gives no value for {array}")
    value = values[array]
    if isinstance(value, sp.Lambda):
        return value(*sites)
    for site in sites:
        if isinstance(value, sp.Tuple):
            if not 1 <= site <= len(value):
                raise Unevaluable(f"{array} has no site {site}")
            value = value[site - 1]
    if isinstance(value, sp.Tuple):
        raise Unevaluable(f"{array} needs a subscript")
    return value
