"""What a worker process does with a job: the work of a request, at a low priority, with reports as it goes."""

from __future__ import annotations

from contextlib import suppress
from time import perf_counter
from typing import Any

import psutil

from ..core.errors import XominoError
from ..core.numbers import json_safe
from ..engine import SolveState
from ..runtime.threads import every
from .editors.requests import FileJob, made_file
from .messages import SolveRequest
from .old_jobs import migrated
from .work import Report, perform, settings_of

_REPORT_SECONDS = 0.1
_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)


def run_old_job(request: SolveRequest, scheduler: str | None, threads: int, report: Report) -> dict[str, Any]:
    """Runs a job that Xomino 0.1 queued."""
    return run_job(migrated(request), scheduler, threads, report)


def _progress_of(state: SolveState) -> dict[str, Any]:
    """The time and the share that is done; in a search for the best, also its cost so far and the proved bound."""
    findings = state.findings
    progress: dict[str, Any] = {"seconds": round(state.seconds, 1), "fraction": findings and findings.fraction}
    if findings and findings.task.goal == "best":
        progress["best"] = json_safe(findings.best and findings.best[0])
        progress["bound"] = json_safe(findings.lower_bound)
    return progress


def _lower_priority() -> None:
    """Lets the requests that wait for their answer come first."""
    with suppress(psutil.AccessDenied):  # it is lower already
        psutil.Process().nice(_LOW_PRIORITY)


def make_file(request: FileJob, report: Report) -> dict[str, Any]:
    """Makes a file for the page, such as a booklet."""
    _lower_priority()
    started = perf_counter()
    shares = [0.0]

    def report_progress() -> None:
        report({"progress": {"seconds": round(perf_counter() - started, 1), "fraction": shares[-1]}})

    with every(_REPORT_SECONDS, report_progress):
        return made_file(request, shares.append)


def run_job(request: SolveRequest, scheduler: str | None, threads: int, report: Report) -> dict[str, Any]:
    _lower_priority()
    states: list[SolveState] = []
    reported: object = None

    def report_progress() -> None:
        """The progress, and the answer so far whenever that has changed."""
        nonlocal reported
        for state in states:
            findings = state.findings
            news = {"progress": _progress_of(state)}
            if findings:
                now = (findings.best and findings.best[0], findings.bound, findings.count)
                if now != reported:
                    with suppress(XominoError):  # the task itself will raise it
                        news["result"] = state.result().to_dict()
                        reported = now
            report(news)

    with every(_REPORT_SECONDS, report_progress):
        return perform(request, settings_of(request, scheduler, threads), states.append, report)
