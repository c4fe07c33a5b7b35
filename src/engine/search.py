"""Gives a task to a backend, and turns what that reports into claims."""

from __future__ import annotations

from functools import partial

from ..backends.protocol import Task
from ..core.claims import Claim, CostsAtLeast, HasCount, HasSolution, no_solution
from ..core.question import Count
from ..encoders.encoding import Encoding
from ..model import Array
from .context import Context
from .findings import Findings
from .local import run_here
from .replay import decoded, decoded_partial


def complete(context: Context, findings: Findings, step: str) -> None:
    """Does the findings' task, on any model. Only a limit, which raises, leaves it unfinished.

    `step` is the name under which a checkpoint keeps the work. Stored checkpoints hold it, so it must not change.
    """
    settings = context.settings
    if settings.scheduler is None and context.checkpoint is None:
        run_here(context.backend, findings, settings, context.limits)
    else:
        from . import parts

        if findings.task.optimum is not None:
            step += f" at {findings.task.optimum}"
        parts.settle(context.backend, findings, settings, context.limits, context.checkpoint, step)
    findings.check_settled(context.limits.stop)


class Search:
    """One task on the puzzle's own model. Its claims can be read at any moment, from any thread.

    A checkpoint keeps the work under the name `step`, which by default is the task's goal.
    """

    def __init__(self, context: Context, encoding: Encoding, task: Task, step: str | None = None) -> None:
        self._step = step or task.goal
        self._context = context
        self._encoding = encoding
        self.findings = Findings(encoding.model, task, context.listener and partial(context.listener, encoding))
        self._replayed: tuple[Array, HasSolution] | None = None

    def run(self) -> None:
        complete(self._context, self.findings, self._step)

    def claims(self) -> list[Claim]:
        findings, question = self.findings, self._context.question
        backend, best = findings.backend, findings.best
        claims: list[Claim] = []
        if findings.is_refuted or (findings.is_counted and not findings.count):
            claims += no_solution(question, backend, self._encoding.exhausted)
        if findings.task.goal == "count":
            awaits_distinct = isinstance(question, Count) and question.distinct
            is_complete = findings.is_counted and not awaits_distinct
            return [*claims, HasCount(backend, findings.count, is_complete, by_cost=findings.by_cost)]
        if best is not None:
            claims.append(self._solution(backend, best[1]))
        elif findings.partial is not None and not findings.is_refuted:
            claims += decoded_partial(self._context.puzzle, self._encoding, backend, findings.partial)
        if findings.model.costs is not None:
            claims.append(CostsAtLeast(backend, findings.lower_bound))
        return claims

    def _solution(self, backend: str | None, values: Array) -> HasSolution:
        """Replaying a large board takes a while, so the same values are replayed only once."""
        known = self._replayed
        if known is None or known[0] is not values or known[1].by != backend:
            known = self._replayed = values, decoded(self._context.puzzle, self._encoding, backend, values)
        return known[1]
