"""A Matplotlib figure that becomes a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ...numeric.files import replacing
from .drawing import plot_format

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def blank(size: tuple[float, float] = (7, 4.2)) -> "Figure":
    """A figure that pyplot knows nothing of, so that no window opens and none is kept alive."""
    from matplotlib.figure import Figure

    return Figure(figsize=size, layout="constrained")


@contextmanager
def picture(path: str | Path, size: tuple[float, float] = (7, 4.2)) -> Iterator["Figure"]:
    """A blank figure, written to `path` when the block ends well. A bad path is refused before the block starts."""
    kind = plot_format(path)
    with replacing(path) as scratch:
        figure = blank(size)
        yield figure
        figure.savefig(scratch, format=kind, dpi=150)
