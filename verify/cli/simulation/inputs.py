"""The options that several modes share, and the instances that they describe."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from ....numeric.errors import InputError

DEFAULT_SIZES = {2: 2_000, 3: 200, 4: 50}
SMALL_SIZE = 20
MAX_POINTS = 1_000


def array_file(name: str, words: str) -> Any:
    return Option(name, metavar="FILE.npy", help=words)


Size = Annotated[int | None, Option(metavar="N", help="Entries of the signal: by default 2000, or 200 at order 3.")]
SmallSize = Annotated[int, Option("--size", metavar="N", help="Entries of the signal, or of one block.")]
Snr = Annotated[str | None, Option(metavar="L", help="The signal-to-noise ratio λ. Data has noise of variance 1.")]
OneSnr = Annotated[str, Option("--snr", metavar="L", help="The signal-to-noise ratio λ.")]
Snrs = Annotated[str | None, Option("--snr", metavar="L", help="λ: a number, a list A,B,C or a range LOW:HIGH:COUNT.")]
Noise = Annotated[str | None, Option(metavar="D", help="Δ = 1/λ instead. Data has noise of this variance.")]
Stratified = Annotated[bool, Option("--stratified", help="Give each signal the prior's histogram, for less scatter.")]
Start = Annotated[Literal["uninformed", "spectral", "informed"], Option(case_sensitive=False, help="How AMP starts.")]
Steps = Annotated[int, Option(metavar="N", help="The most steps to take.")]
Data = Annotated[Path | None, array_file("--data", "Use your own symmetric array instead of drawing any.")]
Signal = Annotated[Path | None, array_file("--signal", "The signal behind --data, to measure against.")]
Weights = Annotated[Path | None, array_file("--weights", "The matrix W behind --data, for a generative prior.")]
Output = Annotated[Path | None, array_file("--output", "Save the estimate of the signal (of the first trial).")]
Length = Annotated[int, Option(metavar="L", help="The ring has L + 1 blocks, and L is even.")]
Window = Annotated[int, Option(metavar="W", help="Blocks are coupled up to this distance.")]


def instance_or_ensemble(
    model: Any, size: int | None, snr: Any, noise: Any, stratified: bool, data: Path | None = None, **companions: Any
) -> Any:
    """The user's instance, or else the Gaussian ensemble."""
    from ....numeric.simulation import Ensemble, Instance

    if has_data(data, size, stratified, **companions):
        return Instance(data, model, snr, noise=noise, **companions)
    return Ensemble.gaussian(model, drawn_size(size, model.order), snr, noise=noise, stratified=stratified)


def has_data(data: Path | None, size: int | None, stratified: bool, **companions: Path | None) -> bool:
    if data and (size is not None or stratified):
        raise InputError("--size and --stratified describe arrays to draw, so they do not go with --data")
    if not data and (stray := [name for name, path in companions.items() if path]):
        raise InputError(f"--{stray[0]} goes with --data")
    return data is not None


def drawn_size(size: int | None, order: int = 2) -> int:
    return DEFAULT_SIZES.get(order, SMALL_SIZE) if size is None else size


def snr_levels(snr: str | None, noise: str | None) -> list[tuple[Any, Any]]:
    """Pairs of an snr and a noise, from a grid of either."""
    from ....numeric.grids import grid

    if snr is not None:
        return [(value, noise) for value in grid(snr, "snr", MAX_POINTS)]
    return [(None, value) for value in ([None] if noise is None else grid(noise, "the noise", MAX_POINTS))]
