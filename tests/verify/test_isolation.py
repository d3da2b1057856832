import multiprocessing
import os
import sys

import pytest

from rankone.verify.isolation import Crashed, Isolated, TimedOut


def behave(how):
    print("chatter")
    match how:
        case "hang":
            return 9 ** (9**10)  # one C call, which no signal handler interrupts
        case "exit":
            os._exit(7)
        case "raise":
            raise KeyError("theirs")
        case "allocate":
            return len(bytearray(2**31))
    return os.getpid()


def test_one_quiet_child_serves_many_calls_and_is_gone_afterwards(capfd):
    with Isolated(behave) as call:
        child = call("pid", seconds=30)
        assert child == call("pid", seconds=30) != os.getpid()
    assert child not in {process.pid for process in multiprocessing.active_children()}
    assert capfd.readouterr().out == ""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory limit")
@pytest.mark.parametrize(
    ("how", "seconds", "error", "words"),
    [
        ("hang", 0.2, TimedOut, "out of time"),
        ("exit", 30, Crashed, "status 7"),
        ("raise", 30, KeyError, "theirs"),
        ("allocate", 30, Crashed, "out of memory"),
    ],
)
def test_a_bad_call_is_reported_and_the_next_one_works(how, seconds, error, words):
    with Isolated(behave, memory=2**30) as call:
        with pytest.raises(error, match=words):
            call(how, seconds=seconds)
        assert call("pid", seconds=30) != os.getpid()
