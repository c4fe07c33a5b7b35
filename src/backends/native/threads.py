"""Spreads work over threads, which the kernels leave free by releasing the GIL."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from threading import Thread
from typing import TypeVar

from ..._kernels import Stop, Stopped
from ..protocol import Limits

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def spread(work: Callable[[Item, Stop], Outcome], items: Sequence[Item], limits: Limits) -> list[Outcome]:
    """The outcomes, in order. One failure stops the rest, and is raised here."""
    if limits.workers == 1 or len(items) <= 1:
        return [work(item, limits.stop) for item in items]
    stop, waiting = Stop(parent=limits.stop), iter(range(len(items)))
    outcomes: dict[int, Outcome] = {}
    failures: list[BaseException] = []

    def serve() -> None:
        try:
            for index in waiting:
                outcomes[index] = work(items[index], stop)
        except BaseException as failure:
            failures.append(failure)
            stop.set()

    helpers = [Thread(target=serve, daemon=True) for _ in range(min(limits.workers, len(items)) - 1)]
    try:
        for helper in helpers:
            helper.start()
        serve()
        for helper in helpers:
            helper.join()
    finally:
        stop.set()
        for helper in helpers:
            if helper.is_alive():
                helper.join()
    if failures:
        raise next((failure for failure in failures if not isinstance(failure, Stopped)), failures[0])
    return [outcomes[index] for index in range(len(items))]
