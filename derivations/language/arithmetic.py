"""SymPy's arithmetic, with the places mended where it is slow, wrong or raises."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import sympy as sp

from .variables import Node


def Abs(term: Any) -> Any:
    """|term|. Around anything but plain arithmetic it stays as written, since SymPy takes long to look inside."""
    term = sp.sympify(term, strict=True)
    return sp.Abs(term, evaluate=not term.has(Node, sp.Sum, sp.Integral))


class atan(sp.atan):
    """SymPy's own holds atan(k) irrational for every integer k, and so never zero."""

    def _eval_is_rational(self) -> Any:
        return None


def evaluated(function: Any, parts: Sequence[Any]) -> Any:
    return _evaluated(function, *parts)


@lru_cache(maxsize=100_000, typed=True)
def _evaluated(function: Any, *parts: Any) -> Any:
    """SymPy remembers products and powers, but builds each sum over a range and each conjunction anew."""
    if function in (sp.Max, sp.Min) and any(part is sp.nan or part.is_extended_real is False for part in parts):
        return sp.nan
    return {sp.Abs: Abs, sp.atan: atan}.get(function, function)(*parts)
