"""Runs a task on this machine."""

from __future__ import annotations

from collections.abc import Iterator

from ..backends.protocol import Backend, Limits, Task, objection
from ..backends.registry import backend_named, installed
from ..core.errors import Unsupported
from ..core.settings import Settings
from ..model import Model
from . import auto
from .findings import Findings
from .launch import launch


def able_backends(named: Backend | None, model: Model, task: Task) -> Iterator[Backend]:
    """The backends that offer to do the task, the most suitable first. Only the named one counts, if there is one."""
    first = named or backend_named("native")  # asked before the others are even looked up, which takes time
    if not objection(first, model, task):
        yield first
    if named is None:
        others = [each for each in installed() if each.name != first.name and not objection(each, model, task)]
        yield from sorted(others, key=lambda each: -each.appraise(model, task)[0])


def run_here(backend: Backend | None, findings: Findings, settings: Settings, limits: Limits) -> None:
    """Runs the named backend on this machine, or with None, whichever suits."""
    if backend is None:
        auto.run(findings, settings, limits)
        return
    findings.backend = backend.name
    try:
        if reason := objection(backend, findings.model, findings.task):
            raise Unsupported(reason)
        launch(backend, findings.model, findings.task, settings, limits, findings.emit)
    except Unsupported as error:
        raise Unsupported(f"{backend.name} cannot do this: {error.cause}") from None
