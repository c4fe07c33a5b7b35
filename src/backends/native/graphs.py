"""Walks in a graph that is given as the neighbors of each vertex."""

from __future__ import annotations


def distances_from(neighbors: list[list[int]], start: int) -> dict[int, int]:
    """The distance from the start to each vertex that can be reached, in the order of a breadth-first walk."""
    queue = [start]
    distances = {start: 0}
    for vertex in queue:
        for other in neighbors[vertex]:
            if other not in distances:
                distances[other] = distances[vertex] + 1
                queue.append(other)
    return distances
