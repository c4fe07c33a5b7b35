"""The state of one question while it is being answered."""

from __future__ import annotations

from time import perf_counter
from typing import NamedTuple, Protocol, TypeAlias

from ..core.claims import Claim, result_of
from ..core.puzzle import Puzzle
from ..core.question import Question
from ..core.result import Result
from .findings import Findings


class Ongoing(Protocol):
    """A search that is about to run. Its claims grow stronger as it goes, and stay when a limit ends it."""

    findings: Findings

    def claims(self) -> list[Claim]: ...


class Figures(NamedTuple):
    """For the result's `stats`."""

    stats: dict[str, int | float | str]
    start_up_seconds: float = 0.0
    """Time that went on importing a backend, which is left out of the result's `seconds`."""


Report: TypeAlias = Claim | Figures | Ongoing
"""What a step of a question yields."""


class SolveState:
    """All that has been established about one question so far.

    Only `run` adds to it. Any other thread may read it, as a progress line and a job's reports do.
    """

    def __init__(self, puzzle: Puzzle, question: Question) -> None:
        self.puzzle = puzzle
        self.question = question
        self.findings: Findings | None = None
        """Those of the latest search of the puzzle's own model; None while it is being encoded."""
        self._sources: list[Claim | Ongoing] = []
        self._stats: dict[str, int | float | str] = {}
        self._started = perf_counter()

    @property
    def seconds(self) -> float:
        return perf_counter() - self._started

    def add(self, report: Report) -> None:
        if isinstance(report, Claim):
            self._sources.append(report)
        elif isinstance(report, Figures):
            self._stats |= report.stats
            self._started += report.start_up_seconds
        else:
            self._sources.append(report)
            self.findings = report.findings

    def claims(self) -> list[Claim]:
        claims: list[Claim] = []
        for source in self._sources:
            claims += [source] if isinstance(source, Claim) else source.claims()
        return claims

    def result(self) -> Result:
        """What the claims so far allow to be said."""
        result = result_of(self.puzzle, self.question, self.claims())
        result.stats = self._stats | (self.findings.notes if self.findings else {})
        result.seconds = self.seconds
        return result
