"""A grid's rotations and reflections about its origin."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import permutations, product

import numpy as np

from ..core.fields import Array


def signed_permutations(dimensions: int) -> Array:
    """The matrices of all symmetries of a square or a cube, the identity first."""
    units = np.eye(dimensions, dtype=np.int64)[list(permutations(range(dimensions)))]
    signs = np.array(list(product((1, -1), repeat=dimensions)))
    return np.reshape(units[:, None] * signs[:, :, None], (-1, dimensions, dimensions))


@dataclass(frozen=True)
class Motions:
    """The point group of a grid, as integer matrices.

    Motion m takes the point p to matrices[m]·p / scale. Motion 0 is the identity.
    """

    matrices: Array
    scale: int
    reflects: list[bool]
    after: list[list[int]]  # after[g][m] is m, and then g

    @classmethod
    def of(cls, matrices: Array, scale: int = 1) -> Motions:
        # A motion is known by where it takes a point that lies on no axis or mirror.
        """The group of these matrices, with its multiplication table."""
        point = scale**2 * np.array([1, 10, 100][: matrices.shape[1]])
        digits = 10_000 ** np.arange(len(point))
        once = matrices @ point // scale
        marks = once @ digits
        twice = np.einsum("gij,mj->gmi", matrices, once) // scale @ digits
        order = np.argsort(marks)
        after = order[np.searchsorted(marks[order], twice)]
        return cls(matrices, scale, (np.linalg.det(matrices) < 0).tolist(), after.tolist())

    @classmethod
    def sixfold(cls, doubled_turn: list[list[int]], dimensions: int) -> Motions:
        """The group of a hexagonal lattice, from twice the matrix of a sixth of a turn, which is integral.

        It has six turns, each with or without the mirror that keeps the rows. A prism may also be upended.
        """
        turns = [2 * np.eye(2, dtype=np.int64)]
        while len(turns) < 6:
            turns.append(np.array(doubled_turn) @ turns[-1] // 2)
        flat = np.array([turn * [1, mirror] for mirror in (1, -1) for turn in turns])
        solid = np.zeros((2, 12, 3, 3), np.int64)
        solid[:, :, 0, 0] = [[2], [-2]]
        solid[:, :, 1:, 1:] = flat
        return cls.of(flat if dimensions == 2 else solid.reshape(-1, 3, 3), 2)

    def allowed(self, orient: str) -> list[int]:
        """The motions that a piece with this `orient` may make: "fixed", "rotate" or "free"."""
        if orient == "fixed":
            return [0]
        return [motion for motion, reflects in enumerate(self.reflects) if orient == "free" or not reflects]

    def moved(self, points: Array) -> Array:
        """The points under every motion, indexed by motion and then by point."""
        images: Array = (self.matrices @ points.T).transpose(0, 2, 1)  # laid out so that work along the points is quick
        return images if self.scale == 1 else images // self.scale
