"""The potential and the tensor's mmse at a fixed point, without a subtraction of nearly equal terms."""

from .precision import Number, mp
from .track import Point, State


def growth(state: State, level: Number, order: int) -> Number:
    """The derivative of a branch's potential in the level: snr·mmse/(2·k!)."""
    return mp.exp(level) * tensor_mmse(state.overlap, state.error, order) / (2 * mp.factorial(order))


def tensor_mmse(overlap: Number, error: Number, order: int) -> Number:
    """ρ^k − q^k, as a sum of positive terms."""
    rho = overlap + error
    return error * rho ** (order - 1) * mp.polyval([1] * order, overlap / rho)


def potential(point: Point, level: Number, order: int) -> Number:
    """The potential of the point's branch at `level`, which is the point's own to first order."""
    state, rho = point.state, point.state.rho
    polynomial = state.error**2 * rho ** (order - 2) * mp.polyval(range(order - 1, 0, -1), state.overlap / rho)
    own = state.information + mp.exp(point.level) * polynomial / (2 * mp.factorial(order))
    return own + (level - point.level) * growth(state, point.level, order)
