"""Covers that are the perfect matchings of a planar bipartite graph, as tilings by dominoes or lozenges are.

Their number is the size of a determinant (Kasteleyn), and the inverse of its matrix tells how many have each edge.
A planar graph that is not bipartite, or has a free boundary, is only counted, by a Pfaffian.
"""

from __future__ import annotations

from weakref import WeakKeyDictionary

import numpy as np

from ....model import Covering, Model, Rows
from ...protocol import Counted, Emit, Found, Limits, Note, Refuted, Task
from ..family import Family
from .exact import Matchings
from .free_boundary import without_singles
from .graph import Graph, graph_of
from .matrix import KasteleynMatrix, SkewMatrix, Unbalanced, kasteleyn_matrix, skew_matrix

__all__ = ["MatchingFamily", "family_for"]

# Within any one of these, a frontier count ends sooner than NetworkX is imported and has found the faces.
_FEW_VERTICES = 40
_NARROW_FRONTIER = 12
_FEW_STATES = 1 << 23  # summed over the vertices, if every subset of the frontier were a state

_Matrix = KasteleynMatrix | Unbalanced
_known: WeakKeyDictionary[Rows, tuple[Graph, _Matrix | None]] = WeakKeyDictionary()
"""For a cover's options, the graph that they made and its matrix. The engine asks about one model several times."""


class MatchingFamily(Family):
    """Counts and samples the model whose matrix this is."""

    def __init__(self, matrix: _Matrix) -> None:
        self._matrix = matrix

    def run(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        emit(Note("method", "determinant"))
        if isinstance(self._matrix, Unbalanced):
            _report_none(model, task, emit)
            return
        matchings = Matchings(self._matrix, limits)
        is_all_the_work = task.goal == "count" and not task.breakdown
        count = matchings.count(emit if is_all_the_work else lambda _: None)
        if not count:
            _report_none(model, task, emit)
        elif task.goal == "count":
            emit(Counted(count, by_variable=matchings.frequencies(count) if task.breakdown else None))
        else:
            for edges in matchings.samples(count, task.samples):
                values = np.zeros(model.variables, np.int64)
                values[edges] = 1
                emit(Found(values))

    def breaks_down(self, model: Model, task: Task) -> bool:
        return task.breakdown == "variables"

    def can_sample(self, model: Model, task: Task) -> bool:
        return True


def _report_none(model: Model, task: Task, emit: Emit) -> None:
    if task.goal == "sample":
        emit(Refuted())
    else:
        emit(Counted(0, by_variable=[0] * model.variables if task.breakdown else None))


def family_for(cover: Covering, task: Task) -> MatchingFamily | None:
    """The family, if a determinant can do this count or these samples, and a frontier count would not be quicker."""
    is_split = task.part is not None or bool(task.partition)  # stored parts add up only with those of the same search
    if task.optimum is not None or task.breakdown == "cost" or task.trace or is_split:
        return None
    graph = graph_of(cover)
    if graph is None or _suits_frontier(graph):
        return None
    known = _known.get(cover.options)
    if known is None or not known[0].equals(graph):
        known = _known[cover.options] = graph, _matrix_of(graph)
    matrix = known[1]
    if matrix is None or (isinstance(matrix, SkewMatrix) and (task.goal != "count" or task.breakdown)):
        return None
    return MatchingFamily(matrix)


def _matrix_of(graph: Graph) -> _Matrix | None:
    paired = without_singles(graph)
    if paired is None:
        return None
    return kasteleyn_matrix(paired) or skew_matrix(paired)


def _suits_frontier(graph: Graph) -> bool:
    widths = graph.frontier_widths()
    if graph.vertices <= _FEW_VERTICES or widths.max() <= _NARROW_FRONTIER:
        return True
    return bool(np.exp2(np.minimum(widths, 64)).sum() <= _FEW_STATES)
