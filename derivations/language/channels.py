"""Gaussian channels, and what their Hamiltonian defines: the posterior, the free entropy, the mutual information."""

from itertools import pairwise
from typing import Any, Self

import sympy as sp
from sympy.core.cache import cacheit

from .brackets import Bracket, E, LogPartition, Named, at_signal, n, sites, sorted_sum
from .variables import Noise, Sample, Signal, Z, shared, x


def _slots(order: int) -> list[sp.Dummy]:
    # No substitution for a site can reach these, and equal channels get equal ones.
    return [sp.Dummy(f"i{k}", dummy_index=k, integer=True, positive=True) for k in range(1, order + 1)]


def _is_unobserved(expression: Any) -> bool:
    if isinstance(expression, E) and not expression.fixed:
        return False
    return isinstance(expression, Signal | Sample | Noise) or any(map(_is_unobserved, expression.args))


class Channel(sp.Basic):
    """Observations √snr · feature + noise: one for each 1 ≤ i₁ ≤ i₂ ≤ ... ≤ size, or a single one without indices.

    `noise` carries the indices, as in `Channel(r, x[i] * x[j], Z[i, j])`. The feature is written in the sample, and
    may hold side information. Feature and snr may depend on the indices, and are then symmetric in them.
    """

    @cacheit
    def __new__(cls, snr: Any, feature: Any, noise: Noise, size: Any = n) -> Self:
        snr, feature = sp.sympify(snr, strict=True), sp.sympify(feature, strict=True)
        slots = _slots(len(noise.indices))
        if len(set(noise.indices)) < len(slots) or not all(index.is_Symbol for index in noise.indices):
            raise ValueError(f"the noise {noise} needs distinct symbols as its indices")
        if feature.has(Signal, Noise, Bracket, LogPartition, E):
            raise ValueError(f"the feature {feature} may hold only the sample and what is known")
        if _is_unobserved(snr):
            raise ValueError(f"the snr {snr} must be known")
        renaming = dict(zip(noise.indices, slots, strict=True))
        parts = [part.xreplace(renaming) for part in (snr, feature, noise)]
        for a, b in pairwise(slots):
            if any(part.xreplace({a: b, b: a}) != part for part in parts):
                raise ValueError(f"the snr {snr} and the feature {feature} must be symmetric in their indices")
        return shared(cls, *parts, sp.sympify(size if slots else 1, strict=True))

    @property
    def noise(self) -> Any:
        return self.args[2]

    @property
    def size(self) -> Any:
        return self.args[3]

    @property
    def order(self) -> int:
        return len(self.noise.indices)

    @property
    def free_symbols(self) -> set[Any]:
        return super().free_symbols - set(self.noise.indices)

    def snr(self, *indices: Any) -> Any:
        return self._at(self.args[0], indices)

    def feature(self, *indices: Any) -> Any:
        return self._at(self.args[1], indices)

    def observation(self, *indices: Any) -> Any:
        """Y at the given sites, in terms of the signal and the noise."""
        return sp.sqrt(self.snr(*indices)) * at_signal(self.feature(*indices)) + self.noise[indices]

    def hamiltonian(self, observed: Any = None) -> Any:
        """Minus the log-likelihood of the sample, less what does not depend on it. `observed` is an array for Y."""
        indices = [sites("j")] if self.order == 1 else [sites(f"i{k + 1}") for k in range(self.order)]
        if self.free_symbols & set(indices):
            indices = [index.as_dummy() for index in indices]
        snr, feature = self.snr(*indices), self.feature(*indices)
        y = self.observation(*indices) if observed is None else observed[tuple(indices)]
        return sorted_sum(snr * feature**2 / 2 - sp.sqrt(snr) * y * feature, *indices, size=self.size)

    def _at(self, part: Any, indices: tuple[Any, ...]) -> Any:
        return part.xreplace(dict(zip(self.noise.indices, map(sp.sympify, indices), strict=True)))


class Posterior(sp.Basic):
    """The law of the signal given the side information and some channels, each with a noise of its own.

    `label` is printed under the brackets: `Posterior([tensor, vector], label=[t, R])`.
    """

    def __new__(cls, channels: Any, label: Any = ()) -> Self:
        if len({(channel.noise.name, channel.order) for channel in channels}) < len(channels):
            raise ValueError("each channel needs a noise of its own")
        return shared(cls, sp.Tuple(*channels), sp.Tuple(*label))

    @property
    def channels(self) -> Any:
        return self.args[0]

    @property
    def label(self) -> Any:
        return self.args[1]

    @property
    def free_symbols(self) -> set[Any]:
        return self.channels.free_symbols

    def gibbs(self, body: Any) -> Bracket:
        return Bracket(body, self)

    @property
    def hamiltonian(self) -> Any:
        """H(x), with the observations written out, so that a derivative in an snr also acts through them."""
        return sp.Add(*(channel.hamiltonian() for channel in self.channels))

    @property
    def log_partition(self) -> LogPartition:
        return LogPartition(self)

    @property
    def free_entropy(self) -> Any:
        """E ln 𝒵, not divided by n."""
        return E(self.log_partition)

    @property
    def information(self) -> Named:
        """I(X; Y | side information) = E ln[P(Y | X) / P(Y)], not divided by n. That ratio is exp(−H(X)) / 𝒵."""
        label = sp.Function("I")(*(self.label or [channel.args[0] for channel in self.channels]))
        return Named(label, E(-at_signal(self.hamiltonian) - self.log_partition))

    def subscript(self, printer: Any) -> str:
        return f"_{{{', '.join(map(printer._print, self.label))}}}" if self.label else ""


def scalar_channel(snr: Any, feature: Any = x, noise: Noise = Z) -> Posterior:
    """Y = √snr · X + Z."""
    return Posterior([Channel(snr, feature, noise)], label=[snr])


def tensor_channel(snr: Any, order: int, noise: Noise = Z, sample: Any = x, size: Any = n) -> Channel:
    """Y = √snr · X^⊗order + Z on sorted tuples of sites. Order 1 is the vector channel."""
    indices = tuple(sites(f"i{k + 1}") for k in range(order))
    return Channel(snr, sp.Mul(*(sample[index] for index in indices)), noise[indices], size)
