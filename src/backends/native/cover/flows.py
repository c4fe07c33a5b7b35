"""The linear relaxation of a cover whose options each join two cells of opposite sides, or have just one cell.

Such a relaxation is a flow of least cost, and so has its optimum at whole numbers. Dominoes and assignments are of this
kind. Items that are no cells are left out; if the flow happens to suit them too, it is the answer.
"""

from __future__ import annotations

import numpy as np

from ....model import Array, Model, Rows
from ...protocol import Bound, Emit, Found, Note, Refuted, Task

_OPTIONS = range(100, 1 << 18)  # with fewer a search is as quick, and with more the flow would outlast a time limit
_SEEDED_COSTS = 16


def cells_of_options(model: Model) -> Rows | None:
    """The cells of each option, if each has one or two and the cover is of a size for a flow. Otherwise None."""
    cover = model.cover
    if cover is None or model.variables not in _OPTIONS:
        return None
    is_cell = (cover.lower == 1) & (cover.upper == 1)
    if model.hints.cells:
        is_cell[model.hints.cells :] = False
    sizes = cover.options.sums(is_cell[cover.options.columns])
    return cover.options.only(np.flatnonzero(is_cell)) if sizes.min() >= 1 and sizes.max() <= 2 else None


def preload(model: Model) -> None:
    if cells_of_options(model):
        import ortools.graph.python.min_cost_flow  # noqa: F401


def solve(model: Model, task: Task, seed: int, emit: Emit) -> bool:
    """Solves the relaxation, if it is a flow, and emits what that shows. Returns whether it settled the task."""
    options = cells_of_options(model)
    if options is None:
        return False
    is_left = _bipartition(options)
    if is_left is None:
        return False
    # A unit flows from each left cell to a right one. An option of one cell leads to or from one more node.
    first = options.columns[options.starts[:-1]]
    last = options.columns[options.starts[1:] - 1]
    hub = options.width
    other = np.where(options.sizes == 1, hub, last)
    tails = np.where(is_left[first], first, other)
    heads = np.where(is_left[first], other, first)
    costs = model.costs if task.goal == "best" and model.costs is not None else np.zeros(model.variables, np.int64)
    if seed and task.goal == "any":  # a flow makes no random choices of its own
        costs = np.random.default_rng(abs(seed)).integers(_SEEDED_COSTS, size=model.variables)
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
    if not _satisfies_all_items(model, values):
        return False
    emit(Note("method", "flow"))
    emit(Found(values))
    return True


def _bipartition(options: Rows) -> Array | None:
    """Which cells are on the left, so that no option has two on one side. None if the graph is not bipartite."""
    pairs = options.select(np.flatnonzero(options.sizes == 2)).columns.reshape(-1, 2)
    around = list(Rows.of_entries(pairs.ravel(), pairs[:, ::-1].ravel(), (options.width,) * 2).lists())
    colors: dict[int, bool] = {}
    for start in range(options.width):
        if start in colors:
            continue
        colors[start] = True
        waiting = [start]
        for cell in waiting:
            fresh = [other for other in around[cell] if other not in colors]
            colors |= dict.fromkeys(fresh, not colors[cell])
            waiting += fresh
    is_left = np.array([colors[cell] for cell in range(options.width)], bool)
    return is_left if (is_left[pairs[:, 0]] != is_left[pairs[:, 1]]).all() else None


def _satisfies_all_items(model: Model, values: Array) -> bool:
    """Whether the flow covers every item within its range.

    Options that share a color count as several here, which can only pass a solution over.
    """
    assert model.cover is not None
    cover = model.cover
    uses = np.bincount(cover.options.select(np.flatnonzero(values)).columns, minlength=len(cover.lower))
    return bool(((cover.lower <= uses) & (uses <= cover.upper)).all())
