"""Does a task in independent parts, here or on Dask, and keeps each finished one in the checkpoint."""

from __future__ import annotations

from dataclasses import dataclass, replace
from threading import Lock
from typing import Any

import numpy as np

from .. import __version__
from .._kernels import Stop, Stopped
from ..backends.native.threads import spread
from ..backends.protocol import Backend, Bound, Counted, Found, Limits, Progress, Refuted, Task
from ..backends.registry import backend_named
from ..errors import BackendError
from ..model import Model
from .checkpoint import Checkpoint
from .findings import Findings
from .local import run_here
from .settings import Settings

_PARTS = 32  # the same on any machine, so that a checkpoint can move
_HEAD_START = 0.25  # seconds in which the whole task may end here


@dataclass(frozen=True)
class Part:
    backend: Backend | None
    model: Model
    task: Task
    settings: Settings


def _do(part: Part, stop: Stop) -> dict[str, Any]:
    findings = Findings(part.model, part.task)
    run_here(part.backend, findings, part.settings, Limits(stop, 1, part.settings.seed))
    return _outcome(findings, stop)


def _outcome(findings: Findings, stop: Stop) -> dict[str, Any]:
    findings.check_settled(stop)
    values = None if findings.best is None else findings.best[1].tolist()
    return {"count": hex(findings.count), "values": values, "backend": findings.backend}


def run_in_parts(
    backend: Backend | None, findings: Findings, settings: Settings, limits: Limits, checkpoint: Checkpoint | None
) -> None:
    model, task = findings.model, findings.task
    if task.goal == "all" or task.trace:
        run_here(backend, findings, settings, limits)
        return
    try:
        run_here(backend, findings, settings, replace(limits, stop=Stop(_HEAD_START, limits.stop)))
        return
    except Stopped:
        limits.stop.check()

    splitter = backend or backend_named("native")
    tasks = splitter.split(model, task, _PARTS, limits) if splitter.supports(model, task) else [task]
    digest = f"{model.digest()[:16]} {__version__} {splitter.name} {task.goal} {task.optimum} {tasks[0].cut}"
    waiting = {f"{digest} {index}/{len(tasks)}": each for index, each in enumerate(tasks)}
    total = done = 0
    lock = Lock()

    def take(outcome: dict[str, Any]) -> None:
        nonlocal total, done
        with lock:
            total, done = total + int(outcome["count"], 16), done + 1
            findings.backend = outcome["backend"]
            if outcome["values"] is not None:
                findings.emit(Found(np.array(outcome["values"], np.int64)))
            findings.emit(Counted(total, complete=False))
            findings.emit(Progress(done / len(tasks)))

    def finish(key: str, outcome: Any) -> None:
        if isinstance(outcome, BaseException) or outcome is None:
            raise outcome or BackendError("a part was cancelled on the cluster")
        if checkpoint:
            checkpoint.add(key, outcome)
        take(outcome)

    for key in list(waiting):
        if checkpoint and (outcome := checkpoint.get(key)):
            take(outcome)
            del waiting[key]
    findings.notes |= {"parts": len(tasks), "parts_resumed": done}
    local = replace(settings, scheduler=None, checkpoint=None, workers=1)
    keys, parts = (
        list(waiting),
        [Part(splitter if len(tasks) > 1 else backend, model, each, local) for each in waiting.values()],
    )
    if settings.scheduler is not None:
        from .cluster import as_finished

        for index, outcome in as_finished(settings.scheduler, _do, parts, limits.stop):
            finish(keys[index], outcome)
    elif len(tasks) == 1 and parts:  # run in the open, so that a limit keeps the best so far
        run_here(backend, findings, settings, limits)
        finish(keys[0], _outcome(findings, limits.stop))
    else:
        spread(lambda index, stop: finish(keys[index], _do(parts[index], stop)), range(len(parts)), limits)

    if task.goal == "count":
        findings.emit(Counted(total))
    elif findings.best is None:
        findings.emit(Refuted())
    elif task.goal == "best":
        findings.emit(Bound(findings.best[0]))
