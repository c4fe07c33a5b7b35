"""A DRAT proof that a puzzle has no solution, or none better than the one found.

It is made from the very text that `export` gives, so no presolve, symmetry or shortcut has a part in it.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from math import inf
from pathlib import Path
from typing import Any

from .._kernels import Stop, Stopped
from ..core.errors import BackendError, InputError, LimitReached, warn
from ..core.result import Result
from ..core.settings import Settings
from ..runtime.output import check_writable, write_files
from ..runtime.watchdog import Watchdog, off_the_clock
from .export import export

_SOLVER = "cadical195"


def files_in(folder: Path) -> tuple[Path, Path]:
    """The formula's file, and the proof's."""
    return folder / "formula.cnf", folder / "proof.drat"


def make_folder(folder: str | os.PathLike[str]) -> Path:
    """Makes the folder for a proof, and checks before any solving that its files can be written."""
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make this folder: {(error.strerror or '').lower()}", source=str(folder)) from None
    for path in files_in(Path(folder)):
        check_writable(path)
    return Path(folder)


def write_proof(result: Result, folder: Path, settings: Settings) -> bool:
    """Writes the formula and its proof, and says whether the result had anything to prove.

    An optimum is proved by refuting the formula that asks for a lower objective. The proof gets the limits on
    time and memory afresh.
    """
    if result.status not in ("optimal", "infeasible"):
        stale = f"; the one in {folder} is not of this run" if (folder / "proof.drat").exists() else ""
        warn(f"no proof is written, as only optimal and infeasible have one, and this is {result.status}{stale}")
        return False
    stop = Stop(settings.time_limit or inf)
    try:
        with Watchdog(settings.time_limit, settings.memory_limit, has_search=False):
            formula = export(result.puzzle, "cnf", below=result.objective if result.status == "optimal" else None)
        imports = ("pysat.solvers", __name__)
        memory_bytes = (settings.memory_limit or 0) << 20
        with off_the_clock():  # the worker is held to the limits
            from ..runtime.workers import call

            proof, _ = call(_refute, (formula,), lambda _: None, stop, imports=imports, memory_bytes=memory_bytes)
    except (Stopped, MemoryError, LimitReached) as limit:
        ran_out = "memory" if isinstance(limit, MemoryError) else getattr(limit, "limit", "time")
        raise LimitReached(f"the limit on {ran_out} ended the work on the proof, so none is written", ran_out) from None
    if proof is None:
        raise BackendError(f"the answer is {result.status}, but a SAT solver finds values that contradict that")
    with off_the_clock():
        write_files(dict(zip(files_in(folder), (formula, proof), strict=True)))
    return True


def _refute(formula: str, report: Callable[[Any], None]) -> str | None:
    """A DRAT proof that the DIMACS formula is unsatisfiable; None if it is satisfiable. Runs in a worker."""
    from pysat.solvers import Solver

    with Solver(name=_SOLVER, with_proof=True) as solver:
        for line in formula.splitlines():
            if not line.startswith(("c", "p")):
                solver.add_clause(list(map(int, line.split()[:-1])))
        if solver.solve():
            return None
        steps = [step.strip() for step in solver.get_proof()]
    # The proof ends at the empty clause, which the solver leaves unsaid if unit clauses alone give it.
    if "0" in steps:
        del steps[steps.index("0") :]
    return "".join(f"{step}\n" for step in steps) + "0\n"
