"""Ctrl-C at every step of a wait between threads."""

import faulthandler
import operator
import signal
import subprocess
import sys
import threading
import time
from itertools import count

import pytest

import xomino
from xomino.backends import Limits, Stop
from xomino.runtime import interrupts, workers
from xomino.runtime.interrupts import ctrl_c_deferred
from xomino.runtime.threads import every, spread


def spreading():
    assert spread(lambda item, _: time.sleep(0.002) or item, [1, 2], Limits(Stop(), 2)) == [1, 2]


def repeating():
    with every(0.001, lambda: None):
        time.sleep(0.002)


def listing():
    assert len(list(xomino.solutions(xomino.Flip(size=(1, 2))))) == 2


def calling_a_worker():
    try:
        assert workers.call(operator.is_not, (None,), print, Stop())[0] is True
    finally:
        assert not workers._pool()._busy


def interrupt(work, step):
    """Presses Ctrl-C at that step in a threading library, and tells whether the work had so many."""
    steps, is_pressed = count(), False

    def watch(frame, event, _):
        nonlocal is_pressed
        # Python runs a signal's handler as a function starts, or as a built-in one returns.
        if event in ("call", "c_return") and is_locking(frame) and next(steps) == step:
            is_pressed = True
            signal.raise_signal(signal.SIGINT)

    sys.setprofile(watch)
    try:
        work()
    except KeyboardInterrupt:
        return True
    finally:
        sys.setprofile(None)
    assert not is_pressed, f"Ctrl-C at step {step} was lost"
    return False


def is_locking(frame):
    is_library = frame.f_globals.get("__name__") in ("threading", "concurrent.futures._base")
    return is_library and frame.f_code.co_name in ("__enter__", "__exit__", "wait", "_release_save", "_acquire_restore")


def interrupt_everywhere(work):
    faulthandler.dump_traceback_later(200, exit=True)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    work()
    step = 0
    while interrupt(work, step):
        step += 1
        work()
    print(step)


@pytest.mark.parametrize("work", [spreading, repeating, listing, calling_a_worker])
def test_ctrl_c_is_raised_whenever_it_comes(work):
    done = subprocess.run([sys.executable, __file__, work.__name__], capture_output=True, text=True)
    assert done.stderr == ""
    assert int(done.stdout) > 10


@pytest.fixture
def usual_handler():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize(
    ("seconds", "expected"),
    [([0], ["hurried", "ended"]), ([0, 0.1], ["hurried", "hurried", "ended"]), ([0, 2], ["hurried", "hurried"])],
)
def test_only_a_later_press_breaks_in(usual_handler, monkeypatch, seconds, expected):
    monkeypatch.setattr(interrupts, "monotonic", iter(seconds).__next__)
    seen = []

    @ctrl_c_deferred(lambda: seen.append("hurried"))
    def press():
        for _ in seconds:
            signal.raise_signal(signal.SIGINT)
        seen.append("ended")

    with pytest.raises(KeyboardInterrupt):
        press()
    assert (seen, signal.getsignal(signal.SIGINT)) == (expected, signal.default_int_handler)


def test_a_program_keeps_its_own_handler(usual_handler):
    seen = []
    signal.signal(signal.SIGINT, lambda number, _: seen.append(number))
    with ctrl_c_deferred():
        signal.raise_signal(signal.SIGINT)
    signal.raise_signal(signal.SIGINT)
    assert seen == [signal.SIGINT] * 2


@pytest.mark.skipif(sys.platform == "win32", reason="a signal does not break into a wait there")
def test_no_work_outlives_a_handler_that_raises(usual_handler):
    signal.signal(signal.SIGINT, lambda *_: sys.exit())
    ended = []

    def work(item, _):
        time.sleep(0.1)
        if item == 0:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            time.sleep(0.2)
        ended.append(item)

    with pytest.raises(SystemExit):
        spread(work, [0, 1], Limits(Stop(), 2))
    assert 0 in ended


if __name__ == "__main__":
    interrupt_everywhere(globals()[sys.argv[1]])
