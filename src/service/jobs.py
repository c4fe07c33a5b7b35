"""The queue of jobs, and the threads that see each one through a worker."""

from __future__ import annotations

import json
import logging
import secrets
from dataclasses import dataclass, field
from threading import Condition, Event, Thread, main_thread
from time import monotonic, sleep
from typing import Any

from .._kernels import Stop, Stopped
from ..engine.settings import cores
from ..engine.workers import Crashed
from ..errors import LimitReached, XominoError
from . import pool, work
from .config import MOST_CRASHES, Config
from .messages import SolveRequest
from .store import Store

_SAVE_SECONDS = 1.0


class QueueFull(Exception):
    pass


@dataclass
class Running:
    result: dict[str, Any] | None
    progress: dict[str, Any] | None = None
    stop: Stop = field(default_factory=Stop)
    ended: Event = field(default_factory=Event)


def _is_no_worse(new: dict[str, Any], old: dict[str, Any] | None) -> bool:
    """A job that runs again after a restart keeps its earlier best until it has a better one."""
    if old is None or "objective" not in old or new.get("status") in ("optimal", "infeasible"):
        return True
    return "objective" in new and int(new["objective"]) <= int(old["objective"])


class Jobs:
    def __init__(self, store: Store, config: Config) -> None:
        self.store, self._config = store, config
        self._running: dict[str, Running] = {}
        self._changed = Condition()  # guards every change of state

    def start(self) -> None:
        for _ in range(self._config.workers or cores()):
            Thread(target=self._serve, daemon=True).start()
        Thread(target=self._expire, daemon=True).start()

    def submit(self, request: SolveRequest) -> str:
        with self._changed:
            if self.store.count("queued") >= self._config.max_queue:
                raise QueueFull
            self.store.add(id := secrets.token_hex(12), json.dumps(request.model_dump(exclude_defaults=True)))
            self._changed.notify()
        return id

    def view(self, id: str) -> dict[str, Any] | None:
        if running := self._running.get(id):
            return {"id": id, "state": "running", "result": running.result, "progress": running.progress}
        return self.store.view(id)

    def cancel(self, id: str) -> dict[str, Any] | None:
        """Returns once the job has stopped. A job that had ended stays as it is."""
        with self._changed:
            running, view = self._running.get(id), self.store.view(id)
            if running:
                running.stop.set()
            elif view and view["state"] == "queued":
                self.store.update(id, "cancelled")
        if running:
            running.ended.wait(10)
        return self.view(id)

    def _expire(self) -> None:
        seconds = self._config.keep_days * 86400
        while True:
            try:
                self.store.expire(seconds)
            except Exception:
                logging.exception("could not remove old jobs")
            sleep(min(60, max(1, seconds)))

    def _serve(self) -> None:
        while True:
            try:
                self._run_next()
            except Exception:  # such as a full disk; the job stays on disk, and runs again after a restart
                logging.exception("could not record a job")
                sleep(1)

    def _run_next(self) -> None:
        with self._changed:
            while (queued := self.store.next_queued()) is None:
                self._changed.wait()
            id, request = queued
            self.store.update(id, "running")
            running = self._running[id] = Running((self.store.view(id) or {}).get("result"))
        try:
            state, error = self._run(id, request, running)
            with self._changed:
                self.store.update(
                    id, "cancelled" if state == "queued" and running.stop.is_set() else state, running.result, error
                )
                del self._running[id]
        finally:
            if self._running.get(id) is running:
                del self._running[id]
            running.ended.set()

    def _run(self, id: str, stored: str, running: Running) -> tuple[str, str | None]:
        """The job's next state, and what went wrong."""
        config, started = self._config, monotonic()
        saved, saved_at = running.result, started

        def take(news: dict[str, Any]) -> None:
            nonlocal saved, saved_at
            running.progress = news["progress"]
            if "result" in news and _is_no_worse(news["result"], running.result):
                running.result = news["result"]
            if running.result is not saved and monotonic() > saved_at + _SAVE_SECONDS:
                saved, saved_at = running.result, monotonic()
                self.store.update(id, "running", saved)

        def cut_short(limit: str, reason: str) -> None:
            running.result = pool.cut_short(request, running.result, limit, reason, monotonic() - started)

        try:
            request = SolveRequest(**json.loads(stored))
            threads = cores() if len(self._running) == 1 else 1
            result = pool.run(work.run_job, request, config, running.stop, config.scheduler, threads, report=take)
            if _is_no_worse(result, running.result) or not result.get("stopped"):
                running.result = result
            else:
                cut_short(result["stopped"], result["reason"])
        except Stopped:
            cut_short("interrupt", "the job was cancelled")
            return "cancelled", None
        except LimitReached as reached:
            cut_short(reached.limit, str(reached))
        except Crashed as crash:
            if not main_thread().is_alive():  # the server is ending, and has killed the worker itself
                Event().wait()
            crashes = self.store.count_crash(id)
            return ("queued", None) if crashes < MOST_CRASHES else ("failed", f"{crash}, {crashes} times")
        except (XominoError, ValueError, OSError) as error:
            return "failed", str(error)
        return "done", None
