"""The SAT solvers of PySAT, named as `pysat:SOLVER,SETTING=VALUE`."""

from __future__ import annotations

from ...core.errors import InputError, unknown
from ...core.lazy import version_of
from ...model import Model
from ...transforms.clauses import Style
from ..protocol import Fit, Limits, Task
from .search import SatBackend, SatCall, Xors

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
        self.breaks_symmetry = self.style.symmetry == "on"
        self.name = f"{type(self).name}:{','.join(words)}" if words else type(self).name

    def version(self) -> str:
        return f"PySAT {version_of('python-sat')}, {self._solver}"

    def appraise(self, model: Model, task: Task) -> tuple[Fit, str]:
        if task.goal == "any" and model.cover is not None:
            return Fit.RIVAL, "learned clauses may prune what a plain search cannot"
        return super().appraise(model, task)

    def solver(self, xors: Xors, limits: Limits) -> SatCall:
        from pysat.solvers import Solver, SolverNames

        name = getattr(SolverNames, self._solver)[0]
        solver, held = Solver(name=name), list[list[int]]()

        def solve(clauses: list[list[int]]) -> set[int] | None:
            nonlocal solver
            held.extend(clauses)
            if not held:  # some solvers crash on an empty formula
                return set()
            if self._solver.startswith("kissat"):  # which takes no clause after solving
                solver, clauses = Solver(name=name), held
            solver.append_formula(clauses)
            return {literal for literal in solver.get_model() if literal > 0} if solver.solve() else None

        return solve
