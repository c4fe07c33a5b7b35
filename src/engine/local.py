"""Runs a task on this machine."""

from __future__ import annotations

from ..backends.protocol import Backend, Limits, objection
from ..core.errors import Unsupported
from ..core.settings import Settings
from . import auto
from .findings import Findings
from .launch import launch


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
