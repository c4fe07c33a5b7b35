"""Integer programming by HiGHS or SCIP, through the MathOpt of OR-Tools.

They work in floating point. So a solution is rounded and tested exactly, a bound is rounded down by a margin, and a
model with large numbers is declined.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import suppress
from math import ceil, isfinite
from typing import Any

import numpy as np

from ..core.errors import BackendError, InputError, Unsupported, quoted, unknown
from ..core.plugins import version_of
from ..model import Array, Model
from ..transforms.integer_program import IntegerProgram
from .general import GeneralBackend
from .protocol import Bound, Counted, Emit, Fit, Found, Limits, Note, Refuted, Task
from .variants import full_name, read_variant, refuse_reserved, silenced

_MATHOPT = "ortools.math_opt.python.mathopt"
_SOLVERS = {"highs": "HIGHS", "scip": "GSCIP"}
_RESERVED = ("tolerance", "gap", "seed")
# Only what steers the search may be set. Many other parameters change what counts as a solution, or end the search.
_ALLOWED_PREFIXES = {
    "highs": (
        "presolve",
        "simplex_",
        "mip_heuristic",
        "mip_detect_",
        "mip_allow_",
        "mip_pool_",
        "mip_lp_",
        "mip_pscost",
    ),
    "scip": ("presolving/", "separating/", "heuristics/", "branching/", "nodeselection/", "propagating/", "conflict/"),
}
_SCIP_TYPES = {"bool_params": {"true": True, "false": False}.__getitem__, "int_params": int, "long_params": int}
_SCIP_TYPES |= {"real_params": float, "char_params": str, "string_params": str}
_MARGIN = 0.4  # by which the solver's bound may be too high

_Solve = Callable[..., tuple[Array | None, float]]


class Mip(GeneralBackend):
    name = "mip"
    imports = (_MATHOPT,)

    def __init__(self, variant: str | None = None) -> None:
        word, settings = read_variant(variant)
        self._solver = word or "highs"
        if self._solver not in _SOLVERS:
            raise InputError(unknown("MIP solver", word, _SOLVERS), "backend", code="unknown-name")
        refuse_reserved(settings, _RESERVED)
        for name in settings:
            if not name.startswith(_ALLOWED_PREFIXES[self._solver]):
                starts = ", ".join(_ALLOWED_PREFIXES[self._solver])
                cause = f"{self._solver} has no parameter {quoted(name)} that may be set; those start with {starts}"
                raise InputError(cause, "backend")
        self._options = [self._option(name, value) for name, value in settings.items()]
        self.name = full_name(type(self).name, word, settings)

    def _option(self, name: str, value: str) -> tuple[str, str, Any]:
        """The setting as (table, name, typed value).

        MathOpt has a table of options for each type, and only the solver knows an option's type. So each table is tried
        on an empty problem.
        """
        if self._solver == "scip" and sys.platform == "win32":
            raise InputError("on Windows scip has no parameter that may be set, as a wrong one crashes it", "backend")
        types: dict[str, Any] = _SCIP_TYPES if self._solver == "scip" else {"string_options": str}
        for table, typed in types.items():
            with silenced(), suppress(Exception):  # MathOpt's refusals have no class of their own
                from ortools.math_opt.python import mathopt

                option = (table, name, typed(value))
                self._solve(mathopt.Model(), [option])
                return option
        raise InputError(f"{self._solver} has no parameter {quoted(name)} that takes {quoted(value)}", "backend")

    def _solve(self, problem: Any, options: list[tuple[str, str, Any]], **common: Any) -> Any:
        from ortools.math_opt.python import mathopt

        parameters = mathopt.SolveParameters(absolute_gap_tolerance=0, relative_gap_tolerance=0, **common)
        for table, name, value in options:
            getattr(parameters.gscip if self._solver == "scip" else parameters.highs, table)[name] = value
        try:
            return mathopt.solve(problem, mathopt.SolverType[_SOLVERS[self._solver]], params=parameters)
        except (AttributeError, RuntimeError, ValueError) as error:  # MathOpt can fail in wording the solver's failure
            raise BackendError(f"{self._solver} failed: {error.__context__ or error}") from None

    def version(self) -> str:
        return f"OR-Tools {version_of('ortools')}, {self._solver}"

    def appraise(self, model: Model, task: Task) -> tuple[Fit, str]:
        if task.goal == "best" and model.cover is not None and model.equations is None:
            return Fit.RIVAL, "the linear relaxation of a cover with costs is often nearly exact"
        return super().appraise(model, task)

    def search(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        program = IntegerProgram(model)
        nodes = 0

        def solve(minimizes: bool, **common: Any) -> tuple[Array | None, float]:
            """The values of all the program's variables, and the solver's bound."""
            nonlocal nodes
            if (program.constraints.lower > program.constraints.upper).any():
                return None, 0
            result = self._solve(
                _problem(program, minimizes), self._options, random_seed=limits.seed % (1 << 31), **common
            )
            nodes += result.solve_stats.node_count
            emit(Note("nodes", nodes))
            return _values(result, program), result.termination.objective_bounds.dual_bound

        if task.goal in ("count", "all"):
            _enumerate(model, task, program, solve, emit)
        else:
            _find(model, task, solve, emit)


def _enumerate(model: Model, task: Task, program: IntegerProgram, solve: _Solve, emit: Emit) -> None:
    """Counts or lists the solutions, by solving and excluding one at a time."""
    program.spell_in_bits()
    if task.optimum is not None:
        program.fix_cost(task.optimum)
    count = 0
    while (values := solve(False)[0]) is not None:
        count += 1
        emit(Found(values[: model.variables]) if task.goal == "all" else Counted(count, complete=False))
        program.exclude(values)
    emit(Counted(count))


def _find(model: Model, task: Task, solve: _Solve, emit: Emit) -> None:
    """Finds a solution, or a best one.

    The solver reports nothing until it ends. So a first run stops at its first solution, to have one if time runs out.
    """
    for common in ({"solution_limit": 1}, {}):
        values, bound = solve(task.goal == "best", **common)
        emit(Refuted() if values is None else Found(values[: model.variables]))
        if values is None or task.goal == "any":
            return
        if isfinite(bound):
            cost = model.objective(values[: model.variables])
            least = model.offset + ceil(bound - _MARGIN)
            emit(Bound(min(cost, least)))
            if least >= cost:
                return
    raise Unsupported("its bound is not exact enough to prove the best cost")


def _problem(program: IntegerProgram, minimizes: bool) -> Any:
    """The program as a MathOpt model. It has one more variable, held at 0, as the solvers refuse a model with none."""
    from ortools.math_opt.model_pb2 import ModelProto
    from ortools.math_opt.python import mathopt

    proto = ModelProto()
    matrix = proto.linear_constraint_matrix
    constraints = program.constraints
    count = len(program.upper) + 1
    proto.variables.ids.extend(range(count))
    proto.variables.lower_bounds.extend([0] * count)
    proto.variables.upper_bounds.extend([*program.upper.tolist(), 0])
    proto.variables.integers.extend([True] * count)
    proto.linear_constraints.ids.extend(range(constraints.rows.height))
    proto.linear_constraints.lower_bounds.extend(constraints.lower.tolist())
    proto.linear_constraints.upper_bounds.extend(constraints.upper.tolist())
    matrix.row_ids.extend(constraints.rows.row_of_entries().tolist())
    matrix.column_ids.extend(constraints.rows.columns.tolist())
    matrix.coefficients.extend(constraints.rows.coefficients.tolist())
    if minimizes:
        proto.objective.linear_coefficients.ids.extend(program.objective.columns.tolist())
        proto.objective.linear_coefficients.values.extend(program.objective.coefficients.tolist())

    return mathopt.Model.from_model_proto(proto)


def _values(result: Any, program: IntegerProgram) -> Array | None:
    """The solver's solution, rounded and checked exactly, or None if there is none.

    Every variable is bounded, so "infeasible or unbounded" means infeasible.
    """
    if result.termination.reason.name in ("INFEASIBLE", "INFEASIBLE_OR_UNBOUNDED"):
        return None
    if not result.has_primal_feasible_solution():
        raise BackendError(f"the MIP solver ended with {result.termination.reason.name}: {result.termination.detail}")
    by_index = {variable.id: round(value) for variable, value in result.variable_values().items()}
    values = np.array([by_index[index] for index in range(len(program.upper))], np.int64)
    if not program.is_solved_by(values):
        raise Unsupported("its solution in floating point is none in whole numbers")
    return values
