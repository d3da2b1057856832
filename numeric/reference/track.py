"""Fixed points lie on curves. A track is a way of moving along one."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from .precision import SPARE_BITS, Number, mp


class State(NamedTuple):
    """What is known of the signal at one value of its scalar snr r."""

    information: Number
    """The potential, less its polynomial in the overlap."""
    error: Number
    overlap: Number
    latent_overlap: Number | None = None
    latent_snr: Number | None = None
    latent_gain: Number = 0
    """The factor by which the latent problem, at a fixed r, returns a small change of its overlap."""

    @property
    def rho(self) -> Number:
        return self.overlap + self.error


@dataclass(frozen=True)
class Point:
    """A fixed point, with the snr at which it is one."""

    place: tuple[Number, ...]
    """Its logarithmic coordinates, of which log r is the last."""
    tangent: tuple[Number, ...]
    level: Number
    """The logarithm of the snr."""
    slope: Number
    """The derivative of the level along the tangent."""
    state: State
    bits: int

    def distance(self, other: "Point") -> Number:
        """How far `other` lies ahead, along this point's tangent."""
        return mp.fdot((b - a for a, b in zip(self.place, other.place, strict=True)), self.tangent)

    def cosine(self, other: "Point") -> Number:
        return mp.fdot(self.tangent, other.tangent)


class Track(ABC):
    order: int

    @abstractmethod
    def along(self, base: Point, distance: Number, bits: int, near: Point | None = None) -> Point:
        """The point at that `distance` from `base`. A point `near` it saves work."""

    def stride(self, point: Point) -> float:
        """The longest step from `point` that cannot pass over a pair of folds unseen."""
        return 0.5

    def point(
        self, place: tuple[Number, ...], tangent: tuple[Number, ...], state: State, growth: Number, bits: int
    ) -> Point:
        """From r = snr·q^(k−1)/(k−1)!, where `growth` is the derivative of q along the tangent."""
        power = self.order - 1
        level = mp.log(mp.factorial(power)) + place[-1] - power * mp.log(state.overlap)
        return Point(place, tangent, level, tangent[-1] - power * growth / state.overlap, state, bits)

    def past_folds(self, point: Point) -> bool:
        """The slope is 1 − (k−1)·r·E Var²/q, and E Var² ≤ 3/r², as the estimate Y/√r shows."""
        return mp.exp(point.place[-1]) * point.state.overlap > 3 * (self.order - 1)


class DirectTrack(Track):
    """A curve on which r alone gives the state: `respond(r, bits)` is the state and dq/dr."""

    def __init__(self, order: int, respond: Callable[[Number, int], tuple[State, Number]]) -> None:
        self.order, self.respond = order, respond

    def at(self, log_snr: Number, bits: int) -> Point:
        with mp.workprec(max(mp.prec, bits + SPARE_BITS)):
            r = mp.exp(log_snr)
            state, rate = self.respond(r, bits + self.order.bit_length())
            return self.point((log_snr,), (mp.one,), state, r * rate, bits)

    def along(self, base: Point, distance: Number, bits: int, near: Point | None = None) -> Point:
        return self.at(base.place[0] + distance, bits)
