"""The SAT solvers of PySAT, named as `pysat:SOLVER,SETTING=VALUE`."""

from __future__ import annotations

from typing import Any

from ..errors import InputError, unknown
from ..model import Model
from ..transforms.clauses import Formula, Style
from .protocol import Fit, Limits, Task
from .sat import SatBackend, Solve

_DEFAULT = "cadical195"


def solver_names() -> dict[str, str]:
    """Each name or alias of a solver, with its own name."""
    from pysat.solvers import SolverNames

    solvers = {name: aliases for name, aliases in vars(SolverNames).items() if isinstance(aliases, tuple)}
    for outside in ("cryptosat", "minisatgh"):  # the first needs another package, and the second is a stub
        solvers.pop(outside, None)
    return {name: name for name in solvers} | {alias: name for name, aliases in solvers.items() for alias in aliases}


class PySat(SatBackend):
    name = "pysat"
    imports = ("pysat.solvers", "pysat.card")

    def __init__(self, variant: str | None = None) -> None:
        words = [word.strip() for word in (variant or "").lower().split(",") if word.strip()]
        self._solver = _DEFAULT
        if words and "=" not in words[0]:
            names = solver_names()
            if words[0] not in names:
                raise InputError(unknown("PySAT solver", words[0], dict.fromkeys(names.values())))
            self._solver = names[words[0]]
        self.style = Style.parse(words if words and "=" in words[0] else words[1:])
        self.name = f"pysat:{','.join(words)}" if words else "pysat"

    def version(self) -> str:
        from importlib.metadata import version

        return f"PySAT {version('python-sat')}, {self._solver}"

    def appraise(self, model: Model, task: Task) -> tuple[Fit, str]:
        if task.goal == "any" and model.cover is not None:
            return Fit.RIVAL, "learned clauses may prune what a plain search cannot"
        return super().appraise(model, task)

    def solver(self, formula: Formula, limits: Limits) -> Solve:
        from pysat.solvers import Solver, SolverNames

        aliases = getattr(SolverNames, self._solver)
        solver: Any = None
        given = 0

        def solve() -> set[int] | None:
            nonlocal solver, given
            if solver is None or self._solver.startswith("kissat"):  # Kissat takes no clause after solving
                solver, given = Solver(name=aliases[0]), 0
            fresh, given = formula.clauses[given:], len(formula.clauses)
            if [] in fresh:
                return None
            if not given:  # some solvers crash on an empty formula
                return set()
            solver.append_formula(fresh)
            return {literal for literal in solver.get_model() if literal > 0} if solver.solve() else None

        return solve
