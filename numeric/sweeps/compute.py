"""Solving a grid of models, so that a point that fails costs only itself."""

import copy
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import groupby, product
from typing import Any, NamedTuple

import numpy as np

from ..arguments import Array, Snr, snr_array
from ..errors import AccuracyError, InputError
from ..exact import exact
from ..family import parametrised
from ..grids import MAX_POINTS
from ..model import Model
from ..parallel import each
from ..priors import prior as read_prior
from ..results import Thresholds
from .result import KINDS, QUANTITIES, Columns, Line, Sweep

MAX_MODELS = 20_000
_CHUNK = 20_000  # fixed, so that rounding does not depend on the number of workers


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a sweep, with the rows that were finished."""

    def __init__(self, finished: Sweep) -> None:
        super().__init__()
        self.finished = finished


class _Task(NamedTuple):
    model: Model | str
    """Or why there is none."""
    axis: str | None
    values: Array


def sweep(
    prior: Any,
    order: int = 2,
    activation: Any = None,
    alpha: Snr | None = None,
    *,
    snr: Snr | None = None,
    noise: Snr | None = None,
    parameter: Snr | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Sweep:
    """Solve at every combination of `parameter`, `alpha`, and `snr` or `noise`; without those two, find thresholds.

    With `parameter`, the prior is a name such as "bernoulli" or a function of the parameter, or "{}" marks the
    parameter's place in the text of the prior or the activation.
    """
    if snr is not None and noise is not None:
        raise InputError("give either the snr or the noise")
    axis, given = ("snr", snr) if snr is not None else ("noise", noise) if noise is not None else (None, 1.0)
    values = snr_array(given, axis or "").ravel()
    outer = {"parameter": parameter, "alpha": alpha}
    grids = {name: np.ravel(np.array(grid, object)).tolist() for name, grid in outer.items() if grid is not None}
    count = int(np.prod([len(grid) for grid in grids.values()]))
    if not 0 < count * values.size <= MAX_POINTS or count > MAX_MODELS:
        raise InputError(f"a sweep takes from 1 to {MAX_POINTS:,} points, of at most {MAX_MODELS:,} models")

    exact_grids = ([exact(value, name) for value in grid] for name, grid in grids.items())
    places = [dict(zip(grids, place, strict=True)) for place in product(*exact_grids)]
    models = _models(read_prior(prior) if parameter is None else prior, order, activation, places)
    chunks = [values[start : start + _CHUNK] for start in range(0, values.size, _CHUNK)]
    tasks = [_Task(model, axis, chunk) for model in models for chunk in chunks]
    done: list[tuple[Thresholds[float] | None, Columns]] = []

    def result() -> Sweep:
        lines = []
        for index, group in groupby(enumerate(done), key=lambda pair: pair[0] // len(chunks)):
            thresholds, blocks = zip(*(answer for _, answer in group), strict=True)
            place = {name: float(value) for name, value in places[index].items()}
            lines.append(Line(place, thresholds[0], _joined(blocks)))
        title = f"prior {getattr(prior, '__name__', prior)}, order {order}"
        title += "" if activation is None else f", activation {getattr(activation, '__name__', activation)}"
        return Sweep(title, axis, lines, complete=len(done) == len(tasks))

    try:
        with closing(each(_solve, tasks, jobs, scheduler)) as answers:
            for answer in answers:
                done.append(answer)
                if progress:
                    progress(len(done), len(tasks))
    except KeyboardInterrupt:
        raise Interrupted(result()) from None
    return result()


def _models(prior: Any, order: int, activation: Any, places: list[dict[str, Any]]) -> list[Model | str]:
    """A range may run past the values that a parameter can take, but some model in it must exist."""
    models: list[Model | str] = []
    for place in places:
        try:
            if "parameter" in place:
                at, _ = parametrised(prior, order, activation, place.get("alpha"))
                models.append(at(place["parameter"]))
            else:
                models.append(Model(prior, order, activation, place.get("alpha")))
        except InputError as error:
            models.append(str(error))
    if not any(isinstance(model, Model) for model in models):
        raise InputError(models[-1])
    return models


def _solve(task: _Task) -> tuple[Thresholds[float] | None, Columns]:
    if isinstance(task.model, str):
        return None, _failed(task, task.model)
    model = copy.copy(task.model)  # without its curve, which would otherwise live as long as the sweep
    try:
        thresholds = model.thresholds()
    except (AccuracyError, InputError) as error:
        # If the lowest snr fails for the same cause, it is the model that fails, and every point would in turn.
        lowest = task.values.max(keepdims=True) if task.axis == "noise" else task.values.min(keepdims=True)
        if task.axis is None or next(_points(model, task._replace(values=lowest)))["failure"][0] == str(error):
            return None, _failed(task, str(error))
        thresholds = None
    return thresholds, _joined(list(_points(model, task))) if task.axis else _threshold_rows(thresholds)


def _points(model: Model, task: _Task) -> Iterator[Columns]:
    """All at once, or else by halves down to the points that fail."""
    try:
        solution = model.solve(task.values) if task.axis == "snr" else model.solve(noise=task.values)
    except (AccuracyError, InputError) as error:
        if task.values.size == 1:
            yield _failed(task, str(error))
        else:
            for half in np.array_split(task.values, 2):
                yield from _points(model, task._replace(values=half))
    else:
        found = {name: getattr(solution, name) for name in (*QUANTITIES, "phase")}
        yield {str(task.axis): task.values, **found, "failure": np.full(task.values.size, "", object)}


def _threshold_rows(thresholds: Thresholds[float] | None) -> Columns:
    rows = [(kind, snr) for kind in KINDS for snr in getattr(thresholds, kind)]
    if thresholds and thresholds.complete_up_to:
        rows.append(("complete_up_to", thresholds.complete_up_to))
    kinds, snrs = [kind for kind, _ in rows], np.array([snr for _, snr in rows])
    return {"kind": np.array(kinds, str), "snr": snrs, "noise": 1 / snrs, "failure": np.full(snrs.size, "", object)}


def _failed(task: _Task, cause: str) -> Columns:
    size = task.values.size
    missing, mark, causes = np.full(size, np.nan), np.full(size, "failed"), np.full(size, cause, object)
    if task.axis is None:
        return {"kind": mark, "snr": missing, "noise": missing, "failure": causes}
    return {task.axis: task.values, **dict.fromkeys(QUANTITIES, missing), "phase": mark, "failure": causes}


def _joined(blocks: Any) -> Columns:
    return {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
