"""Named numbers of a concrete model, for claims that ball arithmetic decides.

With `sparse = Spiked("bernoulli:0.02")`, one writes `sparse.noise_threshold("amp") < 0.0012`, or
`equal(sparse.at(noise=0.0012).minima, 2)`.
"""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

import sympy as sp
from sympy.core.symbol import Str

from .variables import Node

ANY_PRIOR = "P_0"
"""Stands for every prior. A counterexample gives one as `{X: Law(...)}`."""

KINDS = {"information": "RS", "amp": "AMP", "spinodal": "spinodal", "spectral": "spectral"}
"""The kinds of threshold, and their subscripts."""


class Notation(NamedTuple):
    text: str
    latex: str
    parameters: tuple[str, ...] = ()


_AT, _POINT = ("Delta",), ("Delta", "number")
NOTATION = {
    **{
        f"snr {kind}": Notation(f"lambda_{mark}", rf"\lambda_{{\mathrm{{{mark}}}}}", ("number",))
        for kind, mark in KINDS.items()
    },
    **{
        f"noise {kind}": Notation(f"Delta_{mark}", rf"\Delta_{{\mathrm{{{mark}}}}}", ("number",))
        for kind, mark in KINDS.items()
    },
    "model transitions": Notation("transitions", r"\#\mathrm{transitions}"),
    "model most_fixed_points": Notation("most_fixed_points", r"\max_\Delta \#\mathrm{fixed\ points}"),
    "model second_moment": Notation("second_moment", r"\mathbb{E} X^2"),
    "solution fixed_points": Notation("fixed_points", r"\#\mathrm{fixed\ points}", _AT),
    "solution minima": Notation("minima", r"\#\mathrm{minima}", _AT),
    "solution mutual_information": Notation("least_potential", r"\min i_{\mathrm{RS}}", _AT),
    "solution overlap": Notation("overlap", "q^*", _AT),
    "solution vector_mmse": Notation("error", "E^*", _AT),
    "solution mmse": Notation("MMSE", r"\mathrm{MMSE}", _AT),
    "solution amp_overlap": Notation("amp_overlap", r"q^\infty", _AT),
    "solution amp_gap": Notation("amp_gap", r"(q^* - q^\infty)", _AT),
    "point overlap": Notation("overlap", "q", _POINT),
    "point error": Notation("error", "E", _POINT),
    "point potential": Notation("potential", r"i_{\mathrm{RS}}", _POINT),
    "channel mutual_information": Notation("I", "I", ("r",)),
    "channel mmse": Notation("mmse", r"\mathrm{mmse}", ("r",)),
    "channel overlap": Notation("q", "q", ("r",)),
    "critical parameter": Notation("critical_parameter", r"\rho_c"),
    "critical snr": Notation("critical_snr", r"\lambda_c"),
}
"""By what is solved and the field that is read."""


class Quantity(Node):
    """Its arguments are a key of `NOTATION`, the four fields of a `Spiked`, and numbers."""

    @property
    def key(self) -> str:
        return str(self.args[0])

    @property
    def model(self) -> "Spiked":
        prior, order, activation, alpha = map(str, self.args[1:5])
        return Spiked(prior, int(order), activation, alpha)

    @property
    def numbers(self) -> tuple[Any, ...]:
        return self.args[5:]

    def _sympystr(self, printer: Any) -> str:
        notation = NOTATION[self.key]
        values = (
            f"{name}={_decimal(value, printer)}" for name, value in zip(notation.parameters, self.numbers, strict=False)
        )
        return f"{notation.text}({', '.join([str(self.model), *values])})"

    def _latex(self, printer: Any) -> str:
        notation = NOTATION[self.key]
        names = ({"Delta": r"\Delta", "number": r"\mathrm{no.}"}.get(name, name) for name in notation.parameters)
        values = (f"{name} = {_decimal(value, printer)}" for name, value in zip(names, self.numbers, strict=False))
        words = "".join(letter for letter in str(self.model) if letter not in "\\{}$%#&^")
        model = words if words == ANY_PRIOR else rf"\text{{{words}}}".replace("_", r"\_")
        return notation.latex + r"\left(" + r";\ ".join([model, *values]) + r"\right)"


def _decimal(number: Any, printer: Any) -> str:
    if (
        number.is_Rational
        and sp.Rational(str(short := Decimal(number.p) / number.q)) == number
        and len(str(short)) < 12
    ):
        return f"{short:f}"
    return printer._print(number)


def _exact(number: Any) -> Any:
    return sp.Rational(str(number)) if isinstance(number, float | str) else sp.sympify(number, strict=True)


def _field(key: str, meaning: str | None = None) -> Any:
    return property(lambda self: self.model.quantity(key, *self[1:]), doc=meaning)


class FixedPoint(NamedTuple):
    model: "Spiked"
    noise: Any
    number: Any

    overlap = _field("point overlap")
    error = _field("point error", "E, which is E X² less the overlap.")
    potential = _field("point potential")


class Solution(NamedTuple):
    model: "Spiked"
    noise: Any

    fixed_points = _field("solution fixed_points", "How many stationary points the potential has.")
    minima = _field("solution minima", "How many of them are stable.")
    mutual_information = _field("solution mutual_information")
    overlap = _field("solution overlap")
    error = _field("solution vector_mmse", "The E at which the potential is least.")
    mmse = _field("solution mmse")
    amp_overlap = _field("solution amp_overlap")
    amp_gap = _field("solution amp_gap", "The overlap that state evolution misses: exactly 0 where it is optimal.")

    def fixed_point(self, number: int) -> FixedPoint:
        """Counted from 1, by rising overlap."""
        return FixedPoint(self.model, self.noise, number)


class ScalarChannel(NamedTuple):
    model: "Spiked"
    snr: Any

    mutual_information = _field("channel mutual_information")
    mmse = _field("channel mmse")
    overlap = _field("channel overlap")


@dataclass(frozen=True)
class Spiked:
    """A model as the command line names it. For `critical_parameter` the prior is a name without its parameter."""

    prior: str = ANY_PRIOR
    order: int = 2
    activation: str = ""
    alpha: str = ""

    def __str__(self) -> str:
        latent = [self.activation, f"alpha={self.alpha}"] if self.activation else []
        return ", ".join([self.prior, *[f"order {self.order}"] * (self.order != 2), *latent])

    def quantity(self, key: str, *numbers: Any) -> Quantity:
        if key not in NOTATION:
            raise ValueError(f"there is no quantity {key!r}; the kinds of threshold are {', '.join(KINDS)}")
        names = (key, self.prior, self.order, self.activation, self.alpha)
        return Quantity(*(Str(str(name)) for name in names), *(_exact(n) for n in numbers if n is not None))

    def threshold(self, kind: str = "information", number: int | None = None) -> Quantity:
        """As an snr. Several of a kind are counted from 1 by rising snr; without a number there must be just one."""
        return self.quantity(f"snr {kind}", number)

    def noise_threshold(self, kind: str = "information", number: int | None = None) -> Quantity:
        """As a noise variance Δ = 1/snr. Several of a kind are counted from 1 by rising noise."""
        return self.quantity(f"noise {kind}", number)

    def at(self, snr: Any = None, *, noise: Any = None) -> Solution:
        if (snr is None) == (noise is None):
            raise ValueError("give either the snr or the noise")
        return Solution(self, 1 / _exact(snr) if noise is None else _exact(noise))

    def channel(self, snr: Any) -> ScalarChannel:
        """The prior's scalar channel √snr·X + Z."""
        return ScalarChannel(self, snr)

    @property
    def second_moment(self) -> Quantity:
        """Of the prior."""
        return self.quantity("model second_moment")

    @property
    def transitions(self) -> Quantity:
        """At how many snrs the least potential is not analytic."""
        return self.quantity("model transitions")

    @property
    def most_fixed_points(self) -> Quantity:
        """The largest number of stationary points that the potential has at any one snr."""
        return self.quantity("model most_fixed_points")

    @property
    def critical_parameter(self) -> Quantity:
        """At which a jump is born."""
        return self.quantity("critical parameter")

    @property
    def critical_snr(self) -> Quantity:
        return self.quantity("critical snr")
