"""The square and cubic grids: their rotations and reflections, and which cells are neighbors."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import permutations, product

import numpy as np

from ..model import Array, Rows


@dataclass(frozen=True)
class Motions:
    """Motion m moves axis `axes[m][i]` to axis i, and multiplies it by `signs[m][i]`. Motion 0 is the identity."""

    axes: Array
    signs: Array
    reflects: Array
    after: list[list[int]]  # after[g][m] is m, and then g

    def allowed(self, orient: str) -> list[int]:
        if orient == "fixed":
            return [0]
        return [motion for motion, reflects in enumerate(self.reflects.tolist()) if orient == "free" or not reflects]

    def images(self, cells: Array) -> Array:
        """By motion and cell, the cells moved, and then shifted to touch every axis."""
        moved: Array = (cells.T[self.axes] * self.signs[:, :, None]).astype(np.int64)
        moved -= moved.min(axis=2, keepdims=True)
        return moved.transpose(0, 2, 1)

    def apply(self, motion: int, box: Array) -> Array:
        axes, steps = self._views[motion]
        return box.transpose(axes)[steps]

    @cached_property
    def _views(self) -> list[tuple[list[int], tuple[slice, ...]]]:
        steps = [tuple(slice(None, None, sign) for sign in signs) for signs in self.signs.tolist()]
        return list(zip(self.axes.tolist(), steps, strict=True))


@cache
def motions(dimensions: int) -> Motions:
    pairs = np.array(list(product(permutations(range(dimensions)), product((1, -1), repeat=dimensions))))
    axes, signs = pairs[:, 0], pairs[:, 1]
    swaps = np.triu(axes[:, :, None] > axes[:, None, :]).sum(axis=(1, 2))
    # A motion is known by where it takes the point (1, 2, 3).
    marks = (axes + 1) * signs
    digits = 7 ** np.arange(dimensions)
    number = np.zeros(7**dimensions, np.int64)
    number[(marks + 3) @ digits] = np.arange(len(marks))
    after = number[(marks[:, axes] * signs + 3) @ digits].T
    return Motions(axes, signs, (swaps + (signs < 0).sum(axis=1)) % 2 == 1, after.tolist())


def neighbors(numbers: Array, count: int) -> Rows:
    """For a box of cell numbers, with −1 where there is none: the cells that share a side with each."""
    lows, highs = [], []
    for axis in range(numbers.ndim):
        along = numbers.swapaxes(0, axis)
        both = (along[:-1] >= 0) & (along[1:] >= 0)
        lows.append(along[:-1][both])
        highs.append(along[1:][both])
    return Rows.of_entries(np.concatenate(lows + highs), np.concatenate(highs + lows), (count, count))


def is_connected(cells: tuple[tuple[int, ...], ...]) -> bool:
    unseen, waiting = set(cells[1:]), [cells[0]]
    while waiting and unseen:
        cell = waiting.pop()
        for axis, step in product(range(len(cell)), (-1, 1)):
            if (near := (*cell[:axis], cell[axis] + step, *cell[axis + 1 :])) in unseen:
                unseen.remove(near)
                waiting.append(near)
    return not unseen
