"""Hands work to a Dask scheduler."""

from __future__ import annotations

import atexit
import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from math import inf
from threading import Lock
from time import monotonic
from typing import Any

from .._kernels import Stop, Stopped
from ..core.errors import BackendError, InputError, LimitReached, XominoError, warn
from .interrupts import ctrl_c_deferred
from .threads import every

Work = Callable[[Any, Stop], Any]

_CONNECT_SECONDS = 4  # every other time-out here is a multiple of this
_POLL_SECONDS = 0.1
_CHECK_SECONDS = 1.0  # between two checks that the scheduler and its workers are still there
_TASKS_PER_THREAD = 8  # kept in flight, so that one slow task does not leave the other threads idle
_clients: dict[str, Any] = {}
_connecting = Lock()


def connect(address: str, time_limit: float | None = None) -> Any:
    """A client of a scheduler that has workers. An earlier call's client is reused while the scheduler answers it.

    Workers that are still starting get a few seconds, but no more than the time limit.
    """
    with _connecting:
        if address in _clients and _thread_count(_clients[address]) is None:
            _close(_clients.pop(address))
        if address not in _clients:
            _clients[address] = _new_client(address)
        client = _clients[address]
    try:
        client.wait_for_workers(1, timeout=min(3 * _CONNECT_SECONDS, time_limit or inf))
    except OSError:  # of which a time-out is one
        raise InputError(f"the scheduler at {address} has no workers; start one with: dask worker {address}") from None
    return client


def _new_client(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        cause = "a scheduler needs Dask; install Xomino's extra `dask`, or run: pip install distributed"
        raise InputError(cause) from None
    for name in ("distributed", "distributed.client"):  # their tracebacks say what our errors say in a line
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"cannot reach the scheduler at {address}: {error}") from None
    atexit.register(_close, client)
    return client


def _close(client: Any) -> None:
    with suppress(Exception):
        client.close(timeout=1)


def _thread_count(client: Any) -> int | None:
    """How many threads the workers have together; None if the scheduler is lost."""
    with suppress(Exception):
        if client.status == "running":
            return int(sum(client.nthreads(callback_timeout=5 * _CONNECT_SECONDS).values()))
    return None


class _Batch:
    """Tasks in flight. Waiting for them notices a scheduler that is lost, or left with no workers."""

    def __init__(self, address: str, work: Work, patience: float) -> None:
        self._address = address
        self._work = work
        self._patience = patience  # seconds to wait for a worker when none is left
        self.client = connect(address, patience)
        self.futures: dict[Any, int] = {}
        self._checked_at = monotonic()
        self._no_workers_since = inf

    def submit(self, index: int, item: Any) -> Any:
        try:
            future = self.client.submit(_on_worker, self._work, item, pure=False, priority=-index)
        except Exception:
            self._check_workers()
            raise
        self.futures[future] = index
        return future

    def wait_a_little(self, futures: list[Any]) -> None:
        # This raises at its time-out, and for a failed future, whose error `outcome` reports.
        with ctrl_c_deferred(), suppress(Exception, CancelledError), self.client.as_current():
            from distributed import wait

            wait(futures, _POLL_SECONDS, "FIRST_COMPLETED")
        if monotonic() > self._checked_at + _CHECK_SECONDS:
            self._check_workers()

    def _check_workers(self) -> None:
        """Raises if the scheduler is lost, or has had no workers for too long."""
        threads = _thread_count(self.client)
        self._checked_at = monotonic()
        if threads is None:
            raise BackendError(f"the scheduler at {self._address} was lost") from None
        if threads:
            self._no_workers_since = inf
        elif self._no_workers_since == inf:
            self._no_workers_since = monotonic()
            warn(f"the scheduler at {self._address} has no workers left; waiting for one")
        elif monotonic() > self._no_workers_since + self._patience:
            raise LimitReached(f"no worker joined the scheduler at {self._address} within the time limit")

    def outcome(self, future: Any) -> Any:
        """What a finished task returned or raised. A fault of the cluster itself is returned as a `BackendError`."""
        del self.futures[future]
        try:
            return future.result(timeout=30 * _CONNECT_SECONDS)
        except (Exception, CancelledError) as error:
            self._check_workers()
            from distributed import KilledWorker

            if isinstance(error, KilledWorker):
                return BackendError("every worker of the cluster that tried it died")
            if isinstance(error, CancelledError):
                return BackendError("the scheduler dropped the work")
            return BackendError(f"the cluster could not do it: {type(error).__name__}: {str(error)[:300]}")


@contextmanager
def _batch(address: str, work: Work, patience: float) -> Iterator[_Batch]:
    """A batch whose unfinished tasks are cancelled as the block ends."""
    batch = _Batch(address, work, patience)
    try:
        yield batch
    finally:
        with suppress(Exception):
            if batch.futures and batch.client.status == "running":
                batch.client.cancel(list(batch.futures))


def _on_worker(work: Work, item: Any) -> Any:
    """Runs one task. Dask cannot stop a running task, so this one watches for its own cancellation."""
    from distributed import get_worker

    worker = get_worker()
    state = worker.state.tasks.get(worker.get_current_task())
    stop = Stop()

    def watch() -> None:
        if getattr(state, "state", None) in ("cancelled", "released", "forgotten"):
            stop.set()

    try:
        with every(_POLL_SECONDS, watch):
            return work(item, stop)
    except Stopped:
        return None
    except (XominoError, MemoryError) as error:
        return error


def as_finished(address: str, work: Work, items: list[Any], stop: Stop) -> Iterator[tuple[int, Any]]:
    """Each item's index with what `work` returned or raised, in any order."""
    with _batch(address, work, inf) as batch:
        for index, item in enumerate(items):
            batch.submit(index, item)
        while batch.futures:
            stop.check()
            batch.wait_a_little(list(batch.futures))
            for future in [future for future in batch.futures if future.done()]:
                yield batch.futures[future], batch.outcome(future)


def in_order(address: str, work: Work, items: Iterable[Any], time_limit: float | None) -> Iterator[Any]:
    """What `work` returned or raised for each item. Only a window of them is in flight, so memory stays flat.

    With no worker left, it waits for one no longer than the time limit.
    """
    with _batch(address, work, time_limit or inf) as batch:
        window: deque[Any] = deque()
        most = _TASKS_PER_THREAD * (_thread_count(batch.client) or 1)

        def next_outcome() -> Any:
            while not window[0].done():
                batch.wait_a_little([window[0]])
            return batch.outcome(window.popleft())

        for index, item in enumerate(items):
            window.append(batch.submit(index, item))
            if len(window) > most:
                yield next_outcome()
        while window:
            yield next_outcome()
