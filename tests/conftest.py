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


@pytest.fixture(scope="session")
def cluster():
    """The address of a real Dask scheduler with two worker processes on loopback."""
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as running:
        yield running.scheduler_address
