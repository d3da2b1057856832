"""The values of summed sites and other bound variables, in a concrete case."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import sympy as sp

from ....derivations.language.brackets import Bracket, Expectation, Named
from ....derivations.language.variables import Noise
from .dependence import dependence
from .errors import Unevaluable

MAX_SUMMANDS = 10_000
Case = Mapping[Any, Any]


def whole(expression: Any, case: Case, bound: Case) -> int:
    value = bound.get(expression, case.get(expression, expression))
    if not isinstance(value, int | sp.Integer):
        values = {symbol: bound.get(symbol, case.get(symbol)) for symbol in expression.free_symbols}
        value = expression.xreplace({s: sp.Integer(v) for s, v in values.items() if isinstance(v, int | sp.Integer)})
    if not isinstance(value, int | sp.Integer):
        raise Unevaluable(f"{expression} is not a whole number in this case")
    return int(value)


@lru_cache(maxsize=50_000)
def _symbols(expression: Any) -> frozenset[Any]:
    """The free symbols, and perhaps some bound ones."""
    if expression.is_Symbol or isinstance(expression, sp.Sum | sp.Integral):
        return frozenset(expression.free_symbols)
    return frozenset().union(*map(_symbols, expression.args))


def restricted(expression: Any, bound: Case) -> tuple[Any, ...]:
    """The values that the expression can see, as a key for its own."""
    symbols = _symbols(expression) if bound else ()
    return tuple(pair for pair in bound.items() if pair[0] in symbols)


def summands(limits: Sequence[Any], case: Case, bound: Case) -> list[Case]:
    """The values of the variables in each term of a sum."""
    found: list[Case] = [bound]
    for index, low, high in reversed(limits):
        ranges = [(at, whole(low, case, at), whole(high, case, at)) for at in found]
        if any(last < first - 1 for _, first, last in ranges) or sum(b - a for _, a, b in ranges) > MAX_SUMMANDS:
            raise Unevaluable("a sum runs backwards, or is too long")
        found = [{**at, index: site} for at, first, last in ranges for site in range(first, last + 1)]
    return found


def noise_entries(expression: Any, case: Case, bound: Case) -> list[Any]:
    """The entries of the noise that stand in the expression itself."""
    found, seen = [], set()

    def visit(part: Any, at: Case) -> None:
        key = (part, restricted(part, at))
        if key in seen or not dependence(part).noise:
            return
        seen.add(key)
        if isinstance(part, Noise):
            found.append((part.name, tuple(sorted(whole(index, case, at) for index in part.indices))))
        elif isinstance(part, sp.Sum):
            for inner in summands(part.limits, case, at):
                visit(part.function, inner)
        elif not isinstance(part, Expectation):
            for inner in [part.body] if isinstance(part, Bracket | Named) else part.args:
                visit(inner, at)

    visit(expression, bound)
    return found
