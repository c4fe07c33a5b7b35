"""Equations over bounded integers: eliminate exactly, then search the box of the few variables left free.

A point z of the box gives each free variable a value. Each other variable x has a row, divisor·x = side − row·z,
and z is a solution if that makes every x a whole number within its bounds.
"""

from __future__ import annotations

from collections.abc import Callable
from math import lcm

from .... import _kernels
from ...._kernels import Stop
from ....algebra.integer import RHS, Echelon, eliminate, values_of
from ....core.errors import Unsupported
from ....model import Model
from ...protocol import Bound, Counted, Emit, Found, Limits, Note, Refuted, Task
from ..family import SMALL_SYSTEM, Family, preload_set_routines

_LARGEST = 1 << 61  # above every sum in the kernel: as a ceiling it allows all points, and its negative none


class _Box:
    """The kernel's problem; see BoxProblem in kernels/modular/box_search.hpp."""

    def __init__(self, model: Model, echelon: Echelon, uses_costs: bool) -> None:
        upper = model.upper.tolist()
        self._offset = model.offset
        # A row of only x and its right-hand side is a constant. The others vary with z.
        varying = {x: row for x, row in echelon.rows.items() if len(row) > 2}
        self._rows = [[row.get(free, 0) for free in echelon.free] for row in varying.values()]
        self._rhs = [row[RHS] for row in varying.values()]
        self._divisors = [row[x] for x, row in varying.items()]
        self._most_x = [upper[x] for x in varying]
        self._most_z = [upper[free] for free in echelon.free]

        # Put each x's row into the objective, and clear the divisors: scale·(cost − offset) = constant + slopes·z.
        costs = model.costs.tolist() if uses_costs and model.costs is not None else [0] * model.variables
        self._scale = scale = lcm(*self._divisors)
        self._constant = sum(costs[x] * scale * row[RHS] // row[x] for x, row in echelon.rows.items())
        self._slopes = [
            costs[free] * scale - sum(costs[x] * (scale // row[x]) * row.get(free, 0) for x, row in varying.items())
            for free in echelon.free
        ]

    def ceiling_for(self, cost: int) -> int:
        """The most that slopes·z may be in a solution of at most this cost."""
        return max(-_LARGEST, min(_LARGEST, (cost - self._offset) * self._scale - self._constant))

    def _largest_dot(self, row: list[int]) -> int:
        """A bound on the size of row·z anywhere in the box."""
        return sum(abs(value) * most for value, most in zip(row, self._most_z, strict=True))

    def search(self, ceiling: int, found: Callable[[list[int]], int] | None, stop: Stop) -> int:
        """Gives each solution under the ceiling to `found`, which returns the next ceiling. Without it, counts."""
        equations = self._rows, self._rhs, self._divisors, self._most_x
        sums = [
            self._largest_dot(row) + abs(side) + divisor * (most + 1)
            for row, side, divisor, most in zip(*equations, strict=True)
        ]
        if max([self._largest_dot(self._slopes), *sums]) >= _LARGEST:
            raise Unsupported("after elimination, its sums are too large for 64-bit arithmetic")
        return _kernels.search_box(*equations, self._most_z, self._slopes, ceiling, found, stop)


def _constants_fit(echelon: Echelon, upper: list[int]) -> bool:
    """Whether each x that depends on no free variable is whole and within its bounds."""
    constants = ((divmod(row[RHS], row[x]), upper[x]) for x, row in echelon.rows.items() if len(row) == 2)
    return all(not remainder and 0 <= value <= most for (value, remainder), most in constants)


class IntegerFamily(Family):
    """Equations over the integers."""

    def run(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        assert model.equations is not None
        lists_all = task.goal in ("count", "all")
        echelon = eliminate(model.equations.matrix.rows(), model.equations.sides, model.upper, limits.stop)
        if echelon is not None:
            emit(Note("method", "integer elimination"))
            emit(Note("nullity", len(echelon.free)))
        if echelon is None or not _constants_fit(echelon, model.upper.tolist()):
            emit(Counted(0) if lists_all else Refuted())
            return
        box = _Box(model, echelon, uses_costs=task.goal == "best" or task.optimum is not None)
        ceiling = _LARGEST if task.optimum is None else box.ceiling_for(task.optimum)
        if task.goal == "count" and task.optimum is None:
            emit(Counted(box.search(ceiling, None, limits.stop)))
            return
        count = least = 0

        def found(point: list[int]) -> int:
            nonlocal count, least
            count += 1
            if task.goal != "count":
                values = values_of(echelon, point, model.variables)
                emit(Found(values))
            if task.goal == "best":  # only cheaper points follow, so the last one is the best
                least = model.objective(values)
                return box.ceiling_for(least - 1)
            return ceiling if lists_all else -_LARGEST

        box.search(ceiling, found, limits.stop)
        if lists_all:
            emit(Counted(count))
        elif not count:
            emit(Refuted())
        elif task.goal == "best":
            emit(Bound(least))

    def preload(self, model: Model) -> None:
        if model.variables > SMALL_SYSTEM:
            preload_set_routines()
