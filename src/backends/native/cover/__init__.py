"""Exact covers: finding one, the best or all, with the search that the model's own tree suits."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...._kernels import Ceiling, CoverMatrix, Stop
from ....model import Model
from ...protocol import Counted, Emit, Found, Limits, Note, Task
from ..family import Family, preload_set_routines
from . import flows
from .beams import Beams
from .counting import count, split
from .hunt import Hunt
from .plans import Forecast, Tally, forecast, run_dealt
from .searches import Method, Prepared, Search
from .structure import structured
from .turns import Turns

__all__ = ["CoverFamily", "tree_size"]

_FIRST_ROUND, _LAST_ROUND = 0.002, 0.5  # seconds for each search, before one is chosen
_PATIENCE = 30  # beams go on while a complete search is forecast to take so many times as long as a round


class CoverFamily(Family):
    """Exact covers."""

    def run(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        if task.goal == "count":
            count(model, task, limits, emit)
        elif task.goal == "all":
            _list(model, task, limits, emit)
        else:
            _find(model, task, limits, emit)

    def split(self, model: Model, task: Task, parts: int, limits: Limits) -> list[Task]:
        return split(model, task, parts, limits)

    def preload(self, model: Model) -> None:
        preload_set_routines()
        flows.preload(model)


def _list(model: Model, task: Task, limits: Limits, emit: Emit) -> None:
    """One thread serves, since each solution takes longer to check than to find."""
    model = model if model.hints.cells or task.up_to_symmetry else structured(model, limits.stop)
    prepared = Prepared(model, task.optimum is not None, task.up_to_symmetry, 1, limits.stop)
    ceiling = Ceiling(0 if task.optimum is None else prepared.ceiling_for(task.optimum))
    method = _quickest(prepared.whole_searches(task.optimum is None, False), ceiling, limits).method
    emit(Note("method", method.name))
    search, listed = Search(ceiling, found=lambda chosen: emit(Found(prepared.values(chosen)))), 0
    for option, _ in prepared.starts:
        outcome = method.run(replace(search, first_option=option), limits.stop)
        listed += outcome.solutions
        if not outcome.is_complete:
            limits.stop.check()
    emit(Counted(listed))


def tree_size(model: Model, stop: Stop) -> int:
    """The nodes of a whole search of the cover alone, which always branches on the item with the fewest options."""
    assert model.cover is not None
    cover, options = model.cover, model.cover.options.select(np.flatnonzero(model.cover.options.sizes))
    matrix = CoverMatrix(options, cover.lower, cover.upper, np.zeros(options.height, np.int64))
    outcome = matrix.search(Search(Ceiling(0)), stop)
    stop.check()
    return outcome.nodes


def _quickest(methods: list[Method], ceiling: Ceiling, limits: Limits) -> Forecast:
    return min((forecast(method, ceiling.value, limits.stop) for method in methods), key=lambda each: each.seconds)


def _find(model: Model, task: Task, limits: Limits, emit: Emit) -> None:
    if not task.trace and flows.settle(model, task, emit):
        return
    beams = Beams(model, limits, emit) if task.goal == "any" and not task.trace and Beams.suit(model) else None
    if beams and beams.search(beams.head_start):
        return
    hunt = Hunt(task.goal == "best", emit)
    if task.trace:
        prepared, search = hunt.prepare(model, False, limits)
        traced = prepared.fewest_options(False)
        if not traced.run(replace(search, trace=hunt.tracer(prepared, search)), limits.stop).is_complete:
            limits.stop.check()
        hunt.conclude(traced)
        return
    if model.hints.cells:
        method = _race(*hunt.prepare(model, True, limits), beams, limits, emit)
    else:  # most plain covers are solved sooner than their structure is found
        method = Turns(*hunt.prepare(model, False, limits), limits).take(_FIRST_ROUND)
        method = method or _race(*hunt.prepare(structured(model, limits.stop), True, limits), None, limits, emit)
    if method:
        hunt.conclude(method)


def _race(prepared: Prepared, search: Search, beams: Beams | None, limits: Limits, emit: Emit) -> Method | None:
    """The complete search that settled the task, or None if a beam found a solution first.

    Each gets ever longer tries, since one is often lucky where another is lost. At last the quickest runs to its end.
    """
    turns, seconds, quickest = Turns(prepared, search, limits), _FIRST_ROUND, None
    while (winner := turns.take(seconds)) is None:
        if seconds * 3 > _LAST_ROUND:
            quickest = quickest or _quickest(prepared.methods(False), search.ceiling, limits)
            if beams is None or quickest.seconds < seconds * _PATIENCE:
                deal = quickest.deal(prepared.starts, 1)
                run_dealt(deal, prepared.starts, search, (0, 1), limits, Tally(lambda _: None), emit)
                return deal.method
        if beams and beams.search(seconds * beams.share):
            return None
        seconds *= 3
    return winner
