"""Counts a cover's solutions: by a sweep that merges equal states, or by a search where that has the smaller tree."""

from __future__ import annotations

from dataclasses import replace
from threading import Lock
from zlib import crc32

import numpy as np

from ..._kernels import Ceiling, Outcome, Stop
from ...core.errors import BackendError
from ...model import Covering, Model, Rows
from ...runtime.threads import spread
from ..protocol import Counted, Emit, Limits, Note, Progress, Task
from .cover_plans import Forecast, forecast, run_in_parts
from .cover_searches import Prepared, Search

_CUT_VERSION = 2  # raise this with any change to how the kernels, or the code here, deal work out to parts
_QUICK_SWEEP = 1 << 16  # nodes, tried before anything is forecast
_LEFT_BY_MERGING = 0.1  # a cautious share of the tree, where the quick sweep sees states merge


def _with_cost_as_item(model: Model, optimum: int) -> Model:
    """Costs of 0 and 1 can be counted like a piece, which a sweep can merge on."""
    cover = model.cover
    assert cover is not None
    assert model.costs is not None
    options, item, most = cover.options, cover.options.width, optimum - model.offset
    columns = np.insert(options.columns, options.starts[1:][model.costs == 1], item)
    counted = Covering(
        Rows.of_sizes(options.sizes + model.costs, columns, item + 1),
        np.append(cover.lower, 0),
        np.append(cover.upper, most),
    )
    costless, symmetries = replace(model, cover=counted, costs=None), model.symmetries
    if symmetries is None:
        return costless
    return costless.with_symmetries(np.column_stack([symmetries, np.full(len(symmetries), item)]))


def _prepare(model: Model, task: Task, limits: Limits) -> tuple[Prepared, Ceiling, bool]:
    """The cover, the ceiling on its costs, and whether those matter."""
    optimum = task.optimum
    if optimum is not None and model.costs is not None and model.hints.cells and model.costs.max(initial=0) <= 1:
        model, optimum = _with_cost_as_item(model, optimum), None
    prepared = Prepared(model, optimum is not None, True, limits.workers, limits.stop)
    return prepared, Ceiling(0 if optimum is None else prepared.ceiling_for(optimum)), optimum is not None


def _quick_sweep(prepared: Prepared, uses_costs: bool, stop: Stop) -> tuple[int, Outcome] | None:
    if uses_costs or not prepared.first_cell:
        return None
    return _sweep(prepared, prepared.starts, Search(Ceiling(0), max_nodes=_QUICK_SWEEP), stop)


def _search_plan(
    prepared: Prepared, ceiling: Ceiling, uses_costs: bool, quick: Outcome | None, stop: Stop
) -> Forecast | None:
    """None where the sweep should count."""
    plans = [forecast(method, ceiling.value, stop) for method in prepared.methods(not uses_costs)]
    if quick is None:
        return min(plans, key=lambda plan: plan.seconds)
    # No forecast can see what merging saves, so a search has to promise both a soon end and a clear lead.
    by_sweep, by_search = (
        plans[0].seconds * (_LEFT_BY_MERGING if 100 * quick.merged > quick.nodes else 1),
        plans[1].seconds,
    )
    return plans[1] if by_search * max(1, by_search / 3) < by_sweep and by_search < 1e6 else None


def count(model: Model, task: Task, limits: Limits, emit: Emit) -> None:
    prepared, ceiling, uses_costs = _prepare(model, task, limits)
    share, total, lock = task.part or (0, 1), 0, Lock()
    search = Search(ceiling)

    def counted(solutions: int) -> None:
        nonlocal total
        with lock:
            total += solutions
            emit(Counted(total, complete=False))

    if not prepared.starts:
        emit(Counted(0))
        return
    found, quick = _quick_sweep(prepared, uses_costs, limits.stop) or (0, None)
    limits.stop.check()
    if quick and quick.is_complete and not task.part:
        emit(Note("method", "sweep"))
        emit(Counted(found))
        return

    plan = _search_plan(prepared, ceiling, uses_costs, quick, limits.stop)
    if task.part and task.cut != _cut(prepared, quick, plan):
        raise BackendError("a part would cut the search differently from the others; do all run the same Xomino?")
    if plan:
        emit(Note("method", plan.method.name))
        run_in_parts(prepared, plan, search, share, limits, counted, emit)
    else:
        emit(Note("method", "sweep"))
        jobs, done = _sweep_jobs(prepared.starts, share, limits.workers), 0

        def sweep(job: tuple[list[tuple[int, int]], int, int], stop: Stop) -> None:
            nonlocal done
            solutions, outcome = _sweep(prepared, job[0], replace(search, part=job[1], parts=job[2]), stop)
            counted(solutions)
            if not outcome.is_complete:
                stop.check()
            done += 1
            emit(Progress(done / len(jobs)))

        spread(sweep, jobs, limits)
    emit(Counted(total))


def _sweep_jobs(
    starts: list[tuple[int, int]], share: tuple[int, int], workers: int
) -> list[tuple[list[tuple[int, int]], int, int]]:
    """Starts, and which part of how many. States in different jobs cannot merge, so the jobs are few."""
    if len(starts) == 1:
        return [(starts, share[0] + share[1] * worker, share[1] * workers) for worker in range(workers)]
    if share[1] == workers == 1:
        return [(starts, 0, 1)]
    pieces = -(-(share[1] if share[1] > 1 else 4 * workers) // len(starts))
    return [([start], part, pieces) for start in starts for part in range(pieces)][share[0] :: share[1]]


def _sweep(prepared: Prepared, starts: list[tuple[int, int]], search: Search, stop: Stop) -> tuple[int, Outcome]:
    assert prepared.first_cell is not None
    digits, outcome = prepared.first_cell.sweep(starts, search, prepared.memo_bytes, stop)
    return sum(digit << 64 * place for place, digit in enumerate(digits)), outcome


def split(model: Model, task: Task, parts: int, limits: Limits) -> list[Task]:
    if task.goal != "count":
        return [task]
    prepared, ceiling, uses_costs = _prepare(model, task, limits)
    _, quick = _quick_sweep(prepared, uses_costs, limits.stop) or (0, None)
    limits.stop.check()
    if not prepared.starts or (quick and quick.is_complete):
        return [task]
    plan = _search_plan(prepared, ceiling, uses_costs, quick, limits.stop)
    if len(prepared.starts) == 1 and plan is None:
        parts = min(parts, 4)  # with no piece to anchor it, a sweep lives on merging, which parts would repeat
    return [replace(task, part=(index, parts), cut=_cut(prepared, quick, plan)) for index in range(parts)]


def _cut(prepared: Prepared, quick: Outcome | None, plan: Forecast | None) -> str:
    """A fingerprint of all that decides which part a solution falls to."""
    sweep = quick and (quick.nodes, quick.merged)
    search = plan and (plan.method.name, f"{plan.seconds:.4g}", [f"{nodes:.4g}" for nodes in plan.nodes])
    return f"{crc32(repr((_CUT_VERSION, prepared.starts, len(prepared.variables), sweep, search)).encode()):x}"
