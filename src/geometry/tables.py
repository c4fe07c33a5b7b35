"""The grids, each as a small table."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations, product

import numpy as np

from ..core.fields import Array, Position
from .grid import Grid
from .motions import Motions


def _signed_permutations(dimensions: int) -> Array:
    units = np.eye(dimensions, dtype=np.int64)[list(permutations(range(dimensions)))]
    signs = np.array(list(product((1, -1), repeat=dimensions)))
    return np.reshape(units[:, None] * signs[:, :, None], (-1, dimensions, dimensions))


class Square(Grid):
    """Squares, or in layers cubes."""

    name = "square"

    def steps(self, phase: int = 0) -> tuple[Position, ...]:
        if self.dimensions == 2:
            return (1, 0), (0, 1), (-1, 0), (0, -1)
        return (1, 0, 0), (0, 1, 0), (0, 0, 1), (-1, 0, 0), (0, -1, 0), (0, 0, -1)

    @classmethod
    def _motions(cls, dimensions: int) -> Motions:
        return Motions.of(_signed_permutations(dimensions))

    def colorings(self, cells: Array) -> Iterator[tuple[Array, str]]:
        yield cells.sum(axis=1) % 2, "like a checkerboard"

    def sweep(self, cells: Array) -> Array:
        """The shortest side runs fastest."""
        if self.periods:
            return super().sweep(cells)
        return np.lexsort(cells.T[np.argsort(-np.ptp(cells, axis=0), kind="stable")[::-1]])
