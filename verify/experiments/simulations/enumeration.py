"""Simulations: exact posteriors of small systems"""

import math
from functools import partial
from typing import Any

from ...ledger.experiment import Effort, Experiment
from ...outcome import Outcome, Plot
from ...plots import series, study_plot
from .bands import Comparison, judge
from .words import signal_words


def _approach(effort: Effort, *, model: tuple[Any, ...], snr: float, constant: float) -> Outcome:
    """The finite-size term is `constant`/n, and 1.5·`constant`/(mn) once two sizes have cancelled its first order."""
    import numpy as np

    from ....numeric import Model
    from ....numeric.simulation import Measured, Trials, study_exact

    law, sizes = Model(*model), np.array([4, 6, 9, 12] if effort.large else [3, 5, 7, 10])
    # A seed for each size makes their errors independent.
    studies = [
        study_exact(law, size, snr, Trials(2**13 if effort.large else 2**12, 100 * effort.seed + size))
        for size in sizes.tolist()
    ]
    means, errors, limits = np.array([study.values["mutual_information"] for study in studies]).T
    each = Comparison("I/n at each size and the limit", Measured(means, errors, limits), constant / sizes)
    small, large = sizes[[1, 3]]
    weights = np.array([0, -small, 0, large]) / (large - small)
    line = Measured(weights @ means, np.linalg.norm(weights * errors), limits[0])
    limit = Comparison(f"its extrapolation in 1/n from n = {small} and {large}", line, 1.5 * constant / (small * large))
    rivals = {"half the snr": law.solve(snr / 2)}
    if law.alpha is None:
        rivals["twice the snr"] = law.solve(2 * snr)
    else:
        rivals["twice the α"] = Model(law.prior, law.order, law.activation, 2 * law.alpha).solve(snr)
    wrong = [limit.against(f"the limit at {name}", rival.mutual_information) for name, rival in rivals.items()]
    points = Measured(np.append(means, line.mean), np.append(errors, line.error), np.append(limits, limits[0]))
    plot = Plot(
        "1/n, with the extrapolation at 0",
        "information per variable",
        series("exact", np.append(1 / sizes, 0), points, "limit"),
    )
    setting = f"{studies[0].facts['instances']} instances in {studies[0].samples} groups at each size up to {large}"
    return judge(setting, studies[0].samples, [each, limit], wrong, plot)


def _limit(identifier: str, model: tuple[Any, ...], snr: float, constant: float) -> Experiment:
    return Experiment(
        identifier,
        "The exact information approaches the replica formula" + (" for a generative prior" if model[2:] else ""),
        f"For the signal {signal_words(*model)} at snr {snr}, I/n is within the sampling error and {constant}/n of "
        f"the least potential. Extrapolated from sizes m and n, it is within that error and {1.5 * constant:.3g}/(mn).",
        partial(_approach, model=model, snr=snr, constant=constant),
    )


def _i_mmse(effort: Effort, *, order: int, top: float) -> Outcome:
    import numpy as np
    from scipy.integrate import cumulative_simpson

    from ....numeric import Model
    from ....numeric.simulation import Measured, Trials
    from ....numeric.simulation.enumeration import Averages
    from ....numeric.simulation.exact_studies import exact_samples

    size, count = (11, 2**14) if effort.large else (7, 2**12)
    snrs = np.linspace(0, top, 13)
    samples = exact_samples(Model("rademacher:0.7", order), size, snrs, Trials(count, effort.seed))
    found = Averages(*np.moveaxis(samples, -1, 0))
    integral = cumulative_simpson(found.slope, x=snrs, initial=0)
    quadrature = 1e-3

    def residual(label: str, factor: float) -> Comparison:
        return Comparison(label, Measured.of(found.mutual_information - factor * integral, 0), quadrature)

    # Each sorted index adds at most 1 to the sum, and the full sum counts one with repeats less than k! times.
    repeats = (math.comb(size + order - 1, order) / size**order - 1 / math.factorial(order)) / 2
    excess = Measured.of(np.subtract(found.slope, found.mmse / (2 * math.factorial(order))), repeats / 2)
    right = [
        residual("I/n less the integral of half the error on sorted indices", 1),
        Comparison(
            "the excess of that integrand over MMSE/(2·k!), and the middle of its range", excess, repeats / 2 + 1e-12
        ),
    ]
    wrong = [residual("twice the integral", 2), residual("three quarters of it", 0.75)]
    curves = series(
        "information", snrs, Measured.of(found.mutual_information, integral.mean(axis=0)), "from the errors"
    )
    setting = f"{count} instances of size {size} in {len(samples)} groups"
    return judge(setting, len(samples), right, wrong, Plot("snr", "information per variable", curves))


def _sum_rule(effort: Effort) -> Outcome:
    from ....numeric import Model
    from ....numeric.simulation import Trials, study_sum_rule

    size, count = (16, 2**13) if effort.large else (10, 2**12)
    study = study_sum_rule(Model("rademacher", 3, "tanh", 2), size, 30, Trials(count, effort.seed), perturbation="0.02")
    residual = Comparison("the change of i_n along the path, less the integral of (60)", study.curves["residual"], 1e-3)
    wrong = [
        residual.against(f"(60) with {mistake}", share * study.curves[term].mean)
        for mistake, term, share in (("λ/6 for λ/12", "array_term", 1), ("λ/2 for λ/4", "side_term", 1))
    ]
    plot = study_plot(study, "nats per variable", "information_change", "array_term", "side_term", "finite_size_term")
    return judge(f"{count} instances of size {size} in {study.samples} groups", study.samples, [residual], wrong, plot)


I_MMSE = (
    "For rademacher:0.7, the derivative of I/n in the snr is half the mean squared error on sorted indices, to 1e-3 "
    "in its integral. That is MMSE/{}, plus a term from repeated indices that lies between 0 and their share."
)

experiments = [
    _limit("matrix/theorem-1/enumeration", ("bernoulli:0.5", 2), 6, 0.3),
    Experiment(
        "matrix/corollary-3/finite-size-i-mmse",
        "The I-MMSE relation at finite n",
        I_MMSE.format(4),
        partial(_i_mmse, order=2, top=3),
    ),
    _limit("tensor/theorem-1/enumeration", ("bernoulli:0.5", 3), 24, 1.1),
    _limit("tensor/theorem-1/generative-enumeration", ("rademacher", 3, "linear", 1), 8, 0.7),
    Experiment(
        "tensor/eq-6/enumeration",
        "The I-MMSE relation at finite n",
        I_MMSE.format(12),
        partial(_i_mmse, order=3, top=6),
    ),
    Experiment(
        "tensor/proposition-1/enumeration",
        "The sum rule along the adaptive path",
        "For tanh(WS/√p) with Rademacher S, α = 2 and snr 30, on the solution of (34), the information changes by the "
        "integral of (60), once its term of order 1/n is measured and added, within the sampling error and 1e-3.",
        _sum_rule,
    ),
]
