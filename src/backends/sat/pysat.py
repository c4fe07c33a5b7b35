"""The SAT solvers of PySAT, named as `pysat:SOLVER,SETTING=VALUE`."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping
from typing import Any

from ...core.errors import InputError, quoted, unknown
from ...core.plugins import version_of
from ...model import Model
from ...transforms.clauses import Style
from ...transforms.cnf import Cnf
from ..protocol import Emit, Event, Fit, Found, Limits, Note, Task
from ..variants import full_name, read_variant
from . import cores
from .search import SatBackend, SatCall, Xors

_DEFAULT = "cadical195"
_CORE_GUIDED = "rc2"
_CADICALS = ("cadical153", "cadical195", "cadical300")
_UNAVAILABLE = ("ergo", "kissat404") if sys.platform == "win32" else ()  # one is not built there, and the other crashes

# PySAT passes on any option in silence, and CaDiCaL drops what it does not know. So these are listed, with ranges.
_SWITCHES = "block cover decompose elim forcephase inprocessing lucky minimize phase probe reduce rephase restart score"
_SWITCHES += " shuffle stabilize stabilizeonly subsume ternary vivify walk"
_CADICAL_RANGES = (
    dict.fromkeys(_SWITCHES.split(), range(2))
    | dict.fromkeys(["chrono", "target"], range(3))
    | dict.fromkeys(["elimint", "rephaseint", "restartint"], range(1, 2_000_000_001))
)
_RC2_RANGES = dict.fromkeys(["adapt", "exhaust", "minz"], range(2)) | {"trim": range(1000)}


def solver_names() -> dict[str, str]:
    """Each name or alias of a solver, with its own name."""
    from pysat.solvers import SolverNames

    solvers = {name: aliases for name, aliases in vars(SolverNames).items() if not name.startswith("_")}
    for outside in (
        "cryptosat",
        "minisatgh",
        *_UNAVAILABLE,
    ):  # the first needs another package, and the second is a stub
        solvers.pop(outside, None)
    return {name: name for name in solvers} | {alias: name for name, aliases in solvers.items() for alias in aliases}


def _value(name: str, value: str, known: Mapping[str, range]) -> int:
    """A setting's value as an integer, checked against its range in `known`."""
    if name not in known:
        raise InputError(
            unknown("setting of this solver", name, [*vars(Style()), *known]), "backend", code="unknown-name"
        )
    digits = {"true": "1", "false": "0"}.get(value.lower(), value)
    if not re.fullmatch("[0-9]{1,10}", digits) or int(digits) not in known[name]:
        raise InputError(f"{name} is from {known[name][0]} to {known[name][-1]:,}, not {quoted(value)}", "backend")
    return int(digits)


class PySat(SatBackend):
    name = "pysat"
    imports = ("pysat.solvers", "pysat.card", "pysat.examples.rc2")

    def __init__(self, variant: str | None = None) -> None:
        word, settings = read_variant(variant)
        names = (solver_names() | {_CORE_GUIDED: _DEFAULT}) if word else {}
        if word in _UNAVAILABLE:
            raise InputError(f"PySAT's build for Windows has no working {word}; dimacs:COMMAND runs any other solver")
        if word and word not in names:
            raise InputError(
                unknown("PySAT solver", word, [*dict.fromkeys(names.values()), _CORE_GUIDED]), code="unknown-name"
            )
        self._solver = names[word] if word else _DEFAULT
        self._is_core_guided = word == _CORE_GUIDED
        known: Mapping[str, range] = {}
        if self._is_core_guided:
            known = _RC2_RANGES
        elif self._solver in _CADICALS:
            known = _CADICAL_RANGES
        self._parameters = {name: _value(name, value, known) for name, value in self.take_style(settings).items()}
        self.name = full_name(type(self).name, word, {name: value.lower() for name, value in settings.items()})

    def version(self) -> str:
        solver = f"RC2 on {self._solver}" if self._is_core_guided else self._solver
        return f"PySAT {version_of('python-sat')}, {solver}"

    def appraise(self, model: Model, task: Task) -> tuple[Fit, str]:
        if model.shown is not None:
            return Fit.RIVAL, "a projection takes one search for each solution, and it keeps what each has learned"
        has_rules = model.clauses is not None or model.linear is not None
        if (task.goal == "any" and model.cover is not None) or (task.goal in ("any", "best") and has_rules):
            return Fit.RIVAL, "learned clauses may prune what a plain search cannot"
        return super().appraise(model, task)

    def search_formula(self, cnf: Cnf, task: Task, limits: Limits, emit: Emit) -> None:
        if self._is_core_guided and task.goal == "best" and cnf.cost_terms:
            events: list[Event] = []
            super().search_formula(cnf, Task("any"), limits, events.append)  # RC2 shows no solution before its last
            emit(events[-1])
            if isinstance(events[-1], Found):
                cores.minimize(cnf, self._solver, self._parameters, limits.seed, emit)
        else:
            super().search_formula(cnf, task, limits, emit)

    def _new_solver(self, seed: int) -> Any:
        from pysat.solvers import Solver, SolverNames

        solver = Solver(name=getattr(SolverNames, self._solver)[0])
        if self._solver in _CADICALS:
            solver.configure({"seed": seed % 2_000_000_000, **({} if self._is_core_guided else self._parameters)})
        elif self._solver == "glucose42" and seed:
            solver.configure({"rnd-seed": seed % 2_000_000_000 or 1})
        return solver

    def solver(self, xors: Xors, limits: Limits, emit: Emit) -> SatCall:
        solver = self._new_solver(limits.seed)
        held: list[list[int]] = []
        is_kissat = self._solver.startswith("kissat")  # which takes no clause after solving, and counts no conflicts

        def solve(clauses: list[list[int]]) -> set[int] | None:
            nonlocal solver
            held.extend(clauses)
            if not held:  # some solvers crash on an empty formula
                return set()
            if is_kissat:
                solver = self._new_solver(limits.seed)
                clauses = held
            solver.append_formula(clauses)
            is_satisfiable = solver.solve()
            if not is_kissat:
                emit(Note("conflicts", solver.accum_stats()["conflicts"]))
            return {literal for literal in solver.get_model() if literal > 0} if is_satisfiable else None

        return solve
