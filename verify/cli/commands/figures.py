from operator import methodcaller
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from ....numeric.errors import InputError
from ..options import Jobs, Json
from ..output import print_json, progress


def figures(
    names: Annotated[
        list[str] | None,
        Argument(metavar="[NAME]...", help="matrix-1, matrix-2, or tensor-1 to tensor-4. All six by default."),
    ] = None,
    output: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="Where to write.")] = Path("figures"),
    kind: Annotated[
        Literal["png", "pdf", "svg"], Option("--format", case_sensitive=False, help="Of the pictures.")
    ] = "png",
    jobs: Jobs = 1,
    json: Json = False,
) -> None:
    """Recompute the papers' figures, and write each with its data as CSV."""
    from ....numeric.parallel import each
    from ...figures import FIGURES

    wanted = list(dict.fromkeys(name.lower().replace("/figure", "") for name in names or FIGURES))
    if unknown := [name for name in wanted if name not in FIGURES]:
        raise InputError(f"there is no figure {unknown[0]!r}; there are {', '.join(FIGURES)}")
    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {output}: {error.strerror}") from None

    written = {}
    saved = each(methodcaller("save", output.resolve(), kind), [FIGURES[name] for name in wanted], jobs)
    with progress("Drawing", len(wanted)) as advance:
        for name, paths in zip(wanted, saved, strict=True):
            written[name] = [str(output / path.name) for path in paths]
            advance()
    if json:
        print_json({"figures": written})
    else:
        print("\n".join(f"{name}: {', '.join(paths)}" for name, paths in written.items()))
