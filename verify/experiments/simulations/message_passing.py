"""Simulations: AMP against state evolution and the MMSE"""

from functools import partial
from typing import TYPE_CHECKING, Any

from ...ledger.experiment import Effort, Experiment
from ...outcome import Outcome, Plot
from ...plots import series
from .bands import Comparison, judge
from .words import signal_words

if TYPE_CHECKING:
    from ....numeric.simulation import Study

TRIALS = {2: 24, 3: 40}
"""By order. A tensor of the same cost is far smaller than a matrix, so its runs scatter more."""
STEPS = {2: 6, 3: 4}


def _study(effort: Effort, model: Any, size: int, snr: float, start: Any = "uninformed", **settings: Any) -> "Study":
    from ....numeric.simulation import Ensemble, Trials, study_amp

    ensemble = Ensemble.gaussian(model, size, snr, stratified=True)
    return study_amp(ensemble, Trials(TRIALS[model.order], effort.seed), start, **settings)


def _follows_state_evolution(
    effort: Effort, *, model: tuple[Any, ...], snr: float, sizes: tuple[int, int], constant: float, start: Any
) -> Outcome:
    """The finite-size term is `constant`/n."""
    import numpy as np

    from ....numeric import Model
    from ....numeric.simulation import Measured
    from ....numeric.simulation.message_passing import predicted_overlaps

    size, law = sizes[effort.large], Model(*model)
    trials, steps = TRIALS[law.order], STEPS[law.order]
    bayes, naive = (_study(effort, law, size, snr, start, steps=steps, onsager=onsager) for onsager in (True, False))

    def compared(label: str, study: "Study") -> Comparison:
        both = zip(study.curves["vector_mse"], study.curves["self_overlap"], strict=True)
        return Comparison(label, Measured(*map(np.array, both)), constant / size)

    tracked = compared("the error and |x̂|²/n at each step", bayes)
    divisor = 2 if law.activation is None else 4  # the draw of W adds to the scatter
    weaker = predicted_overlaps(law, snr / divisor, size, start, len(bayes.points) - 1)
    wrong = [
        compared("the same without the Onsager term", naive),
        tracked.against(f"state evolution at 1/{divisor} of the snr", np.array([law.second_moment - weaker, weaker])),
    ]
    curves = (
        *series("AMP", bayes.points, bayes.curves["self_overlap"], "state evolution"),
        *series("no Onsager term", naive.points, naive.curves["self_overlap"]._replace(theory=None)),
    )
    setting = f"{trials} instances of size {size}, {start} start"
    return judge(setting, trials, [tracked], wrong, Plot("step", "|x̂|²/n", curves))


def _tracking(
    identifier: str, model: tuple[Any, ...], snr: float, sizes: tuple[int, int], constant: float, start: str
) -> Experiment:
    return Experiment(
        identifier,
        f"AMP follows state evolution at order {model[1]}" + (" with a generative prior" if model[2:] else ""),
        f"For the signal {signal_words(*model)} at snr {snr}, AMP's error and |x̂|²/n at each of "
        f"{STEPS[model[1]]} steps are those of state evolution, within the sampling error and {constant}/n.",
        partial(_follows_state_evolution, model=model, snr=snr, sizes=sizes, constant=constant, start=start),
    )


def _meets_the_mmse(effort: Effort) -> Outcome:
    from ....numeric import Model

    size, right, wrong = 3_000 if effort.large else 800, [], []
    cases = (
        ("bernoulli:0.3", 20, "uninformed"),
        ("community:0.05", 2, "spectral"),
        ("community:0.05", 0.45, "uninformed"),
    )
    for prior, snr, start in cases:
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
    return judge(f"{TRIALS[2]} instances of size {size} in each of 3 settings", TRIALS[2], right, wrong)


def _stalls(effort: Effort, *, prior: str, order: int, snr: float, sizes: tuple[int, int], constant: float) -> Outcome:
    from ....numeric import Model

    size, model = sizes[effort.large], Model(prior, order)
    limit = model.solve(snr)
    cold, warm = (
        _study(effort, model, size, snr, start, steps=15 if order == 2 else 5) for start in ("uninformed", "informed")
    )
    stalled, informed = (Comparison("", study.values["mse"], constant / size) for study in (cold, warm))
    curves = (
        series(f"{name} start", study.points, study.curves["mse"], "state evolution")
        for name, study in (("uninformed", cold), ("informed", warm))
    )
    return judge(
        f"{TRIALS[order]} instances of size {size}, from each start",
        TRIALS[order],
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


MATRIX_SIZES, TENSOR_SIZES = (1_000, 5_000), (100, 250)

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
        "For community:0.05 at snr 0.76, AMP learns nothing from an uninformed start and meets the MMSE from an "
        "informed one, within the sampling error and 60/n.",
        partial(_stalls, prior="community:0.05", order=2, snr=0.76, sizes=(1_500, 5_000), constant=60),
    ),
]

tensor = [
    _tracking("tensor/theorem-2/state-evolution", ("rademacher", 3), 4, TENSOR_SIZES, 5, "informed"),
    Experiment(
        "tensor/theorem-2/hard-phase",
        "Above the threshold AMP stalls on a tensor, unless its start is informed",
        "For the Rademacher prior at order 3 and snr 10, AMP learns nothing from an uninformed start and meets the "
        "tensor MMSE from an informed one, within the sampling error and 5/n.",
        partial(_stalls, prior="rademacher", order=3, snr=10, sizes=TENSOR_SIZES, constant=5),
    ),
    _tracking("tensor/theorem-2/linear-matrix", ("rademacher:0.7", 2, "linear", 2), 1, (900, 3_000), 20, "uninformed"),
    _tracking("tensor/theorem-2/sign-matrix", ("gaussian", 2, "sign", 2), 2, (600, 3_000), 20, "spectral"),
    _tracking("tensor/theorem-2/linear-tensor", ("gaussian", 3, "linear", 0.5), 3, TENSOR_SIZES, 5, "informed"),
    _tracking("tensor/theorem-2/sign-tensor", ("gaussian", 3, "sign", 1), 2.5, TENSOR_SIZES, 5, "informed"),
]
