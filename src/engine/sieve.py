"""Goes through a puzzle's solutions one by one, tallies them, and passes on those that the question wants."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from .._kernels import Stopped
from ..backends.protocol import Event, Found, Task
from ..core import caps
from ..core.claims import HasCount, HasSolution
from ..core.errors import BackendError
from ..core.lazy import load
from ..core.question import is_up_to_symmetry, sorted_by
from ..model import Array, Model
from .findings import Findings
from .inquiry import Inquiry

Take = Callable[[HasSolution], bool]
"""Gets a wanted solution, and says whether that is enough."""


class Sieve:
    def __init__(self, inquiry: Inquiry, model: Model, take: Take) -> None:
        self._inquiry, self._model, self._take = inquiry, model, take
        question = inquiry.question
        self._orbits = load(".transforms.orbits:Orbits")(model) if is_up_to_symmetry(question) else None
        self._choice_in = inquiry.puzzle.counts_by.get(sorted_by(question) or "")
        self.tally = HasCount.zero(None, question, False)
        self.ceiling: int | None = None
        """A solution that costs so much, or more, is passed over."""
        self._has_enough = False

    def sift(self, task: Task) -> None:
        """Unless a limit raises, this ends with the tally complete, or when `take` has had enough."""
        inquiry, heard = self._inquiry, 0
        task = replace(task, up_to_symmetry=self._orbits is not None and self._choice_in is None)

        def listen(event: Event) -> None:
            nonlocal heard
            if isinstance(event, Found):
                heard, self.tally.by = heard + 1, findings.backend
                self._see(event.values)

        findings = inquiry.findings = Findings(self._model, task, listen)
        try:
            inquiry.settle(findings, task.goal)
        except Stopped:
            if self._has_enough:
                return
            raise
        if findings.count != heard:
            raise BackendError("the backend's count differs from the solutions that it listed")
        self.tally.by, self.tally.is_complete = findings.backend, True

    def _see(self, values: Array) -> None:
        inquiry, tally = self._inquiry, self.tally
        if self.ceiling is not None and self._model.objective(values) >= self.ceiling:
            return
        chosen = (values != 0).nonzero()[0].tolist() if self._orbits else []
        stands_for = self._orbits.led_by(chosen) if self._orbits else 1
        if not stands_for and not self._choice_in:
            return
        claim = inquiry.decoded(tally.by, values)
        if self._choice_in:
            self._tally_choice(self._choice_in(claim.solution), chosen)
        if not stands_for:
            return
        tally.count += stands_for
        if tally.distinct is not None:
            tally.distinct += 1
        if (tally.separable is None or self._comes_apart(claim)) and self._take(claim):
            self._has_enough = True
            inquiry.limits.stop.set()
            raise Stopped

    def _tally_choice(self, choice: tuple[str, ...], chosen: list[int]) -> None:
        assert self.tally.by_choice is not None
        if self.tally.distinct_by_choice is not None and self._orbits:
            self.tally.distinct_by_choice[choice] += self._orbits.leads_its_choice(chosen)
        self.tally.by_choice[choice] += 1

    def _comes_apart(self, claim: HasSolution) -> bool:
        assert self.tally.separable is not None
        inquiry = self._inquiry
        most_bytes = (inquiry.settings.memory_limit or 0) << 20 or caps.MATRIX_BYTES
        take_apart = load(".disassembly:take_apart")
        claim.disassembly = take_apart(inquiry.puzzle, claim.solution, most_bytes, inquiry.limits.stop)
        self.tally.separable += claim.disassembly is not None
        return claim.disassembly is not None
