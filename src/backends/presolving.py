"""The base of backends that work on the model as Gaussian presolve leaves it."""

from __future__ import annotations

from abc import abstractmethod

from ..model import Model
from ..transforms.presolve import Presolved, presolve
from .protocol import Backend, Counted, Emit, Event, Found, Limits, Note, Refuted, Task


class PresolvingBackend(Backend):
    def supports(self, model: Model, task: Task) -> bool:
        return True

    @abstractmethod
    def search(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None: ...

    def run(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        if not task.presolve or model.equations is None or model.cover is not None:
            self.search(model, task, limits, emit)
            return
        keep_all = task.goal in ("best", "all") or task.optimum is not None
        reduced: Presolved | None = presolve(model, keep_all, limits.stop)
        emit(Note("variables_after_presolve", reduced.model.variables if reduced else 0))
        if reduced is None:
            emit(Refuted() if task.goal in ("any", "best") else Counted(0))
            return

        def restore(event: Event) -> None:
            if isinstance(event, Found):
                event = Found(reduced.lift(event.values))
            elif isinstance(event, Counted):
                event = Counted(event.count * reduced.multiplier, event.complete)
            emit(event)

        self.search(reduced.model, task, limits, restore)
