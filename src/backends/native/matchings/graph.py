"""Finds the graph in a cover whose solutions are perfect matchings."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ....model import Array, Covering, Rows


@dataclass(frozen=True, eq=False)
class Graph:
    """A graph without loops.

    Attributes:
        vertices: How many there are.
        ends: A row for each edge, with its lower vertex first. Edges may be parallel.
        singles: The vertices that may stay unmatched, each listed once for each way in which it may.
    """

    vertices: int
    ends: Array
    singles: Array = field(default_factory=lambda: np.zeros(0, np.int64))

    def equals(self, other: Graph) -> bool:
        has_same_edges = self.vertices == other.vertices and np.array_equal(self.ends, other.ends)
        return has_same_edges and np.array_equal(self.singles, other.singles)

    def neighbors(self) -> list[list[int]]:
        """The adjacency lists."""
        shape = self.vertices, self.vertices
        rows = Rows.of_entries(self.ends.ravel(), self.ends[:, ::-1].ravel(), shape)
        columns = rows.columns.tolist()
        starts = rows.starts.tolist()
        return [columns[starts[vertex] : starts[vertex + 1]] for vertex in range(self.vertices)]

    def frontier_widths(self) -> Array:
        """For each vertex, how many later ones have a neighbor that is not later."""
        vertices = np.arange(self.vertices)
        first_neighbor = vertices.copy()
        np.minimum.at(first_neighbor, self.ends[:, 1], self.ends[:, 0])
        return np.cumsum(np.bincount(first_neighbor, minlength=self.vertices) - 1)


def graph_of(cover: Covering) -> Graph | None:
    """The graph whose matchings are the cover's solutions, or None.

    The vertices are the items that are covered exactly once. Each option must have two of them, and is then an edge,
    or just one. No other item may rule out a matching.
    """
    options = cover.options
    if not options.height or (options.values is not None and options.values.any()):
        return None
    is_vertex = (cover.lower == 1) & (cover.upper == 1)
    is_end = is_vertex[options.columns]
    if np.count_nonzero(is_end) > 2 * options.height:
        return None
    option_of = options.row_of_entries()
    end_counts = np.bincount(option_of[is_end], minlength=options.height)
    if end_counts.min() < 1 or end_counts.max() > 2 or not _other_items_allow_all(cover, is_vertex, end_counts):
        return None
    vertex_of = np.cumsum(is_vertex) - 1
    is_in_edge = end_counts[option_of] == 2
    ends = np.sort(vertex_of[options.columns[is_end & is_in_edge]].reshape(-1, 2), axis=1)
    if not len(ends) or (ends[:, 0] == ends[:, 1]).any():
        return None
    return Graph(int(np.count_nonzero(is_vertex)), ends, vertex_of[options.columns[is_end & ~is_in_edge]])


def _other_items_allow_all(cover: Covering, is_vertex: Array, end_counts: Array) -> bool:
    """Whether every matching is sure to cover each item that is no vertex within its range.

    Share an option's uses of an item among its ends. A matching has each vertex once, so it uses the item no more often
    than if every vertex had the largest share, and no less than if every one had the smallest.
    """
    options = cover.options
    entries, uses = np.unique(options.row_of_entries() * options.width + options.columns, return_counts=True)
    option, item = np.divmod(entries, options.width)
    shares = 2 * uses // end_counts[option]  # in halves
    largest = np.zeros(options.width, np.int64)
    np.maximum.at(largest, item, shares)
    smallest = largest.copy()
    np.minimum.at(smallest, item, shares)
    smallest[np.bincount(item, minlength=options.width) < options.height] = 0  # some option does without the item

    vertices = np.count_nonzero(is_vertex)
    most = np.minimum(np.bincount(options.columns, minlength=options.width), vertices * largest // 2)
    least = vertices * smallest // 2
    return bool((is_vertex | ((cover.lower <= least) & (most <= cover.upper))).all())
