"""Core-guided MaxSAT, by PySAT's RC2 (Ignatiev, Morgado and Marques-Silva). Each core raises the lower bound."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from ...transforms.cnf import Cnf
from ..protocol import Bound, Emit, Found, Note
from .search import Shuffle


def minimize(cnf: Cnf, solver: str, parameters: Mapping[str, int], seed: int, emit: Emit) -> None:
    """Emits rising lower bounds, and then a best solution. The formula must be satisfiable."""
    from pysat.examples.rc2 import RC2
    from pysat.formula import WCNF

    class Reporting(RC2):  # type: ignore[misc]
        def process_core(self) -> None:
            super().process_core()
            emit(Bound(cnf.least_cost + self.cost))

    shuffle = Shuffle(cnf.formula.variables, seed)
    formula = WCNF()
    formula.hard = list(map(shuffle.clause, cnf.formula.clauses))
    formula.nv = cnf.formula.variables
    weights: Counter[int] = Counter()
    for literal, weight in cnf.cost_terms:
        weights[literal] += weight
    for literal, weight in weights.items():
        formula.append(shuffle.clause([-literal]), weight=weight)
    with Reporting(formula, solver, **{"exhaust": 1, **parameters}) as search:
        literals = search.compute()
        emit(Note("conflicts", search.oracle.accum_stats()["conflicts"]))
        emit(Found(cnf.values(shuffle.undone({literal for literal in literals if literal > 0}))))
        emit(Bound(cnf.least_cost + search.cost))
