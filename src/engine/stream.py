"""Turns a search that reports its solutions into an iterator that asks for them."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import suppress
from queue import Empty, Full, Queue
from threading import Thread
from typing import Any

from .._kernels import Stop
from ..core.errors import LimitReached, warn
from ..core.puzzle import Puzzle
from ..core.question import NO_OBJECTIVE, Listing, lacks_objective
from ..core.result import Result
from ..core.settings import Settings
from ..runtime.interrupts import ctrl_c_deferred
from ..runtime.threads import POLL_SECONDS
from ..runtime.watchdog import Watchdog
from .running import run

_QUEUE_LENGTH = 16  # how many solutions the search may be ahead of the caller


def stream(puzzle: Puzzle, question: Listing, settings: Settings) -> Iterator[Any]:
    """Yields the puzzle's solutions as a search in another thread finds them.

    The search waits while the queue is full, and stops when the iterator is closed. Its last item is a result with no
    solution, or an exception, which is raised here.
    """
    stop = Stop()
    queue: Queue[Result | BaseException] = Queue(_QUEUE_LENGTH)

    def put(item: Result | BaseException) -> None:
        while not stop.is_set():
            with suppress(Full):
                queue.put(item, timeout=0.1)
                return

    watchdog = Watchdog(settings.time_limit, settings.memory_limit)

    def visit(result: Result) -> None:
        watchdog.memory_limit = None  # from now on the caller works too, and its memory is not the listing's
        put(result)

    def search() -> None:
        try:
            with watchdog:
                ending = run(puzzle, question, settings, stop=stop, visit=visit)
            put(ending)
        except BaseException as error:
            put(error)

    thread = Thread(target=search, daemon=True)
    arrivals = _arrivals(queue)
    given = 0
    try:
        with ctrl_c_deferred():
            thread.start()
        while given != question.limit:
            item = next(arrivals)
            if isinstance(item, BaseException):
                raise item
            if item.stopped:
                raise LimitReached(f"{item.reason} after {given:,} solutions", item.stopped)
            if item.solution is None:
                return
            if question.optimal and not given and lacks_objective(item.status, item.objective, item.stopped):
                warn(NO_OBJECTIVE)
            given += 1
            yield item.solution
    finally:
        stop.set()
        if not sys.is_finalizing() and thread.is_alive():  # at shutdown it runs no more, and may hold the queue's lock
            with ctrl_c_deferred():
                with suppress(Empty):
                    queue.get_nowait()  # wakes the search if it is waiting for room
                thread.join(2)


def _arrivals(queue: Queue[Result | BaseException]) -> Iterator[Result | BaseException]:
    """Yields the queue's items. They are taken in batches, as deferring Ctrl-C for each would slow a listing."""
    while True:
        batch = []
        with ctrl_c_deferred(), suppress(Empty):
            batch = [queue.get(timeout=POLL_SECONDS) for _ in range(queue.qsize() or 1)]
        yield from batch
