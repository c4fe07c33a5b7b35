"""Hands work to a Dask scheduler."""

from __future__ import annotations

import atexit
import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import cache
from threading import Event, Thread
from typing import Any

from .._kernels import Stop, Stopped
from ..errors import BackendError, InputError, XominoError

_CONNECT_SECONDS, _POLL_SECONDS = 4, 0.1


@cache
def connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler needs Dask; install it with: pip install distributed") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"cannot reach the scheduler at {address}: {error}") from None
    atexit.register(client.close)
    try:
        client.wait_for_workers(1, timeout=3 * _CONNECT_SECONDS)
    except TimeoutError:
        raise InputError(f"the scheduler at {address} has no workers; start one with: dask worker {address}") from None
    return client


def _on_worker(work: Callable[[Any, Stop], Any], item: Any) -> Any:
    """Dask cannot stop a running task, so this one watches for its own cancellation."""
    from distributed import get_worker

    worker: Any = get_worker()
    state, stop, done = worker.state.tasks.get(worker.get_current_task()), Stop(), Event()

    def watch() -> None:
        while not done.wait(_POLL_SECONDS):
            if getattr(state, "state", None) in ("cancelled", "released", "forgotten"):
                stop.set()

    Thread(target=watch, daemon=True).start()
    try:
        return work(item, stop)
    except Stopped:
        return None
    except (XominoError, MemoryError) as error:
        return error
    finally:
        done.set()


def _outcome(future: Any) -> Any:
    try:
        return future.result()
    except (Exception, CancelledError) as error:
        return BackendError(f"the cluster could not do it: {type(error).__name__}: {str(error)[:300]}")


def as_finished(
    address: str, work: Callable[[Any, Stop], Any], items: list[Any], stop: Stop
) -> Iterator[tuple[int, Any]]:
    """Each item's index with what `work` returned or raised, in any order."""
    from distributed import wait

    client = connect(address)
    futures = {
        client.submit(_on_worker, work, item, pure=False, priority=-index): index for index, item in enumerate(items)
    }
    try:
        while futures:
            stop.check()
            with suppress(TimeoutError, CancelledError), client.as_current():
                wait(list(futures), _POLL_SECONDS, "FIRST_COMPLETED")  # type: ignore[no-untyped-call]
            for future in [future for future in futures if future.done()]:
                yield futures.pop(future), _outcome(future)
    finally:
        with suppress(Exception):
            client.cancel(list(futures))


def in_order(address: str, work: Callable[[Any, Stop], Any], items: Iterable[Any]) -> Iterator[Any]:
    """What `work` returned or raised for each item. Only a window of them is in flight, so memory stays flat."""
    client, window = connect(address), deque[Any]()
    most = 8 * max(1, sum(client.nthreads().values()))
    try:
        for item in items:
            window.append(client.submit(_on_worker, work, item, pure=False))
            if len(window) > most:
                yield _outcome(window[0])
                window.popleft()
        while window:
            yield _outcome(window[0])
            window.popleft()
    finally:
        with suppress(Exception):
            client.cancel(list(window))
