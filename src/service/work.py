"""What a worker process does with each kind of request. Nothing here opens a path or names a host of the request's."""

from __future__ import annotations

import os
from base64 import b64decode
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from itertools import islice
from threading import Event, Lock, Thread
from time import perf_counter
from typing import Any

from .. import api
from ..backends.registry import backend_named
from ..engine.job import Job
from ..engine.result import Result, heading, json_safe
from ..engine.settings import Settings, cores
from ..errors import InputError, XominoError
from ..formats import read_text
from ..formats.decoding import decoded, unzipped
from ..puzzles import Puzzle, from_fields
from ..render import to_svg
from ..tasks import analysis, comparison
from ..tasks.tracing import Recorder
from .config import MOST_LISTED, MOST_READ
from .messages import CheckRequest, ExportRequest, GenerateRequest, ReadRequest, SolveRequest
from .views import listed

Report = Callable[[dict[str, Any]], None]
_REPORT_SECONDS = 0.1


def _puzzles(request: ReadRequest) -> Iterator[Puzzle]:
    if [request.problem, request.text, request.base64].count(None) != 2:
        raise InputError("give exactly one of `problem`, `text` and `base64`")
    name, text = request.filename or "request", request.text
    try:
        if request.problem is not None:
            yield from_fields(request.problem | request.overrides())._loaded_from(name)
            return
        if text is None:
            text = decoded(unzipped(b64decode(request.base64 or "", validate=True)))
    except InputError as error:
        raise error.within(request.filename) from None
    except ValueError:
        raise InputError("this is not Base64", "base64") from None
    for loaded in read_text(text, name, request.format, request.overrides()):
        if isinstance(loaded, InputError):
            raise loaded
        yield loaded


def _puzzle(request: ReadRequest) -> Puzzle:
    first, *more = islice(_puzzles(request), 2)
    if more:
        raise InputError("this holds several problems; /v1/read splits them, to be sent one at a time")
    return first


def read(request: ReadRequest, report: Report) -> list[dict[str, Any]]:
    return [listed(puzzle) for puzzle in islice(_puzzles(request), MOST_READ)]


def check(request: CheckRequest, report: Report) -> dict[str, Any]:
    return api.check(_puzzle(request), request.answer).to_dict()


def generate(request: GenerateRequest, report: Report) -> dict[str, Any]:
    return listed(api.generate(**request.model_dump(exclude_none=True)))


def export(request: ExportRequest, report: Report) -> dict[str, str]:
    puzzle = _puzzle(request)
    if request.to.lower() != "svg":
        return {"text": api.export(puzzle, request.to)}
    if request.answer is None:
        return {"text": to_svg(puzzle)}
    solution = puzzle.read_solution(request.answer)
    if not (checked := api.check(puzzle, solution)):
        raise InputError(str(checked.reason), "answer")
    return {"text": to_svg(Result(puzzle, "feasible", checked.objective, solution=solution))}


def _backends(request: SolveRequest) -> tuple[str, ...]:
    names = (request.backend,) if isinstance(request.backend, str) else tuple(request.backend or ())
    if len(names) > (8 if request.task == "compare" else 1):
        raise InputError("only compare takes several backends, and at most 8", "backend")
    return names


def _settings(request: SolveRequest, scheduler: str | None, threads: int) -> Settings:
    backend, workers = (*_backends(request), "auto")[0], min(request.workers or threads, cores())
    return Settings(backend, request.time_limit, workers, request.seed, not request.no_presolve, scheduler=scheduler)


def validate(request: SolveRequest, report: Report) -> None:
    """Raises what can be known to be wrong with a job before it is queued."""
    puzzle = _puzzle(request)
    _settings(request, None, 1)
    for name in set(_backends(request)) - {"auto"}:
        backend_named(name)
    if request.task == "analyze":
        analysis.check_analyzable(puzzle)
    if request.distinct and puzzle.kind != "tiling":
        raise InputError("only tilings have a count up to symmetry", "distinct")


def solve(request: SolveRequest, report: Report) -> dict[str, Any]:
    return _perform(request, _settings(request, None, cores()), None)


def run_job(request: SolveRequest, scheduler: str | None, threads: int, report: Report) -> dict[str, Any]:
    os.nice(max(0, 10 - os.nice(0)))  # so that requests that wait for their answer come first
    return _perform(request, _settings(request, scheduler, threads), report)


def _perform(request: SolveRequest, settings: Settings, report: Report | None) -> dict[str, Any]:
    puzzle = _puzzle(request)
    if request.task == "analyze":
        return analysis.analyze(
            puzzle, request.worst_case, request.inverse, request.chase, request.time_limit
        ).to_dict()
    if request.task == "compare":
        return _compare(puzzle, comparison.Plan(_backends(request), "solve", (settings.presolve,), 1, settings), report)
    if request.task == "solve" and (request.all or request.limit):
        return _list(puzzle, settings, request.limit or MOST_LISTED, request.optimal)
    job = Job(puzzle, settings)
    if request.task == "solve" and request.trace:
        recorder = Recorder(job)
        result = job.solve(request.any, trace=True).to_dict()
        return result | {"trace": [asdict(move) for move in recorder.moves], "trace_skipped": recorder.skipped}
    with _reporting(job, report):
        if request.task == "count":
            return job.count(request.optimal, request.distinct).to_dict()
        return job.solve(request.any, request.hint).to_dict()


@contextmanager
def _reporting(job: Job, report: Report | None) -> Iterator[None]:
    """Reports the progress a few times a second, and the answer so far whenever that has changed."""
    if report is None:
        yield
        return
    done, lock = Event(), Lock()

    def watch() -> None:
        last = None
        while not done.wait(_REPORT_SECONDS):
            findings, news = job.findings, dict[str, Any]()
            news["progress"] = {
                "seconds": round(perf_counter() - job.started, 1),
                "fraction": findings and findings.fraction,
            }
            if findings and (now := (findings.best and findings.best[0], findings.bound, findings.count)) != last:
                with suppress(XominoError):  # the task itself will raise it
                    news["result"], last = job.so_far().to_dict(), now
            with lock:
                if not done.is_set():
                    report(news)

    Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        with lock:
            done.set()


def _list(puzzle: Puzzle, settings: Settings, limit: int, optimal: bool) -> dict[str, Any]:
    solutions: list[dict[str, Any]] = []
    result = Job(puzzle, settings).list_all(lambda one: solutions.append(one.to_dict()["solution"]), optimal, limit)
    return result.to_dict() | {"solutions": solutions}


def _compare(puzzle: Puzzle, plan: comparison.Plan, report: Report | None) -> dict[str, Any]:
    started, results = perf_counter(), list[Result]()

    def answer() -> dict[str, Any]:
        rows = [{name: value for name, value in each.to_dict().items() if name != "solution"} for each in results]
        found = {"results": rows, "disagreements": comparison.disagreements(results)}
        return heading(puzzle) | json_safe(found) | {"seconds": round(perf_counter() - started, 6)}  # type: ignore[no-any-return]

    plan = plan.checked()
    for result, _ in comparison.results_of([puzzle], plan):
        results.append(result)
        if report:
            progress = {"seconds": round(perf_counter() - started, 1), "fraction": len(results) / len(plan.backends)}
            report({"result": answer(), "progress": progress})
    return answer()
