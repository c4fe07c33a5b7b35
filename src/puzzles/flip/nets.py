"""Folds a flat board into the surface of a cube, to find which of its cells then share a side."""

from __future__ import annotations

from collections import defaultdict
from math import isqrt
from typing import NamedTuple

import numpy as np

from ...core.errors import InputError
from ...core.fields import Array

_STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))
_EXAMPLE = "six square faces of one size, joined by whole sides, with the hole _ around them"


class _Frame(NamedTuple):
    """How a face lies on the cube: three unit vectors in space."""

    outward: Array
    down: Array
    right: Array

    def beside(self, down: int, right: int) -> _Frame:
        """The frame of the next face of the net, which is folded away by a quarter turn."""
        if down:
            return _Frame(down * self.down, -down * self.outward, self.right)
        return _Frame(right * self.right, self.down, -right * self.outward)


def folded_neighbors(is_cell: Array) -> Array:
    """Each ordered pair of cells that share a side once the net is folded, as two rows of flat indices.

    Raises:
        InputError: If the cells are not one of the eleven nets of a cube.

    Example:
        >>> cross = np.array([[0, 1, 0, 0], [1, 1, 1, 1], [0, 1, 0, 0]], bool)
        >>> here, there = folded_neighbors(cross)
        >>> sorted(there[here == 1].tolist())
        [4, 5, 6, 7]
    """
    cells = np.argwhere(is_cell)
    side = isqrt(len(cells) // 6)
    if 6 * side * side != len(cells):
        raise InputError(f"the net of a cube is {_EXAMPLE}; this board has {len(cells):,} lights", "fold")
    corner = cells.min(axis=0)
    faces = set(map(tuple, np.unique((cells - corner) // side, axis=0).tolist()))
    frames = _frames(faces) if len(faces) == 6 else {}
    if len({tuple(frame.outward.tolist()) for frame in frames.values()}) < 6:
        raise InputError(f"this board does not fold into a cube, whose net is {_EXAMPLE}", "fold")

    numbers = np.arange(is_cell.size).reshape(is_cell.shape)
    pairs = []
    rims = defaultdict(list)  # by the middle of a cell's side on an edge of the cube: the two cells that have it
    for face, frame in frames.items():
        top, left = corner + side * np.array(face)
        own = numbers[top : top + side, left : left + side]
        pairs += [[own[:-1].ravel(), own[1:].ravel()], [own[:, :-1].ravel(), own[:, 1:].ravel()]]
        for down, right in _STEPS:
            rim = own[0 if down < 0 else -1] if down else own[:, 0 if right < 0 else -1]
            edge = side * (frame.outward + down * frame.down + right * frame.right)  # a cell is 2 across
            along = frame.right if down else frame.down
            for place, number in enumerate(rim.tolist()):
                rims[tuple((edge + (2 * place + 1 - side) * along).tolist())].append(number)
    one_way = np.hstack([*pairs, np.array(list(rims.values())).T])
    return np.hstack([one_way, one_way[::-1]])


def _frames(faces: set[tuple[int, ...]]) -> dict[tuple[int, ...], _Frame]:
    """The frame of each face that is joined to the first."""
    frames = {min(faces): _Frame(*np.eye(3, dtype=np.int64))}
    waiting = list(frames)
    while waiting:
        row, column = face = waiting.pop()
        for down, right in _STEPS:
            other = (row + down, column + right)
            if other in faces and other not in frames:
                frames[other] = frames[face].beside(down, right)
                waiting.append(other)
    return frames
