"""Does a task in independent parts, here or on Dask, and stores each finished part in the checkpoint.

A part's *outcome* is a record of its count, its best solution and its backend. A finished task is also stored whole, as
a split into one part. The parts of a proof may come in *rounds*, each of which raises the bound.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import groupby
from threading import Lock

import numpy as np

from .._kernels import Stop, Stopped
from ..backends.protocol import (
    Backend,
    Bound,
    Counted,
    Emit,
    Event,
    Found,
    Limits,
    Partial,
    Progress,
    Refuted,
    Task,
    objection,
)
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
HEAD_START = 0.1  # seconds in which the whole task may end here


@dataclass(frozen=True)
class Part:
    """Everything that a worker needs to do one part. It is pickled to go to a cluster."""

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
    """Does the task of `findings`, resuming what the checkpoint holds under the name `step`.

    A listing or a trace is a stream of events, which cannot be stored in parts, so it just runs here.
    """
    if findings.task.goal == "all" or findings.task.trace:
        run_here(backend, findings, settings, limits)
        return
    run = _PartitionedRun(backend, findings, settings, limits, checkpoint, step)
    if not run.restore_whole():
        if not run.try_whole():
            run.do_in_parts()
        run.store_whole()


class _PartitionedRun:
    """One run of a task in parts, with the outcomes that it has so far."""

    def __init__(
        self,
        backend: Backend | None,
        findings: Findings,
        settings: Settings,
        limits: Limits,
        checkpoint: Checkpoint | None,
        step: str,
    ) -> None:
        self._backend = backend
        self._findings = findings
        self._settings = settings
        self._limits = limits
        self._checkpoint = checkpoint
        self._step = step
        self._digest = findings.model.digest()[:16]
        stored = checkpoint.splits(step) if checkpoint else {}
        self._stored = {split: parts for split, parts in stored.items() if not backend or split.backend == backend.name}
        self._outcomes: list[Record] = []
        self._parts = 1  # of the current round, as the outcomes are
        self._lock = Lock()

    def restore_whole(self) -> bool:
        """Takes the answer from the checkpoint if an earlier run finished the task. Returns whether one did."""
        for split, outcomes in self._stored.items():
            if split == Split(split.backend, self._digest, "whole", 1):
                self._merge(outcomes[0])
                self._findings.notes |= {"parts": 1, "parts_resumed": 1}
                self._conclude()
                return True
        return False

    def store_whole(self) -> None:
        outcome = _outcome(self._findings, self._limits.stop)
        self._store(Split(outcome["backend"], self._digest, "whole", 1), 0, outcome)

    def try_whole(self) -> bool:
        """Gives the undivided task a moment, since an easy one is not worth splitting. Returns whether it ended."""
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
        """Splits the task, and runs the parts that the checkpoint does not hold."""
        findings, settings = self._findings, self._settings
        splitter = self._backend or backend_named("native")
        tasks = self._split(splitter)
        if findings.is_settled:  # by the work that went into the split
            return
        split = Split(splitter.name, self._digest, tasks[0].partition, len(tasks))
        resumed = self._stored.get(split, {})
        if self._checkpoint and self._stored and not resumed:
            warn(f"{self._checkpoint.path}: its parts are of another model or split, so the work starts again")
        findings.notes |= {"parts": len(tasks), "parts_resumed": len(resumed)}
        if len(tasks) == 1 and settings.scheduler is None:  # run directly, so a limit keeps the best so far
            run_here(self._backend, findings, settings, self._limits)
            return

        backend = splitter if len(tasks) > 1 else self._backend
        alone = replace(settings, scheduler=None, checkpoint=None, workers=1)
        for proves, members in groupby(enumerate(tasks), lambda member: member[1].proves):
            parts = {index: Part(backend, findings.model, task, alone) for index, task in members}
            self._do_round(parts, split, resumed)
            if proves is not None and (findings.best is None or proves < findings.best[0]):
                findings.emit(Bound(proves))
            else:
                self._conclude()
                return

    def _do_round(self, members: dict[int, Part], split: Split, resumed: dict[int, Record]) -> None:
        """Merges the outcome of each of these parts, which are given by their indices in the split."""
        self._parts = len(members)
        self._outcomes = []
        self._findings.emit(Progress(0.0))
        for index in members.keys() & resumed.keys():
            self._merge(resumed[index])
        waiting = [index for index in members if index not in resumed]
        parts = [members[index] for index in waiting]

        def finish(place: int, outcome: Record | BaseException | None) -> None:
            if isinstance(outcome, BaseException) or outcome is None:
                raise outcome or BackendError("a part was cancelled on the cluster")
            self._store(split, waiting[place], outcome)
            self._merge(outcome)

        def pass_on_solution(event: Event) -> None:
            """A part's solution is one of the whole task, though its bound and its count are not."""
            if isinstance(event, Found | Partial):
                self._findings.emit(event)

        def run(place: int, stop: Stop) -> None:
            finish(place, _run_part(parts[place], stop, pass_on_solution))

        if self._settings.scheduler is None:
            spread(run, range(len(parts)), self._limits)
        elif parts:
            for place, reply in cluster.as_finished(self._settings.scheduler, _run_part, parts, self._limits.stop):
                finish(place, reply)

    def _split(self, splitter: Backend) -> list[Task]:
        """The task's parts, divided as in the checkpoint if the backend can do that again."""
        model, task = self._findings.model, self._findings.task
        if objection(splitter, model, task):
            return [task]
        earlier = [split.partition for split in self._stored if split[:2] == (splitter.name, self._digest)]

        def emit(event: Event) -> None:
            self._findings.backend = splitter.name
            self._findings.emit(event)

        as_before = replace(task, partition=earlier[-1] if earlier else "")
        tasks = splitter.split_reporting(model, as_before, PARTS, self._limits, emit)
        return tasks if len(tasks) > 1 else [task]

    def _store(self, split: Split, index: int, outcome: Record) -> None:
        if self._checkpoint:
            self._checkpoint.add_part(self._step, split, index, outcome)

    def _merge(self, outcome: Record) -> None:
        """Adds a finished part's outcome to the findings."""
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


def _run_part(part: Part, stop: Stop, listener: Emit | None = None) -> Record:
    findings = Findings(part.model, part.task, listener)
    run_here(part.backend, findings, part.settings, Limits(stop, 1, part.settings.seed))
    return _outcome(findings, stop)


def _outcome(findings: Findings, stop: Stop) -> Record:
    """The record of a settled task. The count is in hexadecimal, as Python limits the length of decimal integers."""
    findings.check_settled(stop)
    values = None if findings.best is None else findings.best[1].tolist()
    return {"count": hex(findings.count), "values": values, "backend": findings.backend}
