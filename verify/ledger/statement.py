"""What an entry says, for a reader."""

from ...derivations import Entry, Parts
from ..outcome import Step
from ..provers.display import describe
from .experiment import Experiment


def statement_of(entry: Entry) -> list[Step]:
    """Its statement and hypotheses, each with a label, from the very object that is checked."""
    if isinstance(entry, Parts):
        return []
    return [Step("statement", entry.statement)] if isinstance(entry, Experiment) else list(describe(entry))
