"""A figure of a paper: how it is drawn, and the data behind each panel."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ...numeric.errors import AccuracyError
from ...numeric.files import replacing
from ...numeric.sweeps.result import Columns, write_csv
from ..plots.canvas import picture

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Panels = Mapping[str, Columns]


@dataclass(frozen=True)
class PaperFigure:
    claim: str
    """The id of the claim that holds what the paper says of it."""
    caption: str
    size: tuple[float, float]
    painter: Callable[["Figure"], Panels]

    @property
    def name(self) -> str:
        return self.claim.replace("/figure", "")

    def draw(self, figure: "Figure") -> Panels:
        """Compute and draw it on a blank Matplotlib figure, and give each panel's columns of data."""
        panels = self.painter(figure)
        for cause in (cause for columns in panels.values() for cause in columns.get("failure", ()) if cause):
            raise AccuracyError(f"a point of {self.name} failed: {cause}")
        return panels

    def save(self, folder: str | Path, kind: str = "png") -> list[Path]:
        """Write the picture and a CSV file for each panel."""
        paths = [Path(folder, f"{self.name}.{kind}")]
        with picture(paths[0], self.size) as figure:
            panels = self.draw(figure)
        for panel, columns in panels.items():
            paths.append(Path(folder, f"{self.name}-{panel}.csv"))
            with replacing(paths[-1]) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
                write_csv({name: column for name, column in columns.items() if name != "failure"}, file)
        return paths
