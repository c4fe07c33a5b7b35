"""The search for one solution, or for ever better ones."""

from __future__ import annotations

from collections.abc import Callable
from threading import Lock
from typing import Literal

from ...._kernels import Ceiling
from ....model import Array, Model
from ...protocol import Bound, Emit, Found, Limits, Note, Refuted, Step
from .searches import UNLIMITED, Method, Prepared, Search

_MOVES: tuple[Literal["take", "take back", "stuck", "too costly"], ...] = ("take", "take back", "stuck", "too costly")


class Hunt:
    """The best solution so far, which lowers the ceiling of every search for a better one."""

    def __init__(self, minimizes: bool, emit: Emit) -> None:
        self._minimizes, self._emit, self._lock = minimizes, emit, Lock()
        self._best: int | None = None

    def prepare(self, model: Model, uses_symmetry: bool, limits: Limits) -> tuple[Prepared, Search]:
        """For the model, or for one that only has its items in another order."""
        prepared = Prepared(model, self._minimizes, uses_symmetry, limits.workers, limits.stop)
        ceiling = Ceiling(self._ceiling(prepared))
        if self._minimizes:
            self._emit(Bound(prepared.least_cost))

        def found(chosen: Array) -> None:
            values = prepared.values(chosen)
            with self._lock:
                if self._best is None or model.objective(values) < self._best:
                    self._best = model.objective(values)
                    ceiling.value = self._ceiling(prepared) if self._best > model.least_objective else -1
                    self._emit(Found(values))

        return prepared, Search(ceiling, found=found, seed=limits.seed)

    def _ceiling(self, prepared: Prepared) -> int:
        if self._best is None:
            return UNLIMITED if self._minimizes else 0
        return prepared.ceiling_for(self._best - 1) if self._minimizes else -1

    def tracer(self, prepared: Prepared, search: Search) -> Callable[[int, int], None]:
        def trace(move: int, subject: int) -> None:
            if search.ceiling.value >= 0:
                self._emit(Step(_MOVES[move], subject if _MOVES[move] == "stuck" else int(prepared.variables[subject])))

        return trace

    def conclude(self, method: Method) -> None:
        """For when a complete search has ended."""
        self._emit(Note("method", method.name))
        if self._best is None:
            self._emit(Refuted())
        elif self._minimizes:
            self._emit(Bound(self._best))
