"""Google's CP-SAT, from OR-Tools."""

from __future__ import annotations

import re
from math import ceil
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.errors import BackendError, InputError, Unsupported, quoted, unknown
from ..core.plugins import version_of
from ..model import Array, Model
from .general import GeneralBackend
from .protocol import Bound, Counted, Emit, Fit, Found, Limits, Note, Refuted, Task
from .variants import full_name, read_variant, silenced

if TYPE_CHECKING:
    from ..transforms.constraint_program import Program

_COUNTS_BETWEEN_REPORTS = 256
# Only parameters that steer a complete search may be set. Others change what counts as a solution, or end the search.
# Some that are safe in solving make CP-SAT skip or repeat solutions, so a count takes only the first list.
_SAFE_FOR_COUNTS = """
    linearization_level search_branching cp_model_presolve
    log_prefix log_search_progress log_subsolver_statistics log_to_response log_to_stdout
    restart_algorithms restart_dl_average_ratio restart_lbd_average_ratio restart_period restart_running_window_size
    clause_cleanup_lbd_bound clause_cleanup_ordering clause_cleanup_period clause_cleanup_ratio clause_cleanup_target
    clause_cleanup_lbd_tier1 clause_cleanup_lbd_tier2 clause_cleanup_period_increment
"""
_SAFE_FOR_SOLVING = """
    cp_model_probing_level cp_model_use_sat_presolve max_presolve_iterations presolve_blocked_clause presolve_use_bva
    presolve_bve_threshold presolve_substitution_level symmetry_level use_symmetry_in_lp use_sat_inprocessing
    initial_polarity preferred_variable_order use_phase_saving use_erwa_heuristic variable_activity_decay
    random_branches_ratio random_polarity_ratio randomize_search permute_variable_randomly
    permute_presolve_constraint_order default_restart_algorithms use_blocking_restart clause_activity_decay
    minimization_algorithm binary_minimization_algorithm subsumption_during_conflict_analysis
    cut_level max_num_cuts max_cut_rounds_at_level_zero only_add_cuts_at_level_zero root_lp_iterations add_cg_cuts
    add_clique_cuts add_mir_cuts add_zero_half_cuts add_objective_cut add_lp_constraints_lazily boolean_encoding_level
    optimize_with_core optimize_with_lb_tree_search core_minimization_level cover_optimization find_multiple_cores
    max_sat_stratification use_objective_lb_search use_probing_search interleave_search
    use_lns use_rins_lns use_lb_relax_lns use_feasibility_jump use_feasibility_pump
    share_binary_clauses share_glue_clauses share_level_zero_bounds share_objective_bounds
"""


class CpSat(GeneralBackend):
    name = "cpsat"
    imports = ("ortools.sat.python.cp_model",)

    def __init__(self, variant: str | None = None) -> None:
        word, self._parameters = read_variant(variant)
        if word:
            raise InputError(f"{quoted(word)} is no parameter of CP-SAT; write NAME=VALUE", "backend")
        if self._parameters:
            with silenced():
                from ortools.sat.python.cp_model import CpSolver

                self._set_parameters(CpSolver().parameters)
        self.name = full_name(type(self).name, None, self._parameters)

    def _set_parameters(self, parameters: Any) -> None:
        allowed = (_SAFE_FOR_COUNTS + _SAFE_FOR_SOLVING).split()
        for name, value in self._parameters.items():
            if not hasattr(parameters, name):
                raise InputError(unknown("parameter of CP-SAT", name, allowed), "backend", code="unknown-name")
            if name not in allowed:
                cause = f"{name} cannot be set, as only parameters that just steer CP-SAT's search can"
                raise InputError(f"{cause}: {', '.join(sorted(allowed))}", "backend")
            # The value may be a number, an enum or a string. The pattern keeps it from setting a second parameter.
            forms = (value, value.upper(), f'"{value}"') if re.fullmatch(r"[\w.+-]+", value) else ()
            if not any(parameters.merge_text_format(f"{name}: {form}") for form in forms):
                raise InputError(f"{quoted(value)} is no value of CP-SAT's {name}", "backend")

    def version(self) -> str:
        return f"OR-Tools {version_of('ortools')}"

    def supports(self, model: Model, task: Task) -> bool:
        if task.goal not in ("count", "all"):
            return True
        for name in self._parameters:
            if name not in _SAFE_FOR_COUNTS.split():
                raise Unsupported(f"with {name} set, it may not meet each solution just once")
        return True

    def appraise(self, model: Model, task: Task) -> tuple[Fit, str]:
        if task.goal in ("any", "best"):
            return Fit.RIVAL, "its linear relaxation and learned clauses may prune what a plain search cannot"
        return super().appraise(model, task)

    def _configure(self, parameters: Any, model: Model, task: Task, limits: Limits) -> None:
        enumerates = task.goal in ("count", "all")
        parameters.num_workers = 1 if enumerates else limits.workers  # several workers miscount
        parameters.enumerate_all_solutions = enumerates and model.shown is None
        parameters.catch_sigint_signal = False
        parameters.absolute_gap_limit = 0
        if model.cover is not None and task.goal == "best":  # or else its relaxation leaves the cover's rows out
            parameters.linearization_level = 2
            parameters.extra_subsolvers.append("max_lp")
        parameters.random_seed = limits.seed % (1 << 31)
        self._set_parameters(parameters)

    def search(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        from ortools.sat.python import cp_model

        from ..transforms.constraint_program import Program

        enumerates = task.goal in ("count", "all")

        program = Program(model, limits.stop)
        if task.goal == "best":
            program.minimize()
        elif task.optimum is not None:
            program.fix_cost(task.optimum)
        solver = cp_model.CpSolver()
        self._configure(solver.parameters, model, task, limits)
        if enumerates and model.shown is not None:
            _enumerate_projection(model, task, program, solver, emit)
            return

        class Listener(cp_model.CpSolverSolutionCallback):
            solutions = 0

            def on_solution_callback(self) -> None:
                self.solutions += 1
                if task.goal != "count":
                    emit(Found(np.array(list(self.response_proto.solution)[: model.variables], np.int64)))
                elif self.solutions < 64 or self.solutions % _COUNTS_BETWEEN_REPORTS == 0:
                    emit(Counted(self.solutions, complete=False))

        if task.goal == "best":
            solver.best_bound_callback = lambda bound: emit(Bound(model.offset + _safe_integer_bound(bound)))
        listener = Listener()
        values = _solve(model, program, solver, listener)
        emit(Note("conflicts", solver.num_conflicts))
        if enumerates:
            emit(Counted(listener.solutions))
        elif values is None:
            emit(Refuted())
        else:
            emit(Found(values))
            if task.goal == "best":
                emit(Bound(model.objective(values)))


def _safe_integer_bound(bound: float) -> int:
    """A lower bound rounded up to an integer, after a margin for the error of floating point."""
    return ceil(bound - 1e-6 * (1 + abs(bound)))


def _solve(model: Model, program: Program, solver: Any, listener: Any = None) -> Array | None:
    """The values of the model's variables, or None if there is no solution."""
    from ortools.sat.python import cp_model

    status = solver.solve(program.cp, listener)
    if status == cp_model.INFEASIBLE:
        return None
    if status != cp_model.OPTIMAL:
        cause = program.cp.validate() or solver.solution_info()
        raise BackendError(f"CP-SAT ended with {solver.status_name(status)}: {cause}")
    return np.array(list(solver.response_proto.solution)[: model.variables], np.int64)


def _enumerate_projection(model: Model, task: Task, program: Program, solver: Any, emit: Emit) -> None:
    """Counts or lists the values of the shown variables, by solving and blocking one solution at a time.

    CP-SAT's own enumeration would visit every value of the hidden variables too.
    """
    count = 0
    while (values := _solve(model, program, solver)) is not None:
        count += 1
        emit(Found(values) if task.goal == "all" else Counted(count, complete=False))
        program.exclude(values)
    emit(Counted(count))
