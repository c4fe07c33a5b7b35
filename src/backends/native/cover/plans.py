"""Forecasts a cover search from random descents, and deals its tree out to jobs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from ...._kernels import Stop
from ...protocol import Emit, Limits
from ..searching import spread_with_progress
from .searches import Method, Search, Start

_SUBTREES_A_JOB = 64
_FORECAST_SECONDS = 3e-5  # for each level of the tree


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
    return Forecast(method, method.estimate(ceiling, descents, stop))


def run_dealt(
    deal: Deal,
    starts: list[Start],
    search: Search,
    part: tuple[int, int],
    limits: Limits,
    counted: Callable[[int], None],
    emit: Emit,
) -> None:
    """Does one part of the search. Each piece belongs to one part, so under one deal the parts add up."""
    index, parts = part
    dealt = replace(search, parts=deal.pieces * parts, split_depth=deal.depth)

    def run(job: tuple[Start, int], stop: Stop) -> None:
        (option, weight), piece = job
        stop.check()
        if search.ceiling.value >= 0:
            outcome = deal.method.run(replace(dealt, first_option=option, part=piece), stop)
            counted(outcome.solutions * weight)
            if not outcome.is_complete:
                stop.check()

    jobs = [(start, piece) for piece in range(index, dealt.parts, parts) for start in starts]
    spread_with_progress(run, jobs, limits, emit)
