"""Printing a solver's result, for a person or as JSON."""

from typing import TYPE_CHECKING, Any

from .output import print_json

if TYPE_CHECKING:
    from ...numeric import Model


def answer(result: Any, heading: str, digits: int | None, json: bool, *, shown: int = 10, note: str = "") -> None:
    """A float is printed to the `shown` digits that its solver vouches for."""
    from ...numeric.display import as_json, as_text

    if json:
        print_json(as_json(result, digits))
    else:
        print("\n\n".join(filter(None, [heading, as_text(result, digits or shown), note])))


def describe(model: "Model") -> str:
    generative = "" if model.alpha is None else f", activation {model.activation}, alpha {float(model.alpha):g}"
    return f"{shortened(str(model.prior))}, order {model.order}{generative}"


def shortened(text: str) -> str:
    return text if len(text) <= 70 else text[:66] + " ..."
