"""Holds work to its limits in the steps that poll no stop flag, such as reading, encoding, checking and drawing.

A `Watchdog` watches the thread that entered it. Past a limit, it raises `Stopped` or `MemoryError` in that thread,
which are just what a kernel or an allocation would raise. Like Ctrl-C, they arrive between two steps of Python.

Time spent on starting up (imports and worker processes) is not counted, nor is the memory that imports take.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import inf
from threading import Lock, Thread, get_ident
from time import monotonic, sleep
from types import FrameType, TracebackType
from typing import Self

from .._kernels import Stopped
from ..core.errors import LimitReached
from ..core.forking import import_depth
from .interrupts import ctrl_c_deferred, deferring_threads

_TICK = 0.01  # seconds between two inspections
_LEAST_SECONDS = 1.0  # a shorter limit is left to the searches, since a busy machine could miss it at any step
# Past the limit, a search gets this long, and this share of the limit, to stop by itself and show its answer.
_GRACE_SECONDS = 0.6
_GRACE_SHARE = 0.05
_FREE_SECONDS = 0.2  # of reading, which are not taken from the search
_UNWINDING_SECONDS = 0.5  # between two exceptions
_NOTABLE_BYTES = 16 << 20  # less growth than this is not blamed on the work in hand
# An exception in the middle of these could leave a lock held, or skip a clean-up.
_UNINTERRUPTIBLE_MODULES = {"threading", "queue", "contextlib", __name__, ctrl_c_deferred.__module__}

_watched: dict[int, list[Watchdog]] = {}  # for each thread; only the innermost one is in force
_monitored_processes: set[int] = set()
_monitor_lock = Lock()


class Watchdog:
    """A context manager that holds its block to limits in seconds and megabytes, and raises `LimitReached` past one.

    The memory is what the process gains within the block. A block that has a search gets a little longer, since a
    search stops by itself and then has its best answer to show.
    """

    def __init__(
        self, time_limit: float | None = None, memory_limit: int | None = None, has_search: bool = True
    ) -> None:
        self.time_limit = time_limit
        self.memory_limit = memory_limit
        self._grace = _GRACE_SECONDS if has_search else 0.0
        self.is_paused = False
        self._is_entered = False
        self._ceiling = inf  # the resident bytes at which the memory limit is reached
        self._last_bytes = 0
        self._outer_imports = 0  # the block may itself be part of a module that is being imported
        self.restart()

    def restart(self, times: float = 1) -> None:
        """Starts the clock afresh, with so many times the limit."""
        self._last_tick = self._started = monotonic()
        self._seconds = (self.time_limit or inf) * times
        self._quiet_until = 0.0
        self._earlier_bytes = self._last_bytes

    def reached(self, cause: BaseException, source: str | None = None) -> LimitReached:
        """The error for a `Stopped` or a `MemoryError`."""
        prefix = f"{source}: " if source else ""
        if not isinstance(cause, MemoryError):
            return LimitReached(f"{prefix}the time limit of {self.time_limit or inf:g} s ended the work", "time")
        if self.memory_limit:
            return LimitReached(f"{prefix}the memory limit of {self.memory_limit} MB ended the work", "memory")
        return LimitReached(f"{prefix}there is not enough memory", "memory")

    def __enter__(self) -> Self:
        if self.time_limit or self.memory_limit:
            if self.memory_limit:
                self._last_bytes = _resident_bytes()
                self._ceiling = self._last_bytes + (self.memory_limit << 20)
            self.restart()
            self._outer_imports = import_depth(sys._getframe())
            self._is_entered = True
            _watched.setdefault(get_ident(), []).append(self)
            _start_monitor()
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        if not self._is_entered:
            return
        self._is_entered = False
        stack = _watched[get_ident()]
        stack.pop()
        if stack:
            stack[-1].restart()
        else:
            del _watched[get_ident()]
        if isinstance(error, Stopped | MemoryError):
            raise self.reached(error) from None

    def _inspect(self, thread: int, frame: FrameType) -> None:
        """Interrupts the watched thread, now at `frame`, if it is past a limit and can safely be interrupted."""
        now = monotonic()
        used = _resident_bytes() if self.memory_limit else 0
        is_importing = import_depth(frame) > self._outer_imports  # an exception could leave a library half set up
        if is_importing or self.is_paused:
            self._started += now - self._last_tick
        if is_importing:
            self._ceiling += max(0, used - self._last_bytes)
        self._last_tick = now
        self._last_bytes = used
        if is_importing or self.is_paused or now < self._quiet_until:
            return
        if thread in deferring_threads or frame.f_globals.get("__name__") in _UNINTERRUPTIBLE_MODULES:
            return
        # Freed memory is not always given back, so work is only blamed while the process grows.
        self._earlier_bytes = min(self._earlier_bytes, used)
        if used > self._ceiling and used > self._earlier_bytes + _NOTABLE_BYTES:
            self._earlier_bytes = used
            self._interrupt(thread, frame, MemoryError)
        elif now - self._started > max(self._seconds * (1 + _GRACE_SHARE), _LEAST_SECONDS) + self._grace:
            self._interrupt(thread, frame, Stopped)

    def _interrupt(self, thread: int, frame: FrameType, exception: type[Exception]) -> None:
        """Raises the exception in another thread, which only Python's C API can do."""
        import ctypes

        if self._is_entered and sys._current_frames().get(thread) is frame:  # it is still where it was seen
            self._quiet_until = monotonic() + _UNWINDING_SECONDS
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(exception))


def seconds_left(time_limit: float | None) -> float:
    """How long a search may take: its limit, less what reading its problem has already taken of it."""
    stack = _watched.get(get_ident())
    if not stack or not time_limit:
        return time_limit or inf
    left = stack[-1]._started + stack[-1]._seconds + _FREE_SECONDS - monotonic()
    return max(min(time_limit, left), 1e-6)


def restart_clock(problems: int = 1) -> None:
    """Gives this thread's watchdog, if it has one, the time for so many problems afresh."""
    if stack := _watched.get(get_ident()):
        stack[-1].restart(max(1, problems))


@contextmanager
def off_the_clock() -> Iterator[None]:
    """Pauses this thread's watchdog for the block, as for starting up or waiting on a slow reader."""
    stack = _watched.get(get_ident())
    if not stack or stack[-1].is_paused:
        yield
        return
    stack[-1].is_paused = True
    try:
        yield
    finally:
        stack[-1].is_paused = False


def _start_monitor() -> None:
    """Starts the one thread that inspects every watchdog, unless it runs already. It ends when none is left."""
    with _monitor_lock, ctrl_c_deferred():
        if os.getpid() not in _monitored_processes:
            with suppress(RuntimeError):  # no thread can start while the program exits
                Thread(target=_monitor, daemon=True).start()
                _monitored_processes.add(os.getpid())


def _monitor() -> None:
    while True:
        sleep(_TICK)
        if not _watched:
            with _monitor_lock:
                if not _watched:
                    _monitored_processes.discard(os.getpid())
                    return
        _inspect_all()


def _inspect_all() -> None:
    frames = sys._current_frames()
    for thread, stack in list(_watched.items()):
        innermost = stack[-1:]  # a slice, since the thread may empty its stack at any moment
        if innermost and thread in frames:
            innermost[0]._inspect(thread, frames[thread])


def _resident_bytes() -> int:
    import psutil

    return int(psutil.Process().memory_info().rss)
