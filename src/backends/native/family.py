"""What the native backend asks of each of its families of methods."""

from __future__ import annotations

from typing import Protocol

from ...model import Model
from ..protocol import Emit, Limits, Task

SMALL_SYSTEM = 400
"""A system of no more variables seldom needs a hard search, so nothing is imported for one beforehand."""


class Family(Protocol):
    """The methods for the models of one form. Its functions are those of a `Backend`."""

    def run(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None: ...

    def split(self, model: Model, task: Task, parts: int, limits: Limits) -> list[Task]:
        return [task]

    def split_reporting(self, model: Model, task: Task, parts: int, limits: Limits, emit: Emit) -> list[Task]:
        return self.split(model, task, parts, limits)

    def breaks_down(self, model: Model, task: Task) -> bool:
        return False

    def can_sample(self, model: Model, task: Task) -> bool:
        return False

    def preload(self, model: Model) -> None:
        return


def preload_set_routines() -> None:
    """NumPy's `unique` and its kin import this on their first use, which would count as time of the search."""
    import numpy.ma  # noqa: F401
