"""The likely causes of wrong values, read from their pattern."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from ...numeric import AccuracyError, Model
from ...numeric.arguments import Array
from .evidence import Evidence, runs
from .question import Question

_SAMPLE = 200
_ROUNDING = 1e-13
"""What rounding leaves of a difference, relative to its terms."""


class Cause(NamedTuple):
    name: str | None
    text: str


class _Mistake(NamedTuple):
    """A cause that predicts the solver's values."""

    cause: Cause
    values: Callable[[Array], Array]
    everywhere: bool = True
    """It shows at every snr, and not only where fixed points compete."""


def diagnose(evidence: Evidence) -> Iterator[tuple[Cause, Any]]:
    """Each cause, with the indices of the wrong values that it accounts for. The last may be nameless."""
    left = evidence.wrong & np.isfinite(evidence.theirs)
    if mistake := _likeliest(evidence, left):
        suspects = np.flatnonzero(left)
        explained = suspects[_predicts(evidence, mistake, suspects)]
        left[explained] = False
        yield mistake.cause, explained
    for pattern in (_slow_convergence, _cancellation, _lost_tail):
        if left.any():
            cause, shown = pattern(evidence, left)
            if (shown := shown & left).any():
                left &= ~shown
                yield cause, np.flatnonzero(shown)
    if left.any():
        yield Cause(None, ""), np.flatnonzero(left)


def _mistakes(evidence: Evidence, wrong: Any) -> Iterator[_Mistake]:
    question, ours = evidence.question, evidence.question.values
    if question.quantity == "mutual_information":
        text = "bits for nats: multiply by ln 2, or use the natural logarithm"
        yield _Mistake(Cause("bits", text), lambda snr: ours(snr) / math.log(2))
    if question.model and question.transitions:
        yield from _other_branches(question, question.model)
    text = "the noise Δ for the snr λ = 1/Δ, or the reverse: the values are right for the reciprocal of the input"
    yield _Mistake(Cause("noise-for-snr", text), lambda snr: ours(1 / np.maximum(snr, 1e-300)))
    usable = _spread(wrong & (evidence.truth.value > 1e-9 * question.scale)) if wrong.sum() > 1 else []
    if len(usable) > 1 and (factor := _factor(evidence, usable)):
        text = f"a constant factor: the values are {factor:.{_telling_digits(factor)}g} times the right ones"
        yield _Mistake(Cause("constant-factor", text), lambda snr: factor * ours(snr))
    for name in question.quantities:
        if name != question.quantity:
            cause = Cause("other-quantity", f"another quantity: these are the values of {name}")
            yield _Mistake(cause, lambda snr, name=name: ours(snr, name))
    for text, change in _conventions(question.model.order if question.model else 2).items():
        cause = Cause("snr-convention", f"another convention for the snr: these are the values at {text}")
        yield _Mistake(cause, lambda snr, change=change: ours(change(np.minimum(snr, 1e100))))


def _conventions(order: int) -> dict[str, Callable[[Array], Array]]:
    changes: dict[str, Callable[[Array], Array]] = {"snr²": np.square, "√snr": np.sqrt}
    changes["10^(snr/10), as for decibels"] = lambda snr: 10 ** (np.minimum(snr, 300) / 10)
    for factor in sorted({2, 4, order, *(math.factorial(min(k, 20)) for k in (order - 1, order))} - {1}):
        changes[f"{factor}·snr"] = lambda snr, factor=float(factor): snr * factor
        changes[f"snr/{factor}"] = lambda snr, factor=float(factor): snr / factor
    return changes


def _factor(evidence: Evidence, indices: Any) -> float:
    """The median ratio, among the values that are printed most finely."""
    theirs, slack = evidence.theirs[indices], evidence.slack[indices]
    with np.errstate(all="ignore"):
        coarseness = np.nan_to_num(slack / np.abs(theirs))
        factor = float(np.median((theirs / evidence.truth.value[indices])[coarseness <= np.median(coarseness)]))
    return factor if 1e-100 < abs(factor) < 1e100 else 0.0


def _telling_digits(factor: float) -> int:
    return 4 + max(0, -math.floor(math.log10(abs(factor - 1) or 1)) - 1)


def _other_branches(question: Question, model: Model) -> Iterator[_Mistake]:
    quantity = question.quantity.removeprefix("amp_")

    def on_branch(choose: Callable[[Any], Any]) -> Callable[[Array], Array]:
        def values(snr: Array) -> Array:
            solution = model.solve(snr)
            points = [
                choose([point for point in all_points if point.stable] or all_points)
                for all_points in solution.fixed_points
            ]
            q, error, potential = np.array([(p.overlap, p.error, p.potential) for p in points]).T
            mmse = error * sum(q**power * (q + error) ** (model.order - 1 - power) for power in range(model.order))
            return {"mutual_information": potential, "overlap": q, "vector_mmse": error, "mmse": mmse}[quantity]

        return values

    if quantity == question.quantity:
        text = (
            "the algorithmic branch for the optimal one: in the hard phase this is the fixed point that state "
            "evolution reaches from an uninformed start; find the others too, and take the one of least potential"
        )
        yield _Mistake(Cause("algorithmic-branch", text), on_branch(lambda points: points[0]), everywhere=False)
    else:
        text = "the optimal branch for the algorithmic one: in the hard phase state evolution stays on the worse one"
        yield _Mistake(Cause("optimal-branch", text), lambda snr: question.values(snr, quantity), everywhere=False)
    text = "the informed branch: this is the fixed point of largest overlap, also where it is not the one asked for"
    yield _Mistake(Cause("informed-branch", text), on_branch(lambda points: points[-1]), everywhere=False)


def _spread(mask: Any) -> Any:
    """At most `_SAMPLE` of the indices at which `mask` holds."""
    indices = np.flatnonzero(mask)
    return indices[:: len(indices) // _SAMPLE + 1]


def _predicts(evidence: Evidence, mistake: _Mistake, indices: Any) -> Any:
    """Where the mistake comes close to the solver's value, and far closer than the truth does."""
    theirs, question = evidence.theirs[indices], evidence.question
    predicted = mistake.values(evidence.snr[indices])
    with np.errstate(all="ignore"):
        gap = np.abs(theirs - predicted) - evidence.slack[indices]
        closer = gap <= 0.05 * np.abs(theirs - evidence.truth.value[indices])
    floor = np.where(predicted == 0, 1e-3, _ROUNDING) * question.scale
    return closer & (gap <= 0.01 * np.abs(predicted) + floor)


def _spoils(evidence: Evidence, mistake: _Mistake, indices: Any) -> Any:
    """Where the mistake would have made a right value wrong."""
    question, truth = evidence.question, evidence.truth.value[indices]
    gap = np.abs(mistake.values(evidence.snr[indices]) - evidence.theirs[indices]) - evidence.slack[indices]
    return gap > 10 * question.rtol * np.where(truth == 0, question.scale, truth) + question.atol


def _likeliest(evidence: Evidence, wrong: Any) -> _Mistake | None:
    """The mistake that predicts the most wrong values, if it predicts enough of them and spares the right ones."""
    # Any guess would fit errors of the size of rounding.
    suspects = _spread(wrong & (_absolute_error(evidence) > _ROUNDING * evidence.question.scale))
    right = _spread(~evidence.wrong)
    best, best_share = None, 0.0
    for mistake in _mistakes(evidence, wrong) if len(suspects) else ():
        with suppress(AccuracyError):  # a guess may lead to an snr that we cannot solve
            predicted = _predicts(evidence, mistake, suspects)
            share = predicted.mean()
            if share <= best_share or share < (0.6 if mistake.everywhere else 0.1):
                continue
            if mistake.everywhere and not evidence.theirs[suspects[predicted]].any():
                continue  # zeros are the right values somewhere, whatever the fault
            spoilt = _spoils(evidence, mistake, right).sum() if len(right) else 0
            if not mistake.everywhere or spoilt <= 0.2 * (len(right) + len(suspects)):
                best, best_share = mistake, share
        if best_share > 0.95:
            break
    return best


def _absolute_error(evidence: Evidence) -> Array:
    return np.abs(evidence.theirs - evidence.truth.value)


def _slow_convergence(evidence: Evidence, left: Any) -> tuple[Cause, Any]:
    """Errors that peak where a fixed point is marginally stable, and fade away from there."""
    shown, snr, near = np.zeros_like(left), evidence.snr, []
    found = evidence.question.model.thresholds() if evidence.question.model else None
    error = np.where(left, _absolute_error(evidence), 0)
    for mark in sorted({*found.amp, *found.spinodal}) if found else ():
        distance = np.abs(np.log(np.maximum(snr, 1e-300) / mark))
        if not (close := left & (distance < 0.25)).any():
            continue
        peak = int(np.argmax(np.where(close, error, 0)))
        around = [run for run in runs(left) if close[run].any()]
        span = np.concatenate([np.arange(run.start, run.stop) for run in around])
        faded = (error[span] < error[peak] / 30) & (distance[span] > distance[peak])
        # A few points cannot show a fading; then it is enough that no right value parts them from the threshold.
        touching = len(span) <= 3 and span[0] <= np.searchsorted(snr, mark) <= span[-1] + 1 and close[span].all()
        if (faded.any() or (touching and len(snr) > 2 * len(span))) and error[span].max() <= 2 * error[peak]:
            shown[span] = True
            near.append((distance[peak], mark))
    text = (
        f"too few iterations near the threshold at snr {min(near, default=(0, 0))[1]:.6g}, where state evolution slows "
        "down without bound: solve the fixed-point equation with a root finder"
    )
    return Cause("too-few-iterations", text), shown


def _cancellation(evidence: Evidence, left: Any) -> tuple[Cause, Any]:
    """Small values whose absolute error is that of rounding large ones."""
    question, error = evidence.question, _absolute_error(evidence)
    terms = question.scale * (np.maximum(1, evidence.snr) if question.quantity == "mutual_information" else 1)
    faint = left & (error <= _ROUNDING * terms) & (evidence.truth.value < 0.01 * terms)
    shown = np.zeros_like(left)
    for run in runs(left):
        shown[run] = faint[run].all()
    text = (
        f"cancellation in the tail: the absolute error is at most {error[shown].max(initial=0):.0e}, but the value is "
        "too small for that; compute it directly, and not as a difference of large terms"
    )
    return Cause("cancellation", text), shown


def _lost_tail(evidence: Evidence, left: Any) -> tuple[Cause, Any]:
    """Errors that are small on the scale of the problem, and swamp the value as it dies away."""
    value, error = evidence.truth.value, _absolute_error(evidence)
    end = -1 if "mmse" in evidence.question.quantity else 0
    largest = float(value.max()) if evidence.question.quantity == "mutual_information" else evidence.question.scale
    shown = left & (error < 1e-3 * largest) & (value < 0.5 * largest)
    if not (shown[end] and value[end] < 1e-4 * largest and _swells(evidence.error[:: 1 if end else -1])):
        shown = np.zeros_like(left)
    text = (
        f"the tail is lost: the absolute error is at most {error[shown].max(initial=0):.0e}, as from cancellation, "
        "or from a quadrature with too few nodes or an absolute tolerance"
    )
    return Cause("lost-tail", text), shown


def _swells(errors: Array) -> bool:
    """The last few relative errors are far above the first few."""
    count = min(5, len(errors) // 2 + 1)
    return bool(np.median(errors[-count:]) > 10 * np.median(errors[:count]))
