"""Draws a puzzle's solutions at random: by a backend's own method, or from a listing."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Container
from dataclasses import replace
from itertools import accumulate
from random import Random
from zlib import crc32

import numpy as np

from ..backends.protocol import Event, Found, Task
from ..core.claims import Claim, HasSamples, HasSolution
from ..core.errors import BackendError
from ..encoders.encoding import Encoding
from ..model import Array
from .context import Context
from .findings import Findings
from .replay import decoded
from .search import complete

_BUCKETS = 1 << 20
_MOST_KEPT_BYTES = 32 << 20  # of a first listing; with more, the solutions are listed a second time
_OVERHEAD_BYTES = 250  # of one kept solution


class Sampler:
    """Has a backend draw the samples of a task, and replays each before `take` gets it."""

    def __init__(self, context: Context, encoding: Encoding, task: Task, take: Callable[[HasSolution], None]) -> None:
        self._context = context
        self._encoding = encoding
        self._take = take
        self._wanted = task.samples
        self.drawn = 0
        self.findings = Findings(encoding.model, task, self._hear)

    def claims(self) -> list[Claim]:
        return [HasSamples(self.findings.backend, self.drawn)]

    def run(self) -> None:
        """Unless a limit raises, this ends with all the samples drawn; or with none, if there is no solution."""
        complete(self._context, self.findings, "sample")

    def _hear(self, event: Event) -> None:
        if isinstance(event, Found):
            self._give(event.values)

    def _give(self, values: Array) -> None:
        if self.drawn == self._wanted:
            raise BackendError(f"{self.findings.backend} drew more samples than were asked for")
        self._take(decoded(self._context.puzzle, self._encoding, self.findings.backend, values))
        self.drawn += 1


class ListingSampler(Sampler):
    """Lists the solutions, and takes those at random ranks. Any backend can serve.

    A backend's order may change from run to run, so the ranks are in an order of our own: by a hash, which names a
    solution's *bucket*, and within a bucket by the values. The first listing counts each bucket. If its solutions are
    too many to keep, a second one keeps just the buckets in which a rank falls.
    """

    def __init__(self, context: Context, encoding: Encoding, task: Task, take: Callable[[HasSolution], None]) -> None:
        super().__init__(context, encoding, task, take)
        self.findings = Findings(encoding.model, replace(task, goal="all", samples=0), self._hear)
        self._type = np.min_scalar_type(int(encoding.model.upper.max(initial=0)))
        self._sizes: Counter[int] = Counter()
        self._kept: defaultdict[int, list[tuple[bytes, bytes]]] = defaultdict(list)
        self._kept_bytes = 0
        self._needed: Container[int] | None = None  # the buckets of the second listing

    def run(self) -> None:
        self._list(self.findings)
        if not self._sizes:
            return
        places = self._random_places()
        if self._kept_bytes > _MOST_KEPT_BYTES:
            first_sizes = self._sizes
            self._sizes = Counter()
            self._needed = {bucket for bucket, _ in places}
            self._list(Findings(self.findings.model, self.findings.task, self._hear))
            if self._sizes != first_sizes:
                raise BackendError("two listings of the solutions differ")
        for members in self._kept.values():
            members.sort()
        for bucket, index in places:
            self._context.limits.stop.check()
            _, values = self._kept[bucket][index]
            self._give(np.frombuffer(values, self._type).astype(np.int64))

    def _list(self, findings: Findings) -> None:
        complete(self._context, findings, "all")
        if findings.count != self._sizes.total():
            raise BackendError("the backend's count differs from the solutions that it listed")

    def _random_places(self) -> list[tuple[int, int]]:
        """For each sample, its bucket and its index there."""
        buckets = sorted(self._sizes)
        starts = [0, *accumulate(self._sizes[bucket] for bucket in buckets)]
        random = Random(self._context.limits.seed)
        places = []
        for _ in range(self._wanted):
            rank = random.randrange(starts[-1])
            position = bisect_right(starts, rank) - 1
            places.append((buckets[position], rank - starts[position]))
        return places

    def _hear(self, event: Event) -> None:
        if not isinstance(event, Found):
            return
        values = event.values.astype(self._type)
        whole = values.tobytes()
        shown = self._encoding.model.shown
        key = whole if shown is None else values[shown].tobytes()
        bucket = crc32(key) % _BUCKETS
        self._sizes[bucket] += 1
        if self._needed is None:
            self._kept_bytes += len(whole) + _OVERHEAD_BYTES
            if self._kept_bytes > _MOST_KEPT_BYTES:
                self._kept.clear()
                return
        elif bucket not in self._needed:
            return
        self._kept[bucket].append((key, whole))
