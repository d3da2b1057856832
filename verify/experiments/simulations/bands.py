"""When a measurement agrees with a theory, and when it rejects one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from ...outcome import Outcome, Plot, Step, Verdict

if TYPE_CHECKING:
    from ....numeric.simulation import Measured

FALSE_ALARM = 1e-4
"""The chance that sampling error alone fails a true claim, shared among all of its comparisons."""


@dataclass(frozen=True)
class Comparison:
    """A measurement and its theory, at one point or at several."""

    label: str
    measured: "Measured"
    finite_size: Any = 0.0
    """What is allowed for n being finite, or for a solver's tolerance, beside the sampling error."""

    def against(self, label: str, theory: Any) -> "Comparison":
        return replace(self, label=label, measured=self.measured._replace(theory=theory))


def judge(
    setting: str, samples: int, right: Sequence[Comparison], wrong: Sequence[Comparison], plot: Plot | None = None
) -> Outcome:
    """Tested if every right theory is within its band everywhere, and every wrong one is outside it somewhere.

    The band is Student's quantile for `samples` independent samples times the standard error, plus the finite-size
    term. A test that lets a wrong theory through has shown nothing, and is undecided.
    """
    import numpy as np
    from scipy.special import stdtrit

    points = sum(np.size(comparison.measured.mean) for comparison in right)
    quantile = -float(stdtrit(samples - 1, FALSE_ALARM / (2 * points))) if samples > 1 else 0.0
    held, rejected = ([_worst(comparison, quantile) for comparison in group] for group in (right, wrong))
    steps = [Step(f"{'agrees' if miss.inside else 'DISAGREES'}: {miss}") for miss in held]
    steps += [Step(f"{'NOT rejected' if miss.inside else 'rejected'}: {miss}") for miss in rejected]
    band = f"; band {quantile:.1f} standard errors plus the finite-size term" if quantile else ""
    outcome = Outcome(
        Verdict.TESTED,
        setting + band,
        tuple(steps),
        samples=samples if samples > 1 else points,
        worst_error=max(abs(miss.mean - miss.theory) for miss in held),
        plot=plot,
    )
    if outside := [miss for miss in held if not miss.inside]:
        return replace(outcome, verdict=Verdict.FAILED, method=f"{setting}: {outside[0]}")
    if admitted := [miss for miss in rejected if miss.inside]:
        return replace(outcome, verdict=Verdict.UNDECIDED, method=f"the band is too wide to reject {admitted[0]}")
    return outcome


@dataclass(frozen=True)
class _Miss:
    label: str
    mean: float
    theory: float
    sampling: float
    finite_size: float

    @property
    def share(self) -> float:
        """Of the band that the difference takes up; NaN is outside every band."""
        return abs(self.mean - self.theory) / max(self.sampling + self.finite_size, 1e-300)

    @property
    def inside(self) -> bool:
        return self.share <= 1

    def __str__(self) -> str:
        band = (
            f"{self.sampling:.2g} (sampling) + {self.finite_size:.2g}" if self.sampling else f"{self.finite_size:.2g}"
        )
        return f"{self.label}, at worst {self.mean:.5g} against {self.theory:.5g} with a band of {band}"


def _worst(comparison: Comparison, quantile: float) -> _Miss:
    import numpy as np

    mean, error, theory = comparison.measured
    columns = np.broadcast(mean, theory, 0 if error is None else quantile * np.asarray(error), comparison.finite_size)
    misses = [_Miss(comparison.label, *map(float, point)) for point in columns]
    return misses[int(np.argmax([miss.share for miss in misses]))]
