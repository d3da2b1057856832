"""A law is written once, and run by the ledger, by pytest, and against a user's function."""

import inspect
import math
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hypothesis.errors import HypothesisException
from hypothesis.strategies import DrawFn, SearchStrategy, composite

from ...derivations import Entry
from ...numeric import AccuracyError
from ..ledger.experiment import Effort, Experiment
from ..outcome import Outcome, Step, Verdict
from .search import search

Source = SearchStrategy[Any] | Callable[[Any], SearchStrategy[Any]]

LARGE_FACTOR = 25
MAX_REFUSED = 0.2
"""With a larger share of refusals, a law is undecided."""


class Miss(NamedTuple):
    """A case that breaks a law."""

    case: Mapping[str, Any]
    error: float
    raised: str = ""

    def __str__(self) -> str:
        case = ", ".join(f"{name}={value!r}" for name, value in self.case.items())
        return f"{self.raised or f'error {self.error:.2g}'} at {case}"


@dataclass
class Survey:
    """What a law met on a run of cases."""

    checked: int = 0
    """Distinct cases that were judged, the misses among them. Refusals are not."""
    worst_error: float = 0.0
    misses: list[Miss] = field(default_factory=list)
    refusals: list[Miss] = field(default_factory=list)
    """Cases on which a solver raised AccuracyError."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Law(Experiment):
    """An experiment on drawn cases. Calling it gives the error of one case."""

    run: Callable[[Effort], Outcome] = field(init=False, repr=False)
    error: Callable[..., float]
    sources: Mapping[str, Source]
    tolerance: float
    cases: int
    quantities: Sequence[str]
    """The quantities for which a user's function can stand in."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "run", self._outcome)

    def __call__(self, *arguments: Any, **named: Any) -> float:
        return self.error(*arguments, **named)

    def survey(self, cases: int | None = None, seed: int = 0, shrink: bool = True) -> Survey:
        """Judge `cases` cases. With `shrink`, stop at the first miss and simplify it; without, collect them all."""
        survey = Survey()
        misses: dict[tuple[Any, ...], Miss] = {}

        def fails(values: tuple[Any, ...]) -> bool:
            case = dict(zip(self.sources, values, strict=True))
            try:
                found = Miss(case, float(self.error(*values)))
            except AccuracyError as refusal:
                survey.refusals.append(Miss(case, math.nan, str(refusal)))
                return False
            except HypothesisException:
                raise
            except Exception as crash:
                found = Miss(case, math.inf, f"{type(crash).__name__}: {crash}")
            survey.checked += 1
            survey.worst_error = max(survey.worst_error, math.inf if math.isnan(found.error) else found.error)
            if found.error <= self.tolerance:
                return False
            misses[values] = found
            return shrink

        # Each law has a stream of its own, or all would meet the same priors.
        stream = zlib.crc32(f"{self.id}/{seed}".encode())
        simplest = search(_cases(list(self.sources.values())), fails, cases or self.cases, stream)
        survey.misses = list(misses.values()) if simplest is None else [misses[simplest]]
        return survey

    def check(self, cases: int | None = None, seed: int = 0) -> None:
        """Raise AssertionError, with the simplest failing case, unless the law holds."""
        __tracebackhide__ = True
        outcome = self._judged(self.survey(cases, seed))
        if outcome.verdict is not Verdict.TESTED:
            raise AssertionError(f"{self.id} is {outcome.verdict}: {outcome.method}")

    def _outcome(self, effort: Effort) -> Outcome:
        return self._judged(self.survey(self.cases * (LARGE_FACTOR if effort.large else 1), effort.seed))

    def _judged(self, survey: Survey) -> Outcome:
        refused, drawn = len(survey.refusals), survey.checked + len(survey.refusals)
        steps = tuple(Step(f"Refused: {refusal}") for refusal in survey.refusals[:3])
        counterexample = {}
        if survey.misses:
            verdict, method = Verdict.FAILED, f"{survey.misses[0]}; the tolerance is {self.tolerance:g}"
            counterexample = {name: str(value) for name, value in survey.misses[0].case.items()}
        elif not survey.checked or refused > MAX_REFUSED * drawn:
            verdict, method = Verdict.UNDECIDED, f"only {survey.checked} of {drawn} drawn cases could be judged"
            method += f"; first refusal: {survey.refusals[0]}" if refused else ""
        else:
            verdict, method = Verdict.TESTED, f"held within {self.tolerance:g} on cases drawn by Hypothesis"
            method += f"; the solvers refused {refused} more" if refused else ""
        worst = survey.worst_error if survey.checked and math.isfinite(survey.worst_error) else None
        return Outcome(verdict, method, steps, counterexample=counterexample, samples=survey.checked, worst_error=worst)


@composite
def _cases(draw: DrawFn, sources: Sequence[Source]) -> tuple[Any, ...]:
    values: list[Any] = []
    for source in sources:
        values.append(draw(source if isinstance(source, SearchStrategy) else source(values[0])))
    return tuple(values)


def law(
    *sources: Source, tolerance: float, cases: int = 25, quantities: Sequence[str] = (), uses: Sequence[Entry] = ()
) -> Callable[[Callable[..., float]], Law]:
    """Make the law `law/NAME` of a function that returns the relative error of a case, and whose docstring states it.

    Each argument has one source: a strategy of hashable values, or a function from the first argument to a strategy.
    """

    def decorate(error: Callable[..., float]) -> Law:
        title, _, details = (inspect.getdoc(error) or error.__name__).partition("\n\n")
        return Law(
            "law/" + error.__name__.replace("_", "-"),
            " ".join(title.split()),
            " ".join((details or title).split()),
            uses=uses,
            error=error,
            sources=dict(zip(inspect.signature(error).parameters, sources, strict=True)),
            tolerance=tolerance,
            cases=cases,
            quantities=quantities,
        )

    return decorate
