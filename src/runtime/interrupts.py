"""Keeps Ctrl-C out of the waits between threads.

Events, queues, futures and `Thread.start` take their locks in Python. A `KeyboardInterrupt` between two of their steps
leaves a lock held for ever, or turns into a `RuntimeError`.
"""

from __future__ import annotations

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import current_thread, main_thread
from time import monotonic

_PATIENCE = 1.0  # seconds after which another Ctrl-C means that the block is stuck


@contextmanager
def ctrl_c_deferred(hurry: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Ctrl-C in the block calls `hurry`, and is raised as the block ends. Pressed again later, it is raised at once.

    A program that handles the signal itself is left to do so.
    """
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
