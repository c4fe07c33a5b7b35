"""Runs a function in a process that can be killed, keeping what it had reported.

Workers are kept between calls, by what they have imported. One that is killed is replaced at once, so that the
next call finds a warm spare.
"""

from __future__ import annotations

import atexit
import os
from collections.abc import Callable
from threading import Condition
from time import monotonic
from typing import Any

from .._kernels import Stop
from ..core.settings import cores
from . import worker_main
from .interrupts import ctrl_c_deferred
from .threads import POLL_SECONDS
from .worker import DiedIdle, Worker

Imports = tuple[str, ...]

_PATIENCE = 0.1  # seconds to wait for a busy worker, which most calls free sooner than another could start
_BLOATED_BYTES = 400 << 20  # a worker seldom gives memory back, so one that took this much is not kept


class _Pool:
    """The workers of this process, idle and busy."""

    def __init__(self) -> None:
        self._changed = Condition()
        self._idle: list[Worker] = []  # those that are starting too
        self._busy: list[Worker] = []
        self._is_closed = False

    def take(self, imports: Imports, stop: Stop) -> Worker:
        """A ready worker with these imports. One is started if none is idle, and no busy one comes free soon."""
        self._drop_dead()
        due = monotonic() + _PATIENCE
        with self._changed:
            while True:
                own = [each for each in self._idle if each.imports == imports]
                ready = [each for each in own if each.is_ready]
                if ready:
                    self._idle.remove(ready[-1])
                    self._busy.append(ready[-1])
                    return ready[-1]
                if not own and (monotonic() > due or all(each.imports != imports for each in self._busy)):
                    self._start(imports)
                stop.check()
                self._changed.wait(POLL_SECONDS)

    @ctrl_c_deferred()
    def give_back(self, worker: Worker, is_reusable: bool) -> None:
        """Keeps the worker for another call, or else kills it and starts a spare."""
        with self._changed:
            self._busy.remove(worker)
            spares = sum(each.imports == worker.imports for each in self._idle)
            is_kept = is_reusable and not worker.has_ended and spares <= cores()
            if is_kept:
                self._idle.append(worker)
                self._changed.notify_all()
        if not is_kept:
            worker.kill()
            self._keep_spare(worker.imports)

    def _keep_spare(self, imports: Imports) -> None:
        with self._changed:
            if not self._is_closed and all(each.imports != imports for each in self._idle):
                self._start(imports)

    def _drop_dead(self) -> None:
        """Drops the workers that have died while idle."""
        with self._changed:
            dead = [each for each in self._idle if each.has_ended]
            self._idle = [each for each in self._idle if each not in dead]
        for worker in dead:
            worker.kill()

    def _start(self, imports: Imports) -> None:
        self._idle.append(Worker(imports, self._wake))

    def _wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    @ctrl_c_deferred()
    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            everyone = [*self._idle, *self._busy]
        for worker in everyone:
            worker.kill()


# A forked child starts a pool of its own. It leaves its parent's alone, and even uncollected.
_pools = {os.getpid(): _Pool()}


def _pool() -> _Pool:
    return _pools.get(os.getpid()) or _pools.setdefault(os.getpid(), _Pool())


atexit.register(lambda: _pool().close())


def warm(imports: Imports, stop: Stop) -> None:
    """Waits until a worker with these imports is ready."""
    pool = _pool()
    waiting = Stop(parent=stop)  # Ctrl-C sets this one, to end the wait for a worker
    with ctrl_c_deferred(waiting.set):
        pool.give_back(pool.take(imports, waiting), True)


def call(
    function: Callable[..., Any],
    arguments: tuple[Any, ...],
    report: Callable[[Any], None],
    stop: Stop,
    *,
    imports: Imports = (),
    memory_bytes: int = 0,
) -> tuple[Any, int]:
    """What `function(*arguments, report)` returns in a worker, and the most bytes that the worker was seen to hold.

    It raises what the function does; `Stopped` if `stop` comes first, and `MemoryError` past the limit.
    """
    message = function, arguments, report, stop, memory_bytes or worker_main.memory_bytes
    try:
        return _call(imports, stop, message)
    except DiedIdle:
        return _call(imports, stop, message)


def _call(imports: Imports, stop: Stop, message: tuple[Any, ...]) -> tuple[Any, int]:
    pool = _pool()
    waiting = Stop(parent=stop)  # Ctrl-C sets this one, to end the wait for a worker
    worker = None
    is_reusable = False
    try:
        with ctrl_c_deferred(waiting.set):
            worker = pool.take(imports, waiting)
        kind, value = worker.call(*message)
        peak_bytes = worker.peak_bytes
        is_reusable = peak_bytes < _BLOATED_BYTES
    finally:
        if worker:
            pool.give_back(worker, is_reusable)
    if kind != "return":
        raise value
    return value, peak_bytes
