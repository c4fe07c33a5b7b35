"""Forecasts a cover search from random descents, and partitions its tree into jobs.

A task may be split into *parts*, which run apart and which a checkpoint records. Each part is in turn several *pieces*
of the tree, which its threads share.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from threading import Lock, get_ident

from ...._kernels import Ceiling, Stop
from ...protocol import Counted, Emit, Limits
from ..searching import spread_with_progress
from .searches import FIRST_CELL, Method, PreparedCover, Search, Start

_SUBTREES_A_JOB = 64  # so many even out their differences in size
_FORECAST_SECONDS = 3e-5  # for each level of the tree
_CLOSER = 16  # a long search is worth so many times the descents,
_LONGEST_LOOK = 0.03  # if they take no more than these seconds
_DOUBTED_NODES = 1 << 16  # in a cover with gaps, a forecast of fewer nodes is put to the test,
_TESTED_NODES = 1 << 18  # by a search of so many
_DESCENTS_WITH_GAPS = 2048


@dataclass(frozen=True)
class Partition:
    """A partition of a method's tree: a hash assigns each subtree at `depth` to a piece. Each part has `pieces`."""

    method: Method
    depth: int
    pieces: int


@dataclass(frozen=True)
class Forecast:
    """An estimate of the size of a method's tree."""

    method: Method
    nodes: list[float]  # by depth
    known_count: int | None = None  # of the solutions, if testing the forecast took the search to its end

    @property
    def seconds(self) -> float:
        return sum(self.nodes) * self.method.seconds_per_node

    def partition(self, starts: list[Start], parts: int) -> Partition:
        """A partition at the first depth that is wide enough to keep the jobs even, or else at the widest."""
        if self.seconds < 0.05:
            jobs = 1
        elif self.seconds < 10:
            jobs = 16
        else:
            jobs = 128
        pieces = max(1, jobs // (len(starts) * parts))
        if pieces * parts == 1:
            return Partition(self.method, 0, 1)
        width = min(_SUBTREES_A_JOB * pieces * parts * len(starts), max(self.nodes))
        depth = next(depth for depth, nodes in enumerate(self.nodes) if nodes >= width)
        first_option, _ = starts[0]
        if first_option >= 0:  # it is a level of the forecast, but not of the search
            depth = max(0, depth - 1)
        return Partition(self.method, depth, pieces)


def forecast(method: Method, ceiling: int, stop: Stop) -> Forecast:
    """Estimates the method's tree roughly, and again more closely if that takes little beside the search itself."""
    descents = max(4, min(200, int(_FORECAST_SECONDS / method.seconds_per_node)))
    rough = Forecast(method, method.estimate(ceiling, descents, stop))
    closer_look = _CLOSER * descents * len(rough.nodes) * method.seconds_per_node
    if closer_look < min(rough.seconds / 500, _LONGEST_LOOK):
        return Forecast(method, method.estimate(ceiling, _CLOSER * descents, stop))
    return rough


def quickest_exhaustive(
    prepared: PreparedCover, methods: list[Method], ceiling: Ceiling, ignores_costs: bool, stop: Stop
) -> Forecast:
    """The forecast of the quickest way through all the solutions.

    Branching on cells that may be gaps can hide nearly all of a tree below a long run of gaps, which random descents
    almost never follow. So a small forecast for such a cover is tested. If it proves wrong, the gaps are left for last.
    """
    best = min((forecast(method, ceiling.value, stop) for method in methods), key=lambda each: each.seconds)
    is_doubted = ignores_costs and best.method.name != FIRST_CELL and sum(best.nodes) < _DOUBTED_NODES
    if not is_doubted or not prepared.narrowing or not prepared.gaps_last:
        return best
    nodes = solutions = 0
    for option, weight in prepared.starts:
        outcome = prepared.narrowing.run(Search(ceiling, option, max_nodes=_TESTED_NODES - nodes), stop)
        stop.check()
        if not outcome.is_complete:
            return Forecast(prepared.gaps_last, prepared.gaps_last.estimate(ceiling.value, _DESCENTS_WITH_GAPS, stop))
        nodes += outcome.nodes
        solutions += outcome.solutions * weight
    return replace(best, known_count=solutions)


class RunningCount:
    """Adds up the counts of jobs on several threads, and reports each new total."""

    def __init__(self, emit: Emit) -> None:
        self.total = 0
        self._under_way: dict[int, int] = {}
        self._emit = emit
        self._lock = Lock()

    def update(self, so_far: int, finished: int = 0) -> int:
        """Takes the count so far of this thread's job, and returns that of all the jobs."""
        with self._lock:
            self.total += finished
            self._under_way[get_ident()] = so_far
            together = self.total + sum(self._under_way.values())
            self._emit(Counted(together, complete=False))
            return together

    def add(self, count: int) -> None:
        """Takes the final count of this thread's job."""
        self.update(0, count)


def run_part(
    partition: Partition,
    starts: list[Start],
    search: Search,
    part: tuple[int, int],
    limits: Limits,
    running_count: RunningCount,
    emit: Emit,
) -> None:
    """Runs one part of the search. Each piece belongs to one part, so under one partition the parts add up."""
    index, parts = part
    partitioned = replace(search, parts=partition.pieces * parts, split_depth=partition.depth)

    def run(job: tuple[Start, int], stop: Stop) -> None:
        (option, weight), piece = job
        stop.check()

        def progress(digits: list[int], _: float) -> None:
            running_count.update(digits[0] * weight)

        if search.ceiling.value >= 0:
            outcome = partition.method.run(
                replace(partitioned, first_option=option, part=piece, progress=progress), stop
            )
            running_count.add(outcome.solutions * weight)
            if not outcome.is_complete:
                stop.check()

    jobs = [(start, piece) for piece in range(index, partitioned.parts, parts) for start in starts]
    spread_with_progress(run, jobs, limits, emit)
