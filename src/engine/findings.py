"""What backends have reported about one task so far."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from threading import Lock

from .._kernels import Stop
from ..backends.protocol import Bound, Counted, Event, Found, Note, Partial, Progress, Refuted, Step, Task
from ..core.errors import BackendError
from ..model import Array, Model


class Findings:
    """The state of one task: the best solution (the incumbent), the best lower bound, and the count so far.

    Backends report to `emit`, from any thread. Each event is then passed on to the `listener`.
    """

    def __init__(self, model: Model, task: Task, listener: Callable[[Event], None] | None = None) -> None:
        if model.shown is not None and task.goal in ("any", "best"):
            model = replace(model, shown=None)  # so that a backend which cannot project may still solve it
        self.model = model
        self.task = task
        self._listener = listener
        self.best: tuple[int, Array] | None = None  # its objective, and its values
        self.partial: Array | None = None  # the one with the most options
        self.bound: int | None = None
        self.is_refuted = False
        self.count = 0
        self.is_counted = False
        self.by_cost: dict[int, int] | None = None
        self.by_variable: list[int] | None = None
        self.samples = 0
        self.fraction: float | None = None
        self.notes: dict[str, int | float | str] = {}
        self.backend: str | None = None
        self._lock = Lock()

    def emit(self, event: Event) -> None:
        if isinstance(event, Note):
            self.notes[event.name] = event.value
        elif isinstance(event, Found):
            if event.values.shape != self.model.upper.shape or event.values.dtype.kind not in "biu":
                raise BackendError(f"{self.backend} gave a solution that is not an integer for each variable")
            if self.task.goal == "sample":
                self.samples += 1
            elif self.task.goal != "all":
                objective = self.model.objective(event.values)
                with self._lock:
                    if self.best is None or objective < self.best[0]:
                        self.best = objective, event.values
        elif isinstance(event, Partial):
            with self._lock:
                if self.partial is None or event.values.sum() > self.partial.sum():
                    self.partial = event.values
        elif isinstance(event, Bound):
            with self._lock:
                self.bound = event.value if self.bound is None else max(self.bound, event.value)
        elif isinstance(event, Refuted):
            self.is_refuted = True
        elif isinstance(event, Counted):
            self.count = event.count if event.complete else max(self.count, event.count)
            self.by_cost = event.by_cost
            self.by_variable = event.by_variable
            self.is_counted = event.complete
        elif isinstance(event, Progress):
            self.fraction = event.fraction
        elif not isinstance(event, Step):
            raise BackendError(f"{self.backend} emitted {event!r}, which is no event")
        if self._listener:
            self._listener(event)

    @property
    def lower_bound(self) -> int:
        """The best bound, which is never below the one that needs no search."""
        least = self.model.least_objective
        return least if self.bound is None else max(least, self.bound)

    @property
    def is_settled(self) -> bool:
        """Whether what has been reported answers the task in full."""
        if self.task.goal in ("count", "all"):
            return self.is_counted
        if self.task.goal == "sample":
            return self.is_refuted or self.samples == self.task.samples
        if self.best is None:
            return self.is_refuted
        return self.task.goal == "any" or (self.bound is not None and self.bound >= self.best[0])

    def check_settled(self, stop: Stop) -> None:
        """Checks, after a backend has returned, that it answered the task. Only a limit excuses it from that."""
        self.check_consistent()
        if not self.is_settled:
            stop.check()
            raise BackendError(f"{self.backend} ended without an answer")

    def check_consistent(self) -> None:
        """Raises `BackendError` if a solution contradicts a claim of infeasibility or a bound."""
        if (self.best is not None or self.samples) and self.is_refuted:
            raise BackendError(f"{self.backend} found a solution, and also claims that there is none")
        if self.best is not None and self.bound is not None and self.bound > self.best[0]:
            raise BackendError(f"{self.backend} claims a bound of {self.bound}, above its solution of {self.best[0]}")
