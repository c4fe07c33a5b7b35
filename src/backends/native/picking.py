"""Modular equations whose variables fall into disjoint groups, each with a given sum.

A flip game with pieces has this form: a group is the placements of one piece, and its sum is the number of copies. A
*pick* adds 1 to one variable, so a solution is so many picks from each group.
"""

from __future__ import annotations

from heapq import heapify, heappop, heappush
from itertools import product
from math import prod

import numpy as np

from ... import _kernels
from ..._kernels import Stop
from ...model import Array, Feature, Model, Rows
from ..protocol import Counted, Emit, Found, Limits, Note, Refuted, Task
from .family import Family, preload_set_routines

# As in kernels/modular/picking.hpp.
_MOST_STATES = 127
_ROWS_A_BLOCK = 32

_MOST_BYTES = 1 << 28  # of the kernel's tables
_MOST_SETTINGS = 128  # of the variables that are in no group; each setting is searched on its own


def suits(model: Model) -> bool:
    """Whether the model has this form, and is small enough for the kernel."""
    equations = model.equations
    groups = model.linear
    if equations is None or groups is None or model.features != {Feature.EQUATIONS, Feature.LINEAR}:
        return False
    rows = groups.rows
    counts = groups.upper
    are_groups = (rows.coefficients == 1).all() and len(np.unique(rows.columns)) == len(rows.columns)
    are_counts = len(counts) and (groups.lower == counts).all() and counts.min() > 0
    may_repeat = (model.upper[rows.columns] >= np.repeat(counts, rows.sizes)).all()
    table_bytes = (model.variables + sum(counts.tolist())) * (len(equations.sides) + model.variables // 8 + 64)
    settings = prod(most + 1 for most in np.delete(model.upper, rows.columns).tolist() if most)
    is_small = 0 < equations.modulus <= _MOST_STATES and table_bytes <= _MOST_BYTES and settings <= _MOST_SETTINGS
    return bool(are_groups and are_counts and may_repeat and is_small)


class _Picking:
    """The kernel's problem: the grouped variables as dense columns, in the order in which it tries them."""

    def __init__(self, model: Model, stop: Stop) -> None:
        assert model.equations is not None
        assert model.linear is not None
        self._equations = model.equations
        self._counts = model.linear.upper
        groups = model.linear.rows
        self._matrix = self._equations.matrix.rows()
        self._order = _order(self._matrix.only(groups.columns), stop)
        rows = self._matrix.select(self._order).only(groups.columns)
        columns = np.zeros((rows.width, (rows.height // _ROWS_A_BLOCK + 1) * _ROWS_A_BLOCK), np.int8)
        columns[rows.columns, rows.row_of_entries()] = rows.coefficients
        first_rows = np.where(columns.any(axis=1), (columns != 0).argmax(axis=1), rows.height)
        # Large columns first: they are the likeliest to wrap rows round, and so to end a branch early.
        tried = np.lexsort([-columns.sum(axis=1), first_rows])
        self._columns = columns[tried]
        self._groups = groups.row_of_entries()[tried]
        self._variables = groups.columns[tried]

    def search(self, given: Array, goal: str, before: int, stop: Stop, emit: Emit) -> int:
        """Searches with the `given` values of the ungrouped variables, and returns how many solutions it met.

        `before` is the count so far, for the reports of progress.
        """
        modulus = self._equations.modulus
        sides = np.zeros(self._columns.shape[1], np.int8)
        sides[: len(self._order)] = ((self._equations.sides - self._matrix.times(given)) % modulus)[self._order]

        def found(picked: Array) -> bool:
            emit(Found(given + np.bincount(self._variables[picked], minlength=len(given))))
            return goal == "all"

        def progress(count: int) -> None:
            if goal == "count":
                emit(Counted(before + count, complete=False))

        sink = None if goal == "count" else found
        return _kernels.search_picks(self._columns, self._groups, self._counts, sides, modulus, sink, progress, stop)


class PickingFamily(Family):
    """Equations with counts of copies."""

    def run(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        assert model.linear is not None
        emit(Note("method", "picks, row by row"))
        picking = _Picking(model, limits.stop)
        lists_all = task.goal in ("count", "all")
        count = 0
        others = np.delete(np.arange(model.variables), model.linear.rows.columns)
        given = np.zeros(model.variables, np.int64)
        for setting in product(*(range(most + 1) for most in model.upper[others].tolist())):
            given[others] = setting
            count += picking.search(given, task.goal, count, limits.stop, emit)
            if count and not lists_all:
                return
        emit(Counted(count) if lists_all else Refuted())

    def preload(self, model: Model) -> None:
        preload_set_routines()


def _order(rows: Rows, stop: Stop) -> Array:
    """An order of the rows, in which the next always has the fewest variables that no earlier row has decided."""
    undecided = [set(row) for row in rows.lists()]
    users = list(rows.transposed().lists())
    waiting = [(len(own), row) for row, own in enumerate(undecided)]
    order: dict[int, None] = {}
    heapify(waiting)
    while waiting:
        row = heappop(waiting)[1]
        stop.check()
        order[row] = None
        for variable in list(undecided[row]):
            for other in users[variable]:
                undecided[other].remove(variable)
                heappush(waiting, (len(undecided[other]), other))
    return np.array(list(order), np.int64)
