"""Run every law on many random extreme cases: python tests/stress.py JOURNAL [--cases N].

Each batch is seeded and is appended to the journal when it ends, so a run can be stopped and resumed. A batch that
had a miss or a refusal is run again with --retry.
"""

import json
import pkgutil
import time
from dataclasses import replace
from importlib import import_module
from itertools import count
from math import ceil
from pathlib import Path

import typer
from hypothesis.strategies import composite

from rankone.numeric import Model, prior
from rankone.verify import laws
from rankone.verify.laws import generative

LAWS = {
    law.id.removeprefix("law/"): law
    for module in pkgutil.iter_modules(laws.__path__)
    for law in vars(import_module(f"{laws.__name__}.{module.name}")).values()
    if isinstance(law, laws.Law)
}


@composite
def extreme_latents(draw):
    model = draw(generative.generative_models(["linear"], orders=(2, 3, 4, 10)))
    return Model(draw(laws.priors()), model.order, model.activation, model.alpha)


@composite
def rare_atoms(draw):
    """Two likely atoms, and ever rarer ones ever further out, each of which can add two folds."""
    weights, value = {-1: 1, 1: draw(laws.decimals(0.2, 1))}, 1
    for _ in range(draw(laws.choices([1, 2, 3, 3]))):
        value = round(value * draw(laws.decimals(2, 12, signed=True)))
        weights[value] = float(f"{abs(value) ** -draw(laws.decimals(2, 5)):.2g}")
    law = prior(weights)
    shift = draw(laws.choices([1, 1, 1, 0])) * law.unscaled_moment(1)
    return Model(law.affine(shift=-shift), draw(laws.choices([2, 2, 2, 3])))


# These are too slow for the ledger.
ANY_ACTIVATION = generative.generative_models(names=())
for name, variant, sources in [
    ("generative-solution-equals-the-reference", "any-activation", {"model": ANY_ACTIVATION}),
    ("generative-solution-equals-the-reference", "extreme", {"model": extreme_latents(), "snr": laws.snrs_near}),
    ("generative-thresholds-equal-the-reference", "extreme", {"model": extreme_latents()}),
    ("generative-fixed-points-are-stationary", "any-activation", {"model": ANY_ACTIVATION}),
    ("thresholds-equal-the-reference", "rare-atoms", {"model": rare_atoms()}),
    ("solution-is-optimal", "rare-atoms", {"model": rare_atoms()}),
]:
    LAWS[f"{name}/{variant}"] = replace(LAWS[name], sources={**LAWS[name].sources, **sources})

AGAINST_A_REFERENCE = {
    "channel-equals-the-reference": (300, 1),
    "float-channel-is-near-the-ball": (1000, 5),
    "reference-channel-is-in-the-ball": (20, 1),
    "potential-equals-the-symbolic-one": (20, 1),
    "solution-equals-the-reference": (20, 1),
    "thresholds-equal-the-reference": (20, 1),
    "thresholds-equal-the-reference/rare-atoms": (10, 1 / 4),
    "solvers-agree-with-the-balls": (10, 1 / 8),
    "gaussian-closed-forms-are-in-the-ball": (10, 1 / 8),
    "generative-solution-equals-the-reference": (10, 1 / 2),
    "generative-solution-equals-the-reference/any-activation": (10, 1 / 8),
    "generative-solution-equals-the-reference/extreme": (10, 1 / 4),
    "generative-thresholds-equal-the-reference": (10, 1 / 4),
    "generative-thresholds-equal-the-reference/extreme": (10, 1 / 8),
}
"""For the laws that compare with an independent computation: the cases in a batch, and the batches in a round.

No batch is smaller than 10, since Hypothesis begins each with cases that hardly depend on the seed.
"""

PLAN = {
    name: (100, 16) if law.error.__module__.endswith(".channel") else (max(law.cases, 10), min(law.cases / 20, 1))
    for name, law in LAWS.items()
} | AGAINST_A_REFERENCE


def schedule():
    """Laws with their seeds. The ledger takes the seed 0, and pytest 1."""
    for turn in count():
        for name, (_, pace) in PLAN.items():
            yield from ((name, 2 + index) for index in range(ceil(turn * pace), ceil((turn + 1) * pace)))


def batch(name, seed):
    start = time.process_time()
    survey = LAWS[name].survey(PLAN[name][0], seed, shrink=False)
    return {
        "law": name,
        "seed": seed,
        "checked": survey.checked,
        "worst": survey.worst_error,
        "misses": list(map(str, survey.misses)),
        "refusals": list(map(str, survey.refusals)),
        "seconds": round(time.process_time() - start, 2),
    }


def summary(batches):
    groups = {name: [row for row in batches if row["law"] == name] for name in LAWS}
    groups["against a reference"] = [row for row in batches if row["law"] in AGAINST_A_REFERENCE]
    groups["all"] = batches
    yield from (f"{row['law']}, seed {row['seed']}: {x}" for row in batches for x in row["misses"] + row["refusals"])
    yield f"{'':58}{'cases':>8}{'worst':>9}{'misses':>8}{'refused':>8}{'CPU s':>7}"
    for name, rows in groups.items():
        cases, seconds = (sum(row[key] for row in rows) for key in ("checked", "seconds"))
        misses, refusals = (sum(len(row[key]) for row in rows) for key in ("misses", "refusals"))
        worst = max((row["worst"] for row in rows), default=0)
        yield f"{name:58}{cases:8,}{worst:9.1e}{misses:8}{refusals:8}{seconds:7.0f}"


def main(journal: Path, cases: int = 100_000, retry: bool = False):
    """Run batches until the journal holds this many cases, and sum it up. The exit status is 1 after a miss."""
    rows = map(json.loads, journal.read_text().splitlines()) if journal.exists() else []
    done = {(row["law"], row["seed"]): row for row in rows}

    def run(name, seed):
        done[name, seed] = batch(name, seed)
        with journal.open("a") as file:
            print(json.dumps(done[name, seed]), file=file)

    for key in [key for key, row in done.items() if retry and (row["misses"] or row["refusals"])]:
        run(*key)
    for key in schedule():
        if sum(row["checked"] for row in done.values()) >= cases:
            break
        if key not in done:
            run(*key)
    print(*summary(list(done.values())), sep="\n")
    raise typer.Exit(int(any(row["misses"] for row in done.values())))


if __name__ == "__main__":
    typer.run(main)
