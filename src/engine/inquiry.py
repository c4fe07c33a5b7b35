"""One question on its way through. It turns what the encoder and the backends report into claims."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from time import perf_counter
from typing import TYPE_CHECKING, Any

from ..backends.protocol import Backend, Event, Limits, Task
from ..backends.registry import backend_named
from ..core.claims import Claim, CostsAtLeast, HasCount, HasNone, HasSolution, result_of
from ..core.errors import BackendError, Violation
from ..core.lazy import load
from ..core.puzzle import Puzzle, Solution
from ..core.question import Count, Question, Solve
from ..core.result import Result
from ..core.settings import Settings
from ..encoders.encoding import Encoding, Shortcuts, Verdict, encode_or_settle
from ..model import Array, Model
from .findings import Findings
from .local import run_here

if TYPE_CHECKING:
    from ..runtime.checkpoint import Checkpoint


class Inquiry:
    """Another thread may read its attributes, and call `so_far`."""

    def __init__(
        self, puzzle: Puzzle, question: Question, settings: Settings, backend: Backend | None, limits: Limits
    ) -> None:
        self.puzzle, self.question, self.settings, self.limits = puzzle, question, settings, limits
        self.backend = backend  # None for `auto`
        self.claims: list[Claim] = []
        self.stats: dict[str, int | float | str] = {}
        self.encoding: Encoding | None = None
        self.findings: Findings | None = None  # of the latest search of the puzzle's own model
        self.listener: Callable[[Event], None] | None = None
        self.checkpoint: Checkpoint | None = None
        self._is_searching = False
        self._started, self._start_up = perf_counter(), 0.0

    @property
    def seconds(self) -> float:
        """Importing a backend is start-up, and is left out."""
        return perf_counter() - self._started - self._start_up

    def all_claims(self) -> list[Claim]:
        """With those of the search that is under way."""
        findings = self.findings if self._is_searching else None
        return [*self.claims, *self._claims_of(findings)] if findings else self.claims

    def so_far(self) -> Result:
        result = result_of(self.puzzle, self.question, self.all_claims())
        result.stats = self.stats | self.findings.notes if self.findings else dict(self.stats)
        result.seconds = self.seconds
        return result

    def encode(self, shortcuts: Shortcuts) -> Model | None:
        """None when the encoder has answered."""
        if self.settings.is_comparison and self.backend is not None:
            shortcuts = Shortcuts.NONE
        encoded = encode_or_settle(self.puzzle, shortcuts, self.limits.stop)
        if isinstance(encoded, Verdict):
            self._accept(encoded)
            return None
        self.encoding = encoded
        model: Model = encoded.model
        self.stats["variables"] = model.variables
        if self.settings.is_comparison:
            self.stats |= {"constraints": model.constraints, "encode_seconds": round(self.seconds, 6)}
        before = perf_counter()
        (self.backend or backend_named("native")).preload(model)
        self._start_up += perf_counter() - before
        return model

    def _accept(self, verdict: Verdict) -> None:
        if verdict.solution is None:
            self.claims += self.none(None, verdict.reason)
            return
        self.stats["method"] = verdict.reason
        self.claims.append(built := self.replayed(None, verdict.solution))
        if built.cost is not None:
            self.claims.append(CostsAtLeast(None, built.cost))

    def search(self, task: Task) -> Findings:
        """Searches the puzzle's model. Whatever ends the search, what it found becomes claims."""
        assert self.encoding is not None
        findings = self.findings = Findings(self.encoding.model, task, self.listener)
        self._is_searching = True
        try:
            self.settle(findings, task.goal)
        finally:
            self.claims += self._claims_of(findings)
            self._is_searching = False
        return findings

    def settle(self, findings: Findings, step: str) -> None:
        """Does the findings' task, on any model. The checkpoint knows the work as this step."""
        if self.settings.scheduler is None and self.checkpoint is None:
            run_here(self.backend, findings, self.settings, self.limits)
        else:
            step += "" if findings.task.optimum is None else f" at {findings.task.optimum}"
            load(".engine.parts:settle")(self.backend, findings, self.settings, self.limits, self.checkpoint, step)
        findings.check_settled(self.limits.stop)

    def _claims_of(self, findings: Findings) -> Iterator[Claim]:
        assert self.encoding is not None
        by, model, best = findings.backend, findings.model, findings.best
        if findings.is_refuted or (findings.is_counted and not findings.count):
            yield from self.none(by, self.encoding.exhausted)
        if findings.task.goal == "count":
            awaits_distinct = isinstance(self.question, Count) and self.question.distinct
            yield HasCount(by, findings.count, findings.is_counted and not awaits_distinct)
            return
        if best is not None:
            yield self.decoded(by, best[1])
        if model.costs is not None:
            yield CostsAtLeast(by, findings.floor)

    def none(self, by: str | None, reason: str) -> list[Claim]:
        if isinstance(self.question, Solve):
            return [HasNone(by, reason)]
        return [HasNone(by, reason), HasCount.zero(by, self.question, True)]

    def decoded(self, by: str | None, values: Array) -> HasSolution:
        assert self.encoding is not None
        claim, model = self.replayed(by, self.encoding.decode(values)), self.encoding.model
        if claim.cost not in (None, expected := model.objective(values)):
            raise BackendError(f"the answer failed its check: it costs {claim.cost}, not {expected}")
        return claim

    def replayed(self, by: str | None, solution: Solution) -> HasSolution:
        """The only way to a claim of a solution."""
        try:
            return HasSolution(by, solution, self.puzzle.replay(solution))
        except Violation as violation:
            raise BackendError(f"the answer failed its check: {violation}") from None

    def certified(self, by: str | None, certificate: Any) -> HasNone:
        try:
            return HasNone(by, self.puzzle.check_certificate(certificate), certificate)
        except Violation as violation:
            raise BackendError(f"the certificate failed its check: {violation}") from None
