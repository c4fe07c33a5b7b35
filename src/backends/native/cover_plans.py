"""Forecasts a cover search from random descents, and runs it in parts."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from ..._kernels import Stop
from ...runtime.threads import spread
from ..protocol import Emit, Limits, Progress
from .cover_searches import Method, Prepared, Search

_SUBTREES_A_PART = 64


@dataclass(frozen=True)
class Forecast:
    method: Method
    nodes: list[float]  # by depth

    @property
    def seconds(self) -> float:
        return sum(self.nodes) * self.method.seconds_a_node

    def depth_with(self, nodes: float) -> int:
        """The first depth that is this wide, or else the widest."""
        return next(
            (depth for depth, width in enumerate(self.nodes) if width >= nodes), self.nodes.index(max(self.nodes))
        )


def forecast(method: Method, ceiling: int, stop: Stop) -> Forecast:
    descents = max(4, min(200, int(3e-5 / method.seconds_a_node)))
    return Forecast(method, method.estimate(ceiling, descents, stop))


def run_in_parts(
    prepared: Prepared,
    plan: Forecast,
    search: Search,
    share: tuple[int, int],
    limits: Limits,
    counted: Callable[[int], None],
    emit: Emit,
) -> None:
    """Does one share of the whole search. How it is cut depends on no setting of this machine, so shares add up."""
    pieces = max(1, (1 if plan.seconds < 0.05 else 16 if plan.seconds < 10 else 128) // len(prepared.starts))
    parts = pieces * share[1]
    depth = (
        plan.depth_with(_SUBTREES_A_PART * parts * len(prepared.starts)) - (prepared.starts[0][0] >= 0)
        if parts > 1
        else 0
    )
    jobs = [(start, part) for part in range(share[0], parts, share[1]) for start in prepared.starts]
    done = 0

    def run(job: tuple[tuple[int, int], int], stop: Stop) -> None:
        nonlocal done
        (option, weight), part = job
        stop.check()
        if search.ceiling.value < 0:
            return
        outcome = plan.method.run(
            replace(search, first_option=option, part=part, parts=parts, split_depth=max(depth, 0)), stop
        )
        counted(outcome.solutions * weight)
        if not outcome.is_complete:
            stop.check()
        done += 1
        emit(Progress(done / len(jobs)))

    spread(run, jobs, limits)
