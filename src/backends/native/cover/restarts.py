"""Short tries of a cover's complete searches, each time in a new order."""

from __future__ import annotations

from dataclasses import replace

from ...._kernels import Stop
from ....runtime.threads import spread
from ...protocol import Limits
from .searches import Method, PreparedCover, Search

_WORTH_THREADS = 0.02  # seconds; shorter tries run one after another


class Restarts:
    """Rounds of short tries of a cover's complete searches. A start that one has exhausted is not tried again."""

    def __init__(self, prepared: PreparedCover, search: Search, limits: Limits) -> None:
        self._methods = prepared.methods(only_counts=False)
        self._search = search
        self._limits = limits
        self._items = len(prepared.cover.lower)
        self._starts = [option for option, _ in prepared.starts]
        self._exhausted: set[int] = set()
        self._finished: list[Method] = []

    def try_each(self, seconds: float) -> Method | None:
        """Runs each search for about so long, with a new seed. Returns the one that settled the task, if any did."""
        if not self._starts:
            return self._methods[0]
        limits = self._limits if seconds > _WORTH_THREADS else Limits(self._limits.stop)
        self._exhausted = set()
        spread(lambda method, stop: self._try(method, seconds, stop), self._methods, limits)
        self._starts = [option for option in self._starts if option not in self._exhausted]
        self._search = replace(self._search, seed=self._search.seed + 1)
        return self._finished[0] if self._finished else None

    def _try(self, method: Method, seconds: float, stop: Stop) -> None:
        nodes = int(seconds / method.seconds_per_node) + self._items  # enough to reach a solution at all
        for index, option in enumerate(self._starts):
            if self._finished or nodes <= 0:
                return
            # An even share of the nodes that are left, but not so small that many starts all get nowhere.
            share = max(nodes // (len(self._starts) - index), nodes // 8)
            outcome = method.run(replace(self._search, first_option=option, max_nodes=share), stop)
            stop.check()
            nodes -= outcome.nodes
            if outcome.is_complete:
                self._exhausted.add(option)
            if self._search.ceiling.value < 0 or len(self._exhausted) == len(self._starts):
                self._finished.append(method)
