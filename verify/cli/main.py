"""The `rankone` command: one line and an exit status for whatever goes wrong."""

import gc
import os
import sys
from importlib import import_module

import typer

from ...numeric.errors import AccuracyError, InputError
from .output import Status

COMMANDS = (
    *("verify", "show", "prove"),
    *("channel", "solve", "thresholds", "critical"),
    *("audit", "table", "sweep", "figures", "simulate"),
)

app = typer.Typer(
    help="Proof checks, property tests and reference values for rank-one matrix and tensor estimation.",
    epilog="Exit status: 0 fine, 1 something is false, 2 bad input, 3 undecided or accuracy not reached.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


@app.callback(invoke_without_command=True)
def _root(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        print(context.get_help())


for _name in COMMANDS:
    _command = getattr(import_module(f".commands.{_name}", __package__), _name)
    if isinstance(_command, typer.Typer):
        app.add_typer(_command, name=_name)
    else:
        app.command(context_settings=getattr(_command, "context_settings", None))(_command)


def run(arguments: list[str] | None = None) -> int:
    try:
        return int(app(arguments, prog_name="rankone", standalone_mode=False) or 0)
    except typer.TyperException as error:
        return _refuse(error.format_message(), Status.BAD_INPUT)
    except InputError as error:
        return _refuse(str(error), Status.BAD_INPUT)
    except AccuracyError as error:
        return _refuse(str(error), Status.UNDECIDED)
    except MemoryError:
        return _refuse("this needs more memory than there is", Status.UNDECIDED)
    except OSError as error:  # a full disk, say
        return _refuse(str(error), Status.BAD_INPUT)


def _refuse(message: str, status: Status) -> int:
    print("rankone:", " ".join(message.split()), file=sys.stderr)
    return status


def main() -> None:
    os.environ.setdefault("SYMPY_CACHE_SIZE", "50000")  # one long proof overflows the usual thousand
    gc.set_threshold(100_000)  # imports make many objects, and no garbage
    status = run()
    gc.freeze()  # or Python would go through them all once more on its way out
    sys.exit(status)
