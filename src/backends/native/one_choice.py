"""Parity equations with exactly one variable set: any variable whose column equals the right-hand sides."""

from __future__ import annotations

import numpy as np

from ...model import Model
from ..protocol import Counted, Emit, Found, Limits, Refuted, Task
from .family import Family


class OneChoiceFamily(Family):
    """Parities with one variable set."""

    def run(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        assert model.equations is not None
        rows = model.equations.matrix.rows()
        sides = model.equations.sides.astype(np.int64)
        # A column gains 1 for each of its rows whose side is 1 and loses 1 for each other. Only an equal one gains all.
        agreement = np.zeros(model.variables, np.int64)
        np.add.at(agreement, rows.columns, np.repeat(2 * sides - 1, rows.sizes))
        matches = np.flatnonzero(agreement == sides.sum())
        if task.goal != "count":
            for variable in matches if task.goal == "all" else matches[:1]:
                emit(Found((np.arange(model.variables) == variable).astype(np.uint8)))
        if task.goal in ("count", "all"):
            emit(Counted(len(matches)))
        elif not len(matches):
            emit(Refuted())
