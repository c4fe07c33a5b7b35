"""Finds the graph in a cover whose solutions are perfect matchings."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ....model import Array, Covering, Rows


@dataclass(frozen=True, eq=False)
class Graph:
    """A graph without loops. `ends` has a row for each edge, with its lower vertex first. Edges may be parallel."""

    vertices: int
    ends: Array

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
    """The graph whose perfect matchings are the cover's solutions, with an edge for each option, or None.

    The vertices are the items that are covered exactly once. Each option must have two of them, and no other item may
    rule out a matching.
    """
    options = cover.options
    if not options.height or (options.values is not None and options.values.any()):
        return None
    is_vertex = (cover.lower == 1) & (cover.upper == 1)
    is_end = is_vertex[options.columns]
    if np.count_nonzero(is_end) != 2 * options.height:
        return None
    option_of = options.row_of_entries()
    if (np.bincount(option_of[is_end], minlength=options.height) != 2).any():
        return None
    entries = np.sort(option_of * options.width + options.columns)
    if (entries[1:] == entries[:-1]).any():  # an option has an item twice
        return None

    vertices = int(np.count_nonzero(is_vertex))
    mentions = np.bincount(options.columns, minlength=len(is_vertex))
    # A matching has half as many edges as there are vertices, which bounds how often it covers any other item.
    most = np.minimum(mentions, vertices // 2)
    least = np.where(mentions == options.height, vertices // 2, 0)
    if not (is_vertex | ((cover.lower <= least) & (most <= cover.upper))).all():
        return None
    vertex_of = np.cumsum(is_vertex) - 1
    return Graph(vertices, np.sort(vertex_of[options.columns[is_end]].reshape(-1, 2), axis=1))
