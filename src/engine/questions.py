"""One line of steps for each question.

A step takes values and returns values. It yields what it establishes on the way, so that nothing is lost when a limit
raises in a later step; a search is yielded before it runs, since its claims can be read while it does.
"""

from __future__ import annotations

from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from time import perf_counter
from typing import TypeAlias, TypeVar

from ..backends.protocol import Task
from ..backends.registry import backend_named
from ..core.claims import Claim, CostsAtLeast, HasCount, HasNone, HasSolution, MustLift, no_solution, result_of
from ..core.errors import BackendError, InputError, Unsupported
from ..core.question import (
    Count,
    Listing,
    Sample,
    Solve,
    is_up_to_symmetry,
    keeps_mirror_images,
    sees_each_solution,
    sorted_by,
)
from ..core.result import Result
from ..encoders.encoding import Encoding, Shortcuts, Verdict
from ..kinds import encode_or_settle
from ..model import Model
from .context import Context
from .enumerator import Enumerator, SeparableSearch
from .findings import Findings
from .frequencies import FrequencyCount
from .lifting import fewest_to_lift
from .local import able_backends
from .replay import certified, replayed
from .sampler import ListingSampler, Sampler
from .search import Search, complete
from .state import Figures, Report, SolveState

Outcome = TypeVar("Outcome")
Steps: TypeAlias = Generator[Report, None, Outcome]
Visit = Callable[[Result], None]
"""Gets the result of each solution of a listing, or of each sample."""

_ONE = Solve()


def steps_for(context: Context, visit: Visit | None) -> Steps[None]:
    question = context.question
    if isinstance(question, Solve):
        if question.hint and context.puzzle.placed_count:
            return _hint(context, question)
        return _solving(context, question)
    if isinstance(question, Sample):
        return _sample(context, question, visit)
    if isinstance(question, Count) and question.by == "placements":
        return _count_by_placements(context, question)
    if isinstance(question, Count) and not sees_each_solution(question):
        return _count(context, question)
    return _list(context, question, visit)


def _solving(context: Context, question: Solve) -> Steps[None]:
    return _solve_separable(context, question) if question.disassemble else _solve(context, question)


def _hint(context: Context, question: Solve) -> Steps[None]:
    """The next move; or where the placed pieces lead nowhere, the fewest of them to take back."""
    state = SolveState(context.puzzle, question)
    for report in _solving(context, question):
        state.add(report)
        yield report
    if state.result().status == "infeasible":
        can_stay = cache(partial(_can_stay, context))
        yield MustLift(None, fewest_to_lift(context.puzzle.placed_count, can_stay, context.limits.stop))


def _can_stay(context: Context, kept: frozenset[int]) -> bool:
    """Whether the puzzle has a solution with only these of its placed pieces."""
    context.limits.stop.check()
    puzzle = context.puzzle.keeping(sorted(kept))
    question = Solve(any=True, disassemble=context.question.disassemble)
    state = SolveState(puzzle, question)
    for report in _solving(context._replace(puzzle=puzzle, question=question, checkpoint=None), question):
        state.add(report)
    status = state.result().status
    if status == "unknown":
        context.limits.stop.check()
        raise BackendError("the search for the pieces to take back ended with no answer")
    return status != "infeasible"


def _solve(context: Context, question: Solve) -> Steps[None]:
    first_try = None if question.trace else (yield from _solve_compactly(context, question))
    if first_try and first_try.is_settled:
        return
    if question.trace:
        shortcuts = Shortcuts.REASONS
    elif context.backend is None:
        shortcuts = Shortcuts.CONSTRUCTIONS
    else:
        shortcuts = Shortcuts.LARGE_CONSTRUCTIONS  # a named backend does the solving itself, wherever it can
    try:
        encoding = yield from _encode(context, shortcuts)
    except InputError as error:
        if first_try and first_try.best and error.code == "too-large":
            raise MemoryError from None  # a limit keeps the solution that is in hand, and an error would lose it
        raise
    if encoding is None:
        return
    if question.trace and encoding.model.equations:
        raise InputError("this puzzle has no search to trace; only tilings and covers have")
    is_any_enough = question.any or encoding.model.costs is None
    task = Task("any" if is_any_enough else "best", None, context.settings.presolve, trace=question.trace)
    findings = yield from _search(context, encoding, task)
    if findings.is_refuted:
        yield from _certify(context, encoding, findings.backend)


def _solve_compactly(context: Context, question: Solve) -> Steps[Findings | None]:
    """Tries the kind's compact model, if it has one for this puzzle. The findings may leave the question open."""
    encode = context.kind.encode_compactly
    backend = context.backend or backend_named("native")
    if encode is None or backend.name != "native":
        return None
    started = perf_counter()
    encoding = encode(context.puzzle, context.limits.stop)
    if encoding is None:
        return None
    yield _preloaded(context, encoding.model, started)
    task = Task("any" if question.any or encoding.model.costs is None else "best")
    # The step has a name of its own, since a checkpoint may also hold parts of the full model.
    search = Search(context._replace(backend=backend), encoding, task, f"{task.goal}, compactly")
    yield search
    with suppress(Unsupported):
        search.run()
    return search.findings


def _count(context: Context, question: Count) -> Steps[None]:
    encoding = yield from _encode(context, Shortcuts.REASONS)
    if encoding is None:
        return
    wanted = yield from _wanted_solutions(context, encoding, question.optimal)
    if wanted is None:
        return
    if encoding.model.weights is not None:
        yield from _weigh(context, encoding, wanted)
        return
    task = Task("count", wanted.optimum, wanted.presolve)
    findings = yield from _search(context, encoding, task)
    if question.distinct and findings.count:
        orbits = _count_orbits(context, encoding, task, findings.count)
        yield HasCount(findings.backend, findings.count, True, orbits)


def _list(context: Context, question: Listing | Count, visit: Visit | None) -> Steps[None]:
    """A count comes here too, if it has to see each solution."""
    started = perf_counter()
    encoding = yield from _encode(context, Shortcuts.REASONS)
    if encoding is None:
        return
    if question.rotations_only:  # the search must then break no other symmetry, or it would skip mirror images
        encoding.model = encoding.model_under_rotations()
    if sorted_by(question) == "cost" and encoding.model.costs is None:
        raise InputError("this puzzle has no objective, so its solutions have no cost", "by")
    task = yield from _wanted_solutions(context, encoding, question.optimal)
    if task is None:
        return
    if isinstance(question, Count) and encoding.model.weights is not None:
        yield from _weigh(context, encoding, task)
    if (yield from _count_by_cost(context, encoding, task)):
        return
    show = _showing(context, encoding.model, task, started, visit)
    listed = 0

    def take(claim: HasSolution) -> bool:
        nonlocal listed
        if isinstance(question, Count):
            return False
        listed += 1
        show(claim)
        return listed == question.limit

    enumerator = Enumerator(context, encoding, task, take)
    yield enumerator
    enumerator.run()
    if not enumerator.tally.count:
        yield from no_solution(question, enumerator.tally.by, encoding.exhausted)
        yield from _certify(context, encoding, enumerator.tally.by)


def _showing(
    context: Context, model: Model, task: Task, started: float, visit: Visit | None
) -> Callable[[HasSolution], None]:
    """A function that gives `visit` the result of one of the task's solutions."""
    bounds: list[Claim] = []
    if model.costs is not None:
        bounds.append(CostsAtLeast(None, model.least_objective if task.optimum is None else task.optimum))

    def show(claim: HasSolution) -> None:
        if visit:
            result = result_of(context.puzzle, _ONE, [claim, *bounds])
            result.seconds = perf_counter() - started
            visit(result)

    return show


def _count_by_cost(context: Context, encoding: Encoding, listing: Task) -> Steps[bool]:
    """Has a backend count by cost with no listing, if that is the question and one can. Gives whether it did."""
    if sorted_by(context.question) != "cost" or is_up_to_symmetry(context.question):
        return False
    task = replace(listing, goal="count", breakdown="cost")
    for backend in able_backends(context.backend, encoding.model, task):
        with suppress(Unsupported):
            yield from _search(context._replace(backend=backend), encoding, task)
            return True
    return False


def _count_by_placements(context: Context, question: Count) -> Steps[None]:
    """With `distinct`, the frequencies are still those of all the solutions: a class of them has no one placement."""
    encoding = yield from _encode(context, Shortcuts.REASONS)
    if encoding is None:
        return
    listing = yield from _wanted_solutions(context, encoding, question.optimal)
    if listing is None:
        return
    if encoding.model.weights is not None:
        yield from _weigh(context, encoding, listing)
    findings, counts = yield from _frequencies(context, encoding, listing)
    if not findings.count:
        yield from no_solution(question, findings.backend, encoding.exhausted)
        yield from _certify(context, encoding, findings.backend)
        return
    tally = HasCount(findings.backend, findings.count, True, by_placements=encoding.uses(counts, findings.count))
    if question.distinct:
        tally.distinct = _count_orbits(context, encoding, replace(listing, goal="count"), findings.count)
    yield tally


def _frequencies(context: Context, encoding: Encoding, listing: Task) -> Steps[tuple[Findings, list[int]]]:
    task = replace(listing, goal="count", breakdown="variables")
    for backend in able_backends(context.backend, encoding.model, task):
        counter = FrequencyCount(context._replace(backend=backend), encoding, task)
        yield counter
        with suppress(Unsupported):
            return counter.findings, counter.run()
    counter = FrequencyCount(context, encoding, listing)
    yield counter
    return counter.findings, counter.run()


def _sample(context: Context, question: Sample, visit: Visit | None) -> Steps[None]:
    started = perf_counter()
    encoding = yield from _encode(context, Shortcuts.REASONS)
    if encoding is None:
        return
    listing = yield from _wanted_solutions(context, encoding, question.optimal)
    if listing is None:
        return
    task = replace(listing, goal="sample", samples=question.count)
    sampler = yield from _draw(context, encoding, task, _showing(context, encoding.model, task, started, visit))
    if not sampler.drawn:
        yield HasNone(sampler.findings.backend, encoding.exhausted)
        yield from _certify(context, encoding, sampler.findings.backend)


def _draw(context: Context, encoding: Encoding, task: Task, take: Callable[[HasSolution], None]) -> Steps[Sampler]:
    """Backends never race for samples, since the winner could change from run to run. The best are always listed."""
    for backend in able_backends(context.backend, encoding.model, task) if task.optimum is None else ():
        sampler = Sampler(context._replace(backend=backend), encoding, task, take)
        yield sampler
        try:
            sampler.run()
            return sampler
        except Unsupported:
            if sampler.drawn:
                raise
    sampler = ListingSampler(context, encoding, task, take)
    yield Figures({"sampling": "from a listing"})
    yield sampler
    sampler.run()
    return sampler


def _solve_separable(context: Context, question: Solve) -> Steps[None]:
    """The best solution that comes apart. Where there are costs, the cheapest ones are tried first, and then all."""
    encoding = yield from _encode(context, Shortcuts.REASONS)
    if encoding is None:
        return
    presolve = context.settings.presolve
    lower_bound = None
    if encoding.model.costs is not None and not question.any:
        cheapest = Findings(encoding.model, Task("best", None, presolve))
        complete(context, cheapest, "best")
        if cheapest.best:
            least = cheapest.best[0]
            yield CostsAtLeast(cheapest.backend, least)
            search = SeparableSearch(context, encoding, Task("all", least, presolve), least)
            yield search
            search.run()
            if search.incumbent:
                return
            lower_bound = least + 1
            yield CostsAtLeast(search.tally.by, lower_bound)

    search = SeparableSearch(context, encoding, Task("all", None, presolve), lower_bound)
    yield search
    search.run()
    tally = search.tally
    if not tally.is_complete:
        return
    if search.incumbent and search.incumbent.cost is not None:
        yield CostsAtLeast(tally.by, search.incumbent.cost)
    elif tally.distinct:
        yield HasNone(tally.by, context.kind.disassembler_for(context.puzzle).why_none(tally.distinct))
    else:
        yield HasNone(tally.by, encoding.exhausted)


def _encode(context: Context, shortcuts: Shortcuts) -> Steps[Encoding | None]:
    """None when the encoder has answered the question itself."""
    started = perf_counter()
    if context.settings.is_comparison and context.backend is not None:
        shortcuts = Shortcuts.NONE
    encoded = encode_or_settle(context.puzzle, shortcuts, context.limits.stop)
    if isinstance(encoded, Verdict):
        yield from _accept(context, encoded)
        return None
    yield _preloaded(context, encoded.model, started)
    return encoded


def _preloaded(context: Context, model: Model, started: float) -> Figures:
    """Has the backend import what the model needs. Gives the figures of an encoding that began at `started`."""
    finished = perf_counter()
    stats: dict[str, int | float | str] = {"variables": model.variables}
    if context.settings.is_comparison:
        stats |= {"constraints": model.constraints, "encode_seconds": round(finished - started, 6)}
    (context.backend or backend_named("native")).preload(model)
    return Figures(stats, start_up_seconds=perf_counter() - finished)


def _accept(context: Context, verdict: Verdict) -> Steps[None]:
    if verdict.solution is None:
        yield from no_solution(context.question, None, verdict.reason)
        return
    yield Figures({"method": verdict.reason})
    built = replayed(context.puzzle, None, verdict.solution)
    yield built
    if built.cost is not None:
        yield CostsAtLeast(None, built.cost)


def _search(context: Context, encoding: Encoding, task: Task) -> Steps[Findings]:
    search = Search(context, encoding, task)
    yield search
    search.run()
    return search.findings


def _weigh(context: Context, encoding: Encoding, listing: Task) -> Steps[None]:
    from .weighing import Weighing

    weighing = Weighing(context, encoding, listing)
    yield weighing
    weighing.run()


def _wanted_solutions(context: Context, encoding: Encoding, optimal: bool) -> Steps[Task | None]:
    """The task of going through all the solutions, or all the best. None if it turns out that there are none."""
    presolve = context.settings.presolve
    wants_best = optimal and encoding.model.costs is not None
    if not wants_best and not encoding.endless:
        return Task("all", None, presolve)
    findings = yield from _search(context, encoding, Task("best" if wants_best else "any", None, presolve))
    if findings.best is None:
        yield from _certify(context, encoding, findings.backend)
        return None
    if encoding.endless and (encoding.endless_at_no_cost or not wants_best):
        raise InputError(f"there are infinitely many solutions: {encoding.endless}")
    if not sees_each_solution(context.question):
        yield HasCount(findings.backend, 1, False)
    return Task("all", findings.best[0], presolve)


def _count_orbits(context: Context, encoding: Encoding, task: Task, solutions: int) -> int:
    """Burnside's lemma: there are as many orbits as a symmetry fixes solutions, on average."""
    from ..transforms.orbits import group_of
    from ..transforms.symmetry import conjugacy_classes, fixed_by

    is_by_rotations = keeps_mirror_images(context.question)
    model = encoding.model_under_rotations() if is_by_rotations else encoding.model
    step = "count under rotation" if is_by_rotations else "count under symmetry"  # a checkpoint may hold both
    group = group_of(model)
    total = solutions  # which the identity fixes
    for index, (permutation, class_size) in enumerate(conjugacy_classes(group)):
        context.limits.stop.check()
        fixed = Findings(fixed_by(model, permutation), task)
        complete(context, fixed, f"{step} {index}")
        total += class_size * fixed.count
    if total % len(group):
        raise BackendError("the counts contradict the board's symmetries")
    return total // len(group)


def _certify(context: Context, encoding: Encoding, backend: str | None) -> Steps[None]:
    """After a backend has refuted the model: the kind's own proof of that, if it has one."""
    certificate = encoding.certificate(context.limits.stop)
    if certificate is not None:
        yield certified(context.puzzle, backend, certificate)
