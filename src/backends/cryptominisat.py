"""CryptoMiniSat, which takes parities whole and eliminates on them as it searches."""

from __future__ import annotations

from ..errors import BackendError
from ..transforms.clauses import Formula
from .protocol import Limits
from .sat import SatBackend, Solve


class CryptoMiniSat(SatBackend):
    name = "cryptominisat"
    imports = ("pycryptosat",)
    keeps_xors = True

    def version(self) -> str:
        from importlib.metadata import version

        return f"pycryptosat {version('pycryptosat')}"

    def solver(self, formula: Formula, limits: Limits) -> Solve:
        from pycryptosat import Solver

        solver = Solver(threads=limits.workers)
        for variables, odd in formula.xors:
            solver.add_xor_clause(variables, odd)
        given = 0

        def solve() -> set[int] | None:
            nonlocal given
            fresh, given = formula.clauses[given:], len(formula.clauses)
            if [] in fresh:
                return None
            solver.add_clauses(fresh)
            is_satisfiable, values = solver.solve()
            if is_satisfiable is None:
                raise BackendError("CryptoMiniSat gave up")
            return {variable for variable, value in enumerate(values) if value} if is_satisfiable else None

        return solve
