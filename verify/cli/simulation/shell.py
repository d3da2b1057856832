"""What every mode of `rankone simulate` shares: seeds, workers, progress, output and files."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from ....numeric.errors import InputError
from ....numeric.files import replacing
from .. import options
from ..output import print_json, progress

if TYPE_CHECKING:
    from ....numeric.simulation import Study, Trials

SIGN_NOTE = "X and −X give the same observations, so AMP's overlap and vector_mse are taken up to a global sign."
UNSETTLED_NOTE = "Some runs had not settled. Allow more --steps; near a threshold, take a larger --size as well."


@dataclass(frozen=True)
class Session:
    """What a mode is handed beside its own options."""

    trials: "Trials"
    files: ExitStack

    def writer(self, path: Path | None) -> Callable[[Any], None]:
        """Claims a .npy file now, so that a bad path is refused before the work. It appears only if all ends well."""
        import numpy as np

        if path is None:
            return lambda array: None
        if path.suffix != ".npy":
            raise InputError(f"an array is written to a .npy file, not to {path}")
        scratch = self.files.enter_context(replacing(path))
        return lambda array: np.save(scratch, array)


def mode(
    y_label: str | None, *plotted: str, trials: int | None = 8, theory: str = "theory"
) -> Callable[[Callable[..., "Study"]], Any]:
    """Make a command of a function from a `Session` and its own options to a study.

    `plotted` are the curves to draw, of those that the study has; with none, all. A mode without a `y_label` has no
    plot, and one without a default number of `trials` draws nothing at random.
    """
    shared = {
        "trials": (Annotated[int, Option("--trials", metavar="N", help="Instances to draw.")], trials),
        "seed": (options.Seed, 0),
        "jobs": (options.Jobs, 1),
        "scheduler": (options.Scheduler, None),
        "plot": (Annotated[Path | None, Option(metavar="FILE", help="Draw to a .png, .svg or .pdf file.")], None),
        "json": (options.Json, False),
    }
    for name in ["trials", "seed"] * (trials is None) + ["plot"] * (y_label is None):
        del shared[name]

    def decorate(function: Callable[..., "Study"]) -> Any:
        @wraps(function)
        def command(
            jobs: int,
            scheduler: str | None,
            json: bool,
            trials: int = 1,
            seed: int = 0,
            plot: Path | None = None,
            **own: Any,
        ) -> None:
            from ....numeric.simulation import Trials
            from ...plots import draw, study_plot
            from ...plots.canvas import picture

            with ExitStack() as files, progress(function.__name__) as bar:
                figure = files.enter_context(picture(plot, (7.5, 3.8))) if plot else None
                study = function(Session(Trials(trials, seed, jobs, scheduler, bar.reach), files), **own)
                if figure and y_label:
                    names = [name for name in plotted if name in study.curves]
                    draw(study_plot(study, y_label, *names, theory=theory), figure.add_subplot())
            _show(study, json)

        own = list(signature(function).parameters.values())[1:]
        added = [
            Parameter(name, Parameter.KEYWORD_ONLY, annotation=kind, default=value)
            for name, (kind, value) in shared.items()
        ]
        vars(command)["__signature__"] = signature(function).replace(parameters=own + added)
        command.__annotations__ = {parameter.name: parameter.annotation for parameter in own + added}
        return command

    return decorate


def _show(study: "Study", json: bool) -> None:
    if json:
        print_json(study.as_json())
        return
    errors = f"± is one standard error, from {study.samples} independent samples." if study.samples > 1 else ""
    signed = SIGN_NOTE if study.facts.get("up_to_sign") and "vector_mse" in study.values else ""
    unsettled = UNSETTLED_NOTE if study.facts.get("converged", study.samples) < study.samples else ""
    print("\n\n".join(filter(None, [str(study), "\n".join(filter(None, [errors, signed, unsettled]))])))
