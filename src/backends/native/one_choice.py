"""Parity rows of which exactly one variable is set: it is any variable whose column equals the sides."""

from __future__ import annotations

import numpy as np

from ...model import Model
from ..protocol import Counted, Emit, Found, Limits, Refuted, Task
from .family import Family


class OneChoiceFamily(Family):
    """Parities with one variable set."""

    def run(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        assert model.equations is not None
        rows, sides = model.equations.matrix.rows(), model.equations.sides.astype(np.int64)
        agreement = np.zeros(model.variables, np.int64)
        np.add.at(agreement, rows.columns, np.repeat(2 * sides - 1, rows.sizes))
        matches = np.flatnonzero(agreement == sides.sum())
        for variable in matches[: {"count": 0, "all": None}.get(task.goal, 1)]:
            emit(Found((np.arange(model.variables) == variable).astype(np.uint8)))
        if task.goal in ("count", "all"):
            emit(Counted(len(matches)))
        elif not len(matches):
            emit(Refuted())
