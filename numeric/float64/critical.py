"""The parameter at which the curve of a family first folds."""

from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..errors import AccuracyError, InputError
from ..exact import exact
from ..results import CriticalPoint
from .branches import Branches
from .curve import Curve
from .scaling import snr_at
from .tracing import Tracing

if TYPE_CHECKING:
    from ..family import Family

ACCURACY = 5e-10
SCAN = 9
EXTRAPOLATION = 7


class Flattest(NamedTuple):
    """Where the level rises least. The model has a jump exactly when `slope` is negative."""

    slope: float
    noise: float
    level: float
    overlap: float


NO_JUMP = Flattest(1.0, 0.0, np.nan, np.nan)


def critical_point(family: "Family") -> CriticalPoint[float]:
    from scipy.optimize import brentq

    @cache
    def branches(parameter: float) -> Branches:
        return family.at(exact(parameter, "the parameter")).float_branches()

    @cache
    def flattest(parameter: float) -> Flattest:
        return min(map(_flattest, branches(parameter).tracings), default=NO_JUMP)

    def differ(left: float, right: float) -> bool:
        return (flattest(left).slope < 0) != (flattest(right).slope < 0)

    low, high = float(family.low), float(family.high)
    scan = (np.geomspace if low > 0 else np.linspace)(low, high, SCAN).tolist()
    bracket = next((ends for ends in [(low, high), *pairwise(scan)] if differ(*ends)), None)
    if bracket is None:
        which = "every" if flattest(low).slope < 0 else "no"
        raise InputError(f"no critical point was found from {low:g} to {high:g}: {which} model tried has a jump")
    root: Any = brentq(lambda p: flattest(p).slope, *bracket, xtol=1e-300, rtol=np.float64(1e-13), disp=False)
    sides = [flattest(min(max(root * (1 + step), low), high)) for step in (-ACCURACY, ACCURACY)]
    if any(not side.noise < abs(side.slope) < 1e-5 for side in sides) or sides[0].slope * sides[1].slope > 0:
        raise AccuracyError(f"a jump appears near {root:.6g}, but float64 cannot place it as a critical point")
    return CriticalPoint(root, snr_at(flattest(root).level, branches(root).curve.unit), flattest(root).overlap)


def _flattest(tracing: Tracing) -> Flattest:
    curve = tracing.curve
    if curve.uninformed and curve.order > 2:
        return Flattest(-1.0, 0.0, np.nan, np.nan)
    slope = tracing.level.derivative
    t, turning = tracing.flattest(everywhere=True), slope.derivative.derivative
    t = t[turning(t) > turning.error[turning.panel(t)]]
    columns = slope(t), slope.error[slope.panel(t)], tracing.level(t), np.exp(tracing.log_overlap(t))
    candidates = [Flattest(*row) for row in np.transpose(columns).tolist()]
    if (start := tracing.ends[0]) >= curve.span[1]:  # it branches off another curve, like eᵗ⁻⁴⁰ from its start
        near, stretch = start + 10, float(np.exp(30))
        noise, overlap = float(slope.error[slope.panel(near)]), float(np.exp(tracing.log_overlap.at(near)))
        return min([*candidates, Flattest(slope.at(near) * stretch, noise * stretch, tracing.level.at(near), overlap)])
    return min([*candidates, _at_onset(curve) if curve.uninformed else NO_JUMP])


def _at_onset(curve: Curve) -> Flattest:
    """The slope of the level in q/ρ at q = 0, by the run of small overlaps from which it extrapolates best."""
    level, log_overlap, noise = curve.trace(curve.span[1] - np.linspace(0, 40, 81, dtype=np.float64))
    x = np.exp(log_overlap) / curve.second_moment
    runs = np.arange(x.size - EXTRAPOLATION + 1)[:, None] + np.arange(EXTRAPOLATION)
    others = ~np.eye(EXTRAPOLATION, dtype=bool)
    with np.errstate(all="ignore"):
        lagrange = np.where(others, 1 / (1 - x[runs][:, :, None] / x[runs][:, None, :]), 1).prod(2)
        estimates = (lagrange * (level / x)[runs]).sum(1)
        errors = np.abs(np.diff(estimates)) + np.abs(lagrange * (noise / x)[runs]).sum(1)[1:]
    best = np.nanargmin(errors)
    return Flattest(float(estimates[best + 1]), float(errors[best]), 0.0, 0.0)
