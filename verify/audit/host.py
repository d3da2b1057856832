"""The child process's side of a user's function: loading it, calling it, and making sense of what comes back."""

import inspect
import math
import os
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...numeric import InputError


class Answer(NamedTuple):
    """A number, or NaN with the kind of trouble and what happened."""

    value: float
    trouble: str = ""
    detail: str = ""


class Host:
    """Only plain data goes back, since the user's own classes exist only here."""

    def __init__(self, source: Callable[..., Any] | str, drawn: bool) -> None:
        self._source, self._drawn = source, drawn
        self._forms: list[Callable[[float], Any]] = [float, np.atleast_1d]

    def __getstate__(self) -> dict[str, Any]:
        """Where the child is not forked, a lambda or a notebook's function must travel by value."""
        from joblib import wrap_non_picklable_objects

        source = self._source
        return {**vars(self), "_source": wrap_non_picklable_objects(source, False) if callable(source) else source}

    def __call__(self, method: str, *arguments: Any) -> Any:
        return getattr(self, method)(*arguments)

    def lead_group(self) -> int:
        os.setpgid(0, 0)
        return os.getpid()

    def load(self) -> bool:
        warnings.simplefilter("ignore")  # pytest may have made them errors
        self._function = _imported(self._source) if isinstance(self._source, str) else self._source
        self._position = _position_of_subject(self._function, self._drawn)
        return self._position is not None

    def call(self, subject: Any, argument: float) -> Answer:
        """Try a scalar, then an array of one entry, and keep to the first form that works."""
        failures: list[BaseException] = []
        for form in self._forms:
            arguments = [form(argument)]
            if self._position is not None:
                arguments.insert(self._position, subject)
            try:
                result = self._function(*arguments)
            except BaseException as error:
                failures.append(error)
            else:
                self._forms = [form]
                return _number(result)
        telling = [error for error in failures if not isinstance(error, TypeError | AttributeError | IndexError)]
        return Answer(math.nan, "exception", "raised " + _described((telling or failures)[0]))


def _imported(source: str) -> Callable[..., Any]:
    file, _, name = source.rpartition(":")
    path = Path(file).resolve()
    if not path.is_file():
        raise InputError(f"cannot read {file}: there is no such file")
    sys.path.insert(0, str(path.parent))
    sys.argv, sys.dont_write_bytecode = [file], True
    module_name = f"_{path.stem}" if path.stem in sys.modules else path.stem
    specification = spec_from_file_location(module_name, path, loader=SourceFileLoader(module_name, str(path)))
    assert specification and specification.loader
    module = sys.modules[module_name] = module_from_spec(specification)
    try:
        specification.loader.exec_module(module)
    except BaseException as error:
        raise InputError(f"importing {file} raised {_described(error)}") from None
    with suppress(AttributeError):
        if callable(function := attrgetter(name)(module)):
            return function
    own = [key for key, value in vars(module).items() if inspect.isfunction(value) and value.__module__ == module_name]
    raise InputError(f"{file} has no function {name!r}; it defines {', '.join(own[:20]) or 'none'}")


def _position_of_subject(function: Callable[..., Any], drawn: bool) -> int | None:
    """Where the function takes the prior or model, if it does."""
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return 0 if drawn else None
    required = [name for name, parameter in signature.parameters.items() if parameter.default is parameter.empty]
    named = [index for index, name in enumerate(required[:2]) if name in ("prior", "model")]
    position = named[0] if named else 0 if drawn else None
    try:
        signature.bind(*[None] * (1 if position is None else 2))
    except TypeError:
        wanted = "(prior, snr), since priors are drawn" if drawn else "(snr) or (prior, snr)"
        raise InputError(
            f"the function takes ({', '.join(signature.parameters)}), but must take {wanted}; "
            "give other parameters a default, or wrap it"
        ) from None
    return position


def _number(result: Any) -> Answer:
    with suppress(Exception):
        item = np.asarray(result.item() if hasattr(result, "item") else result).item()
        if not isinstance(item, str | bytes) and not (number := complex(item)).imag:
            finite = math.isfinite(number.real)
            return Answer(number.real) if finite else Answer(math.nan, "not-a-number", f"returned {number.real}")
    return Answer(math.nan, "not-a-number", f"returned {_line(result)}, which is not one real number")


def _described(error: BaseException) -> str:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith("<frozen")]
    own = [frame for frame in frames[1:] if frame.filename == frames[1].filename]
    place = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {_line(error)}".removesuffix(": ") + place


def _line(thing: Any) -> str:
    text = repr(thing) if isinstance(thing, str) else str(thing)
    return "".join(character for character in " ".join(text.split())[:200] if character.isprintable())
