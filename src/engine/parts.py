"""Does a task in independent parts, here or on Dask, and keeps each finished one in the checkpoint."""

from __future__ import annotations

from dataclasses import dataclass, replace
from threading import Lock

import numpy as np

from .._kernels import Stop, Stopped
from ..backends.protocol import Backend, Bound, Counted, Found, Limits, Progress, Refuted, Task, objection
from ..backends.registry import backend_named
from ..core.errors import BackendError, warn
from ..core.settings import Settings
from ..model import Model
from ..runtime import cluster
from ..runtime.checkpoint import Checkpoint, Split
from ..runtime.journal import Record
from ..runtime.threads import spread
from .findings import Findings
from .local import run_here

PARTS = 32  # the same on any machine, so that a checkpoint can move
HEAD_START = 0.25  # seconds in which the whole task may end here


@dataclass(frozen=True)
class Part:
    backend: Backend | None
    model: Model
    task: Task
    settings: Settings


def settle(
    backend: Backend | None,
    findings: Findings,
    settings: Settings,
    limits: Limits,
    checkpoint: Checkpoint | None,
    step: str,
) -> None:
    if findings.task.goal == "all" or findings.task.trace:
        run_here(backend, findings, settings, limits)
        return
    parted = _Parted(backend, findings, settings, limits, checkpoint, step)
    if not parted.recall():
        if not parted.try_at_once():
            parted.do_in_parts()
        parted.keep_whole()


class _Parted:
    def __init__(
        self,
        backend: Backend | None,
        findings: Findings,
        settings: Settings,
        limits: Limits,
        checkpoint: Checkpoint | None,
        step: str,
    ) -> None:
        self._backend, self._findings, self._settings, self._limits = backend, findings, settings, limits
        self._checkpoint, self._step = checkpoint, step
        self._digest = findings.model.digest()[:16]
        stored = checkpoint.splits(step) if checkpoint else {}
        self._stored = {split: parts for split, parts in stored.items() if not backend or split.backend == backend.name}
        self._outcomes: list[Record] = []
        self._parts, self._lock = 1, Lock()

    def recall(self) -> bool:
        """Whether an earlier run finished the task."""
        for split, outcomes in self._stored.items():
            if split == Split(split.backend, self._digest, "whole", 1):
                self._take(outcomes[0])
                self._findings.notes |= {"parts": 1, "parts_resumed": 1}
                self._conclude()
                return True
        return False

    def keep_whole(self) -> None:
        outcome = _outcome(self._findings, self._limits.stop)
        self._keep(Split(outcome["backend"], self._digest, "whole", 1), 0, outcome)

    def try_at_once(self) -> bool:
        if self._stored:
            return False
        brief = replace(self._limits, stop=Stop(HEAD_START, self._limits.stop))
        try:
            run_here(self._backend, self._findings, self._settings, brief)
        except Stopped:
            self._limits.stop.check()
            return False
        return True

    def do_in_parts(self) -> None:
        findings, settings = self._findings, self._settings
        splitter = self._backend or backend_named("native")
        tasks = self._split(splitter)
        split = Split(splitter.name, self._digest, tasks[0].partition, len(tasks))
        resumed = self._stored.get(split, {})
        if self._checkpoint and self._stored and not resumed:
            warn(f"{self._checkpoint.path}: its parts are of another model or split, so the work starts again")
        self._parts = len(tasks)
        findings.notes |= {"parts": len(tasks), "parts_resumed": len(resumed)}
        if len(tasks) == 1 and settings.scheduler is None:  # in the open, so that a limit keeps the best so far
            run_here(self._backend, findings, settings, self._limits)
            return

        waiting = [index for index in range(len(tasks)) if index not in resumed]
        for outcome in resumed.values():
            self._take(outcome)
        alone = replace(settings, scheduler=None, checkpoint=None, workers=1)
        parts = [Part(splitter if len(tasks) > 1 else self._backend, findings.model, tasks[i], alone) for i in waiting]

        def finish(place: int, outcome: Record | BaseException | None) -> None:
            if isinstance(outcome, BaseException) or outcome is None:
                raise outcome or BackendError("a part was cancelled on the cluster")
            self._keep(split, waiting[place], outcome)
            self._take(outcome)

        if settings.scheduler is None:
            spread(lambda place, stop: finish(place, _do(parts[place], stop)), range(len(parts)), self._limits)
        else:
            for place, reply in cluster.as_finished(settings.scheduler, _do, parts, self._limits.stop):
                finish(place, reply)
        self._conclude()

    def _split(self, splitter: Backend) -> list[Task]:
        model, task = self._findings.model, self._findings.task
        if objection(splitter, model, task):
            return [task]
        earlier = [split.partition for split in self._stored if split[:2] == (splitter.name, self._digest)]
        tasks = splitter.split(model, replace(task, partition=earlier[-1] if earlier else ""), PARTS, self._limits)
        return tasks if len(tasks) > 1 else [task]

    def _keep(self, split: Split, index: int, outcome: Record) -> None:
        if self._checkpoint:
            self._checkpoint.add_part(self._step, split, index, outcome)

    def _take(self, outcome: Record) -> None:
        findings = self._findings
        with self._lock:
            self._outcomes.append(outcome)
            findings.backend = outcome["backend"]
            if outcome["values"] is not None:
                findings.emit(Found(np.array(outcome["values"], np.int64)))
            if findings.task.goal == "count":
                findings.emit(Counted(self._total(), complete=False))
            findings.emit(Progress(len(self._outcomes) / self._parts))

    def _total(self) -> int:
        return sum(int(outcome["count"], 16) for outcome in self._outcomes)

    def _conclude(self) -> None:
        """Every part is done, so their counts add up to the count, and the best of their bests is the best."""
        findings = self._findings
        if findings.task.goal == "count":
            findings.emit(Counted(self._total()))
        elif findings.best is None:
            findings.emit(Refuted())
        elif findings.task.goal == "best":
            findings.emit(Bound(findings.best[0]))


def _do(part: Part, stop: Stop) -> Record:
    findings = Findings(part.model, part.task)
    run_here(part.backend, findings, part.settings, Limits(stop, 1, part.settings.seed))
    return _outcome(findings, stop)


def _outcome(findings: Findings, stop: Stop) -> Record:
    findings.check_settled(stop)
    values = None if findings.best is None else findings.best[1].tolist()
    return {"count": hex(findings.count), "values": values, "backend": findings.backend}
