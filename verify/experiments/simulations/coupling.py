"""Simulations: spatial coupling"""

from ...ledger.experiment import Effort, Experiment
from ...outcome import Outcome, Plot
from ...plots import series, study_plot
from .bands import Comparison, judge


def _conditions(effort: Effort) -> Outcome:
    from fractions import Fraction

    from ....numeric.simulation import Measured, Ring

    longest = 100 if effort.large else 30
    rings = [Ring(length, window) for length in range(2, longest + 1, 2) for window in range(length // 2 + 1)]

    def met(label: str, *rings: Ring) -> Comparison:
        return Comparison(label, Measured([sum(ring.conditions()) for ring in rings], None, 5))

    wrong = [
        met("a box, whose transform is negative somewhere", Ring(10, 2, [Fraction(1, 5)] * 3)),
        met("a triangle of height 1/w", Ring(10, 2, [Fraction(3 - distance, 6) for distance in range(3)])),
    ]
    setting = f"in exact arithmetic, for every ring with L up to {longest}"
    return judge(setting, 1, [met("the number of conditions that the triangle meets", *rings)], wrong)


def _saturation(effort: Effort) -> Outcome:
    import numpy as np

    from ....numeric import Model
    from ....numeric.simulation import Measured, study_saturation

    # With a prior of ordinary sparsity the threshold is within 1e-3 of Δ_RS from w = 1 on, and no rise can be seen.
    length, rtol = (1_000, 1e-4) if effort.large else (200, 1e-3)
    study = study_saturation(Model("community:1e-16"), length, [0, 1, 2, 4, 8], rtol=rtol)
    shares = study.curves["threshold_noise"].mean / study.facts["information_noise"]
    paper = study_saturation("bernoulli:0.02", length, [4], rtol=rtol)
    sparse = paper.curves["threshold_noise"].mean / paper.facts["information_noise"]
    widest = Comparison("Δ_AMP(w, L)/Δ_RS at w = 8", Measured(shares[-1], None, 1), rtol)
    right = [
        widest,
        Comparison("its fall from each window to the next", Measured(np.maximum(-np.diff(shares), 0), None, 0), rtol),
        Comparison("the same ratio for bernoulli:0.02 at w = 4", Measured(sparse, None, 1), rtol),
    ]
    wrong = [
        widest.against("that coupling leaves the threshold where it was", shares[0]),
        widest.against("that w = 2 already saturates it", shares[2]),
    ]
    curves = series("coupled threshold", study.points, Measured(shares, None, np.ones(len(shares))), "Δ_RS")
    plot = Plot("window w", "Δ_AMP(w, L)/Δ_RS", curves)
    return judge(f"bisection on (6) at L = {length}, to {rtol:g}", 1, right, wrong, plot)


def _wave(effort: Effort) -> Outcome:
    import numpy as np

    from ....numeric import Model
    from ....numeric.simulation import Measured, Ring, coupled_potential, coupled_state_evolution, study_wave

    model, ring, snr = Model("bernoulli:0.02"), Ring(1_000, 20) if effort.large else Ring(200, 5), 850
    study, (bad, *_, good) = study_wave(model, ring, snr), model.solve(snr).fixed_points
    history = coupled_state_evolution(model, ring, snr, steps=study.facts["steps"])
    steps = (study.facts["steps"] * np.array([0.2, 0.4, 0.6])).astype(int)
    gap = bad.error - good.error
    # The blocks that the fronts have passed, and the potential that each has lost.
    passed = -np.diff(history[steps].sum(axis=1)) / gap
    potentials = [ring.blocks * coupled_potential(model, ring, history[step], snr) for step in steps]
    speeds = passed / np.diff(steps)
    end = Comparison("the worst last error and E_good", Measured(history[-1].max(), None, good.error), 1e-5 * gap)
    gain = Measured(-np.diff(potentials) / passed, None, bad.potential - good.potential)
    energy = Comparison("the potential lost per block and i_RS(E_bad) − i_RS(E_good)", gain, 1e-3 * gain.theory)
    steady = Comparison(
        "the speed of the fronts, late and early", Measured(speeds[1], None, speeds[0]), 1e-3 * speeds[0]
    )
    wrong = [
        end.against("that the ring stalls at E_bad", bad.error),
        energy.against("twice that gain", 2 * gain.theory),
    ]
    plot = study_plot(study, "error of the block", theory="by (6)")
    return judge(f"(6) at L = {ring.length} and w = {ring.window}", 1, [end, steady, energy], wrong, plot)


def _coupled_amp(effort: Effort) -> Outcome:
    from ....numeric import Model
    from ....numeric.simulation import Ensemble, Ring, Trials, study_amp, study_coupled

    model, snr, trials = Model("community:0.05"), 0.76, Trials(12, effort.seed)
    ring, size = (Ring(16, 2), 700) if effort.large else (Ring(10, 1), 400)
    study = study_coupled(Ensemble.coupled(model, ring, size, snr, stratified=True), trials, steps=40)
    plain_size = size * (2 * ring.window + 1)
    plain = study_amp(Ensemble.gaussian(model, plain_size, snr, stratified=True), trials, steps=30)
    ends = Comparison("the last mean error on the ring and that of (6)", study.values["mean_error"], 20 / size)
    stalls = Comparison("the last error of plain AMP and E_bad", plain.values["vector_mse"], 60 / plain_size)
    unseeded = 1 - len(ring.seed) / ring.blocks
    wrong = [
        ends.against("that AMP stalls outside the seed", unseeded * stalls.measured.theory),
        stalls.against("that plain AMP reaches E_good", study.facts["vector_mmse"]),
    ]
    setting = f"{trials.count} rings of {ring.blocks} blocks of size {size}, and as many matrices of size {plain_size}"
    plot = study_plot(study, "error of the block", *list(study.curves)[:2], list(study.curves)[-1], theory="by (6)")
    return judge(setting, trials.count, [ends, stalls], wrong, plot)


def _ordering(effort: Effort) -> Outcome:
    from ....numeric import Model
    from ....numeric.simulation import Ring, Trials, study_exact, study_ordering

    model, snr, size = Model("rademacher"), 2, 3 if effort.large else 2
    ring, trials = Ring(4, 1), Trials(4_096 if effort.large else 8_192, effort.seed)
    study = study_ordering(model, ring, size, snr, trials)
    right, wrong = [], []
    for name in "coupled_minus_uncoupled", "connected_minus_coupled":
        step = Comparison(name.replace("_", " "), study.values[name])
        right.append(step.against(f"{step.label}, and the nearest value from 0 up", max(step.measured.mean, 0)))
        wrong.append(step.against(f"that {step.label} is at most 0", min(step.measured.mean, 0)))
    for name, plain_size in ("uncoupled", size), ("connected", size * ring.blocks):
        plain = study_exact(model, plain_size, snr, Trials(trials.count, effort.seed + 1)).values["mutual_information"]
        found = study.values[name]
        both = found._make((found.mean, (found.error**2 + plain.error**2) ** 0.5, plain.mean))
        right.append(Comparison(f"the {name} ring and the plain model of size {plain_size}", both))
    wrong.append(right[2].against("L copies of the plain model for L + 1", right[2].measured.theory * 4 / 5))
    setting = f"{trials.count} instances in {study.samples} groups, enumerated at n = {size} and L = {ring.length}"
    return judge(setting, study.samples, right, wrong, study_plot(study, "information per variable", theory="limit"))


experiments = [
    Experiment(
        "matrix/eq-5/conditions",
        "The triangle meets the five conditions on Λ",
        "Λ is doubly stochastic, depends on the distance alone, fills its window, changes by at most 1/(w + 1)² "
        "between neighbours, and has a non-negative Fourier transform.",
        _conditions,
    ),
    Experiment(
        "matrix/lemma-6/enumeration",
        "Coupling orders the informations",
        "For the Rademacher prior, whose diagonal holds no information, I(w = 0) ≤ I(w) ≤ I(w = L/2) at finite n. The "
        "ends are L + 1 copies of the plain model, and the plain model of size n(L + 1).",
        _ordering,
    ),
    Experiment(
        "matrix/lemma-7/saturation",
        "The coupled threshold rises to Δ_RS",
        "For community:1e-16, Δ_AMP(w, L) rises with w from Δ_AMP to Δ_RS; for bernoulli:0.02 it is there at w = 4.",
        _saturation,
    ),
    Experiment(
        "matrix/lemma-7/travelling-wave",
        "A wave carries the good branch round the ring",
        "For bernoulli:0.02 in the hard phase, two fronts leave the seed at a steady speed, lower the coupled "
        "potential by i_RS(E_bad) − i_RS(E_good) for each block that they pass, and leave no block above E_good.",
        _wave,
    ),
    Experiment(
        "matrix/lemma-7/coupled-amp",
        "AMP succeeds on a coupled instance where plain AMP stalls",
        "For community:0.05 at snr 0.76, AMP on a seeded ring ends at the error of (6), within the sampling error and "
        "20/n, while AMP on a plain matrix with as many observations an entry learns nothing.",
        _coupled_amp,
    ),
]
