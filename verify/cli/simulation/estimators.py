"""Modes that draw arrays, and estimate their signal."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ....numeric.errors import InputError
from .. import options
from . import inputs
from .inputs import array_file, drawn_size, has_data, instance_or_ensemble, snr_levels
from .shell import Session, mode

if TYPE_CHECKING:
    from ....numeric.simulation import Study

amp_mode = mode("overlap, error", "overlap", "mse")


@mode(None)
def instance(
    session: Session,
    prior: options.Prior,
    order: options.Order = 2,
    activation: options.Activation = None,
    alpha: options.Alpha = None,
    snr: inputs.Snr = None,
    noise: inputs.Noise = None,
    size: inputs.Size = None,
    stratified: inputs.Stratified = False,
    output: Annotated[
        Path | None, array_file("--output", "Save one array, with noise as --data would read it.")
    ] = None,
    signal: Annotated[Path | None, array_file("--save-signal", "Save its signal.")] = None,
    weights: Annotated[Path | None, array_file("--save-weights", "Save its matrix W.")] = None,
) -> "Study":
    """Draw spiked arrays, measure their scalings, and save one."""
    import numpy as np

    from ....numeric import Model, simulation

    if weights and activation is None:
        raise InputError("only a generative prior has a matrix W to save")
    writers = [session.writer(path) for path in (output, signal, weights)]
    source = instance_or_ensemble(Model(prior, order, activation, alpha), size, snr, noise, stratified)
    if output or signal or weights:
        drawn = source.draw(seed=session.trials.stream(0))
        array = np.asarray(drawn.observed, np.float32) if output else np.empty(0)
        array *= 1 if noise is None else drawn.snr**-0.5
        for write, content in zip(writers, (array, drawn.signal, drawn.weights), strict=True):
            write(content)
    return simulation.study_instance(source, session.trials)


@amp_mode
def amp(
    session: Session,
    prior: options.Prior,
    order: options.Order = 2,
    activation: options.Activation = None,
    alpha: options.Alpha = None,
    snr: inputs.Snr = None,
    noise: inputs.Noise = None,
    size: inputs.Size = None,
    stratified: inputs.Stratified = False,
    start: inputs.Start = "uninformed",
    revealed: Annotated[float, Option(metavar="X", help="The share of the signal that an informed start sees.")] = 1,
    steps: inputs.Steps = 200,
    onsager: Annotated[bool, Option(help="Without its Onsager term, AMP leaves state evolution.")] = True,
    data: inputs.Data = None,
    signal: inputs.Signal = None,
    weights: inputs.Weights = None,
    latent: Annotated[
        Path | None, array_file("--latent", "The latent vector behind --data, for an informed start.")
    ] = None,
    output: inputs.Output = None,
) -> "Study":
    """Run Bayes AMP beside state evolution."""
    from ....numeric import Model, simulation

    write, model = session.writer(output), Model(prior, order, activation, alpha)
    source = instance_or_ensemble(
        model, size, snr, noise, stratified, data, signal=signal, weights=weights, latent=latent
    )
    study = simulation.study_amp(source, session.trials, start, steps=steps, revealed=revealed, onsager=onsager)
    write(study.estimate)
    return study


@mode("squared cosine with the signal", "squared_cosine")
def spectral(
    session: Session,
    prior: options.Prior,
    order: options.Order = 2,
    activation: options.Activation = None,
    alpha: options.Alpha = None,
    snr: inputs.Snrs = None,
    noise: inputs.Noise = None,
    size: inputs.Size = None,
    stratified: inputs.Stratified = False,
    data: inputs.Data = None,
    signal: inputs.Signal = None,
    weights: inputs.Weights = None,
    output: inputs.Output = None,
) -> "Study":
    """Find the leading eigenvector, beside its predicted eigenvalue and overlap."""
    from ....numeric import Model, simulation

    write, model, levels = session.writer(output), Model(prior, order, activation, alpha), snr_levels(snr, noise)
    if len(levels) > 1 and (data or output):
        raise InputError("--data and --output go with one snr, not with several")
    sources = [
        instance_or_ensemble(model, size, *level, stratified, data, signal=signal, weights=weights) for level in levels
    ]
    study = simulation.study_spectral(sources, session.trials)
    write(study.estimate)
    return study


@amp_mode
def graph(
    session: Session,
    fraction: Annotated[str, Option(metavar="RHO", help="The first community's share of the nodes.")],
    probability: Annotated[str, Option(metavar="P", help="The mean probability of a link.")],
    contrast: Annotated[str, Option(metavar="MU", help="Links between communities have probability P − MU/√n.")],
    size: inputs.Size = None,
    start: inputs.Start = "spectral",
    steps: inputs.Steps = 200,
    data: Annotated[Path | None, array_file("--data", "Use your own adjacency matrix instead of drawing any.")] = None,
    signal: inputs.Signal = None,
    output: inputs.Output = None,
) -> "Study":
    """Run AMP on the two-community graph, beside the Gaussian theory at Δ = p(1 − p)/μ²."""
    from ....numeric import simulation
    from ....numeric.simulation.graph import community_prior

    write = session.writer(output)
    if has_data(data, size, False, signal=signal):
        source = simulation.link_channel(probability, contrast).instance(data, community_prior(fraction), signal)
    else:
        source = simulation.Ensemble.graph(drawn_size(size), fraction, probability, contrast)
    study = simulation.study_amp(source, session.trials, start, steps=steps)
    write(study.estimate)
    return study


@amp_mode
def channel(
    session: Session,
    prior: options.Prior,
    law: Annotated[str, Option(metavar="FORMULA", help="P(w | y) in w and y, such as exp(-abs(w - y))/2.")],
    outputs: Annotated[
        str | None, Option(metavar="A,B,C", help="The values of a discrete w, or LOW:HIGH:COUNT.")
    ] = None,
    support: Annotated[tuple[float, float] | None, Option(metavar="LOW HIGH", help="The range of a density.")] = None,
    size: inputs.Size = None,
    stratified: inputs.Stratified = False,
    start: inputs.Start = "uninformed",
    steps: inputs.Steps = 200,
    data: Annotated[Path | None, array_file("--data", "Use your own matrix of outputs instead of drawing any.")] = None,
    signal: inputs.Signal = None,
    output: inputs.Output = None,
) -> "Study":
    """Find an output channel's effective noise, and run AMP through it beside the Gaussian theory."""
    from ....numeric import simulation
    from ....numeric.grids import grid

    write = session.writer(output)
    values = None if outputs is None else [float(value) for value in grid(outputs, "the outputs", inputs.MAX_POINTS)]
    link = simulation.OutputChannel(law, values, support)
    if has_data(data, size, stratified, signal=signal):
        source = link.instance(data, prior, signal)
    else:
        source = simulation.Ensemble.channel(link, prior, drawn_size(size), stratified=stratified)
    study = simulation.study_amp(source, session.trials, start, steps=steps)
    write(study.estimate)
    return study
