"""The weighted count of a model: from a backend that can weigh, or else by adding up a listing."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal

from ..backends.protocol import Counted, Event, Found, Task, objection
from ..backends.registry import installed
from ..core.claims import Claim, HasCount, HasWeight, no_solution
from ..core.errors import BackendError
from ..core.question import sees_each_solution
from ..encoders.encoding import Encoding
from ..model import WEIGHT_ARITHMETIC
from .context import Context
from .findings import Findings
from .local import run_here
from .replay import decoded


class Weighing:
    """Counts and weighs the solutions that a listing would have. Like a listing, it runs whole, on this machine."""

    def __init__(self, context: Context, encoding: Encoding, listing: Task) -> None:
        self._context = context
        self._encoding = encoding
        weighted = replace(listing, goal="count", weighted=True)
        backends = [context.backend] if context.backend else installed()
        can_weigh = any(not objection(backend, encoding.model, weighted) for backend in backends)
        self.findings = Findings(encoding.model, weighted if can_weigh else listing, self._hear)
        self._listed = 0
        self._weight = Decimal(0)
        self._is_complete = False

    def run(self) -> None:
        context, findings = self._context, self.findings
        run_here(context.backend, findings, context.settings, context.limits)
        findings.check_settled(context.limits.stop)
        if not findings.task.weighted and findings.count != self._listed:
            raise BackendError("the backend's count differs from the solutions that it listed")
        self._is_complete = True

    def claims(self) -> list[Claim]:
        """A part of the sum bounds nothing, as weights may be negative. So only the whole is claimed."""
        question, backend = self._context.question, self.findings.backend
        weight = HasWeight(backend, self._weight)
        if sees_each_solution(question):  # the count comes from a later step, which breaks it down
            return [weight] if self._is_complete else []
        if not self._is_complete:
            return [HasCount(backend, self._listed, False)]
        if not self.findings.count:
            return no_solution(question, backend, self._encoding.exhausted)
        return [weight, HasCount(backend, self.findings.count, True)]

    def _hear(self, event: Event) -> None:
        if isinstance(event, Counted) and event.weighted is not None:
            self._weight = event.weighted
        elif isinstance(event, Found):
            decoded(self._context.puzzle, self._encoding, self.findings.backend, event.values)
            self._weight = WEIGHT_ARITHMETIC.add(self._weight, self._encoding.model.weight(event.values))
            self._listed += 1
