"""The columns of format 1. Every cell is text, since a float cannot hold the digits."""

from typing import NamedTuple

from ..errors import InputError

FORMAT_VERSION = 1
Row = dict[str, str]

PROVED, ESTIMATED = "proved", "estimated"
PROVENANCE = ("digits", "bound", "method", "versions", "table", "format_version")
_MODEL = ("prior", "order", "activation", "alpha")


class Layout(NamedTuple):
    inputs: tuple[str, ...]
    labels: tuple[str, ...]
    """Results that are words."""
    values: tuple[str, ...]
    """Results that are numbers. Each is followed by its error."""

    @property
    def columns(self) -> list[str]:
        numbers = [column for name in self.values for column in (name, error_of(name))]
        return [*self.inputs, *self.labels, *numbers, *PROVENANCE]


LAYOUTS = {
    "channel": Layout(("prior", "snr"), (), ("mutual_information", "mmse", "overlap")),
    "solve": Layout((*_MODEL, "snr"), ("phase",), ("mutual_information", "mmse", "overlap", "amp_overlap")),
    "thresholds": Layout(_MODEL, ("threshold",), ("snr",)),
    "critical": Layout(_MODEL, (), ("parameter", "snr", "overlap")),
}
KINDS = tuple(LAYOUTS)


def error_of(name: str) -> str:
    return f"{name}_error"


def layout_of(kind: str) -> Layout:
    if kind not in LAYOUTS:
        raise InputError(f"the tables are {', '.join(KINDS)}, not {str(kind)[:40]!r}")
    return LAYOUTS[kind]
