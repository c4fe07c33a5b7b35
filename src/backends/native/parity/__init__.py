"""Parity systems: one solution by elimination, and the rest as that one plus the null space.

`code.py` defines the terms that the searches for the cheapest solution use. Those searches are imported only when
needed, so that a small board starts quickly.
"""

from __future__ import annotations

from collections.abc import Iterable
from random import Random

import numpy as np

from .... import _kernels, algebra
from ...._kernels import Stop
from ....algebra import ParitySystem, bits
from ....model import Array, Model
from ...protocol import Bound, Counted, Emit, Found, Limits, Note, Refuted, Task
from ..family import SMALL_SYSTEM, Family, preload_set_routines
from .code import LOWEST, ORIGIN

_SMALL_NULLITY = 20  # up to which merging terms and splitting the code do not pay
_FEW_VARIABLES = 1 << 14  # with more, merging equal columns pays even at a small nullity


class ParityFamily(Family):
    """Equations modulo 2."""

    def run(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        assert model.equations is not None
        system = algebra.parity_system(model.equations.matrix, limits.stop)
        start = system.solve(model.equations.sides, limits.stop)
        emit(Note("nullity", system.nullity))
        if start is None:
            emit(Counted(0) if task.goal in ("count", "all") else Refuted())
        elif task.goal == "sample":
            _sample(system, start, task.samples, limits, emit)
        elif task.breakdown == "variables":
            emit(Counted(system.kernel_size, by_variable=_frequencies(system, start, limits.stop)))
        elif task.goal == "count":
            emit(Counted(_count(model, system, start, task, limits)))
        elif task.goal == "all":
            _list(model, system, start, task, limits, emit)
        elif system.nullity == 0:  # the only solution is the cheapest
            emit(Found(start))
            emit(Bound(model.objective(start)))
        elif task.goal == "any":
            emit(Found(start))
        elif system.nullity <= _SMALL_NULLITY and model.variables < _FEW_VARIABLES:
            best = _cheapest_by_one_scan(model, system, start, limits.stop)
            emit(Found(best))
            emit(Bound(model.objective(best)))
        else:
            emit(Found(start))
            from . import optima

            optima.minimize(model, system, start, task, limits, emit)

    def split(self, model: Model, task: Task, parts: int, limits: Limits) -> list[Task]:
        from . import optima

        return optima.split(model, task, parts, limits) if task.goal == "best" else [task]

    def breaks_down(self, model: Model, task: Task) -> bool:
        return task.breakdown == "variables" and task.optimum is None

    def can_sample(self, model: Model, task: Task) -> bool:
        return task.optimum is None

    def preload(self, model: Model) -> None:
        if model.variables > SMALL_SYSTEM:
            preload_set_routines()
            import numpy.random  # noqa: F401

            from . import optima  # noqa: F401


def _cheapest_by_one_scan(model: Model, system: ParitySystem, start: Array, stop: Stop) -> Array:
    """Scans the whole null space, with each variable as a term of its own."""
    assert model.costs is not None
    columns = system.null_columns(stop)[:, 0]
    weights = np.where(start, -model.costs, model.costs)
    z, _ = _kernels.scan(columns, weights, system.nullity, ORIGIN, LOWEST, 1, stop)
    best: Array = start ^ (np.bitwise_count(columns & z) & 1)
    return best


def _sample(system: ParitySystem, start: Array, samples: int, limits: Limits, emit: Emit) -> None:
    """Emits the start plus random sums of the null basis."""
    columns = system.null_columns(limits.stop)
    random = Random(limits.seed)
    for _ in range(samples):
        limits.stop.check()
        emit(Found(start ^ bits.dots(columns, random.getrandbits(system.nullity))))


def _frequencies(system: ParitySystem, start: Array, stop: Stop) -> list[int]:
    """A variable that any null vector changes is 1 in half of the solutions. Any other keeps its value."""
    halves = np.where(system.null_columns(stop).any(axis=1), 1, 2 * start)
    counts = 0, system.kernel_size // 2, system.kernel_size
    return [counts[each] for each in halves.tolist()]


def _count(model: Model, system: ParitySystem, start: Array, task: Task, limits: Limits) -> int:
    if task.optimum is None or system.nullity == 0:
        return system.kernel_size
    from . import optima

    return optima.count(model, system, start, limits)


def _list(model: Model, system: ParitySystem, start: Array, task: Task, limits: Limits, emit: Emit) -> None:
    """Emits the start plus each origin plus each sum of free directions. `solutions.py` defines a direction."""
    origins: Iterable[int]
    if task.optimum is None or system.nullity == 0:
        origins = [0]
        free = [1 << place for place in range(system.nullity)]
    else:
        from . import optima

        origins, free = optima.directions(model, system, start, limits)
    columns = system.null_columns(limits.stop)
    listed = 0
    for direction in origins:
        for step in range(1 << len(free)):
            limits.stop.check()
            if step:  # a Gray code reaches every sum once, by turning over the step's lowest set bit
                direction ^= free[(step & -step).bit_length() - 1]
            emit(Found(start ^ bits.dots(columns, direction)))
            listed += 1
    emit(Counted(listed))
