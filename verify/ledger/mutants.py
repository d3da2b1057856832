"""Mutation over a whole ledger: would the checker have noticed a slip in each statement?"""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any

from ...derivations import Claim
from ..outcome import Verdict
from ..provers import mutation
from .results import Ledger
from .runner import SECONDS, Progress, guarded


@dataclass(frozen=True)
class Mutation:
    mutants: dict[str, list[mutation.Mutant]]
    """By the id of the claim that was changed."""
    unfinished: dict[str, str]
    """The claims whose mutants crashed or ran out of time, with the cause."""

    @property
    def counts(self) -> Counter[str]:
        return Counter(mutant.fate for mutants in self.mutants.values() for mutant in mutants)

    def with_fate(self, fate: mutation.Fate) -> list[tuple[str, mutation.Mutant]]:
        return [(name, mutant) for name, mutants in self.mutants.items() for mutant in mutants if mutant.fate == fate]

    def record(self) -> dict[str, Any]:
        mutants = [{"id": name, **mutant._asdict()} for name, found in self.mutants.items() for mutant in found]
        return {"counts": self.counts, "mutants": mutants, "unfinished": self.unfinished}


def mutate(
    ledger: Ledger,
    sample: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    timeout: float | None = None,
    progress: Progress | None = None,
) -> Mutation:
    """Change each proved claim of a run, or `sample` of them, in several small ways, and judge the mutants."""
    claims = [r.entry for r in ledger if isinstance(r.entry, Claim) and r.outcome.verdict is Verdict.PROVED]
    if sample is not None and sample < len(claims):
        claims = sorted(Random(seed).sample(claims, sample), key=claims.index)
    answers = guarded(partial(mutation.mutate, seed=seed), ledger.targets, claims, jobs, timeout or SECONDS, progress)
    found = {claim.id: answer for claim, (answer, _) in zip(claims, answers, strict=True)}
    return Mutation(
        {name: answer for name, answer in found.items() if not isinstance(answer, str)},
        {name: answer for name, answer in found.items() if isinstance(answer, str)},
    )
