"""What every prior can do."""

from abc import ABC, abstractmethod
from dataclasses import fields
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ..arguments import Array, Snr, broadcast, precise_back_end, snr_array, snr_exact
from ..errors import InputError
from ..exact import Real
from ..results import Channel

if TYPE_CHECKING:
    from ..float64.channel import ScalarChannel


class Prior(ABC):
    """The law of one entry of the signal, and its scalar channel Y = √snr·X + Z.

    The channel's methods take one snr or an array of them. With `digits` they take one, and give an mpmath number;
    with `certify`, an Arb ball.
    """

    @cached_property
    @abstractmethod
    def mean(self) -> float: ...

    @cached_property
    @abstractmethod
    def variance(self) -> Fraction: ...

    @cached_property
    @abstractmethod
    def second_moment(self) -> Fraction:
        """ρ = E X²."""

    @cached_property
    @abstractmethod
    def symmetric(self) -> bool:
        """X and −X have one law."""

    @property
    @abstractmethod
    def entropy(self) -> float:
        """Shannon's, in nats: the limit of the information, infinite unless the prior is discrete."""

    @abstractmethod
    def affine(self, scale: Real = 1, shift: Real = 0) -> "Prior":
        """The law of scale·X + shift."""

    @abstractmethod
    def sample(self, size: int | tuple[int, ...], seed: int | np.random.Generator | None = None) -> Array: ...

    @property
    def squared_mean(self) -> Fraction:
        """(E X)², the overlap at snr 0."""
        return self.second_moment - self.variance

    @property
    def centred(self) -> bool:
        return not self.squared_mean

    def channel(self, snr: Snr, digits: int | None = None, certify: bool = False) -> Channel[Any]:
        """The information, the mmse and the overlap together."""
        if precise := precise_back_end(digits, certify):
            back_end, digits = precise
            return back_end.channel(self, snr_exact(snr), digits)
        return Channel(self.mutual_information(snr), self.mmse(snr), self.overlap(snr))

    def mutual_information(self, snr: Snr, digits: int | None = None, certify: bool = False) -> Any:
        """I(X; Y), in nats."""
        return self._quantity("mutual_information", snr, digits, certify)

    def mmse(self, snr: Snr, digits: int | None = None, certify: bool = False) -> Any:
        """E (X − E[X|Y])²."""
        return self._quantity("mmse", snr, digits, certify)

    def overlap(self, snr: Snr, digits: int | None = None, certify: bool = False) -> Any:
        """E E[X|Y]², to its own relative accuracy."""
        return self._quantity("overlap", snr, digits, certify)

    def denoise(self, field: ArrayLike, snr: ArrayLike) -> tuple[Array, Array]:
        """The posterior mean and variance of X, given field = snr·X + √snr·Z, which is √snr·Y."""
        values = np.asarray(field, float)
        if not np.isfinite(values).all():
            raise InputError("the field must be finite")
        return self.float_channel.denoise(*broadcast(values, snr_array(snr), "the field"))

    def _quantity(self, name: str, snr: Snr, digits: int | None, certify: bool) -> Any:
        if digits is not None or certify:
            return getattr(self.channel(snr, digits, certify), name)
        return self.float_channel.values(name, snr_array(snr))

    @cached_property
    def float_channel(self) -> "ScalarChannel":
        """For the solvers: the channel's tables, which last as long as this object."""
        from ..float64.channel import channel_of

        return channel_of(self)

    def __getstate__(self) -> dict[str, Any]:
        """Leave the cached tables behind."""
        return {field.name: getattr(self, field.name) for field in fields(self)}  # pyright: ignore[reportArgumentType]
