"""Modes that enumerate the posterior of a small system."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from .. import options
from . import inputs
from .inputs import array_file, has_data, instance_or_ensemble, snr_levels
from .shell import Session, mode

if TYPE_CHECKING:
    from ....numeric.simulation import Study


@mode("information per variable, error", "mutual_information", "mmse", trials=2_048, theory="limit")
def exact(
    session: Session,
    prior: options.Prior,
    order: options.Order = 2,
    activation: options.Activation = None,
    alpha: options.Alpha = None,
    snr: inputs.Snrs = None,
    noise: inputs.Noise = None,
    size: Annotated[int | None, Option(metavar="N", help="Entries of the signal: by default 8.")] = None,
    data: inputs.Data = None,
    signal: inputs.Signal = None,
    weights: inputs.Weights = None,
    output: Annotated[Path | None, array_file("--output", "Save the posterior mean given --data.")] = None,
) -> "Study":
    """Enumerate the posterior of a small system: information, errors and overlaps beside their limits."""
    from ....numeric import Model, simulation
    from ....numeric.simulation.instances import simulated_snr

    write, model = session.writer(output), Model(prior, order, activation, alpha)
    if has_data(data, size, False, signal=signal, weights=weights, output=output):
        study = simulation.study_posterior(
            instance_or_ensemble(model, size, snr, noise, False, data, signal=signal, weights=weights)
        )
        write(study.estimate)
        return study
    snrs = [simulated_snr(model, *level) for level in snr_levels(snr, noise)]
    return simulation.study_exact(model, 8 if size is None else size, snrs, session.trials)


@mode("nats per variable", "information_change", "array_term", "side_term", "finite_size_term", trials=2_048)
def sum_rule(
    session: Session,
    prior: options.Prior,
    snr: inputs.OneSnr,
    order: options.Order = 3,
    activation: options.Activation = None,
    alpha: options.Alpha = None,
    size: inputs.SmallSize = 8,
    perturbation: Annotated[str, Option(metavar="EPS", help="Where the path starts: R(0).")] = "0.1",
) -> "Study":
    """Check the tensor paper's sum rule along the adaptive path of its (34), by enumeration."""
    from ....numeric import Model, simulation

    model = Model(prior, order, activation, alpha)
    return simulation.study_sum_rule(model, size, snr, session.trials, perturbation=perturbation)


@mode("information per variable", trials=2_048, theory="limit")
def ordering(
    session: Session,
    prior: options.Prior,
    snr: inputs.OneSnr,
    length: inputs.Length = 4,
    window: inputs.Window = 1,
    size: inputs.SmallSize = 2,
) -> "Study":
    """Compare the information of uncoupled, coupled and fully connected rings (Lemma 6), by enumeration."""
    from ....numeric import simulation

    return simulation.study_ordering(prior, simulation.Ring(length, window), size, snr, session.trials)
