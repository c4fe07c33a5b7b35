"""Counts in how many solutions each variable is used: by a backend's own method, or from a listing."""

from __future__ import annotations

import numpy as np

from ..backends.protocol import Event, Found, Task
from ..core.claims import Claim, HasCount
from ..core.errors import BackendError
from ..encoders.encoding import Encoding
from .context import Context
from .findings import Findings
from .search import complete


class FrequencyCount:
    """A count that is broken down by variables, or a listing that is tallied so. It claims only a lower bound."""

    def __init__(self, context: Context, encoding: Encoding, task: Task) -> None:
        self._context = context
        self._listed = 0
        self._tallies = np.zeros(encoding.model.variables, np.int64)
        self.findings = Findings(encoding.model, task, self._hear if task.goal == "all" else None)

    def claims(self) -> list[Claim]:
        return [HasCount(self.findings.backend, max(self._listed, self.findings.count), False)]

    def run(self) -> list[int]:
        """For each variable, the number of solutions in which it is above 0."""
        findings = self.findings
        complete(self._context, findings, findings.task.goal)
        if findings.task.goal == "all" or not findings.count:
            if findings.count != self._listed:
                raise BackendError("the backend's count differs from the solutions that it listed")
            tallies: list[int] = self._tallies.tolist()
            return tallies
        counts = findings.by_variable
        if counts is None or len(counts) != findings.model.variables or max(counts, default=0) > findings.count:
            raise BackendError(f"{findings.backend} gave frequencies that do not fit its count")
        return counts

    def _hear(self, event: Event) -> None:
        if isinstance(event, Found):
            self._listed += 1
            self._tallies += event.values != 0
