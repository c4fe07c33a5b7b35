"""Ctrl-C. This is the one module that sets a handler for it; everywhere else it is a `KeyboardInterrupt`.

That exception must be kept out of the waits between threads. Events, queues, futures and `Thread.start` take their
locks in Python, and a `KeyboardInterrupt` between two of their steps leaves a lock held for ever, or turns into a
`RuntimeError`. `ctrl_c_deferred` holds it back until such a wait is over.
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
def ctrl_c_handled(handler: Callable[[], None]) -> Iterator[None]:
    """Ctrl-C in the block calls the handler, in place of raising `KeyboardInterrupt`.

    A program that ignores the signal, or handles it itself, is left to do so. Only the main thread gets signals.
    """
    if current_thread() is not main_thread() or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, lambda *_: handler())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


@contextmanager
def ctrl_c_deferred(hurry: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Ctrl-C in the block calls `hurry`, and is raised as the block ends. Pressed again later, it is raised at once."""
    presses: list[float] = []

    def note_press() -> None:
        presses.append(monotonic())
        hurry()
        if presses[-1] - presses[0] > _PATIENCE:
            raise KeyboardInterrupt

    thread = get_ident()
    is_outermost = thread not in deferring_threads
    try:
        deferring_threads.add(thread)
        with ctrl_c_handled(note_press):
            yield
    finally:
        if is_outermost:
            deferring_threads.discard(thread)
        if presses:
            raise KeyboardInterrupt from None
