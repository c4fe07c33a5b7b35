"""Counts a cover's solutions: by a frontier count, or by a backtracking search where that has the smaller tree.

The *frontier count* fills the cells in order, breadth first, and merges partial covers that leave the same state. A
cover with few pieces in limited supply does that by `transfer` matrices, and any other by a queue for each cell. A
search needs a `Partition` of its tree; where the partition is None, the frontier count is meant.

A *key* is a text that says how a count is split into parts. It travels as `Task.partition`, and checkpoints
store it, so that parts counted in different runs add up. Keys and results call the frontier count "sweep".
"""

from __future__ import annotations

import re
from dataclasses import replace
from math import ceil, inf
from zlib import crc32

import numpy as np
from propcache import cached_property

from ...._kernels import Ceiling, Outcome, Stop
from ....core.errors import BackendError
from ....model import Covering, Model, Rows, digest_of
from ...protocol import Counted, Emit, Limits, Note, Progress, Task
from .. import timings
from ..searching import spread_with_progress
from . import transfer
from .digits import from_digits
from .partition import Forecast, Partition, RunningCount, forecast, quickest_exhaustive, run_part
from .searches import PreparedCover, Search, Start
from .structure import structured

_KEY_VERSION = 2  # raise this with any change to how the kernels, or the code here, assign work to parts
_TRIAL_NODES = 1 << 16  # of the frontier count, which is tried before anything is forecast
_LEFT_BY_MERGING = 0.1  # a cautious share of the tree, where the trial sees states merge
_TINY_NODES = 1000  # a search of no more is quicker than finding the structure of a plain cover
_SOON = 0.05  # seconds; for a frontier count this quick, no search is forecast
_NEVER = 1e6  # seconds; with a search this slow, merging is the only hope
_MUCH_MERGING = 0.2  # a share of the trial's nodes
_FEWEST_PARTS = 4
_SECONDS_A_PART = 0.5
_FRONTIER_COUNT = "sweep"

_FrontierJob = tuple[list[Start], int, int]  # starts, and which piece of how many


class Planner:
    """Chooses how to count, writes that down as a key, and reads it back. Only the choice depends on timings.

    `known_count` is set if the trial of the frontier count already finished, or if there is nothing to search.
    """

    def __init__(self, model: Model, optimum: int | None, limits: Limits, discovers_symmetry: bool = True) -> None:
        if optimum is not None and _can_count_cost_as_item(model, optimum):
            model = _with_cost_as_item(model, optimum)
            optimum = None
        self._is_plain = not model.hints.cells
        if self._is_plain and not _is_tiny(model, limits.stop):
            model = structured(model, limits.stop)
        self.ignores_costs = optimum is None
        self._limits = limits
        self._stop = limits.stop
        uses_symmetry = discovers_symmetry or model.symmetries is not None
        self.prepared = prepared = PreparedCover(model, optimum is not None, uses_symmetry, limits.workers, limits.stop)
        self.ceiling = Ceiling(0 if optimum is None else prepared.ceiling_for(optimum))
        self.known_count = None if prepared.starts else 0
        self._trial: Outcome | None = None  # None if the frontier count cannot take this cover
        if prepared.starts and self.ignores_costs and prepared.first_cell:
            trial = Search(Ceiling(0), max_nodes=_TRIAL_NODES)
            found, self._trial = _count_by_frontier(prepared, prepared.starts, trial, self._stop)
            self.known_count = found if self._trial.is_complete else None
        limits.stop.check()

    def count(self, emit: Emit) -> int:
        """Counts all the solutions, here."""
        if self.known_count is not None:
            if self.prepared.starts:
                emit(Note("method", _FRONTIER_COUNT))
            return self.known_count
        if self.prefers_transfer():
            total = transfer.count(self.prepared, self._limits, emit)
            if total is not None:
                return total
        if self._search and self._search.known_count is not None:
            emit(Note("method", self._search.method.name))
            return self._search.known_count
        partition = self._search.partition(self.prepared.starts, 1) if self._search else None
        return self.count_part(partition, (0, 1), emit)

    def count_part(self, partition: Partition | None, part: tuple[int, int], emit: Emit) -> int:
        emit(Note("method", partition.method.name if partition else _FRONTIER_COUNT))
        search = Search(self.ceiling)
        running_count = RunningCount(emit)
        if partition:
            run_part(partition, self.prepared.starts, search, part, self._limits, running_count, emit)
        else:
            _run_frontier_counts(self.prepared, search, part, self._limits, running_count, emit)
        return running_count.total

    def prefers_frontier(self) -> bool:
        return self._trial is not None and (self._trial.is_complete or self._search is None)

    def prefers_transfer(self) -> bool:
        return self.prefers_frontier() and transfer.suits(self.prepared)

    def choose(self, most_parts: int) -> tuple[Partition | None, int]:
        """A partition, and a number of parts. Each part repeats some work, so a short count gets few."""
        starts = self.prepared.starts
        if self._search is None:
            # A frontier count relies on merging. It loses least where each part is one start.
            return None, min(most_parts, max(len(starts), _FEWEST_PARTS))
        parts = int(min(most_parts, max(self._search.seconds / _SECONDS_A_PART, 2 * _FEWEST_PARTS)))
        return self._search.partition(starts, parts), parts

    @cached_property
    def _search(self) -> Forecast | None:
        """The quickest search, or None if the frontier count promises to be quicker."""
        prepared = self.prepared
        trial = self._trial
        if trial is not None and transfer.suits(prepared) and trial.merged > _MUCH_MERGING * trial.nodes:
            return None  # and a forecast of so deep a tree could take longer than the count
        methods = prepared.exhaustive_methods(self.ignores_costs, only_counts=True)
        frontier_seconds = inf
        if trial is not None:  # the frontier count has the tree of the first method, the first-cell search
            frontier_seconds = (
                sum(forecast(methods.pop(0), self.ceiling.value, self._stop).nodes) * timings.FRONTIER_NODE
            )
            if frontier_seconds < _SOON:
                return None
        best = quickest_exhaustive(prepared, methods, self.ceiling, self.ignores_costs, self._stop)
        if trial is None or best.known_count is not None:
            return best
        if best.seconds > min(frontier_seconds, _NEVER):
            return None
        # No forecast can see what merging saves. Where states merge, a search must promise a soon end and a clear lead.
        is_far_ahead = best.seconds * max(1, best.seconds / 3) < frontier_seconds * _LEFT_BY_MERGING
        if is_far_ahead or not self._states_merge(trial, best.seconds):
            return best
        return None

    def _states_merge(self, trial: Outcome, seconds_at_stake: float) -> bool:
        """Whether the frontier count merges enough states to matter: 1% in the trial, or 5% in a longer one.

        Merging may start late, so a long count is worth the longer trial.
        """
        if 100 * trial.merged > trial.nodes:
            return True
        nodes = max(2 * _TRIAL_NODES, int(min(seconds_at_stake / 40, 2) / timings.FRONTIER_NODE))
        _, longer = _count_by_frontier(
            self.prepared, self.prepared.starts, Search(Ceiling(0), max_nodes=nodes), self._stop
        )
        return longer.is_complete or 20 * longer.merged > longer.nodes

    def key_of(self, partition: Partition | None) -> str | None:
        """A text of all that decides which part a solution falls to. None for a frontier count that cannot be made."""
        prepared = self.prepared
        if partition:
            cover = digest_of([_KEY_VERSION, prepared.fingerprint(), self.ceiling.value])[:16]
            return f"{partition.method.name}; depth {partition.depth}; pieces {partition.pieces}; cover {cover}"
        if self._trial is None:
            return None
        if self._is_plain:
            return f"{_FRONTIER_COUNT}; cover {digest_of([_KEY_VERSION, prepared.fingerprint()])[:16]}"
        # A frontier count has no settings, so this is only a fingerprint. Stored checkpoints hold it in just this form.
        facts = _KEY_VERSION, prepared.starts, len(prepared.variables), (self._trial.nodes, self._trial.merged), None
        return f"{crc32(repr(facts).encode()):x}"

    def read(self, key: str) -> Partition | None:
        """The partition that a key states. The key fits this cover only if `key_of` gives it back."""
        stated = re.match(r"(.+); depth (\d+); pieces ([1-9]\d*);", key)
        if not stated:
            return None
        for method in self.prepared.counting_methods(self.ignores_costs):
            if method.name == stated[1]:
                return Partition(method, depth=int(stated[2]), pieces=int(stated[3]))
        return None


def _is_tiny(model: Model, stop: Stop) -> bool:
    """Whether a search ends sooner than a look at the matrix would."""
    if model.variables > _TINY_NODES:
        return False
    search = Search(Ceiling(0), max_nodes=_TINY_NODES)
    return PreparedCover(model, False, False, 1, stop).kernel.search(search, stop).is_complete


def _can_count_cost_as_item(model: Model, optimum: int) -> bool:
    """Whether `_with_cost_as_item` applies: the costs are 0 or 1, and the optimum is not below the offset.

    It may be below, since a model of what a symmetry fixes is asked for the optimum of the whole puzzle.
    """
    if model.costs is None or not model.hints.cells:
        return False
    return optimum >= model.offset and not (model.costs >> 1).any()


def _with_cost_as_item(model: Model, optimum: int) -> Model:
    """The model with no costs, and one more item that the options of cost 1 may cover as often as the optimum allows.

    The frontier count ignores costs, but it can count that item like a piece.
    """
    cover = model.cover
    assert cover is not None
    assert model.costs is not None
    options = cover.options.beside(Rows.of_dense(model.costs[:, None]))
    counted = Covering(options, np.append(cover.lower, 0), np.append(cover.upper, optimum - model.offset))
    costless = replace(model, cover=counted, costs=None)
    symmetries = model.symmetries
    return costless if symmetries is None else costless.with_symmetries(symmetries)


def split(model: Model, task: Task, parts: int, limits: Limits) -> list[Task]:
    """Splits a count into tasks that can run apart. A task whose key still fits is split as before."""
    if task.goal != "count":
        return [task]
    planner = Planner(model, task.optimum, limits)
    if planner.known_count is not None:
        return [task]
    earlier_key, stated_parts = _without_parts(task.partition)
    partition = planner.read(earlier_key)
    if planner.key_of(partition) == earlier_key:
        key = task.partition
        is_one_frontier = partition is None and len(planner.prepared.starts) == 1
        # A key that does not say its parts had as many as were asked for; or with one frontier, at most the fewest.
        parts = stated_parts or (min(parts, _FEWEST_PARTS) if is_one_frontier else parts)
    elif planner.prefers_transfer():
        return [task]  # any share of its states grows back to nearly all of them, so each part would take as long
    else:
        partition, parts = planner.choose(parts)
        key = f"{planner.key_of(partition)}; parts {parts}"
    return [replace(task, part=(index, parts), partition=key) for index in range(parts)]


def _without_parts(key: str) -> tuple[str, int | None]:
    """A key as `Planner.key_of` gives it, and the number of parts if that follows."""
    stated = re.fullmatch(r"(.*); parts ([1-9]\d{0,3})", key)
    return (stated[1], int(stated[2])) if stated else (key, None)


def count(model: Model, task: Task, limits: Limits, emit: Emit) -> None:
    """Counts the solutions of the task, or of its part."""
    planner = Planner(model, task.optimum, limits)
    if task.part is None:
        emit(Counted(planner.count(emit)))
        return
    key, _ = _without_parts(task.partition)
    partition = planner.read(key)
    if planner.key_of(partition) != key:
        raise BackendError("a part would split the search differently from the others; do all run the same Xomino?")
    emit(Counted(planner.count_part(partition, task.part, emit)))


def _run_frontier_counts(
    prepared: PreparedCover,
    search: Search,
    part: tuple[int, int],
    limits: Limits,
    running_count: RunningCount,
    emit: Emit,
) -> None:
    jobs = _frontier_jobs(prepared.starts, *part, limits.workers)

    def progress(digits: list[int], share: float) -> None:
        """There is no count until the frontier first reaches the last cell; till then, how far it is tells more."""
        so_far = running_count.update(from_digits(digits))
        if len(jobs) <= limits.workers:
            emit(Progress(None if so_far else share))

    def run(job: _FrontierJob, stop: Stop) -> None:
        starts, piece, pieces = job
        count, outcome = _count_by_frontier(
            prepared, starts, replace(search, part=piece, parts=pieces, progress=progress), stop
        )
        running_count.add(count)
        if not outcome.is_complete:
            stop.check()

    spread_with_progress(run, jobs, limits, emit)


def _frontier_jobs(starts: list[Start], index: int, parts: int, workers: int) -> list[_FrontierJob]:
    """The jobs of one part of a frontier count.

    States in different jobs cannot merge, so the jobs are few. What a part covers never depends on `workers`.
    """
    if len(starts) == 1:  # a state's piece is its hash modulo parts·workers, so its part is its hash modulo parts
        return [(starts, index + parts * worker, parts * workers) for worker in range(workers)]
    if parts == workers == 1:
        return [(starts, 0, 1)]
    jobs = parts if parts > 1 else 4 * workers
    pieces = ceil(jobs / len(starts))
    return [([start], piece, pieces) for start in starts for piece in range(pieces)][index::parts]


def _count_by_frontier(prepared: PreparedCover, starts: list[Start], search: Search, stop: Stop) -> tuple[int, Outcome]:
    assert prepared.first_cell is not None
    digits, outcome = prepared.first_cell.count_by_frontier(starts, search, prepared.memo_bytes, stop)
    return from_digits(digits), outcome
