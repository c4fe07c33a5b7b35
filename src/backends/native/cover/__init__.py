"""Exact covers: finding one, the best or all, with the search that suits the model's own tree.

The words are Knuth's: a solution is a set of *options* that covers each *item* the right number of times. The *cells*
are the items that a model's hints put first: each is covered exactly once, and their order follows a board.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...._kernels import Ceiling, CoverMatrix, Stop
from ....model import Array, Model
from ...protocol import Counted, Emit, Found, Limits, Note, Task
from ..family import Family, preload_set_routines
from . import flows
from .beam_turns import BeamTurns
from .counting import count, split
from .incumbent import Incumbent
from .partition import Forecast, RunningCount, forecast, quickest_exhaustive, run_part
from .restarts import Restarts
from .searches import Method, PreparedCover, Search
from .structure import structured

__all__ = ["CoverFamily", "first_solution", "tree_size", "tree_size_if_unique"]

# Seconds for each search in a round of restarts. After the last round, one search is chosen.
_FIRST_ROUND = 0.002
_LAST_ROUND = 0.5
_ROUND_GROWTH = 3
_PATIENCE = 30  # beams go on while a complete search is forecast to take so many times as long as a round


class CoverFamily(Family):
    """Exact covers."""

    def run(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        if task.goal == "sample" or task.breakdown:
            from . import statistics

            answer = {None: statistics.sample, "cost": statistics.by_cost, "variables": statistics.frequencies}
            answer[task.breakdown](model, task, limits, emit)
        elif task.goal == "count":
            count(model, task, limits, emit)
        elif task.goal == "all":
            _list(model, task, limits, emit)
        else:
            _find(model, task, limits, emit)

    def split(self, model: Model, task: Task, parts: int, limits: Limits) -> list[Task]:
        return [task] if task.breakdown else split(model, task, parts, limits)

    def breaks_down(self, model: Model, task: Task) -> bool:
        return True

    def can_sample(self, model: Model, task: Task) -> bool:
        return True

    def preload(self, model: Model) -> None:
        preload_set_routines()
        flows.preload(model)


def _list(model: Model, task: Task, limits: Limits, emit: Emit) -> None:
    """Emits every solution. One thread serves, since each takes longer to check than to find."""
    if not model.hints.cells and not task.up_to_symmetry:
        model = structured(model, limits.stop)
    uses_costs = task.optimum is not None
    prepared = PreparedCover(model, uses_costs, task.up_to_symmetry, 1, limits.stop)
    ceiling = Ceiling(0 if task.optimum is None else prepared.ceiling_for(task.optimum))
    methods = prepared.exhaustive_methods(not uses_costs, only_counts=False)
    method = quickest_exhaustive(prepared, methods, ceiling, not uses_costs, limits.stop).method
    emit(Note("method", method.name))
    search = Search(ceiling, found=lambda chosen: emit(Found(prepared.values(chosen))))
    listed = 0
    for option, _ in prepared.starts:
        outcome = method.run(replace(search, first_option=option), limits.stop)
        listed += outcome.solutions
        if not outcome.is_complete:
            limits.stop.check()
    emit(Counted(listed))


def tree_size(model: Model, stop: Stop, most: int | None = None) -> int:
    """The number of nodes in a full search of the cover alone, always branching on the item with the fewest options.

    The count ends at `most`.
    """
    assert model.cover is not None
    cover = model.cover
    options = model.cover.options.select(np.flatnonzero(model.cover.options.sizes))
    matrix = CoverMatrix(options, cover.lower, cover.upper, np.zeros(options.height, np.int64))
    search = Search(Ceiling(0))
    outcome = matrix.search(search if most is None else replace(search, max_nodes=most), stop)
    stop.check()
    return outcome.nodes if most is None else min(most, outcome.nodes)


def tree_size_if_unique(model: Model, chosen: Sequence[int], stop: Stop) -> int | None:
    """As `tree_size`, for what the chosen options leave of a cover without colors; None unless it has one solution."""
    assert model.cover is not None
    cover = model.cover
    uses = np.bincount(cover.options.select(np.array(chosen, np.int64)).columns, minlength=len(cover.lower))
    is_full = uses >= cover.upper
    is_open = (cover.options.sums(is_full[cover.options.columns]) == 0) & (cover.options.sizes > 0)
    is_open[list(chosen)] = False
    items = np.flatnonzero(~is_full)
    options = cover.options.select(np.flatnonzero(is_open)).only(items)
    lower = np.maximum(cover.lower - uses, 0)[items]
    ceiling = Ceiling(0)
    solutions = 0

    def found(_: Array) -> None:
        nonlocal solutions
        solutions += 1
        if solutions > 1:
            ceiling.value = -1  # which ends the search

    matrix = CoverMatrix(options, lower, (cover.upper - uses)[items], np.zeros(options.height, np.int64))
    outcome = matrix.search(Search(ceiling, found=found), stop)
    stop.check()
    return outcome.nodes if solutions == 1 else None


def first_solution(model: Model, order: Array, max_nodes: int, stop: Stop) -> Array | None:
    """The values of the first solution of the cover alone, when the options are tried in this order.

    None if the search finds none within `max_nodes`.
    """
    assert model.cover is not None
    cover = model.cover
    order = order[cover.options.sizes[order] > 0]
    values = np.zeros(model.variables, np.int64)
    ceiling = Ceiling(0)

    def found(chosen: Array) -> None:
        if ceiling.value == 0:
            values[order[chosen]] = 1
        ceiling.value = -1  # which ends the search

    matrix = CoverMatrix(cover.options.select(order), cover.lower, cover.upper, np.zeros(len(order), np.int64))
    matrix.search(Search(ceiling, max_nodes=max_nodes, found=found), stop)
    stop.check()
    return values if ceiling.value < 0 else None


def _quickest(methods: list[Method], ceiling: Ceiling, limits: Limits) -> Forecast:
    return min((forecast(method, ceiling.value, limits.stop) for method in methods), key=lambda each: each.seconds)


def _find(model: Model, task: Task, limits: Limits, emit: Emit) -> None:
    """Finds one solution or the cheapest: by a flow, a beam or a complete search, whichever first settles it."""
    if task.trace:
        _find_with_trace(model, task, limits, emit)
        return
    if flows.solve(model, task, limits.seed, emit):
        return
    beams = BeamTurns(model, limits, emit) if task.goal == "any" and BeamTurns.suit(model) else None
    if beams and beams.search(beams.head_start):
        return
    incumbent = Incumbent(task.goal == "best", emit)
    if not model.hints.cells:  # most plain covers are solved sooner than their structure is found
        prepared, search = incumbent.prepare(model, limits, uses_symmetry=False)
        method = Restarts(prepared, search, limits).try_each(_FIRST_ROUND)
        if method:
            incumbent.conclude(method)
            return
        model = structured(model, limits.stop)
    prepared, search = incumbent.prepare(model, limits, uses_symmetry=True)
    method = _race(prepared, search, beams, limits, emit)
    if method:
        incumbent.conclude(method)


def _find_with_trace(model: Model, task: Task, limits: Limits, emit: Emit) -> None:
    """Runs one plain search, and emits each of its steps."""
    incumbent = Incumbent(task.goal == "best", emit)
    prepared, search = incumbent.prepare(model, limits, uses_symmetry=False)
    method = prepared.fewest_options(only_counts=False)
    outcome = method.run(replace(search, trace=incumbent.tracer(prepared, search)), limits.stop)
    if not outcome.is_complete:
        limits.stop.check()
    incumbent.conclude(method)


def _race(
    prepared: PreparedCover, search: Search, beams: BeamTurns | None, limits: Limits, emit: Emit
) -> Method | None:
    """Returns the complete search that settled the task, or None if a beam found a solution first.

    Each gets ever longer tries, since one is often lucky where another is lost. At last the quickest runs to its end.
    """
    restarts = Restarts(prepared, search, limits)
    seconds = _FIRST_ROUND
    quickest = None
    while (winner := restarts.try_each(seconds)) is None:
        if seconds * _ROUND_GROWTH > _LAST_ROUND:
            quickest = quickest or _quickest(prepared.methods(only_counts=False), search.ceiling, limits)
            if beams is None or quickest.seconds < seconds * _PATIENCE:
                partition = quickest.partition(prepared.starts, 1)
                run_part(partition, prepared.starts, search, (0, 1), limits, RunningCount(lambda _: None), emit)
                return partition.method
        if beams and beams.search(seconds * beams.share):
            return None
        seconds *= _ROUND_GROWTH
    return winner
