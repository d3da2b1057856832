"""Families of models with one parameter, and the critical point at which a jump is born."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from .arguments import precise_back_end
from .errors import InputError
from .exact import Real, exact
from .model import Model
from .priors.named import NAMED, Named
from .results import CriticalPoint

SLOT = "{}"


@dataclass(frozen=True)
class Family:
    """A model for each parameter from `low` to `high`."""

    at: Callable[[Fraction], Model]
    low: Fraction
    high: Fraction
    named: Named | None = None
    """The prior's formulas, where the parameter is that of a named prior."""


def critical_point(
    family: Any,
    order: int = 2,
    activation: Any = None,
    alpha: Real | None = None,
    *,
    between: Sequence[Real] | None = None,
    digits: int | None = None,
    certify: bool = False,
) -> CriticalPoint[Any]:
    """The parameter at which a first-order transition is born, with the snr and overlap there.

    `family` is a named prior without its parameter ("bernoulli"), or a function from the parameter to a prior or a
    `Model`. Or else "{}" marks the parameter's place in the text of the prior, the activation or alpha.
    `between` is a range with a jump at one end and none at the other; a named prior has a default.
    """
    models = _family(family, order, activation, alpha, between)
    if precise := precise_back_end(digits, certify):
        back_end, digits = precise
        return back_end.critical_point(models, digits)
    from .float64.critical import critical_point

    return critical_point(models)


def parametrised(
    prior: Any, order: int, activation: Any, alpha: Any
) -> tuple[Callable[[Fraction], Model], Named | None]:
    """The model at each value of the free parameter, and the named prior that it belongs to, if any."""

    def has_slot(text: Any) -> bool:
        return isinstance(text, str) and SLOT in text

    named = None
    if isinstance(prior, str) and not has_slot(activation) and not has_slot(alpha):
        name = prior.strip().lower().removesuffix(f":{SLOT}")
        if named := NAMED.get(name):
            prior = f"{name}:{SLOT}"
    if not (callable(prior) or any(map(has_slot, (prior, activation, alpha)))):
        raise InputError(f"no parameter is free: name one of {', '.join(NAMED)}, or write {SLOT} in its place")

    def at(parameter: Fraction) -> Model:
        def filled(text: Any) -> Any:
            return text.replace(SLOT, str(parameter)) if has_slot(text) else text

        law, ratio = filled(prior), filled(alpha)
        phi = activation
        if has_slot(phi):
            phi = phi.replace(SLOT, str(parameter) if ":" in phi else f"({parameter})")  # x^{} is x^(1/2)
        made = law(parameter) if callable(law) else law
        return made if isinstance(made, Model) else Model(made, order, phi, ratio)

    return at, named


def _family(prior: Any, order: int, activation: Any, alpha: Any, between: Sequence[Real] | None) -> Family:
    at, named = parametrised(prior, order, activation, alpha)
    ends = between or (named and named.between)
    if not ends or len(ends) != 2:
        raise InputError("give the range of the parameter: between=(LOW, HIGH), or --between LOW:HIGH")
    low, high = sorted(exact(end, "an end of the range") for end in ends)
    return Family(at, low, high, named)
