"""From a statement as written to one that rules can work on: no names, derivatives, chains or remainders."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

import sympy as sp

from ...derivations.language import D, Liminf, Limit, Limsup, Named, equal, proposition, relation, substitute
from ...derivations.language.arithmetic import evaluated
from ...derivations.language.binders import Binder, fresh, scope
from ...derivations.language.brackets import Bracket, Expectation, rebuilt
from ...derivations.language.functions import Constant, Unknown
from ...derivations.language.remainders import BigO, Remainder
from ...derivations.language.statements import Chain
from .derivatives import differentiate
from .expressions import ARITHMETIC, free, is_random, leaves, summands, without
from .theory import Unsupported

of_order = proposition("{} is of the order of {}")
_ORDER = of_order(0, 0)


def is_about_order(statement: Any) -> bool:
    """Such a statement is about a bound as a function, so no value may be put for a symbol in it."""
    return statement.func is _ORDER.func and statement.args[0] == _ORDER.args[0]


class Preparation:
    """`unfolded` are the functions whose bodies are put in their place; None means all that have one.

    A `literal` preparation leaves arithmetic and derivatives as they stand, for checking the algebra by numbers.
    """

    def __init__(self, unfolded: Collection[Any] | None = (), literal: bool = False) -> None:
        self.unfolded, self.literal = unfolded, literal
        self.primitives: dict[Any, tuple[Any, Any]] = {}
        """For each derivative that was worked out, the function and the variable that it came from."""
        self._done: dict[Any, Any] = {}

    def __call__(self, expression: Any) -> Any:
        if expression not in self._done:
            self._done[expression] = self._prepared(expression)
        return self._done[expression]

    def _prepared(self, node: Any) -> Any:
        if not node.args and not isinstance(node, Unknown):
            return node
        if isinstance(node, Named):
            return self(node.body)
        if isinstance(node, Unknown) and node.body is not None and self._unfolds(node):
            return self(applied(node, node.parameters, node.body))
        if isinstance(node, Chain):
            return evaluated(sp.And, [self(link) for link in node.links])
        if isinstance(node, D) and not self.literal:
            return self._derivative(node)
        parts = [self(part) for part in node.args]
        if node.is_Relational:
            return self._relation(rebuilt(node, parts))
        if isinstance(node, ARITHMETIC) and not self.literal:
            return evaluated(node.func, parts)
        return rebuilt(node, parts)

    def _unfolds(self, node: Any) -> bool:
        """Not at a random argument, which a mean in the body would then average over."""
        is_captured = any(map(is_random, node.args)) and node.body.has(Expectation, Bracket)
        return (self.unfolded is None or node.origin in self.unfolded) and not is_captured

    def _derivative(self, node: D) -> Any:
        body, variable, point = self(node.body), node.variable, self(node.point)
        if variable.is_integer:
            raise Unsupported(f"{variable} is an integer, so there is no derivative in it")
        try:
            for _ in range(node.order):
                derivative = differentiate(body, variable)
                self.primitives[derivative] = body, variable
                body = derivative
        except Unsupported:
            return D(self(node.body), variable, node.order, point)
        return body if point == variable else substitute(body, {variable: point})

    def _relation(self, statement: Any) -> Any:
        if statement.has(Remainder):
            return self._with_remainders(statement)
        if limits := [leaf for leaf in leaves(statement) if isinstance(leaf, Limit)]:
            existence = (equal(Limsup(*limit.args), Liminf(*limit.args)) for limit in limits)
            sides = (side.xreplace({limit: Limsup(*limit.args) for limit in limits}) for side in statement.args)
            return evaluated(sp.And, [statement.func(*sides, evaluate=False), *existence])
        return statement

    def _with_remainders(self, statement: Any) -> Any:
        """The relation with each remainder at its worst, and the claims about their sizes."""
        weights: dict[Any, Any] = defaultdict(lambda: sp.S.Zero)
        for term in sp.Add.make_args(statement.lhs - statement.rhs):
            for part in summands(term) if term.has(Remainder) else [term]:
                remainder = next((f for f in sp.Mul.make_args(part) if isinstance(f, Remainder)), sp.S.One)
                weights[remainder] += without(part, remainder)
        if isinstance(statement, sp.Ne) or any(weight.has(Remainder) for weight in weights.values()):
            raise Unsupported("a remainder can only be added to a side of = or an inequality, times a factor")
        main = weights.pop(sp.S.One, sp.S.Zero)
        slack = sp.Add(*(sp.Abs(sp.factor_terms(weight)) * remainder.bound for remainder, weight in weights.items()))
        sizes = [
            of_order(r.bound, r.scale) if isinstance(r, BigO) else self(equal(Limit(r.bound, r.index), 0))
            for r in weights
        ]
        sign = "<" if isinstance(statement, sp.Lt | sp.Gt) else "<="
        sides = (
            [main, -main] if isinstance(statement, sp.Eq) else [main if isinstance(statement, sp.Le | sp.Lt) else -main]
        )
        return evaluated(sp.And, [*(self._relation(relation(side, sign, slack)) for side in sides), *sizes])


def applied(node: Unknown, parameters: tuple[Any, ...], body: Any) -> Any:
    """What `node` is, if its function is `body` in terms of `parameters`."""
    for parameter, order in zip(parameters, node.orders, strict=True):
        body = D(body, parameter, order) if order else body
    return substitute(body, dict(zip(parameters, node.args, strict=True)))


def interpreted(expression: Any, functions: Mapping[Any, Any]) -> Any:
    """The expression with a `Lambda` in the place of each of these unknown functions."""
    if not functions or not expression.has(Unknown):
        return expression
    if (binding := scope(expression)) and any(binding.variable in free(value) for value in functions.values()):
        variable = fresh(binding.variable)
        expression = binding.build(substitute(binding.body, {binding.variable: variable}), variable, *binding.others)
    node = rebuilt(expression, [interpreted(part, functions) for part in expression.args])
    if isinstance(node, Unknown) and node.origin in functions:
        return applied(node, functions[node.origin].variables, functions[node.origin].expr)
    return node


def plain(expression: Any) -> Any:
    """SymPy's ways of writing turned into ours: real symbols, exact decimals, and `D` for a derivative."""
    if expression.is_Float:
        if float(f"{float(expression):.12g}") != float(expression):
            raise Unsupported(f"{expression} looks like a rounded number: write a fraction, as in Rational(1, 3)")
        return sp.Rational(repr(float(expression)))
    if expression.is_Symbol and not expression.is_real:
        if expression.is_real is False or not expression.is_commutative:
            raise Unsupported(f"{expression} is not real")
        return _real(expression)
    if isinstance(expression, Named):
        return rebuilt(expression, [expression.label, plain(expression.body)])
    if expression.is_Derivative:
        body = plain(expression.expr)
        for variable, order in expression.variable_count:
            if not (variable.is_Symbol and order.is_Integer):
                raise Unsupported(f"{expression} is no derivative in a symbol of a fixed order")
            body = D(body, plain(variable), order)
        return body
    if expression.func is sp.Limit:
        if expression.args[2] != sp.oo:
            raise Unsupported(f"in {expression}, the variable must tend to oo")
        return plain(Limit(*expression.args[:2]))
    if expression.func is sp.Subs:
        values = zip(map(plain, expression.variables), map(plain, expression.point), strict=True)
        return substitute(plain(expression.expr), dict(values))
    binding = scope(expression) if isinstance(expression, Binder | sp.Sum | sp.Integral) else None
    if binding and isinstance(binding.variable, Constant):
        raise Unsupported(f"the constant {binding.variable} cannot serve as a variable")
    return rebuilt(expression, [plain(part) for part in expression.args])


def _real(symbol: Any) -> Any:
    index = {"dummy_index": symbol.dummy_index} if symbol.is_Dummy else {}
    return type(symbol)(symbol.name, **index, **(symbol.assumptions0 | {"real": True}))
