"""Filling the page's templates from a ledger."""

import re
from base64 import b64encode
from collections.abc import Sequence
from functools import cache, partial
from importlib.metadata import version
from io import BytesIO
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...derivations import Erratum
from ..figures import FIGURES, PaperFigure
from ..ledger.catalogue import book, family, heading
from ..ledger.results import Ledger, Result
from ..ledger.statement import statement_of
from ..outcome import MEANINGS, Plot
from ..plots import draw
from ..plots.canvas import blank
from . import graph
from .mathml import typeset

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_BOOKS = {
    "matrix": "Barbier, Dia, Macris, Krzakala, Lesieur and Zdeborová: Mutual information for symmetric rank-one "
    "matrix estimation",
    "tensor": "Luneau and Macris: Tensor estimation with structured priors",
    "fact": "General facts",
    "cited": "Outside theorems",
    "law": "Laws of the solvers",
}
_ERRATA = {"hypothesis": "Statements that need another hypothesis", "gap": "Gaps in a proof", "misprint": "Misprints"}
_LIBRARIES = "rankone", "sympy", "z3-solver", "python-flint", "mpmath", "numpy", "hypothesis"


class Book(NamedTuple):
    name: str
    title: str
    sections: list[tuple[str, list[Result]]]
    graph: graph.Graph


def render(ledger: Ledger) -> str:
    """The whole page: the answer first, then every claim with its evidence."""
    asked = list(ledger)
    names = {result.id for result in asked}
    books = [
        _book(name, _BOOKS.get(name, name or "Claims"), [result for result in asked if _shelf(result) == name], ledger)
        for name in dict.fromkeys(map(_shelf, asked))
    ]
    if others := [result for result in ledger.results.values() if result.id not in names]:
        books.append(_book("also used", "Also checked, since the above use them", others, ledger))
    errata = [result for result in asked if isinstance(result.entry, Erratum)]
    by_kind = {title: [r for r in errata if getattr(r.entry, "kind", "") == kind] for kind, title in _ERRATA.items()}
    return _template("page").render(
        ledger=ledger,
        books=books,
        errata={title: results for title, results in by_kind.items() if results},
        theorems=[result for result in asked if re.fullmatch(r"[^/]+/(theorem|corollary)[^/]*", result.id)],
        figures={figure.claim: figure for figure in FIGURES.values() if figure.claim in names},
        versions=", ".join(f"{library} {version(library)}" for library in _LIBRARIES),
    )


def card(result: Result) -> str:
    """One result, for a notebook."""
    return _template("notebook").render(result=result, ledger=None)


def table(ledger: Ledger) -> str:
    """A ledger in brief, for a notebook."""
    return _template("notebook").render(result=None, ledger=ledger)


def _shelf(result: Result) -> str:
    return book(result.id) if "/" in result.id else ""


def _book(name: str, title: str, results: Sequence[Result], ledger: Ledger) -> Book:
    heads = {family(result.id): heading(result.entry) for result in reversed(results)}
    sections = [(head, list(group)) for head, group in groupby(results, lambda result: heads[family(result.id)])]
    return Book(name, title, sections, graph.layout(results, ledger.results))


def _plot_source(plot: Plot) -> str:
    figure = blank((7.5, 3.6))
    draw(plot, figure.add_subplot())
    return _source(figure)


def _figure_source(paper_figure: PaperFigure) -> str:
    figure = blank(paper_figure.size)
    paper_figure.draw(figure)
    return _source(figure)


def _source(figure: "Figure") -> str:
    figure.savefig(image := BytesIO(), format="svg", dpi=110)
    return "data:image/svg+xml;base64," + b64encode(image.getvalue()).decode()


@cache
def _template(name: str) -> Any:
    loader = FileSystemLoader(Path(__file__).with_name("templates"))
    environment: Any = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["by_label"] = partial(groupby, key=attrgetter("words"))
    environment.filters |= {"typeset": typeset, "plot_source": _plot_source, "figure_source": _figure_source}
    environment.globals |= {"statement_of": statement_of, "meanings": MEANINGS, "layout": graph}
    return environment.get_template(f"{name}.jinja")
