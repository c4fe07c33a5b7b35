"""Equations over bounded integers: eliminate exactly, then search the box of the few variables left free."""

from __future__ import annotations

from math import lcm

from ... import _kernels
from ...algebra.integer import SIDE, eliminate, values_of
from ...core.errors import Unsupported
from ...model import Model
from ..protocol import Bound, Counted, Emit, Found, Limits, Note, Refuted, Task

_LARGEST = 1 << 61


def run(model: Model, task: Task, limits: Limits, emit: Emit) -> None:
    assert model.equations is not None
    lists_all = task.goal in ("count", "all")
    echelon = eliminate(model.equations.matrix.rows(), model.equations.sides, model.upper, limits.stop)
    if echelon is None:
        emit(Counted(0) if lists_all else Refuted())
        return
    emit(Note("method", "integer elimination"))
    emit(Note("nullity", len(echelon.free)))

    upper = model.upper.tolist()
    costs = [0] * model.variables if model.costs is None else model.costs.tolist()
    solved = {column: row for column, row in echelon.rows.items() if len(row) > 2}
    for column, row in echelon.rows.items():
        if len(row) == 2 and (row[SIDE] % row[column] or not 0 <= row[SIDE] // row[column] <= upper[column]):
            emit(Counted(0) if lists_all else Refuted())
            return
    rows = [[row.get(free, 0) for free in echelon.free] for row in solved.values()]
    sides, divisors = [row[SIDE] for row in solved.values()], [row[column] for column, row in solved.items()]
    most, box = [upper[column] for column in solved], [upper[free] for free in echelon.free]

    # scale·(objective − offset) = constant + slopes·z, where z is the free variables.
    scale = lcm(*divisors)
    shares = [costs[column] * (scale // row[column]) for column, row in solved.items()]
    constant = sum(costs[column] * scale * row[SIDE] // row[column] for column, row in echelon.rows.items())
    slopes = [
        costs[free] * scale - sum(share * row[index] for share, row in zip(shares, rows, strict=True))
        for index, free in enumerate(echelon.free)
    ]
    if task.goal != "best" and task.optimum is None:
        slopes = [0] * len(box)
    fixed_sizes = [abs(side) + divisor * (top + 1) for side, divisor, top in zip(sides, divisors, most, strict=True)]
    for row_values, size in zip([*rows, slopes], [*fixed_sizes, 0], strict=True):
        if size + sum(abs(value) * top for value, top in zip(row_values, box, strict=True)) >= _LARGEST:
            raise Unsupported("after elimination, its sums are too large for 64-bit arithmetic")

    def ceiling_for(cost: int) -> int:
        return max(-_LARGEST, min(_LARGEST, (cost - model.offset) * scale - constant))

    ceiling = _LARGEST if task.optimum is None else ceiling_for(task.optimum)
    best: int | None = None

    def found(point: list[int]) -> int:
        nonlocal best
        emit(Found(values := values_of(echelon, point, model.variables)))
        if task.goal == "all":
            return ceiling
        best = model.objective(values)
        return ceiling_for(best - 1) if task.goal == "best" else -_LARGEST

    needs_points = task.goal != "count" or task.optimum is not None
    count = 0

    def counted(point: list[int]) -> int:
        nonlocal count
        count += 1
        return found(point) if task.goal == "all" else ceiling

    sink = (counted if lists_all else found) if needs_points else None
    total = _kernels.search_box(rows, sides, divisors, most, box, slopes, ceiling, sink, limits.stop)
    if lists_all:
        emit(Counted(count if needs_points else total))
    elif best is None:
        emit(Refuted())
    elif task.goal == "best":
        emit(Bound(best))
