"""CryptoMiniSat, which takes parities whole and eliminates on them as it searches."""

from __future__ import annotations

from ...core.errors import BackendError, InputError, quoted
from ..protocol import Emit, Limits
from ..variants import full_name, read_variant, refuse_reserved
from .search import SatBackend, SatCall, Xors


class CryptoMiniSat(SatBackend):
    name = "cryptominisat"
    imports = ("pycryptosat",)
    keeps_xors = True

    def __init__(self, variant: str | None = None) -> None:
        word, settings = read_variant(variant)
        if word:
            raise InputError(f"{quoted(word)} is no option of CryptoMiniSat; write NAME=VALUE", "backend")
        self._options = self.take_style(settings)
        if "cut" in settings:
            raise InputError("CryptoMiniSat takes each XOR whole, so there is no `cut`", "backend")
        refuse_reserved(self._options, ("seed", "threads", "maxtime", "maxconfl"))
        try:
            if self._options:
                from pycryptosat import Solver

                Solver(options=self._options)
        except ValueError as error:
            raise InputError(f"CryptoMiniSat refuses its options: {error}", "backend") from None
        self.name = full_name(type(self).name, None, settings)

    def version(self) -> str:
        from pycryptosat import __version__  # pyganak brings this module too, with no package of its name

        return f"pycryptosat {__version__}"

    def solver(self, xors: Xors, limits: Limits, emit: Emit) -> SatCall:
        from pycryptosat import Solver

        solver = Solver(threads=limits.workers, options={"seed": str(limits.seed % (1 << 31)), **self._options})
        for variables, odd in xors:
            solver.add_xor_clause(variables, odd)

        def solve(clauses: list[list[int]]) -> set[int] | None:
            solver.add_clauses(clauses)
            is_satisfiable, values = solver.solve()
            if is_satisfiable is None:
                raise BackendError("CryptoMiniSat gave up")
            return {variable for variable, value in enumerate(values) if value} if is_satisfiable else None

        return solve
