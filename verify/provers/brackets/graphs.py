"""Products of factors that share dummy labels, and one representative for each way of renaming the dummies.

A dummy is a summed site, a replica or an expectation. Factors that share one form a connected hypergraph, which is
labelled canonically by colour refinement and, where that leaves a choice, by trying each.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from .errors import TooLarge

MAX_LABELLINGS = 5_000


class Label(NamedTuple):
    """Dummies of one colour may be renamed among themselves. A negative number marks a label that is not a dummy."""

    colour: Any
    number: int = -1


class Factor(NamedTuple):
    """`head` says what is multiplied. Its labels are its expectation, its replica, and then its subscripts."""

    head: Any
    labels: tuple[Label, ...]

    def renamed(self, names: Mapping[Label, Any]) -> "Factor":
        labels = [names.get(label, label) for label in self.labels]
        if self.head.symmetric:
            labels[2:] = sorted(labels[2:])
        return Factor(self.head, tuple(labels))


Power = int | Fraction
Factors = list[tuple[Factor, Power]]
Graph = tuple[tuple[Factor, Power], ...]


def dummies(factors: Iterable[tuple[Factor, Power]]) -> set[Label]:
    return {label for factor, _ in factors for label in factor.labels if label.number >= 0}


def renamed(factors: Iterable[tuple[Factor, Power]], names: Mapping[Label, Label]) -> Factors:
    return [(factor.renamed(names), power) for factor, power in factors]


def collected(pairs: Iterable[tuple[Any, Power]]) -> tuple[tuple[Any, Power], ...]:
    """Sorted, with the powers of equal things added."""
    powers: dict[Any, Power] = {}
    for thing, power in pairs:
        powers[thing] = powers.get(thing, 0) + power
    return tuple(sorted(pair for pair in powers.items() if pair[1]))


def components(factors: Factors) -> Iterator[tuple[Graph, Power]]:
    """The connected parts, each in canonical form, with its power."""
    parts: list[tuple[set[Label], Factors]] = []
    for factor, power in collected(factors):
        labels, members = dummies([(factor, power)]), [(factor, power)]
        if not labels:
            yield ((factor, 1),), power
            continue
        apart = []
        for other_labels, other_members in parts:
            if labels & other_labels:
                labels, members = labels | other_labels, members + other_members
            else:
                apart.append((other_labels, other_members))
        parts = [*apart, (labels, members)]
    for _, members in parts:
        yield _canonical(tuple(sorted(members))), 1


@lru_cache(maxsize=100_000)
def _canonical(graph: Graph) -> Graph:
    best = None
    for count, ranks in enumerate(_labellings(graph, _ranked({label: label.colour for label in dummies(graph)}))):
        if count > MAX_LABELLINGS:
            raise TooLarge("a product of overlaps has too many symmetries to be put in normal form")
        candidate = tuple(sorted(renamed(graph, _by_rank(ranks))))
        best = candidate if best is None else min(best, candidate)
    assert best is not None
    return best


def _labellings(graph: Graph, ranks: dict[Label, int]) -> Iterator[dict[Label, int]]:
    """Orders of the dummies. The graphs that they give do not depend on the names that the dummies had."""
    ranks = _refined(graph, ranks)
    cells = defaultdict(list)
    for label, rank in ranks.items():
        cells[rank].append(label)
    tied = next((cell for _, cell in sorted(cells.items()) if len(cell) > 1), None)
    if tied is None:
        yield ranks
        return
    tried: list[Label] = []
    for chosen in tied:
        if not any(tuple(sorted(renamed(graph, {chosen: twin, twin: chosen}))) == graph for twin in tried):
            tried.append(chosen)
            yield from _labellings(graph, _ranked({label: (rank, label != chosen) for label, rank in ranks.items()}))


def _refined(graph: Graph, ranks: dict[Label, int]) -> dict[Label, int]:
    """Tell dummies apart by the factors that they stand in, until that separates no more of them."""
    while (count := len(set(ranks.values()))) < len(ranks):
        seen = defaultdict(list)
        names = _by_rank(ranks)
        for factor, power in graph:
            shape = factor.renamed(names)
            for place, label in enumerate(factor.labels):
                seen[label].append((shape, power, min(place, 2) if factor.head.symmetric else place))
        ranks = _ranked({label: (rank, tuple(sorted(seen[label]))) for label, rank in ranks.items()})
        if len(set(ranks.values())) == count:
            break
    return ranks


def _ranked(keys: dict[Label, Any]) -> dict[Label, int]:
    order = {key: rank for rank, key in enumerate(sorted(set(keys.values())))}
    return {label: order[key] for label, key in keys.items()}


def _by_rank(ranks: dict[Label, int]) -> dict[Label, Label]:
    return {label: Label(label.colour, rank) for label, rank in ranks.items()}
