"""Goes through a puzzle's solutions one by one, for the questions that must see each of them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from .._kernels import Stopped
from ..backends.protocol import Event, Found, Task
from ..core import caps
from ..core.claims import Claim, Disassembly, HasCount, HasSolution
from ..core.errors import BackendError
from ..core.question import is_up_to_symmetry, sorted_by
from ..encoders.encoding import Encoding
from ..model import Array
from .context import Context
from .findings import Findings
from .replay import decoded
from .search import complete

Take = Callable[[HasSolution], bool]
"""Gets a solution that the question wants, and says whether that is enough."""


class _TakingApart:
    """One disassembler for all the solutions, since what it learns from one serves the others."""

    def __init__(self, context: Context, encoding: Encoding) -> None:
        self._disassembler = context.kind.disassembler_for(context.puzzle)
        self._most_bytes = (context.settings.memory_limit or 0) << 20 or caps.MATRIX_BYTES
        self._stop = context.limits.stop
        self.screen = self._disassembler.screen(encoding.move, self._most_bytes, self._stop)

    def disassembly_of(self, claim: HasSolution) -> Disassembly | None:
        return self._disassembler.disassembly_of(claim.solution, self._most_bytes, self._stop)


class Enumerator:
    """Tallies the solutions of a model, and passes on those that are wanted.

    Up to symmetry, only one representative of each orbit is wanted; with `disassemble`, only those that come apart.
    Each that is wanted is replayed. An assembly that cannot come apart is only counted, so it is not even decoded.
    """

    def __init__(self, context: Context, encoding: Encoding, task: Task, take: Take) -> None:
        self._context = context
        self._encoding = encoding
        self._take = take
        self._orbits = None
        if is_up_to_symmetry(context.question):
            from ..transforms.orbits import Orbits

            self._orbits = Orbits(encoding.model)
        self._choice_in = context.puzzle.counts_by.get(sorted_by(context.question) or "")
        self._heard = 0
        self._has_enough = False
        self.tally = HasCount.zero(None, context.question, False)
        self._taking_apart = None if self.tally.separable is None else _TakingApart(context, encoding)
        task = replace(task, up_to_symmetry=self._orbits is not None and self._choice_in is None)
        self.findings = Findings(encoding.model, task, self._hear)

    def claims(self) -> list[Claim]:
        return [self.tally]

    def run(self) -> None:
        """Unless a limit raises, this ends with the tally complete, or when `take` has had enough."""
        try:
            complete(self._context, self.findings, self.findings.task.goal)
        except Stopped:
            if self._has_enough:
                return
            raise
        if self.findings.count != self._heard:
            raise BackendError("the backend's count differs from the solutions that it listed")
        self.tally.by = self.findings.backend
        self.tally.is_complete = True

    def _hear(self, event: Event) -> None:
        if isinstance(event, Found):
            self._heard += 1
            self.tally.by = self.findings.backend
            self._see(event.values)

    def _see(self, values: Array) -> None:
        tally = self.tally
        chosen = (values != 0).nonzero()[0].tolist() if self._orbits or self._taking_apart else []
        orbit_size = self._orbits.size_if_representative(chosen) if self._orbits else 1
        if not orbit_size and not self._choice_in:
            return
        claim = None
        if self._choice_in or not self._taking_apart:
            claim = self._decoded(values)
        if claim and self._choice_in:
            self._tally_choice(self._choice_in(claim.solution), chosen)
        if not orbit_size:
            return
        tally.count += orbit_size
        if tally.by_cost is not None:
            cost = self._encoding.model.objective(values)
            tally.by_cost[cost] = tally.by_cost.get(cost, 0) + orbit_size
        if tally.distinct is not None:
            tally.distinct += 1
        if self._taking_apart and not self._taking_apart.screen(chosen):
            return
        claim = claim or self._decoded(values)
        if self._comes_apart(claim) and self._take(claim):
            self._has_enough = True
            self._context.limits.stop.set()
            raise Stopped

    def _decoded(self, values: Array) -> HasSolution:
        return decoded(self._context.puzzle, self._encoding, self.tally.by, values)

    def _tally_choice(self, choice: tuple[str, ...], chosen: list[int]) -> None:
        assert self.tally.by_choice is not None
        if self.tally.distinct_by_choice is not None and self._orbits:
            self.tally.distinct_by_choice[choice] += self._orbits.represents_its_piece_set(chosen)
        self.tally.by_choice[choice] += 1

    def _comes_apart(self, claim: HasSolution) -> bool:
        """Gives the claim its disassembly, and tallies that. True also if the question does not ask for one."""
        if self._taking_apart is None:
            return True
        assert self.tally.separable is not None
        claim.disassembly = self._taking_apart.disassembly_of(claim)
        if claim.disassembly is None:
            return False
        self.tally.separable += 1
        return True


class SeparableSearch(Enumerator):
    """Looks for ever cheaper solutions that come apart, until one meets the lower bound. With no bound, any will do."""

    def __init__(self, context: Context, encoding: Encoding, task: Task, lower_bound: int | None) -> None:
        super().__init__(context, encoding, task, self._keep)
        self._lower_bound = lower_bound
        self.incumbent: HasSolution | None = None

    def claims(self) -> list[Claim]:
        return [self.incumbent] if self.incumbent else []

    def _see(self, values: Array) -> None:
        best_cost = self.incumbent.cost if self.incumbent else None
        if best_cost is None or self._encoding.model.objective(values) < best_cost:
            super()._see(values)

    def _keep(self, claim: HasSolution) -> bool:
        self.incumbent = claim
        return self._lower_bound is None or claim.cost == self._lower_bound
