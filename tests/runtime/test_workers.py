"""Worker processes, in callers that have set the interpreter up in their own ways."""

import os
import subprocess
import sys
import textwrap

import pytest
from conftest import ROOT
from serving import eventually, has_ended

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork or SIGCHLD")
PRELUDE = """
import os, signal, socket, subprocess, sys, threading, time, xomino
def fewest(backend="pysat"):
    return xomino.solve(xomino.Flip(size=(5, 5)), backend).objective
def cut_short():
    return xomino.solve(xomino.Flip(size=(39, 39)), "pysat", time_limit=0.3).stopped
"""


@pytest.fixture
def script(tmp_path):
    """Runs a script that has no main guard, and gives the words that it prints."""

    def run(text, prelude=PRELUDE):
        (tmp_path / "script.py").write_text(prelude + textwrap.dedent(text))
        command, environment = (
            [sys.executable, "-W", "ignore:This process", tmp_path / "script.py"],
            os.environ | {"PYTHONPATH": str(ROOT / "tests")},
        )
        done = subprocess.run(command, capture_output=True, text=True, timeout=40, env=environment)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.split()

    return run


def test_a_default_timeout_for_sockets(script):
    assert script("socket.setdefaulttimeout(30); print(fewest(), cut_short(), fewest())") == ["15", "time", "15"]


@posix_only
def test_a_caller_that_ignores_sigchld(script):
    text = """
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        xomino.backends.registry.BUILT_IN["faulty"] = "faulty:Faulty"
        rows = xomino.compare(xomino.Flip(size=(2, 2)), ["faulty:crashes", "faulty:hoards"], memory_limit=300)
        print(fewest(), cut_short(), fewest(), *(each.stopped or each.status for each in rows))
    """
    assert script("import xomino.backends.registry" + textwrap.dedent(text)) == ["15", "time", "15", "error", "memory"]


@posix_only
@pytest.mark.parametrize("delay", [0, 0.05, 0.3])
def test_forking_while_another_thread_starts_a_solver(script, delay):
    text = f"""
        xomino.solve
        thread = threading.Thread(target=fewest)
        thread.start()
        time.sleep({delay})
        if not (child := os.fork()):
            print(fewest(), flush=True)
            sys.exit()
        os.waitpid(child, 0)
        thread.join()
        print(fewest())
    """
    assert script(text) == ["15", "15"]


@posix_only
def test_forking_while_another_thread_imports_what_has_fork_hooks(script, tmp_path):
    (tmp_path / "slow.py").write_text(
        "import __main__, time; __main__.begun.set(); time.sleep(0.3); import concurrent.futures.thread, logging"
    )
    text = """
        begun = threading.Event()
        xomino.solve
        threading.Thread(target=__import__, args=["slow"]).start()
        begun.wait()
        if not (child := os.fork()):
            os._exit(0)
        print(os.waitpid(child, 0)[1])
    """
    assert script(text) == ["0"]


def test_a_thread_that_outlives_the_main_one(script):
    text = """
        def late():
            threading.main_thread().join()
            print(xomino.count(xomino.Tiling(size=(5, 12), pieces="pentominoes"), workers=2).count, fewest())
        xomino.count(xomino.Tiling(size=(3, 20), pieces="pentominoes"))
        threading.Thread(target=late).start()
    """
    assert script(text) == ["4040", "15"]


def test_a_first_import_as_the_program_exits(script):
    text = """
        @atexit.register
        def last():
            import xomino
            print(xomino.solve(xomino.Flip(size=(5, 5))).objective)
    """
    assert script(text, prelude="import atexit, threading") == ["15"]


def test_a_listing_can_be_finished_as_the_program_exits(script):
    text = """
        import atexit
        atexit.register(lambda: print(len(list(listing))))
        listing = xomino.solutions(xomino.Flip(size=(9, 9)))
        next(listing)
    """
    assert script(text) == ["255"]


@pytest.mark.parametrize("workers", [1, 2])
def test_exiting_with_a_listing_unfinished(script, workers):
    text = f"""
        listing = xomino.solutions(xomino.Tiling(size=(6, 10), pieces="pentominoes"), workers={workers})
        print(len(next(listing).placements))
    """
    assert script(text) == ["12"]


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(
    "work", ["solve(xomino.Flip(size=(131, 131))", "count(xomino.Tiling(size=(9, 10), pieces='one-sided-pentominoes')"]
)
def test_exiting_while_a_daemon_thread_works(script, work, workers):
    text = f"""
        thread = threading.Thread(target=lambda: xomino.{work}, "native", workers={workers}), daemon=True)
        thread.start()
        time.sleep(2)
        print(thread.is_alive())
    """
    assert script(text) == ["True"]


@pytest.mark.parametrize("ending", ["time limit", "crash", "caller killed"])
def test_a_worker_takes_its_children_along(script, tmp_path, ending):
    text = f"""
        from xomino.backends import Stop
        from xomino.runtime import workers
        import faulty
        stop = Stop()
        def report(pid):
            print(pid, flush=True)
            stop.set() if {ending!r} == "time limit" else os._exit(0) if {ending!r} == "caller killed" else None
        try:
            workers.call(faulty.start_a_child, ({ending == "crash"},), report, stop)
        except Exception:
            pass
    """
    (pid,) = script(text)
    eventually(lambda: has_ended(int(pid)), 10)


def test_what_a_solver_prints_does_not_reach_the_messages(script):
    text = """
        import xomino.backends.registry
        xomino.backends.registry.BUILT_IN["faulty"] = "faulty:Faulty"
        print(xomino.solve(xomino.Flip(board="11"), "faulty:chatters").objective)
    """
    assert script(text) == ["1"]


def test_a_python_that_prints_as_it_starts(script, tmp_path):
    (tmp_path / "sitecustomize.py").write_text('print("hello there", flush=True)')
    assert script(f"os.environ['PYTHONPATH'] = {str(tmp_path)!r}; print(fewest())") == ["15"]


def test_a_worker_that_was_killed_while_idle_costs_no_answer(script):
    text = """
        import psutil
        fewest()
        for child in psutil.Process().children():
            child.kill()
        print(fewest())
    """
    assert script(text) == ["15"]
