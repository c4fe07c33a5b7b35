"""Short tries of a cover's complete searches, each time in a new order."""

from __future__ import annotations

from dataclasses import replace

from ...._kernels import Stop
from ....runtime.threads import spread
from ...protocol import Limits
from .searches import Method, Prepared, Search

_WORTH_THREADS = 0.02  # seconds


class Turns:
    """A start that one search has gone all through is not tried again."""

    def __init__(self, prepared: Prepared, search: Search, limits: Limits) -> None:
        self._methods, self._search, self._limits = prepared.methods(False), search, limits
        self._items, self._starts = len(prepared.cover.lower), [option for option, _ in prepared.starts]
        self._settled, self._finished = set[int](), list[Method]()

    def take(self, seconds: float) -> Method | None:
        """The search that settled the task, if one did in about so long."""
        if not self._starts:
            return self._methods[0]
        limits = self._limits if seconds > _WORTH_THREADS else Limits(self._limits.stop)
        self._settled = set()
        spread(lambda method, stop: self._try(method, seconds, stop), self._methods, limits)
        self._starts = [option for option in self._starts if option not in self._settled]
        self._search = replace(self._search, seed=self._search.seed + 1)
        return self._finished[0] if self._finished else None

    def _try(self, method: Method, seconds: float, stop: Stop) -> None:
        nodes = int(seconds / method.seconds_a_node) + self._items
        for index, option in enumerate(self._starts):
            if self._finished or nodes <= 0:
                return
            share = max(nodes // (len(self._starts) - index), nodes // 8)
            outcome = method.run(replace(self._search, first_option=option, max_nodes=share), stop)
            stop.check()
            nodes -= outcome.nodes
            if outcome.is_complete:
                self._settled.add(option)
            if self._search.ceiling.value < 0 or len(self._settled) == len(self._starts):
                self._finished.append(method)
