"""Functions and constants with names: unknown ones, and those that abbreviate a formula."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, ClassVar

import sympy as sp

from .binders import substitute
from .brackets import Named


class Constant(sp.Symbol):
    """A number that the model fixes, such as a second moment. A fact about it says nothing of other numbers."""

    __slots__ = ()


def constant(name: str, **assumptions: bool) -> Any:
    return Constant(name, real=True, **assumptions)


class Unknown(sp.Function):
    """A real function that is known through facts, or one of its partial derivatives."""

    is_number = False  # pyright: ignore[reportAssignmentType, reportIncompatibleMethodOverride]
    is_real = True

    label: ClassVar[str]
    parameters: ClassVar[tuple[Any, ...]]
    orders: ClassVar[tuple[int, ...]]
    """How often it is differentiated in each parameter."""
    origin: ClassVar[Any]
    """The function before any differentiation."""
    body: ClassVar[Any] = None
    definition: ClassVar[Any] = None
    smooth: ClassVar[bool] = True
    arbitrary: ClassVar[bool] = False
    family: ClassVar["Family | None"] = None
    general: ClassVar[Any] = None
    """For a member of a family, the function of any prior that it is a case of."""

    def fdiff(self, argindex: int = 1) -> Any:
        orders = tuple(order + (slot == argindex) for slot, order in enumerate(self.orders, start=1))
        return partial(self.origin, orders)(*self.args)

    def _sympystr(self, printer: Any) -> str:
        return type(self).__name__ + (f"({', '.join(map(printer._print, self.args))})" if self.args else "")

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        name = printer._print(sp.Symbol(self.label))
        if len(self.orders) == 1 and 0 < self.orders[0] < 4:
            name = f"{{{name}}}" + "'" * self.orders[0]
        else:
            slots = zip(self.parameters, self.orders, strict=True)
            name = "".join(rf"\partial_{{{printer._print(slot)}}} " * order for slot, order in slots) + name
        text = name + (rf"\left({', '.join(map(printer._print, self.args))}\right)" if self.args else "")
        return f"{{{text}}}^{{{exp}}}" if exp else text


@cache
def partial(origin: Any, orders: tuple[int, ...]) -> Any:
    """The partial derivative of an unknown function. It keeps none of the function's signs."""
    if not any(orders):
        return origin
    slots = zip(origin.parameters, orders, strict=True)
    marks = "'" * orders[0] if len(orders) == 1 else "".join(f"_{{{slot}}}" * order for slot, order in slots)
    kept = {key: getattr(origin, key) for key in Unknown.__annotations__}
    return type(Unknown)(origin.label + marks, (Unknown,), kept | {"orders": orders, "nargs": len(orders)})


def _unknown(name: str, parameters: Sequence[Any], **attributes: Any) -> Any:
    attributes |= {"label": name, "parameters": tuple(parameters), "orders": (0,) * len(parameters)}
    made: Any = type(Unknown)(name, (Unknown,), attributes | {"nargs": len(parameters)})
    made.origin = made
    return made


def function(name: str, parameters: Sequence[Any], body: Any = None, *, smooth: bool = True, **signs: bool) -> Any:
    """One particular function. With a `body`, a proof sees that only if it uses the `definition` entry.

    Without one, the function is taken to have every derivative, unless `smooth` is false, and
    `positive=True` or `nonnegative=True` is taken as part of its meaning.
    """
    made = _unknown(name, parameters, smooth=smooth, **{f"is_{sign}": value for sign, value in signs.items()})
    if body is not None:
        made.body = sp.sympify(body, strict=True)
        if signs:
            raise ValueError(f"the sign of {name} follows from its body, and cannot be declared")
        if stray := {symbol for symbol in made.body.free_symbols - set(parameters) if not isinstance(symbol, Constant)}:
            raise ValueError(f"{name} also depends on {', '.join(sorted(map(str, stray)))}")
        made.definition = sp.Eq(made(*parameters), made.body, evaluate=False)
    return made


def arbitrary(name: str, parameters: Sequence[Any], *, smooth: bool = True) -> Any:
    """Any function: a claim about it holds for all, and `claim.at({g: Lambda(x, ...)})` picks one."""
    return _unknown(name, parameters, smooth=smooth, arbitrary=True)


def defined(name: str, parameters: Sequence[Any], body: Any) -> Callable[..., Named]:
    """An abbreviation with arguments. It prints as `name(...)`, and every proof sees through it."""
    head: Any = sp.Function(name)
    formula = sp.sympify(body, strict=True)

    def call(*arguments: Any) -> Named:
        if len(arguments) != len(parameters):
            raise TypeError(f"{name} takes {len(parameters)} arguments, not {len(arguments)}")
        return Named(head(*arguments), substitute(formula, dict(zip(parameters, arguments, strict=True))))

    return call


class Family:
    """Priors that `labels` select. What is proved of a function for any prior holds for its member here.

    `Family("varphi", q, rho).member(information)` is I_φ(r, q, ρ). It is smooth in the labels.
    """

    def __init__(self, name: str, *labels: Any) -> None:
        self.name, self.labels = name, labels
        self.stand_ins = tuple(sp.Dummy(label.name, real=True) for label in labels)
        """The labels in a fact that is carried over, apart from any symbol that the fact has already."""
        self._members: dict[Any, Any] = {}

    def member(self, general: Any) -> Any:
        if general not in self._members:
            parameters = (*general.parameters, *self.labels)
            self._members[general] = _unknown(f"{general.label}_{self.name}", parameters, family=self, general=general)
        return self._members[general]
