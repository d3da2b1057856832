"""What a simulation needs to know of the law of one entry of the signal."""

from typing import Any, NamedTuple

from ..model import Model


class Moments(NamedTuple):
    mean: float
    second: float


def moments(model: Model) -> Moments:
    """Of X, in the limit of large p if the prior is generative."""
    if model.activation is None:
        return Moments(model.prior.mean, float(model.prior.second_moment))
    signal = _generative_signal(model)
    return Moments(signal.mean, signal.second_moment)


def is_odd(model: Model) -> bool:
    """Whether negating what the prior draws negates the signal."""
    return model.activation is None or _generative_signal(model).shape.odd


def up_to_sign(model: Model) -> bool:
    """Whether X and −X are equally likely, whatever is observed."""
    return model.order % 2 == 0 and model.prior.symmetric and is_odd(model)


def _generative_signal(model: Model) -> Any:
    from ..generative import signal

    return signal(model)
