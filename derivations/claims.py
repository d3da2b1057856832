"""The entries of the ledger. They are data: a run computes their verdicts."""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal


def _defining_module() -> str:
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return frame.f_globals.get("__name__", "") if frame else ""


@dataclass(frozen=True, eq=False)
class Entry:
    """Anything with an id: `tensor/eq-43`, `matrix/lemma-7`, or a part such as `tensor/eq-51/middle`."""

    id: str
    title: str
    _: KW_ONLY
    uses: Sequence[Any] = ()
    """Entries that this one rests on; their statements are the facts that its proof may use."""
    note: str = ""
    module: str = field(default_factory=_defining_module, init=False, repr=False)
    """Where it is written, which gives its place in the ledger."""

    @property
    def used(self) -> list["Entry"]:
        """The edges of the dependency graph."""
        return list(self.uses)


@dataclass(frozen=True, eq=False)
class Claim(Entry):
    """A statement that holds for all values that meet `given`."""

    statement: Any
    given: Sequence[Any] = ()


@dataclass(frozen=True, eq=False)
class Definition(Entry):
    """Has no truth value; other claims use it."""

    statement: Any


@dataclass(frozen=True, eq=False)
class Cited(Entry):
    """An outside theorem, taken on trust."""

    statement: Any
    source: str
    given: Sequence[Any] = ()


@dataclass(frozen=True, eq=False)
class Parts(Entry):
    """A numbered item that says several things. Its verdict is the weakest of theirs."""

    parts: Sequence[Entry]

    @property
    def used(self) -> list[Entry]:
        return [*self.parts, *super().used]


@dataclass(frozen=True, eq=False)
class Erratum(Entry):
    """A statement as printed, a case in which it is false, and the form that holds."""

    printed: Any
    counterexample: Mapping[Any, Any]
    corrected: Entry
    """Its id is this one's with `/corrected`. Later claims use it, and so are known to be touched."""
    kind: Literal["misprint", "gap", "hypothesis"] = "misprint"
    given: Sequence[Any] = field(default=())

    @property
    def used(self) -> list[Entry]:
        return [self.corrected, *super().used]
