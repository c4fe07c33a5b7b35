"""Makes it safe for a program to fork while another of its threads is in Xomino.

A child inherits whatever locks the other threads held, and nobody is left to release them. Xomino's threads hold such
locks while they import a module, build a validator or start a process. So a fork first waits for those to end.
"""

from __future__ import annotations

import _imp
import os
import sys
from contextlib import suppress
from threading import RLock, get_ident
from time import monotonic, sleep
from types import FrameType

no_fork = RLock()
"""Held while doing what a child must not inherit half done."""

_LONGEST_WAIT = 20.0  # seconds; an import may itself be waiting for the thread that forks


def import_depth(frame: FrameType | None) -> int:
    """How many frames of the import system a thread's stack has."""
    depth = 0
    while frame is not None:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            depth += 1
        frame = frame.f_back
    return depth


def _before_fork() -> None:
    """Waits until no other thread is importing or holds `no_fork`, and keeps it so until `_after_fork`."""
    no_fork.acquire()
    deadline = monotonic() + _LONGEST_WAIT
    _imp.acquire_lock()  # with this held, no other import can start
    while _is_another_importing() and monotonic() < deadline:
        _imp.release_lock()
        sleep(0.005)
        _imp.acquire_lock()


def _after_fork() -> None:
    _imp.release_lock()
    no_fork.release()


def _is_another_importing() -> bool:
    return any(import_depth(frame) for thread, frame in sys._current_frames().items() if thread != get_ident())


if sys.platform != "win32":
    # This and `logging`, which it imports, have fork hooks too. Imported while a fork was waiting, they would have
    # their own locks released after it, though it never took them.
    with suppress(RuntimeError):  # it cannot be imported once the main thread has ended
        import concurrent.futures.thread  # noqa: F401
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork)
