"""Parity systems: one solution by elimination, and the rest as that one plus the null space.

`code.py` defines the terms that the searches for the cheapest solution use.
"""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from .... import _kernels, algebra
from ...._kernels import Stop
from ....algebra import bits
from ....model import Array, Model
from ...protocol import Bound, Counted, Emit, Found, Limits, Note, Refuted, Task
from ..family import SMALL_SYSTEM, Family, preload_set_routines
from .code import LOWEST, ORIGIN

_SMALL_NULLITY = 20  # for which merging terms and splitting the code do not pay


class ParityFamily(Family):
    """Equations modulo 2."""

    def run(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        assert model.equations is not None
        stop, lists_all = limits.stop, task.goal in ("count", "all")
        system = algebra.parity_system(model.equations.matrix, stop)
        start = system.solve(model.equations.sides, stop)
        emit(Note("nullity", nullity := system.nullity))
        takes_all = task.optimum is None or not nullity
        if start is None:
            emit(Counted(0) if lists_all else Refuted())
        elif task.goal == "count":
            from . import optima

            emit(Counted(system.kernel_size if takes_all else optima.count(model, system, start, limits)))
        elif task.goal == "all":
            units = [1 << place for place in range(nullity)]
            from . import optima

            origins, free = ([0], units) if takes_all else optima.directions(model, system, start, limits)
            _list(start, system.null_columns(stop), origins, free, stop, emit)
        elif task.goal == "any" or not nullity:
            emit(Found(start))
            if not nullity:
                emit(Bound(model.objective(start)))
        elif nullity <= _SMALL_NULLITY and model.variables < 1 << 14:  # each variable is a term of its own
            assert model.costs is not None
            columns = system.null_columns(stop)[:, 0]
            z, _ = _kernels.scan(columns, np.where(start, -model.costs, model.costs), nullity, ORIGIN, LOWEST, 1, stop)
            emit(Found(best := start ^ np.bitwise_count(columns & z) & 1))
            emit(Bound(model.objective(best)))
        else:
            emit(Found(start))
            from . import optima

            optima.minimize(model, system, start, task, limits, emit)

    def split(self, model: Model, task: Task, parts: int, limits: Limits) -> list[Task]:
        from . import optima

        return optima.split(model, task, parts, limits) if task.goal == "best" else [task]

    def preload(self, model: Model) -> None:
        if model.variables > SMALL_SYSTEM:
            preload_set_routines()
            import numpy.random  # noqa: F401

            from . import optima  # noqa: F401


def _list(start: Array, columns: Array, origins: Iterable[int], free: list[int], stop: Stop, emit: Emit) -> None:
    """Each origin plus each sum of free directions. A Gray code reaches every sum once, by one change a step."""
    listed = 0
    for direction in origins:
        for step in range(1 << len(free)):
            stop.check()
            direction ^= free[(step & -step).bit_length() - 1] if step else 0
            emit(Found(start ^ bits.dots(columns, direction)))
            listed += 1
    emit(Counted(listed))
