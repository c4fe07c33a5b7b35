"""The controls of a board's size and grid, which flip games and tilings share."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import prod

from ...core.errors import InputError
from ...geometry import GRIDS, Grid
from .boards import MOST_CELLS
from .controls import Control, choice, number
from .state import State

_WRAPS: dict[str, bool | str] = {"no": False, "columns": "columns", "rows": "rows", "both": True}
REPLACED = "A new board; Undo has the old one"
FIRST_SIZES = {
    "square": (5, 5),
    "hex": "hexagon:3",
    "triangle": "hexagon:2",
    "spheres": "pyramid:3",
    "rhombic": (1, 1, 1),
    "tetra-octa": (2, 2, 2),
    "sticks": (3, 3),
}


def is_editable(grid: Grid) -> bool:
    """Whether the page can change boards and pieces on this grid. On any other, it shows, plays and solves them."""
    return grid.name in FIRST_SIZES


def size_boxes(shape: tuple[int, ...], resized: Callable[[tuple[int, ...]], State]) -> list[Control]:
    """The boxes for the rows, columns and layers. One layer makes a flat board."""
    solid = (1, *shape)[-3:]

    def with_side(axis: int, side: int) -> State:
        new = (*solid[:axis], side, *solid[axis + 1 :])
        if prod(new) > MOST_CELLS:
            raise InputError(f"the page edits boards of up to {MOST_CELLS:,} cells; open a larger one from a file")
        return resized(new[1:] if new[0] == 1 else new)

    return [
        number("rows", "Rows", solid[1], 1, 400, partial(with_side, 1)),
        number("columns", "Columns", solid[2], 1, 400, partial(with_side, 2)),
        number("layers", "Layers", solid[0], 1, 30, partial(with_side, 0)),
    ]


def grid_choice(grid: Grid, fresh: Callable[[str], State], has_sticks: bool = False) -> Control:
    grids = {GRIDS[name].cell_name: name for name in FIRST_SIZES if has_sticks or name != "sticks"}
    return choice("grid", "Grid", grid.name, grids, fresh)


def wrap_choice(grid: Grid, wrap: bool | str, wrapped: Callable[[bool | str], State]) -> Control | None:
    return choice("wrap", "Wrap", wrap, _WRAPS, wrapped) if grid.is_layered else None


def shape_choice(grid: Grid, shaped: Callable[[str], State]) -> Control | None:
    shapes = {f"{name} of side {side}": f"{name}:{side}" for name in grid.shapes for side in range(2, 9)}
    return choice("shape", "Start from", None, shapes, shaped) if shapes else None
