"""Counts a cover's solutions: by a sweep that merges equal states, or by a search where that has the smaller tree.

A search needs a `Deal`. Where a deal is None, the sweep counts.
"""

from __future__ import annotations

import re
from dataclasses import replace
from math import inf
from zlib import crc32

import numpy as np

from ...._kernels import Ceiling, Outcome, Stop
from ....core.errors import BackendError
from ....model import Covering, Model, Rows, digest_of
from ...protocol import Counted, Emit, Limits, Note, Progress, Task
from .. import timings
from ..searching import spread_with_progress
from .plans import Deal, Tally, forecast, run_dealt
from .searches import Prepared, Search, Start
from .structure import structured

_CUT_VERSION = 2  # raise this with any change to how the kernels, or the code here, deal work out to parts
_TRIAL_NODES = 1 << 16  # swept before anything is forecast
_LEFT_BY_MERGING = 0.1  # a cautious share of the tree, where the trial sees states merge
_TINY_NODES = 1000
_SOON, _NEVER = 0.05, 1e6  # seconds

_SweepJob = tuple[list[Start], int, int]  # starts, and which piece of how many


class _Planner:
    """Chooses how to count, writes that down as a cut, and reads it back. Only the choice depends on timings."""

    def __init__(self, model: Model, optimum: int | None, limits: Limits) -> None:
        if optimum is not None and _can_count_cost_as_item(model, optimum):
            model, optimum = _with_cost_as_item(model, optimum), None
        self._is_plain = not model.hints.cells
        if self._is_plain and not _is_tiny(model, limits.stop):
            model = structured(model, limits.stop)
        self._ignores_costs, self._stop = optimum is None, limits.stop
        self.prepared = prepared = Prepared(model, optimum is not None, True, limits.workers, limits.stop)
        self.ceiling = Ceiling(0 if optimum is None else prepared.ceiling_for(optimum))
        self.known_count = None if prepared.starts else 0
        self._trial: Outcome | None = None  # which stays so if the sweep cannot count this cover
        if prepared.starts and self._ignores_costs and prepared.first_cell:
            found, self._trial = _sweep(
                prepared, prepared.starts, Search(Ceiling(0), max_nodes=_TRIAL_NODES), self._stop
            )
            self.known_count = found if self._trial.is_complete else None
        limits.stop.check()

    def choose(self, parts: int) -> Deal | None:
        prepared, trial = self.prepared, self._trial
        methods = prepared.whole_searches(self._ignores_costs, True)
        by_sweep = inf
        if trial is not None:  # the sweep has the tree of the first method, the first-cell search
            by_sweep = sum(forecast(methods.pop(0), self.ceiling.value, self._stop).nodes) * timings.SWEEP_NODE
            if by_sweep < _SOON:
                return None
        forecasts = (forecast(method, self.ceiling.value, self._stop) for method in methods)
        best = min(forecasts, key=lambda each: each.seconds)
        if trial is None:
            return best.deal(prepared.starts, parts)
        if best.seconds > min(by_sweep, _NEVER):
            return None
        # No forecast can see what merging saves. Where states merge, a search must promise a soon end and a clear lead.
        is_far_ahead = best.seconds * max(1, best.seconds / 3) < by_sweep * _LEFT_BY_MERGING
        if is_far_ahead or not self._states_merge(trial, best.seconds):
            return best.deal(prepared.starts, parts)
        return None

    def _states_merge(self, trial: Outcome, seconds_at_stake: float) -> bool:
        """Merging may start late, so a long count is worth a longer trial."""
        if 100 * trial.merged > trial.nodes:
            return True
        nodes = max(2 * _TRIAL_NODES, int(min(seconds_at_stake / 40, 2) / timings.SWEEP_NODE))
        _, longer = _sweep(self.prepared, self.prepared.starts, Search(Ceiling(0), max_nodes=nodes), self._stop)
        return longer.is_complete or 20 * longer.merged > longer.nodes

    def cut_of(self, deal: Deal | None) -> str | None:
        """All that decides which part a solution falls to. None for a sweep that cannot be made."""
        prepared = self.prepared
        if deal:
            cover = digest_of([_CUT_VERSION, prepared.fingerprint(), self.ceiling.value])[:16]
            return f"{deal.method.name}; depth {deal.depth}; pieces {deal.pieces}; cover {cover}"
        if self._trial is None:
            return None
        if self._is_plain:
            return f"sweep; cover {digest_of([_CUT_VERSION, prepared.fingerprint()])[:16]}"
        # A sweep has no settings, so this is only a fingerprint. Released checkpoints hold it, in just this form.
        facts = _CUT_VERSION, prepared.starts, len(prepared.variables), (self._trial.nodes, self._trial.merged), None
        return f"{crc32(repr(facts).encode()):x}"

    def read(self, cut: str) -> Deal | None:
        """The inverse of `cut_of`, for a cut that fits this cover. So writing the result down again is the test."""
        methods = {method.name: method for method in self.prepared.whole_searches(self._ignores_costs, True)}
        stated = re.match(r"(.+); depth (\d+); pieces ([1-9]\d*);", cut)
        return Deal(methods[stated[1]], int(stated[2]), int(stated[3])) if stated and stated[1] in methods else None


def _is_tiny(model: Model, stop: Stop) -> bool:
    """Whether a search ends sooner than a look at the matrix would."""
    if model.variables > _TINY_NODES:
        return False
    search = Search(Ceiling(0), max_nodes=_TINY_NODES)
    return Prepared(model, False, False, 1, stop).kernel.search(search, stop).is_complete


def _can_count_cost_as_item(model: Model, optimum: int) -> bool:
    """The optimum may be out of reach: a model of what a symmetry fixes is asked for that of the whole puzzle."""
    if model.costs is None or not model.hints.cells:
        return False
    return optimum >= model.offset and not (model.costs >> 1).any()


def _with_cost_as_item(model: Model, optimum: int) -> Model:
    """Costs of 0 and 1 can be counted like a piece, which a sweep can merge on."""
    cover = model.cover
    assert cover is not None
    assert model.costs is not None
    options = cover.options.beside(Rows.of_dense(model.costs[:, None]))
    counted = Covering(options, np.append(cover.lower, 0), np.append(cover.upper, optimum - model.offset))
    costless, symmetries = replace(model, cover=counted, costs=None), model.symmetries
    return costless if symmetries is None else costless.with_symmetries(symmetries)


def split(model: Model, task: Task, parts: int, limits: Limits) -> list[Task]:
    if task.goal != "count" or (planner := _Planner(model, task.optimum, limits)).known_count is not None:
        return [task]
    deal = planner.read(task.partition)
    if planner.cut_of(deal) != task.partition:
        deal = planner.choose(parts)
    if deal is None and len(planner.prepared.starts) == 1:
        parts = min(parts, 4)  # with no piece to anchor it, a sweep lives on merging, which parts would repeat
    cut = planner.cut_of(deal)
    assert cut is not None
    return [replace(task, part=(index, parts), partition=cut) for index in range(parts)]


def count(model: Model, task: Task, limits: Limits, emit: Emit) -> None:
    planner = _Planner(model, task.optimum, limits)
    prepared, search, part = planner.prepared, Search(planner.ceiling), task.part or (0, 1)
    if task.part is None and planner.known_count is not None:
        if prepared.starts:
            emit(Note("method", "sweep"))
        emit(Counted(planner.known_count))
        return
    deal = planner.read(task.partition) if task.part else planner.choose(1)
    if task.part and planner.cut_of(deal) != task.partition:
        raise BackendError("a part would cut the search differently from the others; do all run the same Xomino?")
    emit(Note("method", deal.method.name if deal else "sweep"))
    tally = Tally(emit)
    if deal:
        run_dealt(deal, prepared.starts, search, part, limits, tally, emit)
    else:
        _run_sweeps(prepared, search, part, limits, tally, emit)
    emit(Counted(tally.total))


def _run_sweeps(
    prepared: Prepared, search: Search, part: tuple[int, int], limits: Limits, tally: Tally, emit: Emit
) -> None:
    jobs = _sweep_jobs(prepared.starts, *part, limits.workers)

    def progress(digits: list[int], share: float) -> None:
        """A sweep has no count until it first reaches the last cell; till then, how far it is tells more."""
        so_far = tally.update(_number(digits))
        if len(jobs) <= limits.workers:
            emit(Progress(None if so_far else share))

    def sweep(job: _SweepJob, stop: Stop) -> None:
        starts, piece, pieces = job
        count, outcome = _sweep(prepared, starts, replace(search, part=piece, parts=pieces, progress=progress), stop)
        tally.add(count)
        if not outcome.is_complete:
            stop.check()

    spread_with_progress(sweep, jobs, limits, emit)


def _sweep_jobs(starts: list[Start], index: int, parts: int, workers: int) -> list[_SweepJob]:
    """States in different jobs cannot merge, so the jobs are few. What a part covers never depends on `workers`."""
    if len(starts) == 1:  # a state's piece is its hash modulo parts·workers, so its part is its hash modulo parts
        return [(starts, index + parts * worker, parts * workers) for worker in range(workers)]
    if parts == workers == 1:
        return [(starts, 0, 1)]
    pieces = -(-(parts if parts > 1 else 4 * workers) // len(starts))
    return [([start], piece, pieces) for start in starts for piece in range(pieces)][index::parts]


def _sweep(prepared: Prepared, starts: list[Start], search: Search, stop: Stop) -> tuple[int, Outcome]:
    assert prepared.first_cell is not None
    digits, outcome = prepared.first_cell.sweep(starts, search, prepared.memo_bytes, stop)
    return _number(digits), outcome


def _number(digits: list[int]) -> int:
    return sum(digit << 64 * place for place, digit in enumerate(digits))
