"""Modes on a spatially coupled ring."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ....numeric.errors import InputError
from .. import options
from . import inputs
from .inputs import array_file, has_data
from .shell import Session, mode

if TYPE_CHECKING:
    from ....numeric.simulation import Study


@mode("error of the block", trials=4)
def coupled(
    session: Session,
    prior: options.Prior,
    length: inputs.Length,
    window: inputs.Window,
    snr: inputs.Snr = None,
    noise: inputs.Noise = None,
    size: Annotated[int | None, Option(metavar="N", help="Run AMP as well, on blocks of this size.")] = None,
    stratified: inputs.Stratified = False,
    steps: Annotated[
        int | None, Option(metavar="N", help="The most steps: by default 1000, or 100000 without AMP.")
    ] = None,
    data: inputs.Data = None,
    signal: inputs.Signal = None,
    known: Annotated[Path | None, array_file("--known", "The signal on the seed alone, instead of --signal.")] = None,
    output: inputs.Output = None,
) -> "Study":
    """Show the wave of coupled state evolution on a seeded ring, and AMP beside it."""
    from ....numeric import simulation

    write, ring = session.writer(output), simulation.Ring(length, window)
    limit = {} if steps is None else {"steps": steps}
    if has_data(data, size, stratified, signal=signal, known=known):
        source = simulation.CoupledInstance.of(data, prior, ring, snr, noise=noise, known=known, signal=signal)
    elif size is not None:
        source = simulation.Ensemble.coupled(prior, ring, size, snr, noise=noise, stratified=stratified)
    elif output:
        raise InputError("there is an estimate to save only if AMP is run: give --size or --data")
    else:
        return simulation.study_wave(prior, ring, snr, noise=noise, **limit)
    study = simulation.study_coupled(source, session.trials, **limit)
    write(study.estimate)
    return study


@mode("noise Δ", trials=None, theory="Δ_RS")
def saturation(
    session: Session,
    prior: options.Prior,
    length: inputs.Length = 200,
    window: Annotated[str, Option(metavar="W,W,...", help="The windows, or LOW:HIGH:COUNT.")] = "0,1,2,4,8",
    rtol: Annotated[float, Option(metavar="T", help="Relative accuracy of each threshold.")] = 1e-3,
) -> "Study":
    """Find the threshold Δ_AMP(w, L) of coupled state evolution, beside Δ_RS."""
    from ....numeric import simulation
    from ....numeric.grids import grid

    windows: list[Any] = [int(w) if w == int(w) else float(w) for w in grid(window, "the window", inputs.MAX_POINTS)]
    return simulation.study_saturation(prior, length, windows, session.trials, rtol=rtol)
