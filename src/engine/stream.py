"""Turns a search that reports its solutions into an iterator that asks for them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from queue import Empty, Full, Queue
from threading import Thread
from typing import Any

from .._kernels import Stop
from ..errors import LimitReached
from ..puzzles import Puzzle
from .job import Job
from .result import Result
from .settings import Settings

_AHEAD = 16


def stream(puzzle: Puzzle, settings: Settings, optimal: bool, limit: int | None) -> Iterator[Any]:
    stop = Stop()
    return _iterate(Job(puzzle, settings, stop), stop, optimal, limit)


def _iterate(job: Job, stop: Stop, optimal: bool, limit: int | None) -> Iterator[Any]:
    queue: Queue[Result | BaseException] = Queue(_AHEAD)

    def put(item: Result | BaseException) -> None:
        while not stop.is_set():
            with suppress(Full):
                queue.put(item, timeout=0.1)
                return

    def search() -> None:
        try:
            put(job.list_all(put, optimal))
        except BaseException as error:
            put(error)

    thread, given = Thread(target=search, daemon=True), 0
    thread.start()
    try:
        while given != limit:
            item = queue.get()
            if isinstance(item, BaseException):
                raise item
            if item.stopped:
                raise LimitReached(f"{item.reason} after {given:,} solutions", item.stopped)
            if item.solution is None:
                return
            given += 1
            yield item.solution
    finally:
        stop.set()
        with suppress(Empty):
            queue.get_nowait()
        thread.join(2)
