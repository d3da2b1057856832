"""Solutions at arrays of snr, with a second opinion wherever float64 cannot reach the stated accuracy."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, is_dataclass, replace
from fractions import Fraction
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arguments import Array
from ..errors import AccuracyError, InputError
from ..results import FixedPoint, Solution, Thresholds
from .branches import Branches, Piece
from .chebyshev import EPSILON
from .quadrature import Indices
from .scaling import finite, log_of, times

if TYPE_CHECKING:
    from ..model import Model

ACCURACY = 5e-10
NEAR_UNIT = 1e-4
SLIGHT_SHIFT = 1e-3
"""Up to this doubt in t, the curve is straight enough to show what the doubt does."""

Exact = Callable[[int], Fraction]
"""The snr at an index, as it was typed."""


def solve(model: "Model", snr: Array, exact: Exact) -> Solution[Any]:
    def referee(index: int) -> Solution[float]:
        where = f"at snr {float(exact(index))!r}, which is within rounding of a transition"
        return _second_opinion(model, lambda digits: model.solve(exact(index), digits=digits), where)

    sweep = Sweep(model.float_branches(float(snr.max(initial=0))), snr.ravel(), exact, cache(referee))
    solution = sweep.solution()
    columns = {name: column for name, column in vars(solution).items() if isinstance(column, np.ndarray)}
    if not snr.ndim:
        return replace(
            solution, **{name: column.item() for name, column in columns.items()}, fixed_points=sweep.fixed_points()[0]
        )
    shaped = {name: column.reshape(snr.shape) for name, column in columns.items()}
    return replace(solution, **shaped, fixed_points=FixedPoints(sweep.fixed_points, snr.shape))


def thresholds(model: "Model") -> Thresholds[float]:
    if (branches := model.float_branches(np.inf)).decided:
        return branches.thresholds()
    return _second_opinion(model, model.thresholds, "so near a critical point")


def _second_opinion(model: "Model", ask: Callable[[int], Any], where: str) -> Any:
    """The answer of the mpmath solvers, as floats. With an activation each digit is dear."""
    try:
        return _floats(ask(15 if model.activation is None else 10))
    except InputError:  # a SciPy density or a Python function, which has no more digits to give
        raise AccuracyError(f"float64 cannot give nine digits {where}") from None


def _floats(result: Any) -> Any:
    if is_dataclass(result):
        return type(result)(*map(_floats, vars(result).values()))  # pyright: ignore[reportCallIssue]
    if isinstance(result, list | tuple):
        return type(result)(map(_floats, result))
    return result if result is None or isinstance(result, str | bool) else float(result)


class Sweep:
    """The branches of a model at a flat array of snr."""

    def __init__(self, branches: Branches, snr: Array, exact: Exact, referee: Callable[[int], Solution[float]]) -> None:
        self._branches, self._curve, self._snr = branches, branches.curve, snr
        self._referee = referee
        unit = self._curve.unit
        with np.errstate(divide="ignore"):
            ratio = times(snr, 1 / unit)
            self._levels = np.where((ratio > 1e-300) & (ratio < 1e300), np.log(ratio), np.log(snr) - log_of(unit))
        self._noise = EPSILON * (2 + np.abs(np.where(snr > 0, self._levels, 0)))
        # A hair above an onset the overlap is proportional to the level, so the last digit of the snr counts.
        for index in np.flatnonzero(np.abs(self._levels) < NEAR_UNIT).tolist():
            self._levels[index] = np.log1p(float(exact(index) / unit - 1))
            self._noise[index] = EPSILON * abs(self._levels[index])

    def solution(self) -> Solution[Array]:
        """All but the fixed points."""
        branches, rho = self._branches, self._curve.second_moment
        best, reached = branches.best(self._levels), branches.reached(self._levels)
        everywhere, hard = np.arange(best.size), np.flatnonzero(best != reached)
        which, index = np.concatenate([best, reached[hard]]), np.concatenate([everywhere, hard])
        points, doubt = self._points(which, index, latent=False)
        amp = everywhere.copy()
        amp[hard] = best.size + np.arange(hard.size)
        # ρ^k − q^k = (ρ − q)·Σ q^j·ρ^(k−1−j), in which nothing cancels.
        powers = np.polyval(np.ones(self._curve.order), points.overlap / rho)
        mmse = times(points.error * powers, Fraction(rho) ** (self._curve.order - 1))
        blind = ((self._snr == 0) & (points.error[everywhere] > 0)) | (self._curve.uninformed & (best == 0))
        solution = Solution(
            mutual_information=points.potential[everywhere],
            overlap=points.overlap[everywhere],
            mmse=mmse[everywhere],
            vector_mmse=points.error[everywhere],
            up_to_sign=self._curve.up_to_sign,
            amp_overlap=points.overlap[amp],
            amp_mmse=mmse[amp],
            phase=np.where(blind, "impossible", np.where(best != reached, "hard", "easy")),
            fixed_points=None,
        )
        finite(solution.mutual_information + solution.amp_mmse, "the solution")
        jumps = branches.threshold_levels
        for index in np.flatnonzero(doubt[everywhere] | doubt[amp] | self._near(jumps.information + jumps.amp)):
            precise = self._referee(int(index))
            for field in fields(solution):
                if isinstance(column := getattr(solution, field.name), np.ndarray):
                    column[index] = getattr(precise, field.name)
        return solution

    def fixed_points(self) -> list[tuple[FixedPoint[float], ...]]:
        levels, pieces = self._levels, self._branches.pieces
        present = [p.uninformed | ((p.low < levels) & (levels < p.high)) for p in pieces]
        present[0] = present[0] | (self._snr == 0)
        which, index = np.nonzero(present)
        points, doubt = self._points(which, index, latent=True)
        stable = levels[index] <= self._branches.attracting_until[which]
        columns = [getattr(replace(points, stable=stable), field.name) for field in fields(points)]
        found: list[tuple[FixedPoint[float], ...]] = [()] * levels.size
        rows = zip(*([None] * index.size if column is None else column.tolist() for column in columns), strict=True)
        for place, row in zip(index.tolist(), rows, strict=True):
            found[place] += (FixedPoint(*row),)
        for place in {
            *index[doubt].tolist(),
            *np.flatnonzero(self._near(self._branches.fold_levels.tolist())).tolist(),
        }:
            found[place] = self._referee(place).fixed_points
        return found

    def _points(self, which: Indices, index: Indices, latent: bool) -> tuple[FixedPoint[Array], Any]:
        """The fixed points on these pieces at these snr, and whether rounding puts each in doubt.

        Where a branch leaves q_s = 0, rounding moves the latent values long before it moves the others.
        """
        t, shift = np.full(index.size, -np.inf), np.zeros(index.size)
        for number, piece in enumerate(self._branches.pieces):
            if not piece.uninformed and (chosen := np.flatnonzero((which == number) & (self._snr[index] > 0))).size:
                t[chosen], shift[chosen] = self._locate(piece, index[chosen])
        points = self._curve.points(t, self._snr[index]) if t.size else FixedPoint(t, t, t, True)
        doubt = shift > (ACCURACY if latent else SLIGHT_SHIFT)
        # An error that falls like exp(−c·eᵗ) magnifies a shift of t, though at most by its own logarithm.
        if (suspect := np.flatnonzero(~doubt & (shift > ACCURACY / 1_000))).size:
            shifted = self._curve.points(t[suspect] + shift[suspect], self._snr[index[suspect]])
            for moved, value in (shifted.error, points.error[suspect]), (shifted.overlap, points.overlap[suspect]):
                doubt[suspect] |= (np.abs(moved - value) > ACCURACY * value) & (value > 1e-300)
        return points, doubt

    def _locate(self, piece: Piece, index: Indices) -> tuple[Array, Array]:
        t = self._branches.locate(piece, self._levels[index])
        tracing = self._branches.tracing
        return t, (tracing.noise(t) + self._noise[index]) / (np.abs(tracing.level.derivative(t)) + 1e-300)

    def _near(self, thresholds: list[float]) -> Any:
        """Which snr are within rounding of a threshold. An onset, at level 0, is exact."""
        near = np.zeros(self._snr.size, bool)
        for level in thresholds:
            if level or not self._branches.has_onset:
                near |= np.abs(self._levels - level) <= self._noise + self._branches.uncertainty(level)
        return near


class FixedPoints(Sequence[Any]):
    """The fixed points at each snr of an array, indexed like it. They are found when first looked at."""

    def __init__(self, find: Callable[[], list[Any]], shape: tuple[int, ...]) -> None:
        self._find, self._shape = find, shape

    @cached_property
    def _found(self) -> Any:
        return np.fromiter(self._find(), object).reshape(self._shape)

    def __len__(self) -> int:
        return self._shape[0]

    def __getitem__(self, index: Any) -> Any:
        return self._found[index]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._found)

    def __reduce__(self) -> tuple[Any, ...]:
        return FixedPoints, (self._found.ravel().tolist().copy, self._shape)

    def __repr__(self) -> str:
        return f"<the fixed points at each of {' × '.join(map(str, self._shape))} snr>"
