"""The Kasteleyn matrix of a planar graph, ordered so that its entries lie in a narrow band.

That of a bipartite graph has a row for each vertex of one color, a column for each of the other, and an entry of 1 or
−1 for each edge. Any other graph needs a skew matrix, with a row and a column for each vertex.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from math import isqrt, prod

import numpy as np

from ....model import Array, Rows
from ..graphs import distances_from
from .graph import Graph
from .signs import falling_edges, negative_edges


@dataclass(frozen=True, eq=False)
class Band:
    """The places of a square matrix's entries, with the rows in the order of their first columns.

    Attributes:
        rows: The columns of each row. Parallel edges are separate entries in one place.
        edges: The edge of each entry.
        heights: How many rows an elimination holds at each column.
        widths: How many columns those rows span.
    """

    rows: Rows
    edges: Array
    heights: Array
    widths: Array

    @property
    def work(self) -> float:
        """About how many multiplications an elimination takes."""
        return float(self.heights.astype(float) @ self.widths)

    def determinant_bound(self) -> int:
        """Hadamard's bound, for any signs: the product of the lengths of the rows."""
        size = self.rows.width
        places, repeats = np.unique(self.rows.row_of_entries() * size + self.rows.columns, return_counts=True)
        squares = np.zeros(size, np.int64)
        np.add.at(squares, places // size, repeats**2)
        values, powers = np.unique(squares, return_counts=True)
        return isqrt(prod(map(pow, values.tolist(), powers.tolist())))


@dataclass(frozen=True, eq=False)
class KasteleynMatrix:
    """A band, and whether each of its entries is −1."""

    band: Band
    is_negative: Array


@dataclass(frozen=True, eq=False)
class SkewMatrix(KasteleynMatrix):
    """One whose determinant is the square of the number of perfect matchings, which is its Pfaffian."""


class Unbalanced:
    """Stands for the matrix of a graph in which the vertices of some component cannot be paired, by their numbers."""


def kasteleyn_matrix(graph: Graph) -> KasteleynMatrix | Unbalanced | None:
    """The graph's matrix, or None if it is not bipartite or not planar."""
    is_column = np.zeros(graph.vertices, bool)
    breadth_first: list[int] = []
    is_balanced = True
    for distances in _components(graph):
        component = list(distances)
        is_column[component] = [distance % 2 for distance in distances.values()]
        is_balanced &= 2 * int(is_column[component].sum()) == len(component)
        breadth_first += component
    if (is_column[graph.ends[:, 0]] == is_column[graph.ends[:, 1]]).any():
        return None
    if not is_balanced:
        return Unbalanced()
    is_negative = negative_edges(graph)
    if is_negative is None:
        return None
    orders = np.arange(graph.vertices), np.array(breadth_first)
    band = min((_band(graph, is_column, order) for order in orders), key=lambda each: each.work)
    return KasteleynMatrix(band, is_negative[band.edges])


def skew_matrix(graph: Graph) -> SkewMatrix | Unbalanced | None:
    """The graph's skew matrix, or None if it is not planar."""
    components = list(_components(graph))
    if any(len(component) % 2 for component in components):
        return Unbalanced()
    is_falling = falling_edges(graph)
    if is_falling is None:
        return None
    # Its entries are the edges of a bipartite graph that has each vertex twice: as a row, and then as a column.
    size = graph.vertices
    entries = np.concatenate([graph.ends, graph.ends[:, ::-1]])
    doubled = Graph(2 * size, entries + np.array([0, size]))
    is_negative = np.concatenate([is_falling, ~is_falling])
    is_column = np.arange(2 * size) >= size
    orders = np.arange(size), np.array([vertex for component in components for vertex in component])
    band = min((_band(doubled, is_column, size + order) for order in orders), key=lambda each: each.work)
    return SkewMatrix(band, is_negative[band.edges])


def _components(graph: Graph) -> Iterator[dict[int, int]]:
    """For each component, the distances from a vertex that is far from another.

    From there the levels are many, and so they are small (Cuthill and McKee).
    """
    neighbors = graph.neighbors()
    seen: set[int] = set()
    for vertex in range(graph.vertices):
        if vertex not in seen:
            farthest = next(reversed(distances_from(neighbors, vertex)))
            distances = distances_from(neighbors, farthest)
            seen.update(distances)
            yield distances


def _band(graph: Graph, is_column: Array, order: Array) -> Band:
    """The band whose columns follow this order of the vertices."""
    size = graph.vertices // 2
    number = np.zeros(graph.vertices, np.int64)
    number[order[is_column[order]]] = np.arange(size)
    number[~is_column] = np.arange(size)
    columns = number[graph.ends[is_column[graph.ends]]]
    unsorted_rows = number[graph.ends[~is_column[graph.ends]]]

    first = np.full(size, size)
    np.minimum.at(first, unsorted_rows, columns)
    rows = np.argsort(np.argsort(first, kind="stable"))[unsorted_rows]
    edges = np.argsort(rows, kind="stable")
    last = np.zeros(size, np.int64)
    np.maximum.at(last, first[unsorted_rows], columns)
    heights = np.cumsum(np.bincount(first, minlength=size)) - np.arange(size)
    widths = np.maximum.accumulate(last) + 1 - np.arange(size)
    return Band(Rows.of_entries(rows, columns, (size, size)), edges, heights, widths)
