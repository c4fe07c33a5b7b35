"""Minimizing, counting and listing with any SAT solver: solve, add a clause, and solve again."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from typing import ClassVar

from ..model import Model
from ..transforms.clauses import Formula, Style
from ..transforms.cnf import Cnf
from .presolving import PresolvingBackend
from .protocol import Bound, Counted, Emit, Found, Limits, Note, Refuted, Task

Solve = Callable[[], set[int] | None]


class SatBackend(PresolvingBackend):
    style = Style()
    keeps_xors: ClassVar[bool] = False

    @abstractmethod
    def solver(self, formula: Formula, limits: Limits) -> Solve:
        """A function that solves the formula as it then stands, and gives the variables that are true."""

    def search(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        lists_all = task.goal in ("count", "all")
        cnf = Cnf(model, Formula(self.style, self.keeps_xors), not lists_all, limits.stop)
        if task.optimum is not None:
            cnf.limit_cost(task.optimum)
        emit(Note("clauses", len(cnf.formula.clauses) + len(cnf.formula.xors)))
        solve = self.solver(cnf.formula, limits)
        solutions, cost = 0, 0
        while (true := solve()) is not None:
            solutions += 1
            if task.goal == "count":
                emit(Counted(solutions, complete=False))
            else:
                emit(Found(values := cnf.values(true)))
            if task.goal == "any":
                return
            if lists_all:
                cnf.exclude(true)
            else:
                cnf.limit_cost((cost := model.objective(values)) - 1)
            limits.stop.check()
        emit(Counted(solutions) if lists_all else Bound(cost) if solutions else Refuted())
