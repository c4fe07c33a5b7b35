"""The best solution so far, while a cover is searched for one solution or for the cheapest."""

from __future__ import annotations

from collections.abc import Callable
from threading import Lock
from typing import Literal

from ...._kernels import Ceiling
from ....model import Array, Model
from ...protocol import Bound, Emit, Found, Limits, Note, Partial, Refuted, Step
from .searches import UNLIMITED, Method, PreparedCover, Search

# In the order of Move in kernels/cover/cover.hpp.
_MOVES: tuple[Literal["take", "take back", "stuck", "too costly"], ...] = ("take", "take back", "stuck", "too costly")


class Incumbent:
    """The cost of the best solution so far. Each better one is emitted, and lowers the ceiling of the searches."""

    def __init__(self, minimizes: bool, emit: Emit) -> None:
        self._minimizes = minimizes
        self._emit = emit
        self._lock = Lock()
        self._best_cost: int | None = None

    def prepare(self, model: Model, limits: Limits, *, uses_symmetry: bool) -> tuple[PreparedCover, Search]:
        """Prepares the cover, with the settings of a search that reports to this incumbent.

        It may be called again for the same model with its items in another order.
        """
        prepared = PreparedCover(model, self._minimizes, uses_symmetry, limits.workers, limits.stop)
        ceiling = Ceiling(self._ceiling(prepared))
        if self._minimizes:
            self._emit(Bound(prepared.least_cost))

        def found(chosen: Array) -> None:
            values = prepared.values(chosen)
            with self._lock:
                if self._best_cost is None or model.objective(values) < self._best_cost:
                    self._best_cost = model.objective(values)
                    can_improve = self._best_cost > model.least_objective
                    ceiling.value = self._ceiling(prepared) if can_improve else -1
                    self._emit(Found(values))

        def partial(chosen: Array) -> None:
            self._emit(Partial(prepared.values(chosen)))

        return prepared, Search(ceiling, found=found, partial=partial, seed=limits.seed)

    def _ceiling(self, prepared: PreparedCover) -> int:
        """The ceiling that admits only solutions that are still wanted. −1 ends the searches."""
        if self._best_cost is None:
            return UNLIMITED if self._minimizes else 0
        return prepared.ceiling_for(self._best_cost - 1) if self._minimizes else -1

    def tracer(self, prepared: PreparedCover, search: Search) -> Callable[[int, int], None]:
        """A `Search.trace` that emits the kernel's moves as steps."""

        def trace(move: int, subject: int) -> None:
            if search.ceiling.value < 0:  # the search is over, and is only unwinding
                return
            if _MOVES[move] != "stuck":  # the subject is an option, and not an item
                subject = int(prepared.variables[subject])
            self._emit(Step(_MOVES[move], subject))

        return trace

    def conclude(self, method: Method) -> None:
        """Emits what a complete search has proved by ending: that there is no solution, or no better one."""
        self._emit(Note("method", method.name))
        if self._best_cost is None:
            self._emit(Refuted())
        elif self._minimizes:
            self._emit(Bound(self._best_cost))
