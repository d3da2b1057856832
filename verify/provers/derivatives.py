"""Derivatives by the rules of calculus. What may not be differentiable is refused."""

from functools import lru_cache
from typing import Any

import sympy as sp

from ...derivations.language import substitute
from ...derivations.language.binders import Extremum, opened
from ...derivations.language.functions import Unknown
from .expressions import ELEMENTARY, KINKED, free, summands
from .theory import Unsupported, owner


@lru_cache(maxsize=20_000)
def differentiate(expression: Any, variable: Any) -> Any:
    """Valid wherever `domain.conditions` of the derivative hold."""
    if variable not in free(expression):
        return sp.S.Zero
    if expression == variable:
        return sp.S.One
    parts = expression.args
    if expression.is_Add:
        return sp.Add(*(differentiate(term, variable) for term in parts))
    if expression.is_Mul:
        return sp.Add(*(sp.Mul(*parts[:k], differentiate(f, variable), *parts[k + 1 :]) for k, f in enumerate(parts)))
    if expression.is_Pow:
        # SymPy writes k·q**k/q, which has no value at q = 0.
        base, exponent = parts
        growth = expression * sp.log(base) * differentiate(exponent, variable) if variable in free(exponent) else 0
        return exponent * base ** (exponent - 1) * differentiate(base, variable) + growth
    if isinstance(expression, sp.Abs):
        return sp.sign(parts[0]) * differentiate(parts[0], variable)
    if isinstance(expression, sp.Max | sp.Min):
        first, rest = parts[0], expression.func(*parts[1:])
        apart = sp.Abs(first - rest, evaluate=False) * (1 if isinstance(expression, sp.Max) else -1)
        return differentiate((first + rest + apart) / 2, variable)
    if isinstance(expression, sp.sign):
        return 0 * differentiate(parts[0], variable)
    if isinstance(expression, ELEMENTARY) or (isinstance(expression, Unknown) and is_smooth(expression.origin)):
        rates = [differentiate(part, variable) for part in parts]
        return sp.Add(*(expression.fdiff(slot) * rate for slot, rate in enumerate(rates, start=1) if rate != 0))
    if isinstance(expression, sp.Integral | sp.Sum | Extremum):
        return _through_binder(expression, variable)
    if theory := owner(expression):
        return theory.derivative(expression, variable)
    raise Unsupported(f"no rule gives the derivative of {expression}")


@lru_cache(maxsize=1_000)
def is_smooth(function: Any) -> bool:
    """Whether an unknown function is declared differentiable, or has a body without kinks."""
    if function.body is None:
        return function.smooth
    from .preparation import Preparation

    body = Preparation(unfolded=None)(function.body)
    try:
        for parameter in function.parameters:
            if not parameter.is_integer:
                differentiate(body, parameter)
    except Unsupported:
        return False
    return not body.has(*KINKED)


def _through_binder(node: Any, variable: Any) -> Any:
    body, bound, ends, build = opened(node)
    moving = any(variable in free(end) for end in ends)
    if isinstance(node, Extremum):
        if moving or any(variable in free(term) and bound in free(term) for term in _separated(body)):
            raise Unsupported(f"{node} need not be differentiable")
        return differentiate(sp.Add(*(term for term in _separated(body) if bound not in free(term))), variable)
    if len(ends) != 2 or any(end.is_infinite for end in ends) or (moving and isinstance(node, sp.Sum)):
        raise Unsupported(f"no rule gives the derivative of {node}")
    low, high = (substitute(body, {bound: end}) * rate if (rate := differentiate(end, variable)) else 0 for end in ends)
    inside = sp.S.Zero if bound == variable else differentiate(body, variable)
    return (build(inside, bound, *ends) if inside != 0 else 0) + high - low + sp.S.Zero


def _separated(body: Any) -> list[Any]:
    """The terms of `body`, with those of an inner extremum that its variable does not touch set free."""
    terms = []
    for term in summands(body):
        if isinstance(term, Extremum):
            inside, outside = sp.sift(_separated(term.body), lambda t, v=term.variable: v in free(t), binary=True)
            terms += [*outside, term.func(sp.Add(*inside), *term.args[1:])]
        else:
            terms.append(term)
    return terms
