"""Simulations: AMP against state evolution and the MMSE"""

from functools import partial
from typing import TYPE_CHECKING, Any

from ...ledger.experiment import Effort, Experiment
from ...outcome import Outcome, Plot
from ...plots import series
from .bands import Comparison, judge

if TYPE_CHECKING:
    from ....numeric.simulation import Study

TRIALS = 24
STEPS = 8


def _study(effort: Effort, model: Any, size: int, snr: float, start: Any = "uninformed", **settings: Any) -> "Study":
    from ....numeric.simulation import Ensemble, Trials, study_amp

    ensemble = Ensemble.gaussian(model, size, snr, stratified=True)
    return study_amp(ensemble, Trials(TRIALS, effort.seed), start, **settings)


def _follows_state_evolution(
    effort: Effort, *, model: tuple[Any, ...], snr: float, sizes: tuple[int, int], constant: float, start: Any
) -> Outcome:
    """The finite-size term is `constant`/n."""
    from ....numeric import Model
    from ....numeric.simulation.message_passing import predicted_overlaps

    size, law = sizes[effort.large], Model(*model)
    bayes, naive = (_study(effort, law, size, snr, start, steps=STEPS, onsager=onsager) for onsager in (True, False))
    overlap = Comparison("the overlap at each step", bayes.curves["overlap"], constant / size)
    own = Comparison("AMP's own estimate of it", bayes.curves["self_overlap"], constant / size)
    halved = predicted_overlaps(law, snr / 2, size, start, len(bayes.points) - 1)
    curves = (
        *series("AMP", bayes.points, own.measured, "state evolution"),
        *series("no Onsager term", naive.points, naive.curves["self_overlap"]._replace(theory=None)),
    )
    return judge(
        f"{TRIALS} instances of size {size}, {start} start",
        TRIALS,
        [overlap, own],
        [
            Comparison("the same without the Onsager term", naive.curves["self_overlap"], constant / size),
            overlap.against("state evolution at half the snr", halved),
        ],
        Plot("step", "|x̂|²/n", curves),
    )


def _tracking(
    identifier: str, model: tuple[Any, ...], snr: float, sizes: tuple[int, int], constant: float, start: str
) -> Experiment:
    signal = model[0] if len(model) == 2 else f"{model[2]}(WS/√p) with S from {model[0]} and α = {model[3]}"
    return Experiment(
        identifier,
        f"AMP follows state evolution at order {model[1]}" + (f", {model[2]} activation" if model[2:] else ""),
        f"For the signal {signal} at snr {snr}, the overlap of AMP at each of {STEPS} steps is that of state "
        f"evolution, within the sampling error and {constant}/n.",
        partial(_follows_state_evolution, model=model, snr=snr, sizes=sizes, constant=constant, start=start),
    )


def _meets_the_mmse(effort: Effort) -> Outcome:
    from ....numeric import Model

    size, right, wrong = 6_000 if effort.large else 1_200, [], []
    cases = ("bernoulli:0.3", 4, "uninformed"), ("bernoulli:0.3", 20, "uninformed"), ("community:0.05", 2, "spectral")
    for prior, snr, start in (*cases, ("community:0.05", 0.45, "uninformed")):
        model = Model(prior)
        study, limit, power = _study(effort, model, size, snr, start), model.solve(snr), model.second_moment
        matrix = Comparison("", study.values["mse"], 30 * power**2 / size)
        vector = Comparison("", study.values["vector_mse"], 30 * power / size)
        right += [
            matrix.against(f"the matrix MMSE of {prior} at snr {snr}", limit.mmse),
            vector.against(f"the vector MMSE of {prior} at snr {snr}", limit.vector_mmse),
        ]
        if snr == 20:
            wrong.append(matrix.against(f"the MMSE of {prior} at half that snr", model.solve(snr / 2).mmse))
    return judge(f"{TRIALS} instances of size {size} in each of 4 settings", TRIALS, right, wrong)


def _stalls(effort: Effort, *, prior: str, order: int, snr: float, sizes: tuple[int, int], constant: float) -> Outcome:
    from ....numeric import Model

    size, model = sizes[effort.large], Model(prior, order)
    limit = model.solve(snr)
    cold, warm = (_study(effort, model, size, snr, start, steps=30) for start in ("uninformed", "informed"))
    stalled, informed = (Comparison("", study.values["mse"], constant / size) for study in (cold, warm))
    curves = (
        series(f"{name} start", study.points, study.curves["mse"], "state evolution")
        for name, study in (("uninformed", cold), ("informed", warm))
    )
    return judge(
        f"{TRIALS} instances of size {size}, from each start",
        TRIALS,
        [
            stalled.against("the uninformed start and the bad branch", limit.amp_mmse),
            informed.against("the informed start and the MMSE", limit.mmse),
        ],
        [
            stalled.against("that the uninformed start meets the MMSE", limit.mmse),
            informed.against("that the informed start stalls too", limit.amp_mmse),
        ],
        Plot("step", "error of the whole array", sum(curves, ())),
    )


MATRIX_SIZES, TENSOR_SIZES = (1_200, 8_000), (120, 500)

matrix = [
    _tracking("matrix/corollary-5/state-evolution", ("rademacher:0.7", 2), 1.5, MATRIX_SIZES, 10, "uninformed"),
    _tracking("matrix/corollary-5/spectral-start", ("rademacher", 2), 2, MATRIX_SIZES, 10, "spectral"),
    Experiment(
        "matrix/corollary-5/meets-the-mmse",
        "Outside the hard phase, AMP meets the MMSE",
        "On either side of the hard phase, and without one, AMP's last errors are the matrix and vector MMSE, within "
        "the sampling error and 30/n of the error of guessing 0.",
        _meets_the_mmse,
    ),
    Experiment(
        "matrix/corollary-5/hard-phase",
        "In the hard phase AMP stalls, unless its start is informed",
        "For community:0.05 at snr 0.8, AMP learns nothing from an uninformed start and meets the MMSE from an "
        "informed one, within the sampling error and 60/n.",
        partial(_stalls, prior="community:0.05", order=2, snr=0.8, sizes=(2_000, 8_000), constant=60),
    ),
]

tensor = [
    _tracking("tensor/theorem-2/state-evolution", ("rademacher:0.85", 3), 6, TENSOR_SIZES, 5, "uninformed"),
    Experiment(
        "tensor/theorem-2/hard-phase",
        "Above the threshold AMP stalls on a tensor, unless its start is informed",
        "For the Rademacher prior at order 3 and snr 10, AMP learns nothing from an uninformed start and meets the "
        "tensor MMSE from an informed one, within the sampling error and 5/n.",
        partial(_stalls, prior="rademacher", order=3, snr=10, sizes=TENSOR_SIZES, constant=5),
    ),
    _tracking("tensor/theorem-2/linear-matrix", ("rademacher:0.7", 2, "linear", 2), 1, (800, 5_000), 20, "uninformed"),
    _tracking("tensor/theorem-2/sign-matrix", ("gaussian", 2, "sign", 2), 2, (800, 5_000), 20, "spectral"),
    _tracking("tensor/theorem-2/linear-tensor", ("gaussian", 3, "linear", 2), 6, TENSOR_SIZES, 8, "informed"),
    _tracking("tensor/theorem-2/sign-tensor", ("rademacher:0.9", 3, "sign", 1), 6, TENSOR_SIZES, 8, "informed"),
]
