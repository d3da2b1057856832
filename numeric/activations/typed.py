"""Activations given by a formula in x."""

from collections.abc import Callable, Hashable
from typing import Any

from .base import Activation


class Formula(Activation):
    def __init__(self, text: str, name: str = "") -> None:
        from scipy import special
        import numpy as np

        self.text = text
        super().__init__({"tanh(x)": np.tanh, "erf(x)": special.erf}[text], name=name or text)

    def precise(self, context: Any) -> tuple[Callable[[Any], Any], list[Any]]:
        return getattr(context, self.text[:-3]), []

    def _identity(self) -> Hashable:
        return self.text
