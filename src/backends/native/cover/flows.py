"""The linear relaxation of a cover whose options each join two cells of opposite sides, or have just one cell.

Such a relaxation is a flow of least cost, and so has its optimum at whole numbers. Dominoes and assignments are of this
kind. Items that are no cells are left out; if the flow happens to suit them too, it is the answer.
"""

from __future__ import annotations

import numpy as np

from ....model import Array, Model, Rows
from ...protocol import Bound, Emit, Found, Note, Refuted, Task

_OPTIONS = range(100, 1 << 18)  # with fewer a search is as quick, and with more the flow would outlast a time limit


def cells_of_options(model: Model) -> Rows | None:
    """None unless each option has one or two."""
    cover = model.cover
    if cover is None or model.variables not in _OPTIONS:
        return None
    is_cell = (cover.lower == 1) & (cover.upper == 1) & (np.arange(len(cover.lower)) < (model.hints.cells or np.inf))
    sizes = cover.options.sums(is_cell[cover.options.columns])
    return cover.options.only(np.flatnonzero(is_cell)) if sizes.min() >= 1 and sizes.max() <= 2 else None


def preload(model: Model) -> None:
    if cells_of_options(model):
        import ortools.graph.python.min_cost_flow  # noqa: F401


def settle(model: Model, task: Task, emit: Emit) -> bool:
    """Whether that was enough for the task."""
    options = cells_of_options(model)
    if options is None or (is_left := _sides(options)) is None:
        return False
    # A unit flows from each left cell to a right one. An option of one cell leads to or from one more node.
    first, last, hub = options.columns[options.starts[:-1]], options.columns[options.starts[1:] - 1], options.width
    other = np.where(options.sizes == 1, hub, last)
    tails, heads = np.where(is_left[first], first, other), np.where(is_left[first], other, first)
    costs = model.costs if task.goal == "best" and model.costs is not None else np.zeros(model.variables, np.int64)
    supplies = np.where(is_left, 1, -1)
    from ortools.graph.python import min_cost_flow

    flow = min_cost_flow.SimpleMinCostFlow()
    arcs = flow.add_arcs_with_capacity_and_unit_cost(tails, heads, np.ones(len(tails), np.int64), costs)
    flow.set_nodes_supplies(np.arange(hub + 1), np.append(supplies, -supplies.sum()))
    status = flow.solve()
    if status == flow.INFEASIBLE:
        emit(Note("method", "flow"))
        emit(Refuted())
        return True
    if status != flow.OPTIMAL:  # the costs are too large for it
        return False
    values = flow.flows(arcs)
    if task.goal == "best":
        emit(Bound(model.objective(values)))
    if is_solution := _suits_all_items(model, values):
        emit(Note("method", "flow"))
        emit(Found(values))
    return is_solution


def _sides(options: Rows) -> Array | None:
    """Two colors for the cells, so that no option has two of one color; if there are such."""
    pairs = options.select(np.flatnonzero(options.sizes == 2)).columns.reshape(-1, 2)
    around = list(Rows.of_entries(pairs.ravel(), pairs[:, ::-1].ravel(), (options.width,) * 2).lists())
    colors: dict[int, bool] = {}
    for start in range(options.width):
        waiting = [] if start in colors else [start]
        colors.setdefault(start, True)
        for cell in waiting:
            fresh = [other for other in around[cell] if other not in colors]
            colors |= dict.fromkeys(fresh, not colors[cell])
            waiting += fresh
    is_left = np.array([colors[cell] for cell in range(options.width)], bool)
    return is_left if (is_left[pairs[:, 0]] != is_left[pairs[:, 1]]).all() else None


def _suits_all_items(model: Model, values: Array) -> bool:
    """Options that share a color count as several here, which can only pass a solution over."""
    assert model.cover is not None
    cover = model.cover
    uses = np.bincount(cover.options.select(np.flatnonzero(values)).columns, minlength=len(cover.lower))
    return bool(((cover.lower <= uses) & (uses <= cover.upper)).all())
