import os
import pickle
import time

import pytest
from threadpoolctl import threadpool_info

from rankone.verify.ledger.catalogue import select
from rankone.verify.ledger.pool import shared_out
from rankone.verify.ledger.runner import _ById


def behave(name):
    if name == "hang":
        time.sleep(600)
    if name == "die":
        os._exit(7)
    return 1 / int(name)


@pytest.mark.parametrize("workers", [1, 3])
def test_each_task_is_answered_once_whatever_its_neighbours_do(workers):
    found = [answer[:2] for answer in shared_out(behave, ["1", "die", "2", "0", "hang", "4"], workers, seconds=2)]
    assert sorted(found) == [
        ("0", "crashed: ZeroDivisionError: division by zero"),
        ("1", 1),
        ("2", 0.5),
        ("4", 0.25),
        ("die", "crashed: exit status 7"),
        ("hang", "ran out of time after 2 s"),
    ]


def test_workers_start_on_separate_stretches():
    first = {}
    for name, process, _ in shared_out(lambda _: os.getpid(), list("abcdefgh"), 2, seconds=60):
        first.setdefault(process, name)
    assert sorted(first.values()) == ["a", "e"]


def test_a_worker_has_one_blas_thread(monkeypatch):
    def threads(_):
        import scipy.linalg  # noqa: F401

        return {library["num_threads"] for library in threadpool_info()}

    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    assert [found for _, found, _ in shared_out(threads, ["only"], 1, seconds=60)] == [{1}]


def test_a_worker_that_is_not_forked_finds_the_entries_again():
    targets = ["tensor/eq-43/slope"]
    [entry] = select(targets)
    assert pickle.loads(pickle.dumps(_ById(id, targets, [entry])))(entry.id) == id(entry)
