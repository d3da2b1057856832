"""The `rankone` command: one line and an exit status for whatever goes wrong."""

import pkgutil
import sys
from importlib import import_module

import typer

from ...numeric.errors import AccuracyError, InputError
from . import commands
from .output import Status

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


for _module in pkgutil.iter_modules(commands.__path__):
    _command = getattr(import_module(f"{commands.__name__}.{_module.name}"), _module.name)
    if isinstance(_command, typer.Typer):
        app.add_typer(_command, name=_module.name)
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


def _refuse(message: str, status: Status) -> int:
    print("rankone:", " ".join(message.split()), file=sys.stderr)
    return status


def main() -> None:
    sys.exit(run())
