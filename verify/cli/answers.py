"""Printing a solver's result, for a person or as JSON."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from .output import print_json, progress

if TYPE_CHECKING:
    from ...numeric import Model


def answer(result: Any, heading: str, digits: int | None, json: bool, *, shown: int = 10, note: str = "") -> None:
    """A float is printed to the `shown` digits that its solver vouches for."""
    from ...numeric.display import as_json, as_text

    if json:
        print_json(as_json(result, digits))
    else:
        print("\n\n".join(filter(None, [heading, as_text(result, digits or shown), note])))


@contextmanager
def patience(activation: str | None, digits: int | None) -> Iterator[None]:
    """Show signs of life while the references work on a generative prior, which can take minutes."""
    if activation is None or digits is None:
        yield
        return
    from ...numeric.reference import watching

    with progress("integrals") as bar, watching(bar):
        yield


def describe(model: "Model") -> str:
    generative = "" if model.alpha is None else f", activation {model.activation}, alpha {float(model.alpha):g}"
    return f"{shortened(str(model.prior))}, order {model.order}{generative}"


def shortened(text: str) -> str:
    return text if len(text) <= 70 else text[:66] + " ..."
