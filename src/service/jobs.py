"""The queue of jobs, and the threads that see each one through a worker."""

from __future__ import annotations

import json
import logging
import secrets
from dataclasses import dataclass, field
from math import inf
from threading import Condition, Event, Thread, main_thread
from time import monotonic, sleep
from typing import Any

from .._kernels import Stop, Stopped
from ..core.errors import LimitReached
from ..core.numbers import from_json
from ..core.settings import cores
from ..formats.migrations import VERSION
from ..runtime.worker import Crashed
from . import job_work, pool
from .config import MOST_CRASHES, MOST_JOBS_LISTED, Config
from .editors.requests import FileJob
from .messages import SolveRequest
from .store import Store

_SAVE_SECONDS = 0.25  # at least, between two writes of a job's best answer

Answer = dict[str, Any]


class QueueFull(Exception):
    """As many jobs are queued as the service allows."""


@dataclass
class Running:
    """A job that is running. `result` is its best answer so far, and `saved` the last that went to the store."""

    result: Answer | None
    saved: Answer | None  # what clients see, so that a crash takes nothing back
    progress: dict[str, Any] | None = None
    stop: Stop = field(default_factory=Stop)
    ended: Event = field(default_factory=Event)


def _merged(old: Answer | None, new: Answer) -> Answer:
    """The best of two answers of one job: the lower objective, and the higher bound and count.

    A job starts from nothing after a restart, and must not take back what it had shown before.
    """
    if old is not None and "results" in old and "results" in new:  # a comparison, whose rows come in one order
        return old if len(old["results"]) > len(new["results"]) else new
    if old is None or new.get("status") in (None, "infeasible") or new.get("complete"):
        return new

    def number_in(answer: Answer, name: str, absent: float) -> float:
        return from_json(answer[name]) if name in answer else absent

    merged = dict(new)
    if number_in(old, "objective", inf) < number_in(new, "objective", inf):
        merged |= {name: old[name] for name in ("status", "objective", "solution", "hint") if name in old}
    merged |= {
        name: old[name] for name in ("bound", "count") if number_in(old, name, -inf) > number_in(new, name, -inf)
    }
    if "objective" in merged:
        merged["status"] = "optimal" if merged["objective"] == merged.get("bound") else "feasible"
    elif merged.get("count"):
        merged["status"] = "feasible"
    return merged


class Jobs:
    """The queue. Each of its threads takes the oldest queued job, runs it in a worker process, and stores the end."""

    def __init__(self, store: Store, config: Config) -> None:
        self.store = store
        self._config = config
        self._running: dict[str, Running] = {}
        self._changed = Condition()  # guards every change of state

    def start(self) -> None:
        for _ in range(self._config.workers or cores()):
            Thread(target=self._serve, daemon=True).start()
        Thread(target=self._tidy, daemon=True).start()

    def submit(self, request: SolveRequest | FileJob) -> str:
        with self._changed:
            if self.store.count("queued") >= self._config.max_queue:
                raise QueueFull
            id = secrets.token_hex(12)
            self.store.add(id, json.dumps(request.model_dump(exclude_defaults=True)))
            self._changed.notify()
        return id

    def view(self, id: str) -> dict[str, Any] | None:
        if running := self._running.get(id):
            return {"id": id, "state": "running", "result": running.saved, "progress": running.progress}
        return self.store.view(id)

    def open_jobs(self) -> list[dict[str, Any]]:
        jobs = self.store.open_jobs(MOST_JOBS_LISTED)
        running = dict(self._running)
        return [job | {"progress": running[job["id"]].progress} if job["id"] in running else job for job in jobs]

    def cancel(self, id: str) -> dict[str, Any] | None:
        """Cancels the job, and returns once it has stopped. A job that had ended stays as it is."""
        with self._changed:
            running = self._running.get(id)
            view = self.store.view(id)
            if running:
                running.stop.set()
            elif view and view["state"] == "queued":
                self.store.update(id, "cancelled")
        if running:
            running.ended.wait(10)
        return self.view(id)

    def _tidy(self) -> None:
        while True:
            self.store.tidy(self._config.keep_days * 86400)
            sleep(1)

    def _serve(self) -> None:
        while True:
            try:
                self._run_next()
            except Exception:
                logging.exception("could not run a job")
                sleep(1)

    def _run_next(self) -> None:
        with self._changed:
            while (queued := self.store.next_queued()) is None:
                self._changed.wait()
            id, request = queued
            self.store.update(id, "running")
            earlier = (self.store.view(id) or {}).get("result")
            running = self._running[id] = Running(earlier, earlier)
        try:
            state, error = self._run(id, request, running)
            with self._changed:
                if state == "queued" and running.stop.is_set():  # it crashed, and was cancelled meanwhile
                    state = "cancelled"
                self.store.update(id, state, running.result, error)
                del self._running[id]
        finally:
            if self._running.get(id) is running:
                del self._running[id]
            running.ended.set()

    def _run(self, id: str, stored: str, running: Running) -> tuple[str, str | None]:
        """Runs the job in a worker. Returns its next state, and what went wrong if it has failed."""
        config = self._config
        started = monotonic()
        saved_at = -inf

        def on_report(news: dict[str, Any]) -> None:
            nonlocal saved_at
            running.progress = news["progress"]
            if "result" in news:
                running.result = _merged(running.result, news["result"])
            if running.result is not running.saved and monotonic() > saved_at + _SAVE_SECONDS:
                self.store.update(id, "running", running.result)
                running.saved = running.result
                saved_at = monotonic()

        def cut_short(limit: str, reason: str) -> None:
            running.result = pool.cut_short(request, running.result, limit, reason, monotonic() - started)

        try:
            fields = json.loads(stored)
            version = fields.pop("version", VERSION)
            if fields.get("task") == "file":
                return self._make_file(FileJob(**fields), running)
            request = SolveRequest(**fields)
            threads = cores() if len(self._running) == 1 else 1
            result = pool.run(
                job_work.run_old_job if version == 1 else job_work.run_job,
                request,
                config,
                running.stop,
                config.scheduler,
                threads,
                report=on_report,
            )
            running.result = _merged(running.result, result) if result.get("stopped") else result
        except Stopped:
            cut_short("interrupt", "the job was cancelled")
            return "cancelled", None
        except LimitReached as reached:
            cut_short(reached.limit, str(reached))
        except Crashed as crash:
            if not main_thread().is_alive():  # the server is ending, and has killed the worker itself
                Event().wait()  # for ever, so that the job stays "running" on disk, and runs again
            crashes = self.store.count_crash(id)
            return ("queued", None) if crashes < MOST_CRASHES else ("failed", f"{crash}, {crashes} times")
        except Exception as error:  # whatever it is, the job must end
            return "failed", str(error)
        return "done", None

    def _make_file(self, request: FileJob, running: Running) -> tuple[str, str | None]:
        """Makes one of the page's files. Half a file is of no use, so work that is cut short has no result."""

        def on_report(news: dict[str, Any]) -> None:
            running.progress = news["progress"]

        try:
            running.result = pool.run(job_work.make_file, request, self._config, running.stop, report=on_report)
        except Stopped:
            return "cancelled", None
        except LimitReached as reached:
            return "failed", str(reached)
        return "done", None
