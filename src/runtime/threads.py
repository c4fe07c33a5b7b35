"""Runs work on several threads, which the kernels allow by releasing the GIL.

`concurrent.futures.ThreadPoolExecutor` cannot serve here. Python waits for its threads at exit, so a program with a
search on a daemon thread would not end. It also refuses new work once the main thread has ended, while a program's
other threads may still be solving.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import Event, Thread, main_thread
from time import sleep
from typing import Protocol, TypeVar

from .._kernels import Stop, Stopped
from .interrupts import ctrl_c_deferred

POLL_SECONDS = 0.02
"""The longest that the main thread waits at a time, since on Windows Ctrl-C does not break into a wait."""

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class Resources(Protocol):
    """What `spread` needs of a search's limits: its stop flag, and how many threads it may use."""

    @property
    def stop(self) -> Stop: ...
    @property
    def workers(self) -> int: ...


class _WaitableThread(Thread):
    """A thread that records its own end. `join` takes a live thread for ended if a signal's handler raises in it."""

    _has_ended = False

    def run(self) -> None:
        try:
            super().run()
        finally:
            self._has_ended = True

    def wait(self) -> None:
        while self.ident is not None and not self._has_ended:
            if self.is_alive():
                self.join(POLL_SECONDS)
            else:
                sleep(POLL_SECONDS)


def spread(work: Callable[[Item, Stop], Outcome], items: Sequence[Item], limits: Resources) -> list[Outcome]:
    """A parallel map: `work(item, stop)` for each item, in order. One failure stops the rest, and is raised here."""
    # Python 3.12.0 to 3.12.2 start no thread once the main one has ended.
    if limits.workers == 1 or len(items) <= 1 or not main_thread().is_alive():
        return [work(item, limits.stop) for item in items]
    stop = Stop(parent=limits.stop)
    waiting = iter(range(len(items)))  # shared, so each thread takes the next index that no other has
    outcomes: dict[int, Outcome] = {}
    failures: list[BaseException] = []

    def serve() -> None:
        try:
            for index in waiting:
                outcomes[index] = work(items[index], stop)
        except BaseException as failure:
            failures.append(failure)
            stop.set()

    # Unlike a pool's threads, these are daemons if the caller is one, and then do not hold up the program's exit.
    threads = [_WaitableThread(target=serve) for _ in range(min(limits.workers, len(items)))]
    with ctrl_c_deferred(stop.set):
        try:
            for thread in threads:
                thread.start()
            for thread in threads:
                thread.wait()
        finally:
            stop.set()  # for what a signal's handler raises, which only this thread sees
            for thread in threads:
                thread.wait()
    if failures:
        # The first real failure makes the other threads raise `Stopped`, which must not hide it.
        raise next((failure for failure in failures if not isinstance(failure, Stopped)), failures[0])
    return [outcomes[index] for index in range(len(items))]


@contextmanager
def every(seconds: float, action: Callable[[], None]) -> Iterator[None]:
    """Repeats the action on a thread of its own, and never once the block has been left."""
    done = Event()

    def repeat() -> None:
        while not done.wait(seconds):
            action()

    thread = _WaitableThread(target=repeat, daemon=True)
    try:
        with ctrl_c_deferred():
            thread.start()
        yield
    finally:
        with ctrl_c_deferred():
            done.set()
            thread.wait()
