"""A signal that a layer with Gaussian weights generates, and derivatives in one entry of a random array."""

from typing import Any, Self

import sympy as sp
from sympy.logic.boolalg import Boolean

from .variables import Node, Noise, Side, Signal, Variable


class Layer(sp.Basic):
    """`outputs` are φ, φ′, φ″, ... at W·S/√size. Their samples are the same functions of the sample of S."""

    def __new__(cls, weights: Side, latent: Signal, size: Any, *outputs: Signal) -> Self:
        return sp.Basic.__new__(cls, weights, latent, sp.sympify(size, strict=True), *outputs)

    @property
    def weights(self) -> Any:
        return self.args[0]

    @property
    def latent(self) -> Any:
        return self.args[1]

    @property
    def size(self) -> Any:
        return self.args[2]

    @property
    def outputs(self) -> tuple[Any, ...]:
        return self.args[3:]

    def partial(self, body: Any, entry: Variable) -> "Partial":
        return Partial(body, entry, self)


class Generated(Boolean):
    """The hypothesis that the signal comes from this layer, which has `aspect` times as many outputs as inputs.

    The entries of W are standard Gaussians, those of S are alike, and all of them are independent.
    """

    def __new__(cls, layer: Layer, aspect: Any) -> Self:
        return sp.Basic.__new__(cls, layer, sp.sympify(aspect, strict=True))

    @property
    def aspect(self) -> Any:
        return self.args[1]

    @property
    def layer(self) -> Any:
        return self.args[0]

    def _sympystr(self, printer: Any) -> str:
        weights, latent, size, output = map(printer._print, self.layer.args[:4])
        return f"{output} = varphi({weights} {latent} / sqrt({size})), n = {printer._print(self.aspect)} {size}"

    def _latex(self, printer: Any) -> str:
        weights, latent, size, output = map(printer._print, self.layer.args[:4])
        aspect = printer._print(self.aspect)
        return rf"{output} = \varphi\left({weights} {latent} / \sqrt{{{size}}}\right),\ n = {aspect} {size}"


class Partial(Node):
    """The derivative in one entry of a noise, of the weights or of the latent signal, with all other entries fixed.

    It acts through the layer's outputs and through the observations. The prior of the sample stays as it is.
    """

    def __new__(cls, body: Any, entry: Variable, layer: Layer) -> Self:
        if not isinstance(entry, Noise) and (entry.array, len(entry.indices)) not in (
            (layer.weights, 2),
            (layer.latent, 1),
        ):
            raise ValueError(f"{entry} is no entry of a noise, of {layer.weights} or of {layer.latent}")
        return sp.Expr.__new__(cls, sp.sympify(body, strict=True), entry, layer)

    @property
    def body(self) -> Any:
        return self.args[0]

    @property
    def entry(self) -> Any:
        return self.args[1]

    @property
    def layer(self) -> Any:
        return self.args[2]

    def _sympystr(self, printer: Any) -> str:
        return f"diff({printer._print(self.body)}, {printer._print(self.entry)})"

    def _latex(self, printer: Any) -> str:
        body = printer._print(self.body)
        body = rf"\left({body}\right)" if self.body.is_Add else body
        return rf"\frac{{\partial {body}}}{{\partial {printer._print(self.entry)}}}"


class SameSite(sp.KroneckerDelta):
    """Kronecker's δ for two indices that are both meant to lie between 1 and n."""
