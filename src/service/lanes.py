"""Shares the workers among the requests that wait for their answer, so that heavy work does not hold up light work.

Nobody knows a request's weight in advance, so each starts in the **brief lane**. One that has not ended after
`BRIEF_SECONDS` moves to the **long lane**. If that is full, its worker is stopped, and it starts again, with its whole
time limit, once it has a place there. So the processes, and their memory, are bounded too.
"""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from .._kernels import Stop, Stopped
from ..core.settings import cores
from .config import BRIEF_SECONDS

Work = Callable[[Stop, Callable[[], object]], Any]
"""It runs in a thread until it ends or is stopped, and calls its second argument once a worker has taken it up."""

_POLL_SECONDS = 0.05


class Lane:
    """A semaphore with so many places. Unlike asyncio's, it heeds a `Stop`, and does not serve strictly in order."""

    def __init__(self, places: int) -> None:
        self.places = places
        self._free = places
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._is_turn_of_newest = False

    def try_to_enter(self) -> bool:
        if not self._free:
            return False
        self._free -= 1
        return True

    async def enter(self, stop: Stop) -> None:
        """Raises `Stopped` if `stop` comes before a place."""
        if self.try_to_enter():
            return
        turn = asyncio.get_running_loop().create_future()
        self._waiting.append(turn)
        try:
            while not turn.done():
                await asyncio.wait([turn], timeout=_POLL_SECONDS)
                stop.check()
        except BaseException:
            if turn.done():
                self.leave()
            else:
                self._waiting.remove(turn)
            raise

    def leave(self) -> None:
        """Places go to the newest and the oldest in turn: a newcomer passes a crowd, and nobody waits for ever."""
        if not self._waiting:
            self._free += 1
            return
        self._is_turn_of_newest = not self._is_turn_of_newest
        turn = self._waiting.pop() if self._is_turn_of_newest else self._waiting.popleft()
        turn.set_result(None)


class Lanes:
    """The brief lane and the long one, with a thread for each place."""

    def __init__(self) -> None:
        self._brief = Lane(max(2, cores()))
        self._long = Lane(max(4, cores()))
        self._threads = ThreadPoolExecutor(self._brief.places + self._long.places)

    async def run(self, work: Work, stop: Stop) -> Any:
        """What the work returns. The caller sets `stop` afterwards, which ends any work that is left behind."""
        loop = asyncio.get_running_loop()
        attempt = Stop(parent=stop)
        started = asyncio.Event()
        await self._brief.enter(stop)
        try:
            on_start = partial(loop.call_soon_threadsafe, started.set)
            running = loop.run_in_executor(self._threads, work, attempt, on_start)
            running.add_done_callback(lambda _: started.set())
            await started.wait()
            await asyncio.wait([running], timeout=BRIEF_SECONDS)
            if running.done():
                return running.result()
            has_place = self._long.try_to_enter()
            if not has_place:
                attempt.set()
                with suppress(Stopped):
                    return await running  # it may have ended just now
        finally:
            self._brief.leave()
        if not has_place:
            await self._long.enter(stop)
            running = loop.run_in_executor(self._threads, work, stop, lambda: None)
        try:
            return await running
        finally:
            self._long.leave()
