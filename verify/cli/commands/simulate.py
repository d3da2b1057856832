from typer import Context, Typer

from ..simulation.enumerated import exact, ordering, sum_rule
from ..simulation.estimators import amp, channel, graph, instance, spectral
from ..simulation.rings import coupled, saturation

simulate = Typer()


@simulate.callback(invoke_without_command=True)
def _modes(context: Context) -> None:
    """Run the papers' systems at finite size, with theory beside measurement."""
    if context.invoked_subcommand is None:
        print(context.get_help())


for _mode in instance, amp, spectral, graph, channel, coupled, saturation, exact, sum_rule, ordering:
    simulate.command()(_mode)
