"""Simulations: the spectral threshold and channel universality"""

import math
from typing import Any

from ...ledger.experiment import Effort, Experiment
from ...outcome import Outcome, Plot
from ...plots import series, study_plot
from .bands import Comparison, judge

TRIALS = 24


def _spectral_threshold(effort: Effort) -> Outcome:
    import numpy as np

    from ....numeric import Model
    from ....numeric.simulation import Ensemble, Trials, spectral_prediction, study_spectral

    size, model = 2_000 if effort.large else 500, Model("bernoulli:0.2")
    snrs = np.array([0.25, 0.5, 2, 3, 5]) / model.second_moment**2
    ensembles = [Ensemble.gaussian(model, size, snr, stratified=True) for snr in snrs]
    study = study_spectral(ensembles, Trials(TRIALS, effort.seed))
    cosine = Comparison("the squared cosine", study.curves["squared_cosine"], 10 / size)
    eigenvalue = Comparison("the leading eigenvalue", study.curves["eigenvalue"], 2 * size ** (-2 / 3))
    wrong = [
        cosine.against(f"a threshold at Δ = {name}", [spectral_prediction(model, factor * snr)[1] for snr in snrs])
        for name, factor in (("ρ²/2", 0.5), ("2ρ²", 2))
    ]
    dense = np.linspace(0, snrs[-1], 201)
    theory = cosine.measured._make((None, None, [spectral_prediction(model, snr)[1] for snr in dense]))
    curves = series("Lanczos", snrs, cosine.measured._replace(theory=None)) + series("Lanczos", dense, theory)
    plot = Plot("snr", "squared cosine with the signal", curves)
    return judge(f"{TRIALS} instances of size {size} at each of 5 snrs", TRIALS, [cosine, eigenvalue], wrong, plot)


def _fisher_information(effort: Effort) -> Outcome:
    import numpy as np

    from ....numeric.simulation import Measured, OutputChannel, link_channel

    found, exact, variances = [], [], []
    for p, s in np.random.default_rng(effort.seed).uniform([0.05, 0.3], [0.95, 3], (20 if effort.large else 2, 2)):
        p, s = round(float(p), 3), round(float(s), 3)
        cases = [
            (link_channel(p, s), p * (1 - p) / s**2, p * (1 - p)),
            (OutputChannel(f"exp(-(w - y)^2/(2*{s}))/sqrt(2*pi*{s})"), s, s),
            (OutputChannel(f"exp(-abs(w - y)/{s})/(2*{s})"), s**2, 2 * s**2),
            (OutputChannel(f"1/(4*{s}*cosh((w - y)/(2*{s}))^2)"), 3 * s**2, (math.pi * s) ** 2 / 3),
            (OutputChannel(f"exp(-({s} + y))*({s} + y)^w/factorial(w)", range(60)), s, s),
        ]
        for channel, noise, variance in cases:
            found, exact, variances = [*found, channel.effective_noise], [*exact, noise], [*variances, variance]
    ratio = Comparison("Δ over its closed form", Measured(np.divide(found, exact), None, 1), 1e-6)
    wrong = ratio.against("that Δ is the variance of the output", np.divide(variances, exact))
    return judge("link, Gaussian, Laplace, logistic and Poisson channels at random parameters", 1, [ratio], [wrong])


def _like_gaussian(effort: Effort, ensemble: Any, prior: str, start: Any, mistake: str, factor: float) -> Outcome:
    """`mistake` is a wrong effective noise, which is `factor` times the right one."""
    from ....numeric import Model
    from ....numeric.simulation import Trials, study_amp
    from ....numeric.simulation.message_passing import predicted_overlaps

    study = study_amp(ensemble, Trials(TRIALS, effort.seed), start, steps=10)
    size, snr = study.facts["size"], study.facts["snr"]
    overlap = Comparison("the overlap at each step", study.curves["overlap"], size**-0.5)
    wrong = overlap.against(mistake, predicted_overlaps(Model(prior), snr / factor, size, start, study.facts["steps"]))
    plot = study_plot(study, "overlap", "overlap", theory="Gaussian theory")
    return judge(f"{TRIALS} instances of size {size}", TRIALS, [overlap], [wrong], plot)


def _graph(effort: Effort) -> Outcome:
    from ....numeric.simulation import Ensemble

    graphs = Ensemble.graph(4_000 if effort.large else 800, "0.3", "0.4", "0.7")
    return _like_gaussian(effort, graphs, "community:0.3", "spectral", "Δ = p/μ²", 1 / (1 - 0.4))


def _laplace(effort: Effort) -> Outcome:
    from ....numeric.simulation import Ensemble, OutputChannel

    channel, prior = OutputChannel("0.6*exp(-1.2*abs(w - y))"), "rademacher:0.7"
    outputs = Ensemble.channel(channel, prior, 2_000 if effort.large else 400, stratified=True)
    return _like_gaussian(effort, outputs, prior, "uninformed", "that Δ is the variance of the noise", 2)


def _small_fraction(effort: Effort) -> Outcome:
    import numpy as np

    from ....numeric import Model
    from ....numeric.simulation import Measured

    exponents = np.array([2, 3, 4, 6, 8, 12, 16, 24, 32, 48] if effort.large else [3, 6, 12, 24])
    logs = exponents * math.log(10)
    snrs = np.array([Model(f"community:1e-{exponent}").thresholds().information[0] for exponent in exponents])
    scaled = Measured(4 * 10.0**-exponents * logs / snrs, None, np.ones(len(logs)))
    law = Comparison("4ρ·|log ρ|·Δ_Opt", scaled, 1 / logs)
    wrong = [law.against("Δ_Opt = 1/(2ρ|log ρ|)", 2), law.against("a logarithm to the base 2", math.log(2))]
    plot = Plot("|log ρ|", law.label, series("threshold", logs, scaled, "the law"))
    return judge(f"the threshold at ρ from 1e-{exponents[0]} to 1e-{exponents[-1]}", 1, [law], wrong, plot)


experiments = [
    Experiment(
        "matrix/spectral-threshold/simulation",
        "An eigenvalue leaves the bulk at Δ = ρ²",
        "For bernoulli:0.2, the leading eigenvector has the squared cosine max(1 − Δ/ρ², 0) with the signal, within "
        "the sampling error and 10/n, and its eigenvalue is as predicted within that error and 2/n^(2/3).",
        _spectral_threshold,
    ),
    Experiment(
        "matrix/universality/fisher-information",
        "The effective noise of five channels, numerically",
        "The inverse Fisher information, by quadrature and difference quotients, meets its closed form to 1e-6.",
        _fisher_information,
    ),
    Experiment(
        "matrix/universality/graph-amp",
        "AMP on the graph matches the Gaussian prediction",
        "On the balanced graph with ρ = 0.3, p = 0.4 and μ = 0.7, AMP follows state evolution at Δ = p(1 − p)/μ², "
        "within the sampling error and 1/√n.",
        _graph,
    ),
    Experiment(
        "matrix/universality/laplace-amp",
        "AMP in Laplace noise matches the Gaussian prediction",
        "In Laplace noise, AMP on the scores follows state evolution at the inverse Fisher information, within the "
        "sampling error and 1/√n.",
        _laplace,
    ),
    Experiment(
        "matrix/small-fraction-law/thresholds",
        "For a small community, Δ_Opt is about 1/(4ρ|log ρ|)",
        "4ρ·|log ρ|·Δ_Opt is within 1/|log ρ| of 1.",
        _small_fraction,
    ),
]
