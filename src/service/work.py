"""What a worker process does with each kind of request. Nothing here opens a path or names a host of the request's."""

from __future__ import annotations

from base64 import b64decode
from collections.abc import Callable, Iterator
from dataclasses import asdict, fields, replace
from io import BytesIO
from itertools import islice
from pathlib import Path
from time import perf_counter
from typing import Any

from .. import api
from ..backends.registry import backend_named, can_reach_outside
from ..core.errors import InputError
from ..core.numbers import json_safe
from ..core.puzzle import Puzzle
from ..core.question import NO_OBJECTIVE, Count, Listing, Question, Sample, Solve, lacks_objective
from ..core.result import Result, heading
from ..core.settings import Settings, cores
from ..engine import SolveState, check_question, run
from ..formats import read_text
from ..formats.contents import read_bytes
from ..formats.decoding import decoded
from ..formats.paths import bundled_root
from ..formats.sources import read_fields, read_source
from ..kinds import from_fields
from ..tasks.analysis import analyze, check_analyzable
from ..tasks.compare.agreement import disagreements
from ..tasks.compare.comparison import Cell
from ..tasks.compare.runs import Plan, results_of
from ..tasks.trace.recorder import Recorder
from .config import MOST_COMPARED, MOST_LISTED, MOST_READ
from .messages import CheckRequest, ReadRequest, SolveRequest

Report = Callable[[dict[str, Any]], None]
Watch = Callable[[SolveState], None]

UNNAMED = "request"  # the source of a puzzle that came with no file's name

_ANALYSES = ("worst_case", "inverse", "chase", "lightest")
_SOLVING = ("backend", "workers", "seed", "no_presolve")
_OPTIONS = (
    *_SOLVING,
    "any",
    "hint",
    "trace",
    "all",
    "limit",
    "optimal",
    "distinct",
    "rotations_only",
    "by",
    "count",
    "disassemble",
    "smallest_box",
    *_ANALYSES,
)


def listed(puzzle: Puzzle) -> dict[str, Any]:
    """The puzzle as an entry of a list of problems; see `messages.Listed`."""
    entry: dict[str, Any] = {"source": puzzle.source, "problem": json_safe(puzzle.to_dict())}
    if puzzle.reading:
        entry["reading"] = puzzle.reading.to_dict()
    return with_warnings(entry, puzzle.warnings())


def with_warnings(answer: dict[str, Any], warnings: list[str]) -> dict[str, Any]:
    return answer | {"warnings": warnings} if warnings else answer


def bundled() -> Iterator[Puzzle]:
    """The bundled problems, each with its path in the project as its source."""
    folder = bundled_root() / "problems"
    for puzzle in read_source(folder):
        if not isinstance(puzzle, InputError):
            yield puzzle._loaded_from(Path(puzzle.source or "").relative_to(folder.parent).as_posix())


def puzzles_in(request: ReadRequest) -> Iterator[Puzzle]:
    """The puzzles in a request's `problem`, `text` or `base64`. The first that cannot be read raises its error."""
    needs_no_board = isinstance(request, SolveRequest) and request.smallest_box
    for puzzle in _as_sent(request):
        if not needs_no_board:
            puzzle.check_whole()
        yield puzzle


def _as_sent(request: ReadRequest) -> Iterator[Puzzle]:
    if [request.problem, request.text, request.base64].count(None) != 2:
        raise InputError("give exactly one of `problem`, `text` and `base64`")
    name = request.filename or UNNAMED
    text = request.text
    try:
        if request.problem is not None and "vary" not in request.problem:
            yield from_fields(request.problem | request.overrides())._loaded_from(name)
            return
        if text is None and request.problem is None:
            text = decoded(read_bytes(BytesIO(b64decode(request.base64 or "", validate=True))))
    except InputError as error:
        raise error.within(request.filename) from None
    except ValueError:
        raise InputError("this is not Base64", "base64") from None
    given = request.overrides()
    if text is None:
        entries = read_fields(request.problem, name, given)
    else:
        entries = read_text(text, name, request.format, given)
    for loaded in entries:
        if isinstance(loaded, InputError):
            raise loaded
        yield loaded


def puzzle_in(request: ReadRequest) -> Puzzle:
    first, *more = islice(puzzles_in(request), 2)
    if more:
        raise InputError("this holds several problems; /v1/read splits them, to be sent one at a time")
    return first


def read(request: ReadRequest, report: Report) -> list[dict[str, Any]]:
    return [listed(puzzle) for puzzle in islice(puzzles_in(request), MOST_READ)]


def check(request: CheckRequest, report: Report) -> dict[str, Any]:
    return api.check(puzzle_in(request), request.answer).to_dict()


def _backends(request: SolveRequest) -> tuple[str, ...]:
    names = (request.backend,) if isinstance(request.backend, str) else tuple(request.backend or ())
    if len(names) > (MOST_COMPARED if request.task == "compare" else 1):
        raise InputError(f"only compare takes several backends, and at most {MOST_COMPARED}", "backend")
    return names


def check_backends(request: SolveRequest, listed: tuple[str, ...]) -> None:
    """Refuses a backend that could run a command or touch files, unless the service was started with it."""
    for name in _backends(request):
        if can_reach_outside(name) and name not in listed:
            cause = "a request may name a command or a solver's parameters only if `serve --backend` lists just that"
            raise InputError(cause, "backend")


def settings_of(request: SolveRequest, scheduler: str | None, threads: int) -> Settings:
    backend = (*_backends(request), "auto")[0]
    workers = min(request.workers or threads, cores())
    return Settings(backend, request.time_limit, workers, request.seed, not request.no_presolve, scheduler=scheduler)


def _question(request: SolveRequest) -> Question:
    if request.smallest_box and (request.task != "solve" or request.all or request.limit):
        raise InputError("this is for the task `solve`, without `all` and `limit`", "smallest_box")
    if request.task == "count":
        return Count(request.optimal, request.distinct, request.by, request.disassemble, request.rotations_only)
    if request.task == "sample":
        return Sample(request.count or 1, request.optimal)
    if request.all or request.limit:
        limit = request.limit or MOST_LISTED
        return Listing(request.optimal, limit, request.distinct, request.disassemble, request.rotations_only)
    return Solve(request.any, request.hint, request.trace, request.disassemble, request.smallest_box)


def _unused_options(request: SolveRequest) -> list[str]:
    """A warning, if the request sets options that its task does not use."""
    if request.task in ("analyze", "compare"):
        used = set(_ANALYSES if request.task == "analyze" else _SOLVING)
    else:
        question = _question(request)
        used = {*_SOLVING, *(each.name for each in fields(question))}
        if isinstance(question, Listing):
            used.add("all")
        elif not request.any:
            used.add("optimal")  # which a solve is anyway
    unused = [f"`{name}`" for name in _OPTIONS if getattr(request, name) and name not in used]
    return [f"{' and '.join(unused)} had no effect on this task"] if unused else []


def validate(request: SolveRequest, report: Report) -> None:
    """Raises what can be known to be wrong with a job before it is queued."""
    puzzle = puzzle_in(request)
    check_question(puzzle, _question(request), settings_of(request, None, 1))
    for name in set(_backends(request)) - {"auto"}:
        backend_named(name)
    if request.task == "analyze":
        check_analyzable(puzzle)


def solve(request: SolveRequest, report: Report) -> dict[str, Any]:
    return perform(request, settings_of(request, None, cores()))


def perform(
    request: SolveRequest, settings: Settings, watch: Watch | None = None, report: Report | None = None
) -> dict[str, Any]:
    """Does the task. For a job, `watch` gets the solve's state, and `report` a comparison or a list so far."""
    puzzle = puzzle_in(request)
    if request.task == "analyze":
        wanted = {name: getattr(request, name) for name in _ANALYSES}
        answer = analyze(puzzle, time_limit=request.time_limit, **wanted).to_dict()
    elif request.task == "compare":
        answer = _compare(puzzle, Plan(_backends(request), "solve", (settings.presolve,), 1, settings), report)
    else:
        answer = _ask(puzzle, _question(request), settings, watch, report)
    unused = _unused_options(request)
    if request.optimal and lacks_objective(answer.get("status"), answer.get("objective"), answer.get("stopped")):
        unused.append(NO_OBJECTIVE)
    return with_warnings(answer, puzzle.warnings() + unused)


def _ask(
    puzzle: Puzzle, question: Question, settings: Settings, watch: Watch | None, report: Report | None
) -> dict[str, Any]:
    if isinstance(question, Listing | Sample):
        return _list(puzzle, question, settings, report)
    if isinstance(question, Solve) and question.trace:
        recorder = Recorder()
        answer = run(puzzle, question, settings, listener=recorder.record).to_dict()
        return answer | {"trace": [asdict(move) for move in recorder.moves], "trace_skipped": recorder.skipped}
    return run(puzzle, question, settings, watch=watch).to_dict()


def _list(puzzle: Puzzle, question: Listing | Sample, settings: Settings, report: Report | None) -> dict[str, Any]:
    """A job reports a listing each time that it has doubled, so that a Cancel keeps at least half of it."""
    solutions: list[dict[str, Any]] = []

    def visit(one: Result) -> None:
        solutions.append(one.solution.to_json())
        count = len(solutions)
        if report and isinstance(question, Listing) and count.bit_count() == 1:
            so_far = replace(one, solution=None, count=count, complete=False)
            so_far.distinct = count if question.distinct else None
            progress = {"seconds": round(one.seconds, 1), "fraction": None}
            report({"result": so_far.to_dict() | {"solutions": solutions}, "progress": progress})

    return run(puzzle, question, settings, visit=visit).to_dict() | {"solutions": solutions}


def _compare(puzzle: Puzzle, plan: Plan, report: Report | None) -> dict[str, Any]:
    started = perf_counter()
    results: list[Result] = []
    plan = plan.checked()

    def answer() -> dict[str, Any]:
        rows = [each.to_dict() | {"shortfall": Cell(each, plan.time_limit).shortfall} for each in results]
        found = {
            "results": rows,
            "disagreements": disagreements(results),
            "complete": len(results) == len(plan.backends),
        }
        return heading(puzzle) | found | {"seconds": round(perf_counter() - started, 6)}

    for result, _ in results_of([puzzle], plan):
        result.solution = None
        results.append(result)
        if report:
            progress = {"seconds": round(perf_counter() - started, 1), "fraction": len(results) / len(plan.backends)}
            report({"result": answer(), "progress": progress})
    return answer()
