"""From what a user has, a text, a file, a list or a SciPy distribution, to a prior."""

import os
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..exact import exact
from .base import Prior
from .continuous import Distribution, Uniform
from .mixture import MAX_COMPONENTS, Mixture
from .named import NAMED
from .text import typed


def prior(source: Any, weights: Iterable[Any] | None = None, variances: Iterable[Any] | None = None) -> Prior:
    """The prior that `source` describes.

    It may be a text such as "bernoulli:0.02", the path of a CSV file, a dict from values to weights, a frozen
    `scipy.stats` distribution, or a list of values, with `weights` (equal by default) and `variances` (0 by default).
    """
    if isinstance(source, Iterable) and not isinstance(source, str | Mapping):
        return _from_lists(list(source), weights, variances)
    if weights is not None or variances is not None:
        raise InputError("weights and variances go with a list of values")
    if isinstance(source, Prior):
        return source
    if isinstance(source, str):
        return _from_text(source.strip())
    if isinstance(source, os.PathLike):
        return _from_file(Path(source))
    if isinstance(source, Mapping):
        return Mixture(source.items())
    if hasattr(source, "ppf"):
        return _from_scipy(source)
    forms = "a text, a file, a list, a dict or a frozen SciPy distribution such as norm(0, 1)"
    raise InputError(f"a prior is {forms}, not {type(source).__name__}")


def _from_lists(values: list[Any], weights: Iterable[Any] | None, variances: Iterable[Any] | None) -> Mixture:
    if weights is None and variances is None and values and isinstance(values[0], tuple | list | np.ndarray):
        return Mixture(values)

    def column(name: str, given: Iterable[Any] | None, default: int) -> list[Any]:
        entries = [default] * len(values) if given is None else list(given) if isinstance(given, Iterable) else [given]
        if len(entries) != len(values):
            raise InputError(f"there are {len(values)} values but {len(entries)} {name}")
        return entries

    return Mixture(zip(values, column("weights", weights, 1), column("variances", variances, 0), strict=True))


def _from_text(text: str) -> Prior:
    head, _, tail = text.partition(":")
    name = head.strip().lower().replace("_", "-")
    if name in NAMED or name in _READERS:
        return _typed(name, tail)
    if os.path.exists(text) or os.sep in head or "." in head:
        return _from_file(Path(text))
    names = sorted([*NAMED, *_READERS])
    near = get_close_matches(name, names, 1)
    advice = f"did you mean {near[0]}?" if near else f"give a CSV file or one of {', '.join(names)}"
    raise InputError(f"unknown prior {head[:40]!r}: {advice}")


@lru_cache(16)
def _typed(name: str, tail: str) -> Prior:
    """The same text gives the same object, so that a loop which names its prior each time reuses its tables."""
    arguments = tail.split(",") if tail.strip() else []
    return _named(name, arguments) if name in NAMED else _READERS[name](arguments)


def _named(name: str, arguments: list[str]) -> Mixture:
    law = NAMED[name]
    if len(arguments) > 1 or not (text := arguments[0] if arguments else law.default):
        raise InputError(f"{name} takes one probability, as in {name}:0.1")
    what = f"{law.parameter} of {name}:{law.parameter}"
    probability = exact(text, what)
    if not 0 <= probability <= 1:
        raise InputError(f"{what} must lie between 0 and 1, not {typed(probability)}")
    try:
        scale = law.scale(probability)
    except ZeroDivisionError:
        raise InputError(f"{what} must lie strictly between 0 and 1") from None
    return Mixture(law.components(probability), scale, f"{name}:{typed(probability)}" if arguments else name)


def _gaussian(arguments: list[str]) -> Mixture:
    if not arguments:
        return Mixture([(0, 1, 1)], name="gaussian")
    if len(arguments) != 2:
        raise InputError("gaussian takes a mean and a variance, as in gaussian:0,1, or neither")
    mean, variance = exact(arguments[0], "the mean"), exact(arguments[1], "the variance")
    if variance < 0:
        raise InputError(f"the variance must not be negative, and is {typed(variance)}")
    return Mixture([(mean, 1, variance)], name=f"gaussian:{typed(mean)},{typed(variance)}")


def _uniform(arguments: list[str]) -> Uniform:
    if len(arguments) != 2:
        raise InputError("uniform takes its two ends, as in uniform:-1,1")
    return Uniform(*arguments)


def _listed(entries: list[str]) -> Mixture:
    """Entries VALUE=WEIGHT or MEAN~VARIANCE=WEIGHT, and perhaps scale=SCALE."""
    rows, scale = [], "1"
    for entry in filter(str.strip, entries):
        place, equals, weight = entry.partition("=")
        value, tilde, variance = place.partition("~")
        if not equals:
            raise InputError(f"write each atom as VALUE=WEIGHT, as in discrete:0=0.9,1=0.1, not {entry[:40]!r}")
        if place.strip() == "scale":
            scale = weight
        else:
            rows.append((value, weight, variance if tilde else 0))
    return Mixture(rows, scale)


_READERS = {"gaussian": _gaussian, "uniform": _uniform, "discrete": _listed, "mixture": _listed}


def _from_file(path: Path) -> Mixture:
    from ..spreadsheet import read_exact

    required = {"value": ("values", "mean", "x", "atom"), "weight": ("weights", "probability", "prob", "p")}
    rows = read_exact(path, required, {"variance": ("variances", "var")}, max_rows=MAX_COMPONENTS)
    try:
        return Mixture((row["value"], row["weight"], row.get("variance", 0)) for row in rows)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _from_scipy(frozen: Any) -> Prior:
    if not hasattr(frozen, "dist"):
        if getattr(frozen, "numargs", None) != 0:
            raise InputError("give a frozen scipy.stats distribution, with its parameters, as in beta(2, 3)")
        frozen = frozen()
    if np.ndim(frozen.support()[0]):
        raise InputError("a prior is one distribution, so its parameters must be numbers, not arrays")
    if hasattr(frozen.dist, "pdf"):
        return Distribution(frozen)
    low, high = frozen.support()
    if not high - low < MAX_COMPONENTS:
        raise InputError(f"a discrete distribution may have at most {MAX_COMPONENTS:,} values")
    values = low + (frozen.dist.xk - frozen.dist.a if hasattr(frozen.dist, "xk") else np.arange(high - low + 1))
    return Mixture(zip(values, frozen.pmf(values), strict=True))
