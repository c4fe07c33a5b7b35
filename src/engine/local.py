"""Runs a task on this machine."""

from __future__ import annotations

from ..backends.protocol import Backend, Limits
from ..errors import Unsupported
from . import auto
from .findings import Findings
from .launch import launch
from .settings import Settings


def run_here(backend: Backend | None, findings: Findings, settings: Settings, limits: Limits) -> None:
    """Runs the named backend on this machine, or with None, whichever suits."""
    if backend is None:
        auto.run(findings, settings, limits)
        return
    findings.backend = backend.name
    if findings.task.trace and not backend.traces:
        raise Unsupported(f"{backend.name} cannot show its search; use the native backend")
    try:
        if not backend.supports(findings.model, findings.task):
            raise Unsupported("it does not take this kind of model")
        launch(backend, findings.model, findings.task, settings, limits, findings.emit)
    except Unsupported as error:
        raise Unsupported(f"{backend.name} cannot do this: {error.cause}") from None
