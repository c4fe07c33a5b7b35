"""Google's CP-SAT, from OR-Tools."""

from __future__ import annotations

import re
from math import ceil
from typing import Any

import numpy as np

from ..core.errors import BackendError, InputError, Unsupported, quoted, unknown
from ..core.lazy import load, version_of
from ..model import Model
from .general import GeneralBackend
from .protocol import Bound, Counted, Emit, Fit, Found, Limits, Note, Refuted, Task
from .variants import full_name, read_variant, refuse_reserved, silenced

_COUNTS_BETWEEN_REPORTS = 256
_ENDING_IT_EARLY = ("gap_limit", "stop_after", "max_time", "max_deterministic", "max_number_of_conflicts", "max_memory")
_RESERVED = (*_ENDING_IT_EARLY, "enumerate_all", "keep_all_feasible", "_workers", "random_seed", "sigint", "_proof")
# Some of the others make CP-SAT skip or repeat solutions, so a count takes only those that steer its plain search.
_FIT_FOR_COUNTS = ("linearization_level", "search_branching", "cp_model_presolve", "log_", "restart", "clause_cleanup")


class CpSat(GeneralBackend):
    name = "cpsat"
    imports = ("ortools.sat.python.cp_model",)

    def __init__(self, variant: str | None = None) -> None:
        word, self._parameters = read_variant(variant)
        if word:
            raise InputError(f"{quoted(word)} is no parameter of CP-SAT; write NAME=VALUE", "backend")
        refuse_reserved(self._parameters, _RESERVED)
        if self._parameters:
            with silenced():
                self._set_parameters(load("ortools.sat.python.cp_model:CpSolver")().parameters)
        self.name = full_name(type(self).name, None, self._parameters)

    def _set_parameters(self, parameters: Any) -> None:
        for name, value in self._parameters.items():
            if not hasattr(parameters, name):
                raise InputError(unknown("parameter of CP-SAT", name, dir(parameters)), "backend")
            forms = (value, value.upper(), f'"{value}"') if re.fullmatch(r"[\w.+-]+", value) else ()
            if not any(parameters.merge_text_format(f"{name}: {form}") for form in forms):
                raise InputError(f"{quoted(value)} is no value of CP-SAT's {name}", "backend")

    def version(self) -> str:
        return f"OR-Tools {version_of('ortools')}"

    def supports(self, model: Model, task: Task) -> bool:
        for name in self._parameters if task.goal in ("count", "all") else ():
            if not name.startswith(_FIT_FOR_COUNTS):
                raise Unsupported(f"with {name} set, it may not meet each solution just once")
        return True

    def appraise(self, model: Model, task: Task) -> tuple[Fit, str]:
        if task.goal in ("any", "best"):
            return Fit.RIVAL, "its linear relaxation and learned clauses may prune what a plain search cannot"
        return super().appraise(model, task)

    def _configure(self, parameters: Any, model: Model, task: Task, limits: Limits) -> None:
        lists_all = task.goal in ("count", "all")
        parameters.num_workers = 1 if lists_all else limits.workers  # several workers miscount
        parameters.enumerate_all_solutions = lists_all
        parameters.catch_sigint_signal = False
        parameters.absolute_gap_limit = 0
        if model.cover is not None and task.goal == "best":  # or else its relaxation leaves the cover's rows out
            parameters.linearization_level = 2
            parameters.extra_subsolvers.append("max_lp")
        parameters.random_seed = limits.seed % (1 << 31)
        self._set_parameters(parameters)

    def search(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        from ortools.sat.python import cp_model

        lists_all = task.goal in ("count", "all")
        program = load(".transforms.constraint_program:Program")(model, limits.stop)
        if task.goal == "best":
            program.minimize()
        elif task.optimum is not None:
            program.fix_cost(task.optimum)
        solver = cp_model.CpSolver()
        self._configure(solver.parameters, model, task, limits)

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
        emit(Note("conflicts", solver.num_conflicts))
        if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
            raise BackendError(
                f"CP-SAT ended with {solver.status_name(status)}: {program.cp.validate() or solver.solution_info()}"
            )
        if lists_all:
            emit(Counted(listener.solutions))
        elif status == cp_model.INFEASIBLE:
            emit(Refuted())
        else:
            values = np.array(list(solver.response_proto.solution)[: model.variables], np.int64)
            emit(Found(values))
            if task.goal == "best":
                emit(Bound(model.objective(values)))
