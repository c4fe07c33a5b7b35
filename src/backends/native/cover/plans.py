"""Forecasts a cover search from random descents, and deals its tree out to jobs."""

from __future__ import annotations

from dataclasses import dataclass, replace
from threading import Lock, get_ident

from ...._kernels import Stop
from ...protocol import Counted, Emit, Limits
from ..searching import spread_with_progress
from .searches import Method, Search, Start

_SUBTREES_A_JOB = 64
_FORECAST_SECONDS = 3e-5  # for each level of the tree
_CLOSER, _LONGEST_LOOK = 16, 0.03  # a long search is worth so many times the descents, up to so many seconds


@dataclass(frozen=True)
class Deal:
    """The method's subtrees at `depth` are dealt out by a hash, into so many `pieces` for each part of the task."""

    method: Method
    depth: int
    pieces: int


@dataclass(frozen=True)
class Forecast:
    method: Method
    nodes: list[float]  # by depth

    @property
    def seconds(self) -> float:
        return sum(self.nodes) * self.method.seconds_a_node

    def deal(self, starts: list[Start], parts: int) -> Deal:
        """At the first depth that is wide enough to keep the jobs even, or else at the widest."""
        pieces = max(1, (1 if self.seconds < 0.05 else 16 if self.seconds < 10 else 128) // len(starts))
        if pieces * parts == 1:
            return Deal(self.method, 0, 1)
        width = min(_SUBTREES_A_JOB * pieces * parts * len(starts), max(self.nodes))
        depth = next(depth for depth, nodes in enumerate(self.nodes) if nodes >= width)
        has_first_option = starts[0][0] >= 0  # which is a level of the forecast, but not of the search
        return Deal(self.method, max(0, depth - has_first_option), pieces)


def forecast(method: Method, ceiling: int, stop: Stop) -> Forecast:
    descents = max(4, min(200, int(_FORECAST_SECONDS / method.seconds_a_node)))
    rough = Forecast(method, method.estimate(ceiling, descents, stop))
    closer_look = _CLOSER * descents * len(rough.nodes) * method.seconds_a_node
    if closer_look < min(rough.seconds / 500, _LONGEST_LOOK):
        return Forecast(method, method.estimate(ceiling, _CLOSER * descents, stop))
    return rough


class Tally:
    """Adds up the counts of jobs on several threads, and reports each new total."""

    def __init__(self, emit: Emit) -> None:
        self.total, self._under_way, self._emit, self._lock = 0, dict[int, int](), emit, Lock()

    def update(self, so_far: int, finished: int = 0) -> int:
        """Takes the count so far of this thread's job, and gives that of all."""
        with self._lock:
            self.total += finished
            self._under_way[get_ident()] = so_far
            self._emit(Counted(together := self.total + sum(self._under_way.values()), complete=False))
            return together

    def add(self, count: int) -> None:
        self.update(0, count)


def run_dealt(
    deal: Deal,
    starts: list[Start],
    search: Search,
    part: tuple[int, int],
    limits: Limits,
    tally: Tally,
    emit: Emit,
) -> None:
    """Does one part of the search. Each piece belongs to one part, so under one deal the parts add up."""
    index, parts = part
    dealt = replace(search, parts=deal.pieces * parts, split_depth=deal.depth)

    def run(job: tuple[Start, int], stop: Stop) -> None:
        (option, weight), piece = job
        stop.check()

        def progress(digits: list[int], _: float) -> None:
            tally.update(digits[0] * weight)

        if search.ceiling.value >= 0:
            outcome = deal.method.run(replace(dealt, first_option=option, part=piece, progress=progress), stop)
            tally.add(outcome.solutions * weight)
            if not outcome.is_complete:
                stop.check()

    jobs = [(start, piece) for piece in range(index, dealt.parts, parts) for start in starts]
    spread_with_progress(run, jobs, limits, emit)
