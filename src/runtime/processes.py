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
from typing import IO, Any

import psutil

_SECONDS_TO_DIE = 2


def apart_from_terminal() -> dict[str, Any]:
    """The arguments of `Popen` for a process that Ctrl-C does not reach."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def kill_family(leader: psutil.Process) -> None:
    """Descendants whose parent has died are found by the leader's process group, or on Windows by its job."""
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
    """In words. Windows reports a crash as a status of 32 bits, which is known by its hexadecimal form."""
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
