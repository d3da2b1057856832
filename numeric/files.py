"""Output files that are whole or absent."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """A scratch path with the same suffix, which takes the place of `path` once the block ends well.

    Enter it before the work, so that a path that cannot be written is refused at once.
    """
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"cannot write {path}: it is not a regular file")
    scratch = target.with_name(f".{target.stem}.{os.getpid()}{target.suffix}")
    try:
        scratch.touch()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    try:
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def is_json(path: str | Path) -> bool:
    if (suffix := Path(path).suffix.lower()) not in {".csv", ".json"}:
        raise InputError(f"the name of the output must end in .csv or .json, not {Path(path).name!r}")
    return suffix == ".json"
