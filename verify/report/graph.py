"""The layout of the dependency graph: one box for each numbered item, below all that it uses."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean

from ..ledger.catalogue import family
from ..ledger.results import Result
from ..outcome import Verdict

WIDTH, ROW, HEIGHT, GAP, LETTER = 1000, 50, 20, 6, 6.4
_SHORT = {"theorem-": "Thm ", "proposition-": "Prop ", "corollary-": "Cor ", "lemma-": "Lemma ", "figure-": "Fig "}


@dataclass
class Box:
    result: Result
    label: str
    x: float = 0
    y: float = 0

    @property
    def width(self) -> float:
        return 12 + LETTER * len(self.label)


@dataclass(frozen=True)
class Graph:
    boxes: list[Box]
    edges: list[tuple[Box, Box]]
    """From what is used to its user."""
    height: float


def layout(results: Sequence[Result], every: dict[str, Result]) -> Graph:
    """Of `results` and what they use directly. Definitions, and edges that others imply, are left out."""
    uses: dict[str, list[str]] = {}
    shown: dict[str, Result] = {}
    for result in results:
        for entry in result.entry.used:
            ends = [every.get(family(each.id), every[each.id]) for each in (result.entry, entry)]
            if family(result.id) != family(entry.id) and all(end.verdict is not Verdict.DEFINITION for end in ends):
                user, used = (family(shown.setdefault(family(end.id), end).id) for end in ends)
                uses.setdefault(user, []).append(used)

    below: dict[str, set[str]] = {}
    depth: dict[str, int] = {}

    def visit(name: str) -> None:
        below[name] = set()
        for used in uses.get(name, []):
            if used not in below:
                visit(used)
        # Merging parts into their wholes can close a loop, whose last edge is dropped.
        direct = [used for used in dict.fromkeys(uses.get(name, [])) if used in depth]
        implied = set().union(*(below[used] for used in direct))
        uses[name] = [used for used in direct if used not in implied]
        below[name] = implied | set(direct)
        depth[name] = 1 + max((depth[used] for used in direct), default=-1)

    for name in shown:
        if name not in below:
            visit(name)
    for name in [name for name in shown if not uses[name]]:
        depth[name] = min((depth[user] for user in shown if name in uses[user]), default=1) - 1

    boxes = {name: Box(result, _label(name)) for name, result in shown.items()}
    edges = [(boxes[used], boxes[user]) for user in shown for used in uses[user]]
    layers = [[boxes[name] for name in layer] for _, layer in groupby(sorted(shown, key=depth.__getitem__), depth.get)]
    return Graph(list(boxes.values()), edges, _place(layers, edges))


def _place(layers: list[list[Box]], edges: list[tuple[Box, Box]]) -> float:
    """Order each layer by the mean place of its neighbours, a few times over, and give the height."""
    neighbours: dict[int, list[Box]] = {}
    for one, other in [*edges, *(edge[::-1] for edge in edges)]:
        neighbours.setdefault(id(one), []).append(other)
    y = 0.0
    for _ in range(8):
        y = HEIGHT
        for layer in layers:
            layer.sort(key=lambda box: fmean(other.x for other in neighbours.get(id(box), [box])))
            count = 1 + int(sum(box.width + GAP for box in layer) / (0.85 * WIDTH))
            for row in (layer[start::count] for start in range(count)):
                gap, x = (WIDTH - sum(box.width for box in row)) / (len(row) + 1), 0.0
                for box in row:
                    box.x, box.y = x + gap + box.width / 2, y
                    x += gap + box.width
                y += HEIGHT + GAP
            y += ROW - HEIGHT - GAP
    return y - ROW + HEIGHT


def _label(name: str) -> str:
    label = name.rpartition("/")[2]
    if label.startswith("eq-"):
        return f"({label[3:]})"
    for long, short in _SHORT.items():
        label = label.replace(long, short)
    return label[:24]
