"""CryptoMiniSat, which takes parities whole and eliminates on them as it searches."""

from __future__ import annotations

from ...core.errors import BackendError
from ...core.lazy import version_of
from ..protocol import Limits
from .search import SatBackend, SatCall, Xors


class CryptoMiniSat(SatBackend):
    name = "cryptominisat"
    imports = ("pycryptosat",)
    keeps_xors = True

    def version(self) -> str:
        return f"pycryptosat {version_of('pycryptosat')}"

    def solver(self, xors: Xors, limits: Limits) -> SatCall:
        from pycryptosat import Solver

        solver = Solver(threads=limits.workers)
        for variables, odd in xors:
            solver.add_xor_clause(variables, odd)

        def solve(clauses: list[list[int]]) -> set[int] | None:
            solver.add_clauses(clauses)
            is_satisfiable, values = solver.solve()
            if is_satisfiable is None:
                raise BackendError("CryptoMiniSat gave up")
            return {variable for variable, value in enumerate(values) if value} if is_satisfiable else None

        return solve
