"""The entries of the ledger. They are data: a run computes their verdicts."""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import count
from typing import Any, Literal, NamedTuple


def _defining_module() -> str:
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return frame.f_globals.get("__name__", "") if frame else ""


@dataclass(frozen=True, eq=False, repr=False)
class Entry:
    """Anything with an id: `tensor/eq-43`, `matrix/lemma-7`, or a part such as `tensor/eq-51/middle`."""

    id: str
    title: str
    _: KW_ONLY
    uses: Sequence["Entry | Instance"] = ()
    """Entries that this one rests on; their statements are the facts that its proof may use."""
    note: str = ""
    module: str = field(default_factory=_defining_module, init=False, repr=False)
    serial: int = field(default_factory=count().__next__, init=False, repr=False)
    """Where and when it was made, which give its place in the ledger."""

    def __post_init__(self) -> None:
        if not (isinstance(self.uses, Sequence) and all(isinstance(use, Entry | Instance) for use in self.uses)):
            raise TypeError(f"{self.id}: uses is a list of entries, or of entry.at(...)")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}: {self.title}>"

    def _repr_latex_(self) -> str | None:
        """The statement and its hypotheses, for a notebook."""
        from sympy import Basic, latex

        statement = getattr(self, "printed", getattr(self, "statement", None))
        if not isinstance(statement, Basic):
            return None
        given = r",\ ".join(map(latex, getattr(self, "given", ())))
        return f"$${latex(statement)}" + (rf" \quad \text{{given }} {given}" if given else "") + "$$"

    @property
    def used(self) -> list["Entry"]:
        """The edges of the dependency graph."""
        return list(dict.fromkeys(use.entry if isinstance(use, Instance) else use for use in self.uses))

    def at(self, values: Mapping[Any, Any] | None = None, /, **named: Any) -> "Instance":
        """This entry for some values of its variables, given by symbol or by name. Its hypotheses must still hold."""
        return Instance(self, {**(values or {}), **named})


class Instance(NamedTuple):
    entry: Entry
    values: Mapping[Any, Any]


@dataclass(frozen=True, eq=False, repr=False)
class Claim(Entry):
    """A statement that holds for all values that meet `given`."""

    statement: Any
    given: Sequence[Any] = ()
    steps: Sequence[Any] = field(default=(), kw_only=True)
    """Statements on the way. Each is proved in turn, and then serves as a fact."""
    held: Sequence[Any] = field(default=(), kw_only=True)
    """Symbols at whose other values no fact and no step is tried. That changes no meaning, and shortens the search."""

    def __post_init__(self) -> None:
        super().__post_init__()
        _require_statements(self.id, self.statement, given=self.given, steps=self.steps)


@dataclass(frozen=True, eq=False, repr=False)
class Definition(Entry):
    """Has no truth value, and is never a fact. Using a function's `definition` lets a proof see the function's body."""

    statement: Any


@dataclass(frozen=True, eq=False, repr=False)
class Cited(Entry):
    """An outside theorem, taken on trust. If its statement is plain text, no proof can draw on it."""

    statement: Any
    source: str
    given: Sequence[Any] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Parts(Entry):
    """A numbered item that says several things. Its verdict is the weakest of theirs."""

    parts: Sequence[Entry]

    @property
    def used(self) -> list[Entry]:
        return [*self.parts, *super().used]


@dataclass(frozen=True, eq=False, repr=False)
class Erratum(Entry):
    """A statement as printed, a case in which it is false, and the form that holds."""

    printed: Any
    counterexample: Mapping[Any, Any]
    """A number for each symbol, a law for each signal, a `Lambda` for each function without a body."""
    corrected: Entry
    """Its id is this one's with `/corrected`. Later claims use it, and so are known to be touched."""
    kind: Literal["misprint", "gap", "hypothesis"] = "misprint"
    given: Sequence[Any] = ()
    steps: Sequence[Any] = field(default=(), kw_only=True)
    """Statements that hold in the counterexample, for where it takes a proof and not just numbers to confirm it."""

    def __post_init__(self) -> None:
        super().__post_init__()
        _require_statements(self.id, self.printed, given=self.given, steps=self.steps)

    @property
    def used(self) -> list[Entry]:
        return [self.corrected, *super().used]


def _require_statements(name: str, statement: Any, **lists: Sequence[Any]) -> None:
    from sympy import Symbol
    from sympy.logic.boolalg import Boolean, BooleanAtom

    for field_name, statements in lists.items():
        if not isinstance(statements, Sequence) or isinstance(statements, str):
            raise TypeError(f"{name}: {field_name} is a list of statements")
    for part in (statement, *(part for statements in lists.values() for part in statements)):
        # A hypothesis that the symbols' own assumptions settle, such as r > 0 for a positive r, does no harm.
        if isinstance(part, bool) or (isinstance(part, BooleanAtom) and part is statement):
            raise TypeError(f"{name}: a statement became a bare {part}; write equal(a, b) or chain(a, '<=', b)")
        if not isinstance(part, Boolean) or isinstance(part, Symbol):
            raise TypeError(f"{name}: {str(part)[:60]!r} is not a statement")
