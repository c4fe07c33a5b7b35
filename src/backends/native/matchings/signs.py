"""Kasteleyn's signs for the edges of a planar bipartite graph.

A face whose boundary has 4k edges gets an odd number of minus signs, and any other face an even number. All perfect
matchings then have the same sign in the determinant. A bridge counts twice, as the walk round its face passes it twice.
One face of each component is left out, as the outer one.
"""

from __future__ import annotations

import numpy as np

from ....model import Array
from .graph import Graph

_Side = tuple[int, int]  # an edge in one of its two directions, which lies on one face


def negative_edges(graph: Graph) -> Array | None:
    """For each edge, whether its sign is minus. Parallel edges agree. None if the graph is not planar."""
    edges = [(low, high) for low, high in graph.ends.tolist()]
    faces = _faces(edges)
    if faces is None:
        return None
    face_of = {side: face for face, sides in enumerate(faces) for side in sides}
    is_wrong = [len(sides) % 4 == 0 for sides in faces]  # while all signs are plus
    negative: set[_Side] = set()
    # From the leaves of a forest on the faces inward, each face is put right by an edge shared with its parent.
    for face, (tail, head) in reversed(_dual_forest(faces, face_of)):
        if is_wrong[face]:
            negative.add((min(tail, head), max(tail, head)))
            parent = face_of[tail, head]
            is_wrong[parent] = not is_wrong[parent]
    return np.array([edge in negative for edge in edges], bool)


def _faces(edges: list[_Side]) -> list[list[_Side]] | None:
    """The walk round each face of some drawing in the plane, in which each component has an outer face of its own."""
    import networkx as nx

    _, embedding = nx.check_planarity(nx.Graph(edges))
    if not isinstance(embedding, nx.PlanarEmbedding):
        return None
    following = {}
    for vertex, around in embedding.get_data().items():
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
