"""From the stable branches of fixed points to thresholds and phases, in any arithmetic.

The fixed points of a model lie on one curve, and a centred prior adds the branch q = 0. The folds of
the curve cut it into stable pieces, on which the snr rises with the overlap, and unstable ones.
"""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from .results import N, Thresholds


@dataclass(frozen=True)
class Branch(Generic[N]):
    """A stable branch, by the snr at its ends."""

    fold: N | None
    """Where it is born in a fold; None if it starts at snr 0, or grows continuously out of q = 0."""
    end: N | None
    """Where it ends or loses its stability; None if it never does."""


def thresholds_of(
    branches: Sequence[Branch[N]],
    tie: Callable[[int, int], N | None],
    spectral: list[N],
    less: Callable[[Any, Any], bool] = operator.lt,
) -> Thresholds[N]:
    """The thresholds of `branches`, which are given by rising overlap.

    `tie(i, j)`, for i < j, is the snr at which the two have one potential, or None. There is at most
    one, since the potential rises more slowly with the snr on the branch of larger overlap.
    `less` must raise where it cannot tell.
    """

    def lowest(values: Sequence[Any]) -> int:
        best = 0
        for index in range(1, len(values)):
            if less(values[index], values[best]):
                best = index
        return best

    information: list[N] = []
    present = 0
    while ties := [(j, snr) for j in range(present + 1, len(branches)) if (snr := tie(present, j)) is not None]:
        present, snr = ties[lowest([snr for _, snr in ties])]
        information.append(snr)

    amp: list[N] = []
    for branch in branches:
        if branch.end is None:
            break
        if not amp or less(amp[-1], branch.end):
            amp.append(branch.end)

    folds = [branch.fold for branch in branches if branch.fold is not None]
    spinodal = [folds.pop(lowest(folds)) for _ in range(len(folds))]
    return Thresholds(information, amp, spinodal, spectral)
