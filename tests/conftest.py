import json
from typing import NamedTuple

import pytest
from hypothesis import settings

from rankone.verify.cli.main import run

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=25)
settings.load_profile("seeded")


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def rankone(capsys):
    """Run the command line in this process: `rankone("solve", "--prior", "gaussian", ...)`."""

    def call(*arguments):
        status = run([str(argument) for argument in arguments])
        return Run(status, *capsys.readouterr())

    return call


@pytest.fixture
def refused(rankone):
    """Run a command that must be refused as bad input, and give its one line."""

    def call(*arguments):
        result = rankone(*arguments)
        assert (result.status, result.out, result.err.count("\n")) == (2, "", 1), result
        return result.err

    return call
