"""Google's CP-SAT, from OR-Tools."""

from __future__ import annotations

from math import ceil

import numpy as np

from ..core.errors import BackendError
from ..core.lazy import load, version_of
from ..model import Model
from .general import GeneralBackend
from .protocol import Bound, Counted, Emit, Fit, Found, Limits, Refuted, Task

_COUNTS_BETWEEN_REPORTS = 256


class CpSat(GeneralBackend):
    name = "cpsat"
    imports = ("ortools.sat.python.cp_model",)

    def version(self) -> str:
        return f"OR-Tools {version_of('ortools')}"

    def appraise(self, model: Model, task: Task) -> tuple[Fit, str]:
        if task.goal in ("any", "best"):
            return Fit.RIVAL, "its linear relaxation and learned clauses may prune what a plain search cannot"
        return super().appraise(model, task)

    def search(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        from ortools.sat.python import cp_model

        lists_all = task.goal in ("count", "all")
        program = load(".transforms.constraint_program:Program")(model, limits.stop)
        if task.goal == "best":
            program.minimize()
        elif task.optimum is not None:
            program.fix_cost(task.optimum)
        solver = cp_model.CpSolver()
        solver.parameters.num_workers = 1 if lists_all else limits.workers  # several workers miscount
        solver.parameters.enumerate_all_solutions = lists_all
        solver.parameters.catch_sigint_signal = False
        solver.parameters.absolute_gap_limit = 0
        if model.cover is not None and task.goal == "best":  # or else its relaxation leaves the cover's rows out
            solver.parameters.linearization_level = 2
            solver.parameters.extra_subsolvers.append("max_lp")
        solver.parameters.random_seed = limits.seed % (1 << 31)

        class Listener(cp_model.CpSolverSolutionCallback):
            solutions = 0

            def on_solution_callback(self) -> None:
                self.solutions += 1
                if task.goal != "count":
                    emit(Found(np.array(list(self.response_proto.solution)[: model.variables], np.int64)))
                elif self.solutions < 64 or self.solutions % _COUNTS_BETWEEN_REPORTS == 0:
                    emit(Counted(self.solutions, complete=False))

        if task.goal == "best":
            solver.best_bound_callback = lambda bound: emit(Bound(model.offset + ceil(bound - 1e-6 * (1 + abs(bound)))))
        listener = Listener()
        status = solver.solve(program.cp, listener)
        if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
            raise BackendError(f"CP-SAT ended with {solver.status_name(status)}: {program.cp.validate()}")
        if lists_all:
            emit(Counted(listener.solutions))
        elif status == cp_model.INFEASIBLE:
            emit(Refuted())
        else:
            values = np.array(list(solver.response_proto.solution)[: model.variables], np.int64)
            emit(Found(values))
            if task.goal == "best":
                emit(Bound(model.objective(values)))
