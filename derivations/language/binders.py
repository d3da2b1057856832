"""Terms that bind a variable: derivatives, infima, suprema and limits. Sums and integrals are SymPy's own."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import sympy as sp

from .arithmetic import evaluated
from .brackets import n, rebuilt
from .channels import Channel
from .variables import Node, shared


class Binder:
    """Its arguments are a body, the variable that is bound in the body, and others in which it is not."""

    if TYPE_CHECKING:

        @property
        def args(self) -> tuple[Any, ...]: ...

    @classmethod
    def of(cls, body: Any, variable: Any, *others: Any) -> Self:
        if not isinstance(variable, sp.Symbol):
            raise TypeError(f"{cls.__name__} binds a symbol, not {variable}")
        parts = (sp.sympify(part, strict=True) for part in (body, variable, *others))
        return shared(cls, *parts)

    @property
    def body(self) -> Any:
        return self.args[0]

    @property
    def variable(self) -> Any:
        return self.args[1]

    @property
    def free_symbols(self) -> set[Any]:
        return (self.body.free_symbols - {self.variable}).union(*(other.free_symbols for other in self.args[2:]))

    def body_at(self, point: Any) -> Any:
        return substitute(self.body, {self.variable: point})

    def _eval_subs(self, old: Any, new: Any) -> Any:
        return substitute(self, {old: new}) if old.is_Symbol else None


class Ranged(Binder):
    """The variable runs from `low` to `high`, ends included where they are finite."""

    def __new__(cls, body: Any, variable: Any, low: Any = -sp.oo, high: Any = sp.oo) -> Self:
        return cls.of(body, variable, low, high)

    @property
    def low(self) -> Any:
        return self.args[2]

    @property
    def high(self) -> Any:
        return self.args[3]

    def range_text(self, printer: Any) -> str:
        variable, low, high = map(printer._print, self.args[1:4])
        latex = printer.printmethod == "_latex"
        if self.high == sp.oo:
            return (
                variable if self.low == -sp.oo else f"{variable} {'≥' if latex else '>='} {low}".replace("≥", r"\geq")
            )
        bracket = "(" if self.low == -sp.oo else "["
        return variable + (r" \in " if latex else " in ") + f"{bracket}{low}, {high}]"


class Extremum(Ranged, Node):
    def _sympystr(self, printer: Any) -> str:
        return f"{type(self).__name__.lower()}({printer._print(self.body)}, {self.range_text(printer)})"

    def _latex(self, printer: Any) -> str:
        return rf"\{type(self).__name__.lower()}_{{{self.range_text(printer)}}} {_operand(printer, self.body)}"


class Inf(Extremum):
    """`Inf(f, x, low, high)`, which is also the minimum if there is one."""


class Sup(Extremum):
    """`Sup(f, x, low, high)`, which is also the maximum if there is one."""


class AtInfinity(Binder, Node):
    word = ""

    def __new__(cls, body: Any, variable: Any = n) -> Self:
        return cls.of(body, variable)

    def _sympystr(self, printer: Any) -> str:
        return f"{self.word}({printer._print(self.body)}, {printer._print(self.variable)} -> oo)"

    def _latex(self, printer: Any) -> str:
        return rf"\{self.word}_{{{printer._print(self.variable)} \to \infty}} {_operand(printer, self.body)}"


class Limit(AtInfinity):
    """The limit as the variable grows. A relation that mentions it also says that it exists."""

    word = "lim"


class Limsup(AtInfinity):
    word = "limsup"


class Liminf(AtInfinity):
    word = "liminf"


class D(Binder, Node):
    """The derivative of `body` in `variable`, of the given order, at the variable itself or `at` another point."""

    def __new__(cls, body: Any, variable: Any, order: Any = 1, at: Any = None) -> Self:
        if not (sp.sympify(order, strict=True).is_Integer and order >= 1):
            raise ValueError(f"the order of a derivative is a whole number from 1 up, not {order}")
        return cls.of(body, variable, order, variable if at is None else at)

    @property
    def order(self) -> int:
        return int(self.args[2])

    @property
    def point(self) -> Any:
        return self.args[3]

    def _sympystr(self, printer: Any) -> str:
        body, variable, order, point = map(printer._print, self.args)
        options = f", {order}" * (self.order > 1) + f", at={point}" * (self.point != self.variable)
        return f"diff({body}, {variable}{options})"

    def _latex(self, printer: Any) -> str:
        variable, power = printer._print(self.variable), f"^{{{self.order}}}" * (self.order > 1)
        text = rf"\frac{{\partial{power}}}{{\partial {{{variable}}}{power}}} {_operand(printer, self.body)}"
        if self.point == self.variable:
            return text
        return rf"\left.{text}\right|_{{{variable} = {printer._print(self.point)}}}"


def _operand(printer: Any, body: Any) -> str:
    return rf"\left({printer._print(body)}\right)" if body.is_Add else printer._print(body)


class Scope(NamedTuple):
    """Any node that binds a variable, taken apart. `build(body, variable, *others)` puts it together again."""

    body: Any
    variable: Any
    others: tuple[Any, ...]
    build: Callable[..., Any]


@lru_cache(maxsize=100_000)
def scope(node: Any) -> Scope | None:
    """The outermost binding of `node`, if it has one."""
    if isinstance(node, Binder):
        return Scope(node.body, node.variable, node.args[2:], type(node).of)
    if isinstance(node, sp.Sum | sp.Integral):
        limits: Any = node.limits
        *inner, (variable, *ends) = limits
        body = node.func(node.function, *inner) if inner else node.function
        return Scope(body, variable, tuple(ends), lambda body, *limit: evaluated(node.func, (body, limit)))
    if isinstance(node, sp.Lambda) and len(node.variables) == 1:
        return Scope(node.expr, node.variables[0], (), lambda body, variable: sp.Lambda(variable, body))
    return None


def opened(node: Any) -> Scope:
    """The binding of a node that is known to have one."""
    if (binding := scope(node)) is None:
        raise TypeError(f"{node} binds no variable")
    return binding


def fresh(variable: Any) -> Any:
    """A new symbol with the same name and the same assumptions."""
    return sp.Dummy(variable.name, **variable.assumptions0)


@lru_cache(maxsize=100_000)
def symbols_in(expression: Any) -> frozenset[Any]:
    """Free or bound. SymPy's `has` would walk the same subtrees over and over."""
    return frozenset([expression]) if expression.is_Symbol else frozenset().union(*map(symbols_in, expression.args))


def substitute(expression: Any, values: Mapping[Any, Any]) -> Any:
    """Replace free symbols, all at once. A bound variable is renamed where it would capture one in a value."""
    if not expression.args:
        return sp.sympify(values.get(expression, expression), strict=True) if expression.is_Symbol else expression
    if symbols_in(expression).isdisjoint(values):
        return expression
    if isinstance(expression, Channel):  # it binds its sites
        values = {symbol: value for symbol, value in values.items() if symbol not in expression.noise.indices}
    binding = scope(expression)
    if binding is None:
        return rebuilt(expression, [substitute(part, values) for part in expression.args])
    variable, inside = binding.variable, symbols_in(binding.body) - {binding.variable}
    inner = {symbol: sp.S(value) for symbol, value in values.items() if symbol in inside}
    if any(variable in value.free_symbols for value in inner.values()):
        variable = inner[binding.variable] = fresh(variable)
    others = (substitute(other, values) for other in binding.others)
    return binding.build(substitute(binding.body, inner), variable, *others)
