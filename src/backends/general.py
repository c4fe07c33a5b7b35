"""The base of backends for general solvers, which take every feature of a model once it has been reduced."""

from __future__ import annotations

from abc import abstractmethod

from ..model import Feature, Model
from ..transforms.presolve import can_presolve, presolve
from ..transforms.reduction import Keeps, Reduction
from ..transforms.symmetry import break_symmetry
from .protocol import Backend, Counted, Emit, Event, Found, Limits, Note, Refuted, Task

_NEEDS = {"any": Keeps.NOTHING, "best": Keeps.OPTIMUM, "count": Keeps.COUNT, "all": Keeps.SOLUTIONS}


class GeneralBackend(Backend):
    """A backend that applies presolve and symmetry breaking, and leaves the reduced model to `search`."""

    accepts = frozenset(Feature) - {Feature.PACKING}
    breaks_symmetry = True

    def supports(self, model: Model, task: Task) -> bool:
        return True

    @abstractmethod
    def search(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        """As `run`, on the reduced model."""

    def run(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        needs = _NEEDS[task.goal] if task.optimum is None else Keeps.SOLUTIONS
        reduction = Reduction(model)
        if task.presolve and can_presolve(model):
            presolved = presolve(model, needs, limits.stop)
            emit(Note("variables_after_presolve", presolved.model.variables if presolved else 0))
            if presolved is None:
                emit(Refuted() if task.goal in ("any", "best") else Counted(0))
                return
            reduction = presolved
        if task.up_to_symmetry:
            needs = Keeps.ORBITS
        if self.breaks_symmetry:
            broken = break_symmetry(reduction.model)
            if needs in broken.keeps:
                reduction = reduction.then(broken)

        def restore(event: Event) -> None:
            if isinstance(event, Found):
                event = Found(reduction.lift(event.values))
            elif isinstance(event, Counted):
                event = Counted(event.count * reduction.multiplier, event.complete)
            emit(event)

        self.search(reduction.model, task, limits, restore)
