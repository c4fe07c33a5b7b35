"""Work on threads, which the kernels leave free by releasing the GIL."""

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


class Allowance(Protocol):
    @property
    def stop(self) -> Stop: ...
    @property
    def workers(self) -> int: ...


class _Helper(Thread):
    """It notes its own end, since `join` takes a live thread for ended if a signal's handler raises meanwhile."""

    _has_ended = False

    def run(self) -> None:
        try:
            super().run()
        finally:
            self._has_ended = True

    def wait(self) -> None:
        while self.ident is not None and not self._has_ended:
            (self.join if self.is_alive() else sleep)(POLL_SECONDS)


def spread(work: Callable[[Item, Stop], Outcome], items: Sequence[Item], limits: Allowance) -> list[Outcome]:
    """The outcomes, in order. One failure stops the rest, and is raised here."""
    # Python 3.12.0 to 3.12.2 start no thread once the main one has ended.
    if limits.workers == 1 or len(items) <= 1 or not main_thread().is_alive():
        return [work(item, limits.stop) for item in items]
    stop, waiting = Stop(parent=limits.stop), iter(range(len(items)))
    outcomes, failures = dict[int, Outcome](), list[BaseException]()

    def serve() -> None:
        try:
            for index in waiting:
                outcomes[index] = work(items[index], stop)
        except BaseException as failure:
            failures.append(failure)
            stop.set()

    # Unlike a pool's threads, these are daemons if the caller is one, and then do not hold up the program's exit.
    helpers = [_Helper(target=serve) for _ in range(min(limits.workers, len(items)))]
    with ctrl_c_deferred(stop.set):
        try:
            for helper in helpers:
                helper.start()
            for helper in helpers:
                helper.wait()
        finally:
            stop.set()  # for what a signal's handler raises, which only this thread sees
            for helper in helpers:
                helper.wait()
    if failures:
        raise next((failure for failure in failures if not isinstance(failure, Stopped)), failures[0])
    return [outcomes[index] for index in range(len(items))]


@contextmanager
def every(seconds: float, action: Callable[[], None]) -> Iterator[None]:
    """Repeats the action on a thread of its own, and never once the block has been left."""
    done = Event()

    def repeat() -> None:
        while not done.wait(seconds):
            action()

    thread = _Helper(target=repeat, daemon=True)
    try:
        with ctrl_c_deferred():
            thread.start()
        yield
    finally:
        with ctrl_c_deferred():
            done.set()
            thread.wait()
