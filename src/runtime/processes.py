"""What differs between systems in starting, feeding and ending other processes."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from threading import active_count
from typing import IO, Any

import psutil

from .interrupts import ctrl_c_handled

_SECONDS_TO_DIE = 2


def detached_from_terminal() -> dict[str, Any]:
    """The arguments of `Popen` for a process that Ctrl-C does not reach."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


@contextmanager
def twin(command: list[str], environment: dict[str, str], stdin: IO[bytes] | None) -> Iterator[psutil.Process | None]:
    """Starts a child that does what this process was about to do, and passes each Ctrl-C on to it.

    Where that is safe the child is forked, which saves starting Python again; the block then runs in both processes,
    and gets None in the child. Otherwise the child runs the `command`.
    """
    child: psutil.Process | None = None

    def pass_on() -> None:
        if child and sys.platform != "win32":  # there the console tells both processes
            with suppress(psutil.Error):
                child.send_signal(signal.SIGINT)

    with ctrl_c_handled(pass_on):
        if sys.platform == "linux" and hasattr(os, "fork") and active_count() == 1:
            pid = os.fork()
            if pid:
                child = psutil.Process(pid)
            else:
                os.setsid()  # or else the child would get each Ctrl-C twice
        else:
            detached = {} if sys.platform == "win32" else detached_from_terminal()
            # Descriptors stay open, as a shell's <(...) is one.
            child = psutil.Popen(command, stdin=stdin, env=environment, close_fds=False, **detached)
        yield child


def interpreter_bytes(started: psutil.Process) -> int:
    """The memory of a Python process. In a virtual environment on Windows, what was started is only a launcher."""
    is_launcher = sys.platform == "win32" and sys.prefix != sys.base_prefix
    candidates = [started, *started.children()] if is_launcher else [started]
    return max(int(each.memory_info().rss) for each in candidates)


def kill_family(leader: psutil.Process) -> None:
    """Kills a process and all its descendants.

    Those whose parent has died are found by the leader's process group, or on Windows by its job.
    """
    family = [leader]
    with suppress(psutil.Error):
        family += leader.children(recursive=True)
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader.pid, signal.SIGKILL)
    for process in family:
        with suppress(psutil.Error):
            process.kill()
    if sys.platform == "win32":
        psutil.wait_procs(family, _SECONDS_TO_DIE)  # an open file cannot be removed
        for process in family:
            with suppress(OSError):
                _input_of(process.pid).unlink()


def ending(status: int) -> str:
    """An exit status in words. Windows reports a crash as a status of 32 bits, known by its hexadecimal form."""
    if status < 0:
        return f"was killed by signal {-status}"
    return f"exited with status {status if status < 1 << 16 else hex(status)}"


@contextmanager
def input_file(lines: Iterable[str]) -> Iterator[tuple[IO[Any], str]]:
    """In a worker: a file to be a program's standard input, and a path by which the program can also open it.

    Nothing is left when the worker is killed. The file has no name, or on Windows one that `kill_family` knows.
    """
    if sys.platform != "win32":
        with TemporaryFile("w+") as nameless:
            nameless.writelines(lines)
            nameless.seek(0)
            yield nameless, "/dev/stdin"
        return
    path = _input_of(os.getpid())
    try:
        with path.open("w", newline="\n") as file:
            file.writelines(lines)
        with path.open("rb") as written:
            yield written, str(path)
    finally:
        path.unlink(missing_ok=True)


def _input_of(pid: int) -> Path:
    return Path(gettempdir(), f"xomino-{pid}.cnf")
