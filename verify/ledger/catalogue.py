"""Finding entries: those that ship with rankone, and those of a user's file."""

import pkgutil
import re
import runpy
import sys
import traceback
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from ...derivations import Entry
from ...numeric.errors import InputError

Target = str | Path | Entry
"""An id, a pattern of ids, a file of claims, or an entry itself."""

_HOMES = ("rankone.derivations", "rankone.verify.experiments", "rankone.verify.laws")
_PAPERS = ("matrix", "tensor")


def select(targets: Sequence[Target]) -> list[Entry]:
    """The entries that the targets name, each once; with no target, all that ship."""
    if not targets:
        return list(shipped().values())
    own = [target for target in targets if isinstance(target, Entry) or _is_file(target)]
    entries = [entry for target in own for entry in ([target] if isinstance(target, Entry) else _in_file(Path(target)))]
    known = _by_id(entries)
    for pattern in (str(target) for target in targets if target not in own):
        known |= _around(pattern)
        entries += _matching(pattern, known)
    return list(dict.fromkeys(entries))


def one(identifier: str, file: str | None = None) -> Entry:
    """The entry that has this id, or the only one of which all other matches are parts."""
    first, *others = _matching(identifier, _by_id(_in_file(Path(file))) if file else _around(identifier))
    if rivals := [other.id for other in others if not other.id.startswith(f"{first.id}/")]:
        raise InputError(f"{identifier!r} matches several claims: {', '.join([first.id, *rivals][:6])}")
    return first


def with_dependencies(entries: Iterable[Entry]) -> list[Entry]:
    """The entries and all that they use, each after what it uses."""
    done: dict[Entry, None] = {}
    pending = [(entry, False) for entry in reversed(list(entries))]
    while pending:
        entry, ready = pending.pop()
        if ready:
            done[entry] = None
        elif entry not in done:
            pending += [(entry, True), *((used, False) for used in reversed(entry.used))]
    return list(_by_id(done).values())


@cache
def shipped() -> Mapping[str, Entry]:
    """Every entry of rankone by its id, in reading order, with each part after its whole."""
    return _in_modules([module for home in _HOMES for module in _modules(import_module(home))])


def _around(pattern: str) -> Mapping[str, Entry]:
    """Enough entries to match `pattern`. Importing all takes a second, so for an id only those files that name it."""
    whole = family(pattern)
    if not re.fullmatch(r"[\w-]+/[\w-]+", whole):
        return shipped()
    named = re.compile(rf'"{whole}["/]')
    modules = [
        import_module(".".join([home, *path.relative_to(folder).with_suffix("").parts]).removesuffix(".__init__"))
        for home in _HOMES
        for folder in getattr(find_spec(home), "submodule_search_locations", ())
        for path in sorted(Path(folder).rglob("*.py"))
        if named.search(path.read_text(encoding="utf-8"))
    ]
    nearby = _in_modules(modules)
    return nearby if whole in nearby else shipped()


def _in_modules(modules: Sequence[ModuleType]) -> dict[str, Entry]:
    rank = {module.__name__: index for index, module in enumerate(modules)}
    written = sorted(
        with_dependencies(entry for module in modules for entry in _in_namespace(vars(module))),
        key=lambda entry: (rank.get(entry.module, 0), entry.serial),
    )
    wholes_first = sorted(enumerate(written), key=lambda pair: pair[1].id == family(pair[1].id), reverse=True)
    place = {family(entry.id): index for index, entry in reversed(wholes_first)}
    books = list(dict.fromkeys([*_PAPERS, *(book(entry.id) for entry in written)]))

    def order(entry: Entry) -> tuple[int, int, bool, bool]:
        whole = family(entry.id)
        return books.index(book(whole)), place[whole], entry.id != whole, entry.id.endswith("/corrected")

    return {entry.id: entry for entry in sorted(written, key=order)}


def heading(entry: Entry) -> str:
    """The section of a shipped entry: the first line of its module's docstring."""
    text = sys.modules[entry.module].__doc__ if entry.module.startswith(_HOMES) else None
    return (text or "").partition("\n")[0].rstrip(".")


def book(identifier: str) -> str:
    """`tensor`, for `tensor/eq-51/middle`."""
    return identifier.partition("/")[0]


def family(identifier: str) -> str:
    """`tensor/eq-51`, for `tensor/eq-51/middle`."""
    return "/".join(identifier.split("/")[:2])


def _modules(module: ModuleType) -> Iterator[ModuleType]:
    """A package's modules: those that its `READING_ORDER` names, then the others."""
    yield module
    found = [info.name for info in pkgutil.iter_modules(getattr(module, "__path__", []))]
    for name in dict.fromkeys([*getattr(module, "READING_ORDER", ()), *found]):
        yield from _modules(import_module(f"{module.__name__}.{name}"))


def _in_namespace(namespace: Mapping[str, Any]) -> Iterator[Entry]:
    for value in list(namespace.values()):
        members = value if isinstance(value, list | tuple) else [value]
        yield from (member for member in members if isinstance(member, Entry))


def _is_file(target: str | Path) -> bool:
    return isinstance(target, Path) or target.lower().endswith(".py")


def _in_file(path: Path) -> list[Entry]:
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    sys.path.insert(0, str(path.resolve().parent))
    try:
        with redirect_stdout(sys.stderr):
            namespace = runpy.run_path(str(path), run_name="claims")
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        where = f", line {lines[-1]}" if lines else ""
        raise InputError(f"{path}{where}: {type(error).__name__}: {error}") from error
    finally:
        sys.path.pop(0)
    entries = [entry for entry in with_dependencies(_in_namespace(namespace)) if not entry.module.startswith(_HOMES)]
    if not entries:
        raise InputError(f"{path} has no claims: assign each Claim to a name at the top level, or put them in a list")
    return entries


def _by_id(entries: Iterable[Entry]) -> dict[str, Entry]:
    known: dict[str, Entry] = {}
    for entry in entries:
        if known.setdefault(entry.id, entry) is not entry:
            raise InputError(f"two entries have the id {entry.id}")
    return known


def _matching(pattern: str, known: Mapping[str, Entry]) -> list[Entry]:
    """An id stands for its parts too, and the paper's name may be left out."""
    stem = pattern.strip().rstrip("/").lower()
    for globs in ((stem, f"{stem}/*"), (f"*/{stem}", f"*/{stem}/*")):
        if found := [entry for name, entry in known.items() if any(fnmatchcase(name.lower(), glob) for glob in globs)]:
            return found
    nearest = get_close_matches(stem, known, n=1)
    raise InputError(f"no claim matches {pattern!r}" + (f"; did you mean {nearest[0]}?" if nearest else ""))
