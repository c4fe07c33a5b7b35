"""Modular equations whose variables fall into groups, each with a range for its sum: so many picks from each group."""

from __future__ import annotations

from heapq import heapify, heappop, heappush

import numpy as np

from ... import _kernels
from ..._kernels import Stop
from ...model import Array, Feature, Linear, Model, Rows
from ..protocol import Counted, Emit, Found, Limits, Note, Refuted, Task

_MOST_STATES = 1 << 30
_MOST_PICKS = 2000  # the search goes one call deeper for each


def suits(model: Model) -> bool:
    if model.features != {Feature.EQUATIONS, Feature.LINEAR}:
        return False
    assert model.equations is not None
    assert model.linear is not None
    rows, most = model.linear.rows, model.linear.upper
    are_groups = (rows.coefficients == 1).all() and len(np.unique(rows.columns)) == len(rows.columns)
    may_repeat = (model.upper[rows.columns] >= np.repeat(most, rows.sizes)).all()
    is_small = 0 < model.equations.modulus <= _MOST_STATES and sum(_groups(model).upper.tolist()) <= _MOST_PICKS
    return bool(are_groups and may_repeat and is_small)


def _groups(model: Model) -> Linear:
    """A variable that is in no group is one of its own."""
    assert model.linear is not None
    alone = np.setdiff1d(np.arange(model.variables), model.linear.rows.columns)
    own = Linear(Rows.of_table(alone[:, None]), np.zeros_like(alone), model.upper[alone])
    return Linear.stacked([model.linear, own], model.variables)


def run(model: Model, task: Task, limits: Limits, emit: Emit) -> None:
    assert model.equations is not None
    groups, lists_all = _groups(model), task.goal in ("count", "all")
    emit(Note("method", "picks, row by row"))
    if (np.maximum(groups.lower, 0) > groups.upper * (groups.rows.sizes > 0)).any() or (groups.upper < 0).any():
        emit(Counted(0) if lists_all else Refuted())
        return
    order = _order(model.equations.matrix.rows(), limits.stop)
    columns, group_of = model.equations.matrix.rows().select(order).transposed(), groups.rows.transposed().columns
    first_rows = np.where(columns.sizes > 0, np.append(columns.columns, 0)[columns.starts[:-1]], len(order))
    # Large columns first: they are the likeliest to wrap rows round, and so to end a branch early.
    sizes = np.zeros(groups.rows.height, np.int64)
    np.maximum.at(sizes, group_of, columns.sizes)
    variables = np.lexsort([group_of, -sizes[group_of], first_rows])

    def found(picked: Array) -> bool:
        emit(Found(np.bincount(variables[picked], minlength=model.variables)))
        return lists_all

    count = _kernels.search_picks(
        columns.select(variables),
        group_of[variables],
        groups.lower.clip(0),
        groups.upper,
        model.equations.sides[order],
        model.equations.modulus,
        None if task.goal == "count" else found,
        lambda so_far: emit(Counted(so_far, complete=False)) if task.goal == "count" else None,
        limits.stop,
    )
    if lists_all:
        emit(Counted(count))
    elif not count:
        emit(Refuted())


def _order(rows: Rows, stop: Stop) -> Array:
    """Next is always the row with the fewest variables that no earlier row has decided."""
    undecided, users = [set(row) for row in rows.lists()], list(rows.transposed().lists())
    waiting, order = [(len(own), row) for row, own in enumerate(undecided)], dict[int, None]()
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
