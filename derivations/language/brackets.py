"""Expectations, Gibbs brackets and sums over sites. They stay as written: the provers give them their rules."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import sympy as sp
from sympy.logic.boolalg import Boolean

from .arithmetic import evaluated
from .variables import Node, Sample, Signal, Variable, X, shared, x

n = sp.Symbol("n", integer=True, positive=True)
"""The number of sites."""


def sites(names: str) -> Any:
    """Indices that range from 1 to n: `i, j = sites("i j")`."""
    return sp.symbols(names, integer=True, positive=True)


class Expectation(Node):
    """The mean over the signal, the side information and the noise; but for the arrays in `fixed`, if any."""

    def __new__(cls, body: Any, *fixed: Variable) -> Self:
        return shared(cls, sp.sympify(body, strict=True), *sorted(fixed, key=sp.default_sort_key))

    @property
    def body(self) -> Any:
        return self.args[0]

    @property
    def fixed(self) -> tuple[Any, ...]:
        return self.args[1:]

    def _sympystr(self, printer: Any) -> str:
        condition = " | " + ", ".join(map(printer._print, self.fixed)) if self.fixed else ""
        return f"E[{printer._print(self.body)}{condition}]"

    def _latex(self, printer: Any) -> str:
        condition = r" \mid " + ", ".join(map(printer._print, self.fixed)) if self.fixed else ""
        return rf"\mathbb{{E}}\left[{printer._print(self.body)}{condition}\right]"


class Bracket(Node):
    """The mean of `body` over a sample from the posterior of `model`. Signal and noise stay as they are."""

    def __new__(cls, body: Any, model: Any) -> Self:
        return shared(cls, sp.sympify(body, strict=True), model)

    @property
    def body(self) -> Any:
        return self.args[0]

    @property
    def model(self) -> Any:
        return self.args[1]

    def _sympystr(self, printer: Any) -> str:
        return f"⟨{printer._print(self.body)}⟩"

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        power = f"^{{{exp}}}" if exp else ""
        return rf"\left\langle {printer._print(self.body)}\right\rangle{self.model.subscript(printer)}{power}"


class LogPartition(Node):
    """ln ∫ dP(x) exp(−H(x)), with P the law of the signal given the side information."""

    def __new__(cls, model: Any) -> Self:
        return shared(cls, model)

    @property
    def model(self) -> Any:
        return self.args[0]

    def _sympystr(self, printer: Any) -> str:
        return f"logZ({', '.join(map(printer._print, self.model.label))})"

    def _latex(self, printer: Any) -> str:
        return rf"\ln\mathcal{{Z}}{self.model.subscript(printer)}"


class Named(Node):
    """`body`, printed as `label`: the paper's Q for its sum. `unfold` removes the names."""

    def __new__(cls, label: Any, body: Any) -> Self:
        label = sp.Symbol(label) if isinstance(label, str) else label
        return shared(cls, label, sp.sympify(body, strict=True))

    @property
    def label(self) -> Any:
        return self.args[0]

    @property
    def body(self) -> Any:
        return self.args[1]

    @property
    def free_symbols(self) -> set[Any]:
        return self.body.free_symbols

    @property
    def definition(self) -> Any:
        """The statement `label = body`, for a `Definition` in the ledger."""
        return sp.Eq(self, self.body, evaluate=False)

    def _sympystr(self, printer: Any) -> str:
        return printer._print(self.label)

    _latex = _sympystr


class Bounded(Boolean):
    """The hypothesis that no entry of a signal, and so none of its samples, exceeds `bound` in size."""

    def __new__(cls, signal: Signal, bound: Any) -> Self:
        return sp.Basic.__new__(cls, signal, sp.sympify(bound, strict=True))

    def _sympystr(self, printer: Any) -> str:
        return f"sup|{printer._print(self.args[0])}| <= {printer._print(self.args[1])}"

    def _latex(self, printer: Any) -> str:
        return rf"\left\|{printer._print(self.args[0])}\right\|_\infty \leq {printer._print(self.args[1])}"


class Exchangeable(Boolean):
    """The hypothesis that the law of a signal does not change when its n entries are permuted."""

    def __new__(cls, signal: Signal) -> Self:
        return sp.Basic.__new__(cls, signal)

    def _sympystr(self, printer: Any) -> str:
        return f"{printer._print(self.args[0])} is exchangeable"

    def _latex(self, printer: Any) -> str:
        return rf"{printer._print(self.args[0])}\text{{ is exchangeable}}"


E = Expectation


def site_sum(summand: Any, *indices: Any, size: Any = n) -> Any:
    """The sum with each index from 1 to `size`."""
    return sp.Sum(summand, *((index, 1, size) for index in indices)) if indices else summand


def sorted_sum(summand: Any, *indices: Any, size: Any = n) -> Any:
    """The sum over 1 ≤ i₁ ≤ i₂ ≤ ... ≤ `size`."""
    limits = [(index, 1, above) for index, above in zip(indices, (*indices[1:], size), strict=False)]
    return sp.Sum(summand, *limits) if limits else summand


def overlap(first: Callable[[Any], Any] | Variable = x, second: Callable[[Any], Any] | Variable = X) -> Any:
    """Σ aᵢbᵢ/n, for two arrays or functions of a site."""
    site = sites("m")
    a, b = (vector[site] if isinstance(vector, Variable) else vector(site) for vector in (first, second))
    return site_sum(a * b, site) / n


def unfold(expression: Any) -> Any:
    """The expression with every name replaced by what it stands for."""
    if isinstance(expression, Named):
        return unfold(expression.body)
    return rebuilt(expression, [unfold(part) for part in expression.args]) if expression.has(Named) else expression


def at_signal(expression: Any) -> Any:
    """The expression with the signal in the place of the sample, wherever no bracket averages over that."""
    if isinstance(expression, Sample):
        return expression.signal
    if isinstance(expression, Bracket | LogPartition | Expectation) or not expression.has(Sample):
        return expression
    if isinstance(expression, Named):
        body = at_signal(expression.body)
        return expression if body == expression.body else body
    return rebuilt(expression, [at_signal(part) for part in expression.args])


def rebuilt(expression: Any, parts: Sequence[Any]) -> Any:
    """The same operation on other parts. A relation stays as written, and is not judged by SymPy."""
    if all(new is old for new, old in zip(parts, expression.args, strict=True)):
        return expression
    return expression.func(*parts, evaluate=False) if expression.is_Relational else evaluated(expression.func, parts)
