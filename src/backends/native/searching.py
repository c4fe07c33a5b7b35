"""What the long searches of every family share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count

from ..._kernels import Stop
from ...runtime.threads import Item, spread
from ..protocol import Emit, Limits, Progress

LONGEST_SEARCH = 3600.0  # seconds; beyond this, good words and a bound are of more use than part of a full search
MOST_SET_BYTES = 256 << 20  # for all the information sets of one search


def spread_with_progress(work: Callable[[Item, Stop], None], jobs: Sequence[Item], limits: Limits, emit: Emit) -> None:
    """Runs the jobs on the workers, and emits the share that is done after each."""
    done = count(1)

    def do(job: Item, stop: Stop) -> None:
        work(job, stop)
        if len(jobs) > 1:
            emit(Progress(next(done) / len(jobs)))

    spread(do, jobs, limits)
