"""The random variables of an inference problem. Each is a scalar as it stands, and an entry once subscripted."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Self

import sympy as sp
from sympy.core.symbol import Str


@lru_cache(maxsize=100_000)
def shared(kind: Any, *parts: Any) -> Any:
    """One object for equal nodes. Comparing two copies, as every look-up in a cache does, would walk them both."""
    return sp.Basic.__new__(kind, *parts)


@lru_cache(maxsize=100_000)
def _free_in_parts(node: Any) -> frozenset[Any]:
    return frozenset().union(*(part.free_symbols for part in node.args))


class Node(sp.Expr):
    """A real quantity that SymPy carries without looking into it."""

    is_commutative = True
    is_real = True
    is_number = False  # pyright: ignore[reportAssignmentType, reportIncompatibleMethodOverride]

    @property
    def free_symbols(self) -> set[Any]:
        return set(_free_in_parts(self))

    def _eval_derivative(self, variable: Any) -> Any:
        return None if variable in self.free_symbols else sp.S.Zero


class Variable(Node):
    """A named array with its subscripts. A subscript is always meant to lie within the array."""

    symmetric = False
    _iterable = False
    __iter__ = None  # or Python would iterate through __getitem__ for ever

    def __new__(cls, name: str | Str, *indices: Any) -> Self:
        subscripts = [sp.sympify(index, strict=True) for index in indices]
        if cls.symmetric:
            subscripts.sort(key=sp.default_sort_key)
        return shared(cls, Str(name) if isinstance(name, str) else name, *subscripts)

    def __getitem__(self, indices: Any) -> Self:
        return type(self)(self.name, *(indices if isinstance(indices, tuple) else (indices,)))

    @property
    def name(self) -> str:
        return self.args[0].name  # pyright: ignore[reportAttributeAccessIssue]

    @property
    def indices(self) -> tuple[Any, ...]:
        return self.args[1:]

    @property
    def array(self) -> Self:
        return type(self)(self.name)

    @property
    def letter(self) -> str:
        return self.name

    def _sympystr(self, printer: Any) -> str:
        subscripts = ", ".join(map(printer._print, self.indices))
        return f"{self.letter}[{subscripts}]" if subscripts else self.letter

    def _latex(self, printer: Any) -> str:
        letter = printer._print(sp.Symbol(self.letter))
        return f"{{{letter}}}_{{{' '.join(map(printer._print, self.indices))}}}" if self.indices else letter


class Signal(Variable):
    """What is to be estimated. Its entries may have any joint law. It is named `X/x`, with its sample's letter."""

    @property
    def letter(self) -> str:
        return self.name.partition("/")[0]

    @property
    def sample(self) -> "Sample":
        return Sample(self.name, *self.indices)


class Sample(Variable):
    """A draw of the signal from the posterior. The nearest Gibbs bracket around it averages over it."""

    @property
    def letter(self) -> str:
        return self.name.partition("/")[2]

    @property
    def signal(self) -> Signal:
        return Signal(self.name, *self.indices)


class Noise(Variable):
    """A symmetric array of standard Gaussians, independent of each other and of all else: Z[i, j] is Z[j, i]."""

    symmetric = True


class Side(Variable):
    """Side information: random, of any joint law with the signal, and known to the statistician."""


class Known(Variable):
    """An array of constants."""


class Coupling(Known):
    """A symmetric array of nonnegative constants, such as an snr for each pair of sites."""

    symmetric = True
    is_nonnegative = True


def hidden(signal: str, sample: str) -> tuple[Signal, Sample]:
    """A signal and its posterior sample: `S, s = hidden("S", "s")`."""
    truth = Signal(f"{signal}/{sample}")
    return truth, truth.sample


def renamed(expression: Any, arrays: Mapping[Any, Any]) -> Any:
    """The expression with other arrays in the place of these, all at once."""
    entries = (entry for entry in expression.atoms(Variable) if entry.array in arrays)
    return expression.xreplace({entry: arrays[entry.array][entry.indices] for entry in entries})


X, x = hidden("X", "x")
Z = Noise("Z")
