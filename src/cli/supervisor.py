"""Runs a command that has a memory limit in a child process, which is killed if it goes far past the limit.

The child's watchdog ends most work that takes too much, but it cannot break into one large allocation. Before each
problem, the child writes its `Position` to a file. After a kill, that tells which problem to report, and where a new
child goes on with the batch.
"""

from __future__ import annotations

import json
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp
from typing import IO, Any

import psutil

from .._kernels import end_with_parent
from ..core.errors import XominoError
from ..runtime import processes

_VARIABLE = "XOMINO_SUPERVISOR"
_HEADROOM_BYTES = 80 << 20  # for Python and its libraries, which the watchdog does not count
_POLL_SECONDS = 0.005
_START = (
    f"import json, os, sys; sys.path[:] = json.loads(os.environ['{_VARIABLE}'])['path']; "
    "import xomino.cli; xomino.cli.main()"
)


@dataclass
class Position:
    """How far a command has come."""

    path: int = 0  # the index of the path that is being read
    done: int = 0  # the problems of that path that are behind it
    source: str | None = None  # of the problem in hand, or of the path while that is read
    heading: dict[str, Any] | None = None  # of the problem in hand
    is_answered: bool = False  # whether its result has been printed
    is_last: bool = True  # whether nothing is left to do after it
    statuses: set[int] = field(default_factory=set)
    faults: int = 0
    summary: Any = None


class PositionFile:
    """The file in which the child leaves its position."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def write(self, position: Position) -> None:
        draft = self.path.with_suffix(".new")
        with suppress(OSError):  # a full disk must not end the work
            draft.write_bytes(pickle.dumps(position))
            draft.replace(self.path)

    def read(self) -> Position:
        if not self.path.exists():
            return Position()
        position: Position = pickle.loads(self.path.read_bytes())
        return position


def inherited_position_file() -> PositionFile | None:
    """The position file of this process, if a supervisor has started it as a new interpreter."""
    if _VARIABLE not in os.environ:
        return None
    orders = json.loads(os.environ.pop(_VARIABLE))
    end_with_parent(orders["parent"])
    return PositionFile(Path(orders["position_file"]))


def supervise(
    memory_limit: int, stdin: IO[bytes] | None, after_kill: Callable[[Position], Position | int]
) -> int | PositionFile:
    """Runs this very command in a child, and returns its exit status. In a forked child, returns the position file.

    `after_kill` gets the position at which a child was killed, and returns the one to go on from, or the exit status.
    """
    parent = os.getpid()
    folder = mkdtemp(prefix="xomino-")
    position_file = PositionFile(Path(folder, "position"))
    orders = json.dumps({"parent": parent, "position_file": str(position_file.path), "path": list(map(str, sys.path))})
    try:
        while True:
            if stdin:
                os.lseek(stdin.fileno(), 0, os.SEEK_SET)
            sys.stdout.flush()
            command = [sys.executable, "-c", _START, *sys.argv[1:]]
            with processes.twin(command, os.environ | {_VARIABLE: orders}, stdin) as child:
                if child is None:
                    end_with_parent(parent)
                    return position_file
                status = _watch(child, (memory_limit << 20) + _HEADROOM_BYTES)
            if status is not None:
                return status
            outcome = after_kill(position_file.read())
            if isinstance(outcome, int):
                return outcome
            position_file.write(outcome)
    finally:
        if os.getpid() == parent:
            rmtree(folder, ignore_errors=True)


def _watch(child: psutil.Process, most_bytes: int) -> int | None:
    """Waits for the child, and returns its exit status; or None if it was killed for its memory."""
    while True:
        with suppress(psutil.TimeoutExpired):
            status = int(child.wait(_POLL_SECONDS) or 0)
            if status < 0:
                raise XominoError(f"the working process {processes.ending(status)}")
            return status
        with suppress(psutil.Error):
            if processes.interpreter_bytes(child) > most_bytes:
                processes.kill_family(child)
                child.wait()
                return None
