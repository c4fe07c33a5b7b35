"""Keeps Ctrl-C out of the waits between threads.

Events, queues, futures and `Thread.start` take their locks in Python. A `KeyboardInterrupt` between two of their steps
leaves a lock held for ever, or turns into a `RuntimeError`.
"""

from __future__ import annotations

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import current_thread, get_ident, main_thread
from time import monotonic

_PATIENCE = 1.0  # seconds after which another Ctrl-C means that the block is stuck

deferring_threads: set[int] = set()
"""The threads that are within `ctrl_c_deferred`. A watchdog raises nothing in them either."""


@contextmanager
def ctrl_c_deferred(hurry: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Ctrl-C in the block calls `hurry`, and is raised as the block ends. Pressed again later, it is raised at once.

    A program that handles the signal itself is left to do so.
    """
    thread = get_ident()
    is_outermost = thread not in deferring_threads
    try:
        deferring_threads.add(thread)
        yield from _with_signal_deferred(hurry)
    finally:
        if is_outermost:
            deferring_threads.discard(thread)


def _with_signal_deferred(hurry: Callable[[], None]) -> Iterator[None]:
    if current_thread() is not main_thread() or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    presses = list[float]()

    def note(*_: object) -> None:
        presses.append(monotonic())
        hurry()
        if presses[-1] - presses[0] > _PATIENCE:
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, note)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if presses:
            raise KeyboardInterrupt from None
