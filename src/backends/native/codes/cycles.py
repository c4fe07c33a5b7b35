"""Shortest cycles, for codes whose checks form a graph, as those of the surface code do.

A column with at most two checks is an edge between them, or to one more vertex, the *boundary*. A word is then a union
of cycles, and a lightest one that flips an observable is a shortest cycle with an odd number of its columns.

Where some columns have more checks, this still gives both bounds. Leaving those columns out leaves true words.
Leaving checks out instead lets more words in, so the shortest cycle of the checks that are left is a lower bound.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import inf

import numpy as np

from ...._kernels import Stop
from ....model import Array, Rows
from .. import timings
from .problem import WordProblem

ALWAYS_TRIED = 0.1
"""Cycles that take no more seconds are found before any other method is set up."""
_FEWEST_COLUMNS = 200  # a shorter code is solved sooner than SciPy is imported
_EXACT_IN_FLOATS = 1 << 52
_MOST_PARTS = 8
_SOURCES_AT_ONCE = 64


def seconds_for(problem: WordProblem) -> float:
    """About how long both bounds take. It is infinite if too few of the columns are edges."""
    observables, checks = problem.observables, problem.checks
    if observables is None or problem.length < _FEWEST_COLUMNS or int(problem.costs.sum()) >= _EXACT_IN_FLOATS:
        return inf
    edges = int(np.count_nonzero(np.bincount(checks.columns, minlength=problem.length) <= 2))
    if edges < checks.height:
        return inf
    sources = int(np.minimum(observables.sizes, checks.height).sum())
    return observables.height * timings.CYCLE_CALL + sources * edges * timings.CYCLE_EDGE


def light_word(problem: WordProblem, stop: Stop) -> Array | None:
    """The lightest wanted word of columns that are edges."""
    assert problem.observables is not None
    graph = _Graph(problem.checks, problem.costs)
    cycles = (graph.shortest_odd_cycle(problem.word_of(columns), stop) for columns in problem.observables.lists())
    return min((cycle for cycle in cycles if cycle is not None), key=problem.weight, default=None)


def lower_bound(problem: WordProblem, stop: Stop) -> int:
    """A wanted word flips some observable, and must then be as heavy as each graph says for that one."""
    assert problem.observables is not None
    graphs = [_Graph(checks, problem.costs) for checks in _graphlike_parts(problem)]
    bounds = []
    for columns in problem.observables.lists():
        cycles = [graph.shortest_odd_cycle(problem.word_of(columns), stop) for graph in graphs]
        if all(cycle is not None for cycle in cycles):  # or else no word flips this one
            bounds.append(max((problem.weight(cycle) for cycle in cycles if cycle is not None), default=0))
    return min(bounds, default=0)


def _graphlike_parts(problem: WordProblem) -> Iterator[Rows]:
    """Sets of checks of which no column has more than two, such as the X and the Z detectors of an error model."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    checks, by_column = problem.checks, problem.checks.transposed()
    if by_column.sizes.max(initial=0) <= 2:
        yield checks
        return
    ends = by_column.select(np.flatnonzero(by_column.sizes == 2)).columns.reshape(-1, 2)
    # An edge between two checks that are both on the boundary may be two errors at once, one of each part.
    on_boundary = by_column.select(np.flatnonzero(by_column.sizes == 1)).columns
    ends = ends[~np.isin(ends, on_boundary).all(axis=1)]
    _, parts = connected_components(coo_array((np.ones(len(ends)), ends.T), (checks.height,) * 2), directed=False)
    largest = np.argsort(-np.bincount(parts), kind="stable")[:_MOST_PARTS]
    for part in largest[np.bincount(parts)[largest] > 1]:
        # Its own checks come first, and then every other that still fits.
        degrees, kept = np.zeros(problem.length, np.int64), []
        for check in np.argsort(parts != part, kind="stable").tolist():
            if (degrees[checks[check]] < 2).all():
                degrees[checks[check]] += 1
                kept.append(check)
        yield checks.select(np.array(kept, np.int64))


class _Graph:
    """The columns that are edges among some checks."""

    def __init__(self, checks: Rows, costs: Array) -> None:
        by_column = checks.transposed()
        self._vertices = checks.height + 1
        self._length = checks.width
        self._edges = np.flatnonzero(by_column.sizes <= 2)
        self._edges = self._edges[np.argsort(costs[self._edges], kind="stable")]
        self._costs = costs[self._edges]
        padded = np.append(by_column.columns, [0, 0])
        starts, sizes = by_column.starts[self._edges], by_column.sizes[self._edges]
        self._ends = [np.where(sizes > end, padded[starts + end], checks.height) for end in (0, 1)]

    def shortest_odd_cycle(self, is_odd: Array, stop: Stop) -> Array | None:
        """As a word. In two copies of the graph, which the odd edges cross between, it joins a vertex to its twin."""
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra

        size, crosses = self._vertices, is_odd[self._edges].astype(np.int64)
        tails = np.append(self._ends[0], self._ends[0] + size)
        heads = np.append(self._ends[1] + size * crosses, self._ends[1] + size * (1 - crosses))
        keys = np.minimum(tails, heads) * 2 * size + np.maximum(tails, heads)
        # Of parallel edges, only the cheapest is kept: SciPy would add up their costs.
        by_cost = np.argsort(np.tile(self._costs, 2), kind="stable")
        keys, firsts = np.unique(keys[by_cost], return_index=True)
        edges = by_cost[firsts] % len(self._edges)
        ends = [each.astype(np.int32) for each in np.divmod(keys, 2 * size)]  # as SciPy's graphs need them
        doubled = csr_array((self._costs[edges].astype(float), tuple(ends)), (2 * size, 2 * size))

        shortest, path = np.inf, []
        sources = np.unique(self._ends[1][crosses == 1])
        for start in range(0, len(sources), _SOURCES_AT_ONCE):
            stop.check()
            own = sources[start : start + _SOURCES_AT_ONCE]
            lengths, parents = dijkstra(doubled, False, own, return_predecessors=True, limit=shortest)
            to_twins = lengths[np.arange(len(own)), own + size]
            if to_twins.min() < shortest:
                shortest, index = to_twins.min(), int(to_twins.argmin())
                path = [int(own[index]) + size]
                while path[-1] != own[index]:
                    path.append(int(parents[index, path[-1]]))
        if not path:
            return None
        steps = np.minimum(path[:-1], path[1:]) * 2 * size + np.maximum(path[:-1], path[1:])
        columns = self._edges[edges[np.searchsorted(keys, steps)]]
        return (np.bincount(columns, minlength=self._length) & 1).astype(np.uint8)
