"""AMP and the spectral estimate beside their theory, on drawn instances or on a user's own."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..arguments import Array
from ..errors import InputError
from ..model import Model
from .ensembles import Ensemble
from .findings import Measured, Study
from .instances import INSPECTED_ENTRIES, Instance, gain
from .message_passing import Start, amp, predicted_overlaps, require_settings
from .signals import moments, up_to_sign
from .spectrum import spectral, spectral_prediction
from .trials import Trials

FEW = Trials()


class Setting(NamedTuple):
    """What theory needs to know of an instance."""

    model: Model
    snr: float
    size: int

    def facts(self) -> dict[str, Any]:
        return {"size": self.size, "snr": self.snr, "noise": 1 / self.snr if self.snr else None}


def study_amp(
    source: Ensemble | Instance,
    trials: Trials = FEW,
    start: Start = "uninformed",
    *,
    steps: int = 200,
    revealed: float = 1.0,
    onsager: bool = True,
) -> Study:
    """AMP step by step beside state evolution, and its end beside the least possible error."""
    require_settings(start, steps, revealed)
    method = partial(_amp, start=start, steps=steps, revealed=revealed, onsager=onsager)
    settings, runs = zip(*results(source, trials, method), strict=True)
    (model, snr, size), last = settings[0], max(len(run.self_overlap) for run in runs) - 1
    overlap, power = predicted_overlaps(model, snr, size, start, last, revealed), moments(model).second
    theories = {
        "overlap": overlap,
        "self_overlap": overlap,
        "vector_mse": np.maximum(power - overlap, 0),
        "mse": np.maximum(power**model.order - overlap**model.order, 0),
    }
    curves = {
        name: Measured.of(held([getattr(run, name) for run in runs]), theory)
        for name, theory in theories.items()
        if getattr(runs[0], name) is not None
    }
    limit = model.solve(snr)
    facts = settings[0].facts() | {
        "phase": str(limit.phase),
        "mmse": float(limit.mmse),
        "amp_mmse": float(limit.amp_mmse),
        "up_to_sign": up_to_sign(model),
        "steps": last,
        "converged": sum(run.converged for run in runs),
    }
    values = {name: curve.at(-1) for name, curve in curves.items()}
    return Study(
        len(runs),
        values,
        facts,
        "step",
        np.arange(last + 1),
        curves,
        runs[0].estimate,
        ("self_overlap",) if runs[0].mse is None else ("overlap", "mse"),
    )


def study_spectral(source: Ensemble | Instance | Sequence[Ensemble], trials: Trials = FEW) -> Study:
    """The leading eigenvalue and the eigenvector's squared cosine with the signal; a curve, for several ensembles."""
    sources = source if isinstance(source, Sequence) else [source]
    table = [results(one, trials, _spectral) for one in sources]
    settings = [row[0][0] for row in table]
    theory = np.array([spectral_prediction(model, snr, size=size) for model, snr, size in settings])
    (model, _, size), first = table[0][0]
    curves = {
        name: Measured.of(np.transpose([[getattr(found, name) for _, found in row] for row in table]), predicted)
        for name, predicted in zip(("eigenvalue", "squared_cosine"), theory.T, strict=True)
        if getattr(first, name) is not None
    }
    facts = settings[0].facts() if len(sources) == 1 else {"size": size}
    if model.order == 2:
        facts["threshold_noise"] = moments(model).second ** 2
    values = {name: curve.at(0) for name, curve in curves.items() if len(sources) == 1}
    snrs = np.array([setting.snr for setting in settings])
    return Study(len(table[0]), values, facts, "snr", snrs, curves, first.vector)


def study_instance(source: Ensemble | Instance, trials: Trials = FEW) -> Study:
    """Whether instances have the papers' scalings: the signal's moments, and the snr that the array shows along it."""
    settings, found = zip(*results(source, trials, _scalings), strict=True)
    model, snr, _ = settings[0]
    mean, second = moments(model)
    theories = {"signal_mean": mean, "signal_second_moment": second, "amplitude": snr**0.5, "noise_variance": 1.0}
    values = {
        name: Measured.of(samples, theory)
        for (name, theory), samples in zip(theories.items(), np.transpose(found), strict=True)
    }
    return Study(len(found), values, settings[0].facts())


def results(source: Any, trials: Trials, method: Callable[[Any, np.random.Generator], Any]) -> list[Any]:
    """`method` on one instance for each trial of an ensemble, or on the one instance given."""
    if isinstance(source, Ensemble):
        return trials.run(partial(_on_draw, source, method), source.footprint)
    return [method(source, np.random.default_rng(trials.seed))]


def held(histories: Sequence[Array]) -> Array:
    """Histories of one length: a run that has settled stays where it is."""
    steps = np.arange(max(map(len, histories)))
    return np.array([history.take(steps, axis=0, mode="clip") for history in histories])


def _on_draw(source: Ensemble, method: Callable[..., Any], random: np.random.Generator) -> Any:
    return method(source.draw(seed=random), random)


def _setting(instance: Instance) -> Setting:
    return Setting(instance.model, instance.snr, instance.size)


def _amp(instance: Instance, random: np.random.Generator, **settings: Any) -> tuple[Setting, Any]:
    run = amp(instance, seed=random, **settings)
    return _setting(instance), run


def _spectral(instance: Instance, _: np.random.Generator) -> tuple[Setting, Any]:
    instance.require_scale()
    return _setting(instance), spectral(instance)


def _scalings(instance: Instance, random: np.random.Generator) -> tuple[Setting, tuple[Any, ...]]:
    x, size, order = instance.signal, instance.size, instance.model.order
    if x is None:
        raise InputError("the scalings of an instance can be measured only along its signal")
    along = math.factorial(order - 1) * (instance.observed.contract(x) @ x) / instance.deviation
    indices = random.integers(size, size=(order, INSPECTED_ENTRIES))
    noise = instance.observed.at(*indices) / instance.deviation - gain(instance.snr, size, order) * x[indices].prod(0)
    amplitude = along / (gain(1, size, order) * (x @ x or 1) ** order)
    return _setting(instance), (x.mean(), np.mean(x**2), amplitude, np.mean(noise**2))
