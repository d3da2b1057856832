"""Derivatives in a parameter, from the Hamiltonian. Only calculus is used here: no integration by parts."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from ....derivations.language.binders import D, substitute
from ....derivations.language.brackets import Bracket, Expectation, LogPartition, Named, rebuilt
from ....derivations.language.functions import Unknown
from ....derivations.language.variables import Node
from .errors import NotDifferentiable

SMOOTH = (sp.exp, sp.log, sp.sin, sp.cos, sp.tan, sp.atan, sp.sinh, sp.cosh, sp.tanh, sp.erf, AppliedUndef)


def carried_out(expression: Any, simplify: Callable[[Any], Any]) -> Any:
    """The expression with every derivative in it worked out. `simplify` is applied before each one."""
    if not expression.has(D, sp.Derivative, sp.Subs):
        return expression
    orders: Any
    if isinstance(expression, D):
        orders, point = [(expression.variable, expression.args[2])], {expression.variable: expression.point}
    elif isinstance(expression, sp.Derivative) and expression.has(Node):
        orders, point = expression.variable_count, {}
    elif isinstance(expression, sp.Subs) and expression.has(Node):
        variables, values = (list(part.args) for part in expression.args[1:])
        orders, point = [], dict(zip(variables, values, strict=True))
    else:
        return rebuilt(expression, [carried_out(part, simplify) for part in expression.args])
    value = carried_out(expression.args[0], simplify)
    for variable, order in orders:
        if not (variable.is_Symbol and order.is_Integer):
            raise NotDifferentiable(f"no rule gives {expression}")
        for _ in range(order):
            value = differentiate(simplify(value), variable)
    if moved := {variable: at for variable, at in point.items() if at != variable}:
        value = substitute(simplify(value), moved)
    if value.has(sp.nan, sp.zoo):
        raise NotDifferentiable(f"the formula for {expression} is singular there")
    return value


@lru_cache(maxsize=20_000)
def differentiate(expression: Any, variable: sp.Symbol) -> Any:
    """The derivative with the signal, the sample and the noise held fixed, and taken under every mean."""
    if not expression.has(variable):
        return sp.S.Zero
    if expression == variable:
        return sp.S.One
    match expression:
        case Named():
            return differentiate(expression.body, variable)
        case Expectation():
            return Expectation(differentiate(expression.body, variable), *expression.fixed)
        case LogPartition():
            return -expression.model.gibbs(differentiate(expression.model.hamiltonian, variable))
        case Bracket():
            gibbs, body = expression.model.gibbs, expression.body
            force = differentiate(expression.model.hamiltonian, variable)
            return gibbs(differentiate(body, variable) - body * force) + expression * gibbs(force)
        case sp.Sum() if not sp.Tuple(*expression.limits).has(variable):
            return sp.Sum(differentiate(expression.function, variable), *expression.limits)
        case sp.Derivative() | sp.Subs() if not expression.has(Node):
            return expression.diff(variable)
        case sp.Add():
            return sp.Add(*(differentiate(term, variable) for term in expression.args))
        case sp.Mul():
            parts = expression.args
            return sp.Add(
                *(sp.Mul(*parts[:k], differentiate(part, variable), *parts[k + 1 :]) for k, part in enumerate(parts))
            )
    if isinstance(expression, (sp.Pow, *SMOOTH)) or (isinstance(expression, Unknown) and expression.smooth):
        return _chain_rule(expression, variable)
    if variable not in expression.free_symbols:
        return sp.S.Zero
    raise NotDifferentiable(f"no rule gives the derivative of {expression} in {variable}")


def _chain_rule(expression: Any, variable: sp.Symbol) -> Any:
    rates = [differentiate(argument, variable) for argument in expression.args]
    if expression.is_Pow:
        base, exponent = expression.args
        slopes = [exponent * base ** (exponent - 1), expression * sp.log(base) if rates[1] else 0]
        return slopes[0] * rates[0] + slopes[1] * rates[1]
    return sp.Add(*(expression.fdiff(place) * rate for place, rate in enumerate(rates, 1) if rate != 0))
