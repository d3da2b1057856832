import os
import socket
import time
from functools import partial

import pytest

from rankone.numeric import InputError, parallel
from rankone.numeric.parallel import each


def test_results_keep_their_order_on_other_processes():
    results = list(each(lambda item: (item**2, os.getpid()), range(6), jobs=2))
    assert [square for square, _ in results] == [0, 1, 4, 9, 16, 25]
    assert os.getpid() not in {process for _, process in results}


def test_a_cluster_finishes_although_a_worker_dies(cluster, tmp_path):
    def die_once(marker, item):
        if item == 3 and not marker.exists():
            marker.touch()
            os._exit(1)
        time.sleep(0.02)
        return item**2

    marker = tmp_path / "died"
    assert list(each(partial(die_once, marker), range(12), scheduler=cluster)) == [i**2 for i in range(12)]
    assert marker.exists()


def test_a_silent_scheduler_is_bad_input(monkeypatch):
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            list(each(abs, [1], scheduler=f"tcp://127.0.0.1:{ours.getsockname()[1]}"))


def test_absurd_jobs_are_refused():
    with pytest.raises(InputError, match="between 1 and"):
        list(each(abs, [1, 2], jobs=10**6))
