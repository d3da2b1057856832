"""Section II-B: what Figures 1 to 4 show, on the float64 solver."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from ...derivations import Parts
from ...derivations.tensor.figures import gaussian_limit, rademacher_limit
from ..ledger.experiment import Effort, Experiment
from ..outcome import Outcome, Step, Verdict

if TYPE_CHECKING:
    from ...numeric import Model

ACCURACY = 1e-9
TINY = 1e-12
HAIR = 1e-5
"""A transition is looked at from this far on either side, relatively."""
JUMP = 0.01
"""The MMSE jumps if it falls by this share of its maximum across two hairs. A continuous one falls by about a hair."""
SPARSE = "sparse-rademacher:0.05"


class Finding(NamedTuple):
    holds: bool
    words: str
    error: float | None = None


Findings = Callable[[Effort], Iterator[Finding]]


def experiment(name: str, findings: Findings) -> Experiment:
    title, _, details = ((getattr(findings, "func", findings)).__doc__ or "").partition("\n\n")
    return Experiment(name, " ".join(title.split()), " ".join((details or title).split()), partial(_judge, findings))


def _judge(findings: Findings, effort: Effort) -> Outcome:
    found = list(findings(effort))
    steps = tuple(Step(f"{'' if finding.holds else 'FALSE: '}{finding.words}") for finding in found)
    worst = max((finding.error for finding in found if finding.error is not None), default=None)
    if failed := [finding.words for finding in found if not finding.holds]:
        return Outcome(Verdict.FAILED, failed[0], steps, samples=len(found), worst_error=worst)
    return Outcome(Verdict.TESTED, "by solving (4) in float64", steps, samples=len(found), worst_error=worst)


def _model(prior: str, order: int, activation: str | None = None, alpha: float | None = None) -> "Model":
    from ...numeric import Model

    return Model(prior, order, activation, alpha)


def _alphas(effort: Effort, usual: Sequence[float]) -> list[float]:
    return sorted({*usual, *(n / 4 for n in range(1, 41))} if effort.large else usual)


def _drop(model: "Model", snr: float) -> float:
    """By how much the MMSE falls across an snr, as a share of its maximum."""
    before, after = model.solve([snr * (1 - HAIR), snr * (1 + HAIR)]).mmse
    return float(before - after) / model.second_moment**model.order


def _close(words: str, value: float, expected: float, tolerance: float = ACCURACY) -> Finding:
    error = abs(value / expected - 1)
    return Finding(error <= tolerance, f"{words}: {value:.10g} against {expected:.10g}", error)


def _same_curve(words: str, model: "Model", limit: "Model") -> Finding:
    snrs = [n / 2 + 0.1 for n in range(30)]
    error = float(abs(model.solve(snrs).mmse / limit.solve(snrs).mmse - 1).max())
    return Finding(error <= ACCURACY, f"{words}: the MMSE agrees within {error:.0e} at {len(snrs)} snr up to 15", error)


def falling_jump(priors: Sequence[str], activation: str, usual: Sequence[float], effort: Effort) -> Iterator[Finding]:
    """The MMSE is at its maximum up to λ_c(α) and jumps there, and λ_c falls as α grows.

    At order 3, for several α. Above λ_c the MMSE is below its maximum and keeps falling.
    """
    for prior in priors:
        thresholds = {}
        for alpha in _alphas(effort, usual):
            model = _model(prior, 3, activation, alpha)
            thresholds[alpha] = snr = model.thresholds().information[0]
            errors = model.solve([snr * factor for factor in (0.1, 1 - HAIR, 1 + HAIR, 1.5, 3)]).mmse
            holds = min(errors[:2]) > 1 - ACCURACY and errors[1] - JUMP > errors[2] > errors[3] >= errors[4]
            yield Finding(holds, f"{prior}, α = {alpha:g}: the MMSE jumps from 1 to {errors[2]:.4f} at {snr:.6f}")
        yield Finding(
            all(a > b for a, b in pairwise(thresholds.values())), f"{prior}: λ_c falls from each α to the next"
        )


def small_alpha(priors: Sequence[str], activation: str, iid: str, printed: float, _: Effort) -> Iterator[Finding]:
    """At α = 1e-12 the threshold and the MMSE are those of the i.i.d. signal φ(N(0, 1))."""
    limit = _model(iid, 3)
    for prior in priors:
        model = _model(prior, 3, activation, TINY)
        snr = model.thresholds().information[0]
        yield _close(f"{prior}, beside the i.i.d. {iid} prior", snr, limit.thresholds().information[0])
        yield Finding(round(snr, 2) == printed, f"{snr:.6f} rounds to {printed}")
        yield _same_curve(prior, model, limit)


def one_line(effort: Effort) -> Iterator[Finding]:
    """The MMSE has one jump with the Gaussian latent, and one below the snr 15 with the Rademacher latent.

    The caption observes a unique line of discontinuity. The bound 15 is ours, and stands for the range of the plot:
    with the Rademacher latent and α up to about 0.7, the MMSE jumps again further out, where the latent is all but
    recovered.
    """
    for alpha in _alphas(effort, [0.1, 0.5, 1, 2, 10]):
        for prior, top in ("gaussian", math.inf), ("rademacher", 15):
            found = _model(prior, 3, "linear", alpha).thresholds().information
            listed = ", ".join(f"{snr:.6g}" for snr in found)
            yield Finding(sum(snr < top for snr in found) == 1, f"{prior}, α = {alpha:g}: jumps at {listed}")


def asymmetry(_: Effort) -> Iterator[Finding]:
    """With a Rademacher latent at small α, the MMSE jumps at p = 0.6 and not at p = 0.7.

    The activation is linear, the order 3, and α is 0 and 1e-12. The jump is born at p = 2/3.
    """
    from ...numeric import critical_point

    for alpha in 0, TINY:
        model = _model("rademacher:0.6", 3, "linear", alpha)
        snr = model.thresholds().information[0]
        yield Finding((drop := _drop(model, snr)) > JUMP, f"p = 0.6, α = {alpha:g}: a jump of {drop:.4f} at {snr:.6f}")
        smooth = not _model("rademacher:0.7", 3, "linear", alpha).thresholds().information
        yield Finding(smooth, f"p = 0.7, α = {alpha:g}: no threshold")
    born = critical_point("rademacher", 3, "linear", 0, between=(0.6, 0.7)).parameter
    yield _close("the critical p", born, 2 / 3)


def side_information(_: Effort) -> Iterator[Finding]:
    """With a latent that is not centred, α = 1e-12 agrees with the limit problem (48)."""
    for prior in "rademacher:0.6", "rademacher:0.7":
        yield _same_curve(prior, _model(prior, 3, "linear", TINY), _model(prior, 3, "linear", 0))


def _continuous_onset(model: "Model") -> tuple[float, Finding]:
    snr = model.thresholds().information[0]
    phases = model.solve([snr * (1 - HAIR), snr * (1 + HAIR)]).phase.tolist()
    drop = _drop(model, snr)
    holds = phases == ["impossible", "easy"] and 0 < drop < HAIR
    return snr, Finding(holds, f"{model!r}: the MMSE leaves its maximum at {snr:.6f}, by {drop:.1e} within a hair")


def generative_is_continuous(_: Effort) -> Iterator[Finding]:
    """With the linear activation the MMSE leaves its maximum continuously, at an snr that falls as α grows.

    At order 2, with the sparse latent of the figure. This is about the first transition: the latent can make the MMSE
    jump later, as it does at α = 2.
    """
    onsets = [_continuous_onset(_model(SPARSE, 2, "linear", alpha)) for alpha in (TINY, 0.1, 0.5, 1, 2)]
    yield from (finding for _, finding in onsets)
    yield Finding(all(a > b for (a, _), (b, _) in pairwise(onsets)), "the threshold falls from each α to the next")


def iid_jumps(_: Effort) -> Iterator[Finding]:
    """With the i.i.d. sparse Rademacher prior of density 0.05, the order-2 MMSE jumps."""
    model = _model(SPARSE, 2)
    snr = model.thresholds().information[0]
    yield Finding((drop := _drop(model, snr)) > JUMP, f"a jump of {drop:.4f} of the maximum at {snr:.6f}")


def matrix_transition(effort: Effort) -> Iterator[Finding]:
    """At order 2 with a Gaussian latent, the one transition is continuous, and is where q = 0 loses its stability.

    That is 1/(1 + α) for linear and 1/(1 + 4α/π²) for sign. No better fixed point appears before it.
    """
    for activation, gain, usual in ("linear", 1, [0.1, 1, 10]), ("sign", 4 / math.pi**2, [2]):
        for alpha in _alphas(effort, usual):
            model = _model("gaussian", 2, activation, alpha)
            snr, finding = _continuous_onset(model)
            found = model.thresholds()
            yield finding
            yield _close("its threshold", snr, 1 / (1 + gain * alpha))
            yield Finding(not found.spinodal and found.amp == found.information == [snr], "there is no other")


def dead_zone(_: Effort) -> Iterator[Finding]:
    """With a wide dead zone the order-2 MMSE jumps at small α, as that of the sparse i.i.d. prior does.

    The latent is Gaussian, ε = 2 and α = 1e-12.
    """
    model = _model("gaussian", 2, "deadzone:2", TINY)
    snr = model.thresholds().information[0]
    limit = _model(f"sparse-rademacher:{math.erfc(math.sqrt(2))!r}", 2)
    yield Finding((drop := _drop(model, snr)) > JUMP, f"a jump of {drop:.4f} of the maximum at {snr:.6f}")
    yield _close("beside the i.i.d. prior", snr, limit.thresholds().information[0])


_LATENTS = "gaussian", "rademacher"

FIGURES = [
    Parts(
        "tensor/figure-1",
        "The order-3 MMSE with the linear activation.",
        [
            experiment("tensor/figure-1/jump", partial(falling_jump, _LATENTS, "linear", [TINY, 0.1, 0.5, 1, 2, 10])),
            experiment("tensor/figure-1/one-line", one_line),
            experiment("tensor/figure-1/small-alpha", partial(small_alpha, _LATENTS, "linear", "gaussian", 8.73)),
            gaussian_limit,
        ],
    ),
    Parts(
        "tensor/figure-2",
        "The order-3 MMSE with the sign activation.",
        [
            experiment("tensor/figure-2/jump", partial(falling_jump, ["gaussian"], "sign", [0, 1, 5])),
            experiment("tensor/figure-2/small-alpha", partial(small_alpha, ["gaussian"], "sign", "rademacher", 7.07)),
            rademacher_limit,
        ],
    ),
    Parts(
        "tensor/figure-3",
        "The order-3 MMSE with a latent that is not centred.",
        [experiment("tensor/figure-3/jump", asymmetry), experiment("tensor/figure-3/limit", side_information)],
    ),
    Parts(
        "tensor/figure-4",
        "At order 2, a continuous transition beside a discontinuous one.",
        [
            experiment("tensor/figure-4/generative", generative_is_continuous),
            experiment("tensor/figure-4/iid", iid_jumps),
        ],
    ),
    experiment("tensor/matrix-transition", matrix_transition),
    experiment("tensor/dead-zone", dead_zone),
]
