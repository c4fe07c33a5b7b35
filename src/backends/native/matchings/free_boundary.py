"""Turns the matchings that may leave out vertices of one face into the perfect matchings of a larger planar graph.

A tiling that a mirror fixes is such a matching of half the board: a domino across the mirror covers one cell of it.
"""

from __future__ import annotations

from collections import Counter

import numpy as np

from .graph import Graph
from .signs import neighbors_in_turn


def without_singles(graph: Graph) -> Graph | None:
    """A graph with no singles and as many matchings. None unless some drawing has all the singles on one face.

    Each single is joined to a triangle of its own, and the triangles form a chain within that face. A matching has one
    or all three of the edges that leave a triangle, and those decide the rest of it. So, from the first triangle on,
    each choice of singles is completed in just one way.
    """
    if not len(graph.singles):
        return graph
    edges = [(low, high) for low, high in graph.ends.tolist()]
    ways = Counter(graph.singles.tolist())
    hub = graph.vertices
    drawing = neighbors_in_turn(edges + [(single, hub) for single in ways])
    if drawing is None:
        return None
    vertices = graph.vertices
    for single in drawing[hub]:
        for _ in range(ways[single]):
            first, middle, last = range(vertices, vertices + 3)
            edges += [(first, middle), (middle, last), (first, last), (single, middle)]
            if vertices > graph.vertices:
                edges.append((first - 1, first))
            vertices += 3
    if vertices % 2:  # one more vertex ends the chain, so that all can be paired
        edges.append((vertices - 1, vertices))
        vertices += 1
    return Graph(vertices, np.array(edges))
