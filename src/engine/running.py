"""`run`, through which the library, the command and the service all ask their questions."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from .._kernels import Stop, Stopped
from ..backends.protocol import Backend, Limits
from ..backends.registry import backend_named
from ..core import caps
from ..core.claims import MustLift, result_of
from ..core.errors import InputError, Interrupted, unknown, warn
from ..core.puzzle import Puzzle
from ..core.question import Count, Listing, Question, Sample, Solve, is_up_to_symmetry, sees_each_solution, sorted_by
from ..core.result import Limit, Result
from ..core.settings import Settings, cores
from ..kinds import kind_named
from ..runtime.watchdog import off_the_clock, seconds_left
from .context import Context, Listener
from .launch import prepare
from .questions import Visit, steps_for
from .state import SolveState


def run(
    puzzle: Puzzle,
    question: Question,
    settings: Settings,
    *,
    stop: Stop | None = None,
    watch: Callable[[SolveState], None] | None = None,
    visit: Visit | None = None,
    listener: Listener | None = None,
) -> Result:
    """Answers a question. If a limit ends the work, the result has what was established before it.

    Args:
        stop: Setting it interrupts the work.
        watch: Gets the state as the work starts, to read from another thread.
        visit: Gets each solution of a listing, and each sample.
        listener: Hears each event of the search, as a trace needs.

    Raises:
        InputError: The question cannot be asked of this puzzle, or of the named backend.
        BackendError: A backend failed, or its answer failed its check.
        Interrupted: Ctrl-C was pressed.
    """
    backend = check_question(puzzle, question, settings)
    if isinstance(question, Solve) and question.smallest_box:
        from .smallest_box import BoxSearch, boxes_for

        in_one_box = replace(question, smallest_box=False)
        boxes = boxes_for(puzzle, question, settings)
        return BoxSearch(boxes, settings, lambda boxed, own: run(boxed, in_one_box, own, stop=stop)).result(_why)
    state: SolveState | None = None
    limit: Limit
    try:
        try:
            kind = kind_named(puzzle.kind)
            with off_the_clock():
                prepare(backend, settings, stop)
            limits = Limits(Stop(seconds_left(settings.time_limit), stop), settings.workers or cores(), settings.seed)
            state = SolveState(puzzle, question)
            if watch:
                watch(state)
            context = Context(
                puzzle, kind, question, _usable(settings, puzzle, question), backend, limits, None, listener
            )
            _answer(context, state, visit)
            return state.result()
        except Stopped:
            limit = "interrupt" if stop and stop.is_set() else "time"
        except MemoryError:
            limit = "memory"
        except KeyboardInterrupt:
            raise Interrupted(_unfinished(puzzle, question, settings, state, "interrupt")) from None
        return _unfinished(puzzle, question, settings, state, limit)
    except InputError as error:
        raise error.within(puzzle.source) from None


def check_question(puzzle: Puzzle, question: Question, settings: Settings) -> Backend | None:
    """Raises what can be known to be wrong before any work. Gives the named backend, or None for `auto`."""
    if not isinstance(puzzle, Puzzle):
        raise InputError(f"a {type(puzzle).__name__} is not a puzzle; read a file with xomino.load")
    if isinstance(question, Solve) and question.smallest_box:
        from .smallest_box import boxes_for

        boxes_for(puzzle, question, settings)
        return None if settings.backend == "auto" else backend_named(settings.backend)
    puzzle.check_whole()
    if question.disassemble:
        kind_named(puzzle.kind).disassembler_for(puzzle).check()
    if isinstance(question, Solve) and question.trace and question.disassemble:
        raise InputError("a trace shows the search for any assembly, so it does not go with this", "disassemble")
    if isinstance(question, Count | Listing) and question.rotations_only and not question.distinct:
        raise InputError("this says which solutions are distinct, so it goes with `distinct`", "rotations_only")
    if is_up_to_symmetry(question) and not puzzle.counts_distinct:
        raise InputError(
            "only tilings and edge-matching puzzles have a count up to symmetry", "distinct", puzzle.source
        )
    by = sorted_by(question)
    choices = ["cost", "placements", *puzzle.counts_by]
    if by == "placements" and kind_named(puzzle.kind).heat_map is None:
        raise InputError(f"a {puzzle.kind} puzzle has no placements to count by", "by", puzzle.source)
    if by == "placements" and question.disassemble:
        raise InputError("placements are counted over all assemblies, so that does not go with this", "disassemble")
    if isinstance(question, Sample):
        caps.enforce(question.count, caps.SAMPLES, "samples", "count")
    if by is not None and by not in choices:
        cause = "only tilings are counted by pieces" if by == "pieces" else unknown("choice", by, choices)
        raise InputError(cause, "by", puzzle.source)
    return None if settings.backend == "auto" else backend_named(settings.backend)


def _usable(settings: Settings, puzzle: Puzzle, question: Question) -> Settings:
    """Some work cannot be done in parts, so it has no checkpoint and no scheduler."""
    if settings.checkpoint is None and settings.scheduler is None:
        return settings
    if sees_each_solution(question) or (isinstance(question, Solve) and question.trace):
        work = "work that sees each solution or step"
    elif isinstance(question, Count) and puzzle.is_weighted:
        work = "a weighted count"
    else:
        return settings
    for option in ("checkpoint", "scheduler"):
        if getattr(settings, option) is not None:
            warn(f"the {option} is not used: {work} is done in one piece, here")
    return replace(settings, checkpoint=None, scheduler=None)


def _answer(context: Context, state: SolveState, visit: Visit | None) -> None:
    if context.settings.checkpoint is None:
        for report in steps_for(context, visit):
            state.add(report)
        return

    from ..runtime.checkpoint import Checkpoint
    from .resuming import saving_answers, stored_claims

    checkpoint = Checkpoint(context.settings.checkpoint, context.puzzle)
    for claim in stored_claims(context, checkpoint):
        state.add(claim)
    with saving_answers(state, checkpoint):
        for report in steps_for(context._replace(checkpoint=checkpoint), visit):
            state.add(report)


def _unfinished(
    puzzle: Puzzle, question: Question, settings: Settings, state: SolveState | None, limit: Limit
) -> Result:
    """The result when a limit has ended the work. One that came after the last claim that was needed stops nothing."""
    result = state.result() if state else result_of(puzzle, question, [])
    if isinstance(question, Solve):
        is_enough = result.status == "feasible" and (question.any or result.objective is None)
        is_answered = is_enough or result.status in ("optimal", "infeasible")
        is_dead_end = question.hint and result.status == "infeasible" and puzzle.placed_count
        if is_dead_end and state and not any(isinstance(claim, MustLift) for claim in state.claims()):
            is_answered = False
            result.reason = f"{result.reason}; {_why(limit, settings)} before the pieces to take back were known"
    elif isinstance(question, Sample):
        is_answered = result.samples == question.count or result.status == "infeasible"
    else:
        is_answered = bool(result.complete)
    if not is_answered or limit == "interrupt":
        result.stopped = limit
        result.reason = result.reason or _why(limit, settings)
    if result.backend is None and state and state.findings:
        result.backend = state.findings.backend
    return result


def _why(limit: Limit, settings: Settings) -> str:
    if limit == "time":
        return f"the time limit of {settings.time_limit:g} s ended the work"
    if limit == "memory" and settings.memory_limit:
        return f"the memory limit of {settings.memory_limit} MB ended the work"
    if limit == "memory":
        cap = caps.MATRIX_BYTES >> 20
        return f"a step would need more memory than the machine has, or than the cap of {cap:,} MB for one table"
    return "the work was interrupted"
