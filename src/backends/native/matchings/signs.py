"""Kasteleyn's signs for the edges of a planar graph, which give all perfect matchings one sign in a determinant.

Each face sets a condition on its edges, except one face of each component, which is left out as the outer one.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ....model import Array
from .graph import Graph

_Side = tuple[int, int]  # an edge in one of its two directions, which lies on one face


def negative_edges(graph: Graph) -> Array | None:
    """For each edge of a bipartite graph, whether its sign is minus. None if the graph is not planar.

    A face whose boundary has 4k edges gets an odd number of minus signs, and any other face an even number. A bridge
    counts twice, as the walk round its face passes it twice.
    """
    return _changed_edges(graph, lambda sides: len(sides) % 4 == 0)


def falling_edges(graph: Graph) -> Array | None:
    """For each edge, whether it points to its lower vertex. None if the graph is not planar.

    The walk round each face follows an odd number of edges in their own direction, which is a Pfaffian orientation.
    """
    return _changed_edges(graph, lambda sides: sum(tail < head for tail, head in sides) % 2 == 0)


def _changed_edges(graph: Graph, needs_change: Callable[[list[_Side]], bool]) -> Array | None:
    """Marks an odd number of edges round each face that needs a change, and an even number round each other one.

    Parallel edges agree.
    """
    edges = [(low, high) for low, high in graph.ends.tolist()]
    faces = _faces(edges)
    if faces is None:
        return None
    face_of = {side: face for face, sides in enumerate(faces) for side in sides}
    is_wrong = [needs_change(sides) for sides in faces]
    changed: set[_Side] = set()
    # From the leaves of a forest on the faces inward, each face is put right by an edge shared with its parent.
    for face, (tail, head) in reversed(_dual_forest(faces, face_of)):
        if is_wrong[face]:
            changed.add((min(tail, head), max(tail, head)))
            parent = face_of[tail, head]
            is_wrong[parent] = not is_wrong[parent]
    return np.array([edge in changed for edge in edges], bool)


def neighbors_in_turn(edges: list[_Side]) -> dict[int, list[int]] | None:
    """Each vertex's neighbors, clockwise, in some drawing in the plane. None if there is no such drawing."""
    import networkx as nx

    _, embedding = nx.check_planarity(nx.Graph(edges))
    return dict(embedding.get_data()) if isinstance(embedding, nx.PlanarEmbedding) else None


def _faces(edges: list[_Side]) -> list[list[_Side]] | None:
    """The walk round each face of some drawing in the plane, in which each component has an outer face of its own."""
    drawing = neighbors_in_turn(edges)
    if drawing is None:
        return None
    following = {}
    for vertex, around in drawing.items():
        for index, neighbor in enumerate(around):
            following[neighbor, vertex] = vertex, around[index - 1]
    faces = []
    while following:
        first, side = following.popitem()
        sides = [first]
        while side != first:
            sides.append(side)
            side = following.pop(side)
        faces.append(sides)
    return faces


def _dual_forest(faces: list[list[_Side]], face_of: dict[_Side, int]) -> list[tuple[int, _Side]]:
    """Each face but one of each component, after its parent, with the parent's side of an edge between the two."""
    is_reached = [False] * len(faces)
    forest = []
    for root in range(len(faces)):
        if is_reached[root]:
            continue
        is_reached[root] = True
        queue = [root]
        for parent in queue:
            for tail, head in faces[parent]:
                face = face_of[head, tail]
                if not is_reached[face]:
                    is_reached[face] = True
                    queue.append(face)
                    forest.append((face, (tail, head)))
    return forest
