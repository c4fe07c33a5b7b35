"""Runs a function in a process that can be killed, keeping what it had reported.

Workers are forked from a nursery process, which has imported what they need. So starting one takes
milliseconds, never touches the caller's threads or main module, and killing one loses no warm import.
"""

from __future__ import annotations

import atexit
import os
import socket
import subprocess
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from threading import Lock
from typing import Any

from .. import _kernels
from .._kernels import Stop, Stopped
from ..errors import BackendError

_POLL_SECONDS = 0.02
_MOST_IDLE = 20

inherited_memory_bytes = 0
"""In a worker, its own limit on memory, which then holds for the workers that it starts."""


class _Nursery:
    def __init__(self, imports: frozenset[str]) -> None:
        self._socket, theirs = socket.socketpair()
        code = "import sys; sys.path[:] = sys.argv[2:]; import xomino.engine.nursery as n; n.serve(int(sys.argv[1]))"
        self._process = subprocess.Popen(
            [sys.executable, "-c", code, str(theirs.fileno()), *sys.path],
            pass_fds=[theirs.fileno()],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # Ctrl-C is the caller's to handle
        )
        theirs.close()
        self._connection = Connection(os.dup(self._socket.fileno()))
        self.owner, self._is_warm = os.getpid(), False
        self._connection.send(sorted(imports))

    def await_imports(self, stop: Stop) -> None:
        while not self._is_warm:
            stop.check()
            if self._connection.poll(_POLL_SECONDS):
                self._is_warm = self._answer()

    def _answer(self) -> Any:
        try:
            return self._connection.recv()
        except (EOFError, OSError) as error:
            raise Crashed("the process that starts the solvers has ended") from error

    def ask(self, request: tuple[str, int], descriptor: int | None = None) -> int:
        try:
            self._connection.send(request)
            if descriptor is not None:
                socket.send_fds(self._socket, [b"."], [descriptor])
            answer: int = self._answer()
        except BaseException:  # an exchange that was cut short cannot be resumed
            self._process.kill()
            self._process.wait()
            raise
        return answer

    def is_alive(self) -> bool:
        return self.owner == os.getpid() and self._process.poll() is None

    def close(self) -> None:
        if self.owner == os.getpid():
            self._process.kill()
            self._process.wait()
        self._connection.close()
        self._socket.close()


@dataclass(eq=False)
class _Worker:
    nursery: _Nursery
    pid: int
    connection: Connection
    key: tuple[frozenset[str], int]


_lock = Lock()
_nurseries: dict[frozenset[str], _Nursery] = {}
_nursery_locks: dict[frozenset[str], Lock] = {}
_idle: list[_Worker] = []


def _nursery_lock(imports: frozenset[str]) -> Lock:
    with _lock:
        return _nursery_locks.setdefault(imports, Lock())


def _idle_worker(key: tuple[frozenset[str], int]) -> _Worker | None:
    with _lock:
        for index in reversed(range(len(_idle))):
            if _idle[index].key == key:
                return _idle.pop(index)
    return None


def _take(imports: frozenset[str], memory_bytes: int, is_new: bool, stop: Stop) -> _Worker:
    while not is_new and (worker := _idle_worker((imports, memory_bytes))):
        if worker.nursery.is_alive() and not worker.connection.poll():
            return worker
        _end(worker)
    with _nursery_lock(imports):
        nursery = _warm_nursery(imports, stop)
        ours, theirs = socket.socketpair()
        with theirs:
            pid = nursery.ask(("fork", memory_bytes), descriptor=theirs.fileno())
    return _Worker(nursery, pid, Connection(ours.detach()), (imports, memory_bytes))


def _warm_nursery(imports: frozenset[str], stop: Stop) -> _Nursery:
    nursery = _nurseries.get(imports)
    if nursery is None or not nursery.is_alive():
        if nursery is not None:
            nursery.close()
        nursery = _nurseries[imports] = _Nursery(imports)
    nursery.await_imports(stop)
    return nursery


def _end(worker: _Worker) -> int:
    """Kills the worker, and gives its exit status, which is negative for a signal."""
    worker.connection.close()
    with _nursery_lock(worker.key[0]):
        return worker.nursery.ask(("end", worker.pid)) if worker.nursery.is_alive() else -9


def warm(imports: Iterable[str], stop: Stop) -> None:
    """Does beforehand what the first worker with these imports would wait for."""
    with _nursery_lock(key := frozenset(imports)):
        _warm_nursery(key, stop)


def call(
    function: Callable[..., Any],
    arguments: tuple[Any, ...],
    report: Callable[[Any], None],
    stop: Stop,
    *,
    imports: Iterable[str] = (),
    memory_bytes: int = 0,
    is_new: bool = False,
) -> Any:
    """Returns or raises what `function(*arguments, report)` does in a worker; `Stopped` if `stop` comes first."""
    worker: _Worker | None = _take(frozenset(imports), memory_bytes or inherited_memory_bytes, is_new, stop)
    assert worker is not None
    try:
        try:
            worker.connection.send((function, arguments))
            while True:
                has_news = worker.connection.poll(_POLL_SECONDS)
                kind, value = worker.connection.recv() if has_news else (None, None)
                if kind == "report":
                    report(value)
                elif kind:
                    break
                stop.check()
        except (EOFError, ConnectionError):
            status, worker = _end(worker), None
            if status == _kernels.OUT_OF_MEMORY_STATUS:
                raise MemoryError from None
            cause = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
            raise Crashed(f"the solver's process {cause}") from None
        with _lock:
            if not is_new and len(_idle) < _MOST_IDLE:
                _idle.append(worker)
                worker = None
    finally:
        if worker is not None:
            _end(worker)
    if kind == "raise":
        raise Stopped if value is None else value
    return value


class Crashed(BackendError):
    """A worker died."""


@atexit.register
def _close_all() -> None:
    for nursery in _nurseries.values():
        nursery.close()
