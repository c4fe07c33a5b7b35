"""Exact covers: finding one, the best or all, with the search that the model's own tree suits."""

from __future__ import annotations

from dataclasses import replace
from threading import Lock
from typing import Literal

from ...._kernels import Ceiling, Stop
from ....model import Array, Model
from ....runtime.threads import spread
from ...protocol import Bound, Counted, Emit, Found, Limits, Note, Refuted, Step, Task
from .counting import count, split
from .plans import Forecast, forecast, run_dealt
from .searches import UNLIMITED, Method, Prepared, Search

__all__ = ["run", "split"]

_MOVES: tuple[Literal["take", "take back", "stuck", "too costly"], ...] = ("take", "take back", "stuck", "too costly")
_FIRST_ROUND, _LAST_ROUND = 0.002, 0.5  # seconds for each search, before one is chosen


def run(model: Model, task: Task, limits: Limits, emit: Emit) -> None:
    if task.goal == "count":
        count(model, task, limits, emit)
    elif task.goal == "all":
        _list(model, task, limits, emit)
    else:
        _find(model, task, limits, emit)


def _list(model: Model, task: Task, limits: Limits, emit: Emit) -> None:
    """One thread serves, since each solution takes longer to check than to find."""
    prepared = Prepared(model, task.optimum is not None, False, 1, limits.stop)
    ceiling = Ceiling(0 if task.optimum is None else prepared.ceiling_for(task.optimum))
    method = _quickest(prepared, ceiling, limits).method
    emit(Note("method", method.name))
    outcome = method.run(Search(ceiling, found=lambda chosen: emit(Found(prepared.values(chosen)))), limits.stop)
    if not outcome.is_complete:
        limits.stop.check()
    emit(Counted(outcome.solutions, outcome.is_complete))


def _quickest(prepared: Prepared, ceiling: Ceiling, limits: Limits) -> Forecast:
    return min(
        (forecast(each, ceiling.value, limits.stop) for each in prepared.methods(False)), key=lambda f: f.seconds
    )


def _find(model: Model, task: Task, limits: Limits, emit: Emit) -> None:
    minimizes = task.goal == "best"
    prepared = Prepared(model, minimizes, not task.trace, limits.workers, limits.stop)
    ceiling, lock = Ceiling(UNLIMITED if minimizes else 0), Lock()
    best: int | None = None
    if minimizes:
        emit(Bound(prepared.least_cost))

    def found(chosen: Array) -> None:
        nonlocal best
        values = prepared.values(chosen)
        with lock:
            if best is None or model.objective(values) < best:
                best = model.objective(values)
                ceiling.value = prepared.ceiling_for(best - 1) if minimizes else -1
                emit(Found(values))

    def trace(move: int, subject: int) -> None:
        if ceiling.value >= 0:
            emit(Step(_MOVES[move], subject if _MOVES[move] == "stuck" else int(prepared.variables[subject])))

    search = Search(ceiling, found=found, seed=limits.seed)
    if task.trace:
        method = prepared.fewest_options(False)
        if not method.run(replace(search, trace=trace), limits.stop).is_complete:
            limits.stop.check()
    elif (winner := _take_turns(prepared, search, limits)) is not None:
        method = winner
    else:
        deal = _quickest(prepared, ceiling, limits).deal(prepared.starts, 1)
        method = deal.method
        run_dealt(deal, prepared.starts, search, (0, 1), limits, lambda _: None, emit)
    emit(Note("method", method.name))
    if best is None:
        emit(Refuted())
    elif minimizes:
        emit(Bound(best))


def _take_turns(prepared: Prepared, search: Search, limits: Limits) -> Method | None:
    """Gives each search ever longer tries, each in a new order, since one is often lucky where another is lost."""
    methods, finished = prepared.methods(False), list[Method]()
    unfinished, seconds = [option for option, _ in prepared.starts], _FIRST_ROUND

    def attempt(method: Method, stop: Stop) -> None:
        nodes = int(seconds / method.seconds_a_node) + len(prepared.cover.lower)
        for index, option in enumerate(starts):
            if finished:
                return
            share = max(nodes // (len(starts) - index), nodes // 8)
            outcome = method.run(replace(search, first_option=option, max_nodes=share), stop)
            stop.check()
            nodes -= outcome.nodes
            if outcome.is_complete:
                settled.add(option)
            if search.ceiling.value < 0 or len(settled) == len(starts):
                finished.append(method)
            if nodes <= 0:
                return

    while unfinished and seconds <= _LAST_ROUND:
        starts, settled = unfinished, set[int]()
        spread(attempt, methods, limits if seconds > 0.02 else Limits(limits.stop))
        if finished:
            return finished[0]
        unfinished = [option for option in starts if option not in settled]
        search, seconds = replace(search, seed=search.seed + 1), seconds * 3
    return None if unfinished else methods[0]
