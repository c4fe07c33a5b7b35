"""The size of a board of sticks. It is given in squares, while its box has a position for each point and stick."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import isqrt

from .boards import MOST_CELLS
from .controls import Control, number
from .state import State

_MOST_SQUARES = (isqrt(MOST_CELLS) - 1) // 2  # along a side


def box_of(squares: tuple[int, ...], wrap: bool | str | None) -> tuple[int, ...]:
    """The box of so many rows and columns of squares. Along an axis that wraps, the last sticks are the first."""
    return tuple(2 * side + (wrap not in (True, axis)) for side, axis in zip(squares, ("rows", "columns"), strict=True))


def squares_in(box: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(max(1, side // 2) for side in box)


def size_boxes(box: tuple[int, ...], wrap: bool | str, resized: Callable[[tuple[int, ...]], State]) -> list[Control]:
    """The boxes for the rows and columns of squares. `resized` gets the new box."""
    squares = squares_in(box)

    def with_side(axis: int, side: int) -> State:
        return resized(box_of((*squares[:axis], side, *squares[axis + 1 :]), wrap))

    return [
        number("rows", "Rows", squares[0], 1, _MOST_SQUARES, partial(with_side, 0)),
        number("columns", "Columns", squares[1], 1, _MOST_SQUARES, partial(with_side, 1)),
    ]
