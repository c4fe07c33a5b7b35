"""Work on threads, which the kernels leave free by releasing the GIL."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from threading import Event, Thread, main_thread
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


def spread(work: Callable[[Item, Stop], Outcome], items: Sequence[Item], limits: Allowance) -> list[Outcome]:
    """The outcomes, in order. One failure stops the rest, and is raised here."""
    if limits.workers == 1 or len(items) <= 1 or not main_thread().is_alive():  # then a pool takes no work
        return [work(item, limits.stop) for item in items]
    stop, waiting, outcomes = Stop(parent=limits.stop), iter(range(len(items))), dict[int, Outcome]()

    def serve() -> None:
        try:
            for index in waiting:
                outcomes[index] = work(items[index], stop)
        except BaseException:
            stop.set()
            raise

    with ctrl_c_deferred(stop.set), ThreadPoolExecutor(limits.workers) as pool:
        try:
            helpers = [pool.submit(serve) for _ in range(min(limits.workers, len(items)))]
            while wait(helpers, POLL_SECONDS).not_done:
                pass
            failures = [failure for helper in helpers if (failure := helper.exception())]
        finally:
            stop.set()  # for what a signal's handler raises, which only this thread sees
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

    thread = Thread(target=repeat, daemon=True)
    try:
        with ctrl_c_deferred():
            thread.start()
        yield
    finally:
        with ctrl_c_deferred():
            done.set()
            if thread.is_alive():
                thread.join()
